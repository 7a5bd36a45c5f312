//! Figures about a clip, for which it need not be compressed.

use glam::Vec3;
use limber_import::{FootstepError, Footsteps, detect_footsteps_between, root_track};
use limber_runtime::parts::RootTrack;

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

/// How a clip moves the character at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipPace {
    /// In seconds from the start of the trim.
    pub time: f32,
    /// In metres a second.
    pub speed: f32,
    /// In degrees a second to the character's left.
    pub turn: f32,
    /// Where the root has got to by then.
    pub place: Vec3,
    /// The degrees that it has turned by then.
    pub heading: f32,
}

/// A pace is the mean over about one step, in seconds, which evens out the sway.
const STEP: f32 = 0.5;
const PACES_A_SECOND: f32 = 10.0;

impl ClipPace {
    /// The pace of a clip of this `length`, in seconds, at a `time` in it.
    pub fn of(root: &RootTrack, length: f32, time: f32) -> Self {
        let [from, to] = [time - STEP / 2.0, time + STEP / 2.0].map(|time| time.clamp(0.0, length));
        if from >= to {
            return Self { time, speed: 0.0, turn: 0.0, place: Vec3::ZERO, heading: 0.0 };
        }
        let (before, after) = (root.at(from / length), root.at(to / length));
        let (way, turn) = (before.0.distance(after.0), (after.1 - before.1).to_degrees());
        let (place, heading) = root.at(time / length);
        Self {
            time,
            speed: way / (to - from),
            turn: turn / (to - from),
            place,
            heading: heading.to_degrees(),
        }
    }
}

impl ClipMarkup {
    /// The same settings for the clip untrimmed and played once, without what is marked along it.
    pub fn whole_take(&self) -> Self {
        let (markers, events, curves) = Default::default();
        Self { start: None, end: None, looping: Some(false), markers, events, curves, ..self.clone() }
    }
}

impl Assets {
    fn root_track(&self, name: &str, markup: &ClipMarkup) -> Option<(RootTrack, f32)> {
        let index = self.clip_index(name)?;
        let settings = self.shaping(index, markup).compress_settings(&self.model, index).ok()?;
        root_track(&self.model, index, &settings).ok()
    }

    /// A clip's [`motion`](Self::motion) along its length.
    pub fn paces(&self, name: &str, markup: &ClipMarkup) -> Option<Vec<ClipPace>> {
        let (track, length) = self.root_track(name, markup).filter(|it| it.1 > 0.0)?;
        let count = (length * PACES_A_SECOND).ceil();
        let pace = |sample: u32| ClipPace::of(&track, length, length * sample as f32 / count);
        Some((0..=count as u32).map(pace).collect())
    }

    /// A clip's root motion as an export has it, unless its markup is at fault. A clip of another file is converted first.
    pub fn motion(&self, name: &str, markup: &ClipMarkup) -> Option<ClipMotion> {
        let (track, length) = self.root_track(name, markup)?;
        // Strides of a second follow a take that goes in circles, and leave out the sway of each step.
        let strides = length.round().max(1.0);
        let place = |stride: u32| track.at(stride as f32 / strides).0;
        let path: f32 = (0..strides as u32).map(|stride| place(stride).distance(place(stride + 1))).sum();
        Some(ClipMotion {
            speed: if length > 0.0 { path / length } else { 0.0 },
            turn: track.at(1.0).1.to_degrees(),
        })
    }

    /// Where the feet land within a clip's trim, if the model has the clip.
    pub fn footsteps(&self, name: &str, markup: &ClipMarkup) -> Option<Result<Footsteps, FootstepError>> {
        let index = self.clip_index(name)?;
        let span = markup.span(self.model.clips[index].duration);
        Some(detect_footsteps_between(&self.model, index, span, self.loops(name, markup)))
    }

    /// The frames a second that a clip's file has its keys on.
    pub fn frame_rate(&self, name: &str) -> f32 {
        self.origin(name)
            .and_then(|(model, index)| model.clips[index].frame_rate())
            .unwrap_or(USUAL_FRAME_RATE)
    }
}
