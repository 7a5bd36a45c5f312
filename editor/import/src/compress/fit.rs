//! Choosing the frames to keep.

use limber_pose::{Backend, Pose};

use super::CompressError;
use super::gauge::{Gauge, knots_between, probes};
use super::knots::Kind;
use super::target::Target;
use crate::model::track::Limit;

/// The share of the error limit that interpolation may use. Rounding the keys gets the rest.
const INTERPOLATION_SHARE: f32 = 0.7;
/// Source keys that follow each other faster than this, a little over 120 a second, are kept only
/// where the error calls for them.
const DENSE_KEYS: f32 = 1.0 / 130.0;
/// The most frames times joints, which is about 1.3 GB while compressing.
const MOST_TRANSFORMS: usize = 1 << 25;
/// The most frames for each key of the source, so that a curve that cannot be followed fails quickly.
const MOST_FRAMES_PER_KEY: usize = 1024;

/// Poses at times of the source. Two at one time are the two sides of a jump.
#[derive(Default)]
pub(super) struct Frames {
    pub times: Vec<f32>,
    pub poses: Vec<Pose>,
}

/// Takes a frame at each of the source's keys, and halves each interval that strays too far.
pub(super) fn frames(
    target: &Target,
    gauge: &mut Gauge,
    reached: impl Fn(f32),
) -> Result<Frames, CompressError> {
    let most_frames = (MOST_TRANSFORMS / target.skeleton.len().next_multiple_of(8).max(8))
        .min(target.knots.len().saturating_mul(MOST_FRAMES_PER_KEY));
    let frame = |time: f32, limit: Limit| {
        let mut pose = Pose::default();
        target.sample(time, limit, &mut pose);
        (time, pose)
    };
    let mut frames = Frames::default();
    let mut pending = Vec::new();
    let mut scratch = Pose::default();
    for knot in &target.knots {
        reached(knot.time);
        let is_dense = frames.times.last().is_some_and(|last| knot.time - last < DENSE_KEYS);
        if knot.kind == Kind::Bend || (knot.kind == Kind::Key && is_dense && knot.time != target.end) {
            continue;
        }
        pending.extend(knot.limits().iter().rev().map(|&limit| frame(knot.time, limit)));
        while let Some((time, pose)) = pending.pop() {
            if let Some(split) = frames.split_before(time, &pose, target, gauge, &mut scratch) {
                pending.extend([(time, pose), frame(split, Limit::After)]);
            } else if frames.times.len() < most_frames {
                frames.times.push(time);
                frames.poses.push(pose);
            } else {
                return Err(CompressError::TooManyFrames(most_frames));
            }
        }
    }
    Ok(frames)
}

impl Frames {
    /// The time of a frame that is needed between the last one and `next`, if any is.
    fn split_before(
        &self,
        to: f32,
        next: &Pose,
        target: &Target,
        gauge: &mut Gauge,
        scratch: &mut Pose,
    ) -> Option<f32> {
        let (&from, last) = self.times.last().zip(self.poses.last())?;
        let strays = probes(&target.knots, from, to).any(|time| {
            scratch.copy_from(last);
            scratch.interpolate_as_frames(Backend::best(), next, (time - from) / (to - from));
            gauge.error(scratch, time) > gauge.limit * INTERPOLATION_SHARE
        });
        let skipped = knots_between(&target.knots, from, to);
        let split = skipped.get(skipped.len() / 2).map_or(from.midpoint(to), |knot| knot.time);
        (strays && from < split && split < to).then_some(split)
    }
}
