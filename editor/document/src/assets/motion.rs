//! Figures about a clip, for which it need not be compressed.

use limber_import::root_track;

use super::Assets;
use crate::markup::ClipMarkup;

/// The frames a second of a clip whose keys do not tell.
const USUAL_FRAME_RATE: f32 = 30.0;

/// How a clip moves the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipMotion {
    /// Along its path, in metres a second.
    pub speed: f32,
    /// In degrees to the character's left.
    pub turn: f32,
}

impl Assets {
    /// A clip's root motion as an export has it, unless its markup is at fault. A clip of another file is converted first.
    pub fn motion(&self, name: &str, markup: &ClipMarkup) -> Option<ClipMotion> {
        let index = self.model.find_clip(name)?;
        let settings = self.shaping(index, markup).compress_settings(&self.model, index).ok()?;
        let (track, length) = root_track(&self.model, index, &settings).ok()?;
        // Strides of a second follow a take that goes in circles, and leave out the sway of each step.
        let strides = length.round().max(1.0);
        let place = |stride: u32| track.at(stride as f32 / strides).0;
        let path: f32 = (0..strides as u32).map(|stride| place(stride).distance(place(stride + 1))).sum();
        Some(ClipMotion {
            speed: if length > 0.0 { path / length } else { 0.0 },
            turn: track.at(1.0).1.to_degrees(),
        })
    }

    /// The frames a second that a clip's file has its keys on.
    pub fn frame_rate(&self, name: &str) -> f32 {
        self.origin(name)
            .and_then(|(model, index)| model.clips[index].frame_rate())
            .unwrap_or(USUAL_FRAME_RATE)
    }
}
