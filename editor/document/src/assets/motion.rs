//! Figures about a clip, for which it need not be compressed.

use limber_import::root_track;

use super::Assets;
use crate::markup::ClipMarkup;

/// The frames a second of a clip whose keys do not tell.
const USUAL_FRAME_RATE: f32 = 30.0;

/// How a clip moves the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipMotion {
    /// From where it starts to where it ends, in metres a second.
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
        let (end, yaw) = track.at(1.0);
        Some(ClipMotion {
            speed: if length > 0.0 { end.length() / length } else { 0.0 },
            turn: yaw.to_degrees(),
        })
    }

    /// The frames a second that a clip's file has its keys on.
    pub fn frame_rate(&self, name: &str) -> f32 {
        self.origin(name)
            .and_then(|(model, index)| model.clips[index].frame_rate())
            .unwrap_or(USUAL_FRAME_RATE)
    }
}
