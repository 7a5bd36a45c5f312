//! Compressing sampled poses into [`ClipKeys`].

use std::array::from_fn;

use super::keys::{ClipKeys, Form, Tables};
use super::pack::Layout;
use super::timeline::Timeline;
use super::track::{Grid, Track};
use crate::block::{IDENTITY_BLOCK, LANES, PROPERTIES, Row};
use crate::error::{PoseDataError, require};
use crate::{Pose, Skeleton};

/// The greatest steps between the values that a joint's keys can hold. Rounding moves each of a property's three numbers
/// by at most half a step, and one that stays so close to its first frame is stored once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    /// In radians.
    pub rotation: f32,
    /// In the units of the joint's parent.
    pub translation: f32,
    /// As a difference of two scales.
    pub scale: f32,
}

impl Precision {
    /// As fine as keys get, which is 24 bits over the range that a number covers.
    pub const FULL: Self = Self::uniform(0.0);

    /// The same step for all three properties.
    pub const fn uniform(step: f32) -> Self {
        Self { rotation: step, translation: step, scale: step }
    }
}

/// A clip's frames, ready to be compressed at one precision after another.
pub struct ClipEncoder {
    timeline: Timeline,
    first: Pose,
    /// The rotations, the translations and the scales, each for every joint.
    tracks: [Vec<Track>; 3],
}

impl ClipKeys {
    /// Compresses frames that are evenly spaced from time 0 to `duration`. A single frame is held.
    ///
    /// # Errors
    /// As [`ClipEncoder::new`].
    pub fn from_frames(duration: f32, frames: &[Pose], precision: Precision) -> Result<Self, PoseDataError> {
        if let [only] = frames {
            return Self::from_frames(duration, &[only.clone(), only.clone()], precision);
        }
        let time = |frame: usize| (f64::from(duration) * frame as f64 / (frames.len() - 1) as f64) as f32;
        let times: Vec<f32> = (0..frames.len()).map(time).collect();
        Ok(ClipEncoder::new(&times, frames)?.encode(|_| precision))
    }
}

impl ClipEncoder {
    /// Takes frames at the given times, which start at 0. Two frames at the same time are the
    /// poses before and after a jump. Runs of evenly spaced frames are the quickest to sample.
    ///
    /// # Errors
    /// If there is no frame, the times do not match the frames or are out of order, the frames differ
    /// in length, a rotation is not of unit length, or a number is not finite or absurdly large.
    pub fn new(times: &[f32], frames: &[Pose]) -> Result<Self, PoseDataError> {
        require!(times.len() == frames.len(), "{} times cannot go with {} frames", times.len(), frames.len());
        let timeline = Timeline::new(times)?;
        let joints = frames[0].len();
        require!(joints <= Skeleton::MAX_JOINTS, "the clip has more than {} joints", Skeleton::MAX_JOINTS);
        for (frame, time) in frames.iter().zip(times) {
            require!(frame.len() == joints, "the frame at {time} s has {} joints, not {joints}", frame.len());
        }
        let mut tracks = [Vec::new(), Vec::new(), Vec::new()];
        let mut transforms = Vec::new();
        for joint in 0..joints {
            transforms.clear();
            transforms.extend(frames.iter().map(|frame| frame.joint(joint)));
            for (transform, time) in transforms.iter().zip(times) {
                require!(
                    transform.is_playable(),
                    "joint {joint} is out of range or not normalised at {time} s"
                );
            }
            tracks[0].push(Track::of_rotations(transforms.iter().map(|it| it.rotation).collect()));
            tracks[1].push(Track::of_vectors(transforms.iter().map(|it| it.translation).collect()));
            tracks[2].push(Track::of_vectors(transforms.iter().map(|it| it.scale).collect()));
        }
        // Collecting leaves the identity in the lanes that have no joint.
        Ok(Self { timeline, first: frames[0].iter().collect(), tracks })
    }

    /// How far a joint's rotation, translation and scale get from the first frame, in the units of [`Precision`].
    ///
    /// # Panics
    /// If the clip has no such joint.
    pub fn extents(&self, joint: usize) -> [f32; 3] {
        self.tracks.each_ref().map(|tracks| tracks[joint].extent())
    }

    /// Compresses the frames, with a precision for each joint. The first frame is not rounded, and nor is any
    /// that equals it, as the last of a loop does.
    pub fn encode(&self, precision: impl Fn(usize) -> Precision) -> ClipKeys {
        let (mut tables, mut layout) = (Tables::default(), Layout::default());
        for (index, block) in self.first.blocks().iter().enumerate() {
            let forms = from_fn(|property| {
                let (tracks, rows) = (&self.tracks[property][index * LANES..], PROPERTIES[property].clone());
                let (first, identity) = (&block[rows.clone()], &IDENTITY_BLOCK[rows]);
                let grids: [[Grid; 3]; LANES] = from_fn(|lane| match tracks.get(lane) {
                    Some(track) => {
                        let Precision { rotation, translation, scale } = precision(index * LANES + lane);
                        track.grids([rotation, translation, scale][property])
                    }
                    None => [Grid::constant(identity[0].0[lane]); 3],
                });
                if grids.as_flattened().iter().any(|grid| grid.bits > 0) {
                    layout.add(tracks, &grids, &mut tables)
                } else {
                    add_constant(first, identity, &mut tables)
                }
            });
            tables.forms.push(forms);
        }
        ClipKeys::new(self.timeline.clone(), self.first.len(), tables, layout.fill(self.timeline.frames()))
    }
}

fn add_constant(rows: &[Row], identity: &[Row], tables: &mut Tables) -> Form {
    if rows == identity {
        return Form::Identity;
    }
    tables.constants.extend(rows);
    Form::Constant
}
