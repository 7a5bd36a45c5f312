//! From a source clip to compressed keys and a root track, within a measured error.

mod additive;
mod fit;
mod gauge;
pub(crate) mod knots;
mod precision;
mod root;
mod seam;
mod search;
mod settings;
mod snap;
mod target;

use std::cell::Cell;

use limber_pose::{Backend, ClipEncoder, ClipKeys, Pose, PoseDataError, RootTrack};

use crate::{InvalidClip, Model, SourceClip};
use additive::Reference;
use fit::Frames;
use gauge::Gauge;
use precision::Steps;
pub use seam::close_curve;
pub use settings::{AdditiveReference, CompressSettings, RootSettings};
use target::Target;

const STEPS_BETWEEN_REPORTS: u32 = 512;

/// A clip in the form that the runtime plays.
#[derive(Clone, Debug, PartialEq)]
pub struct CompressedClip {
    /// The joint animation.
    pub keys: ClipKeys,
    /// The character's movement.
    pub root: RootTrack,
    /// The largest distance from the source, in metres, that was measured at and around the joints,
    /// on frames and between them.
    pub error: f32,
    /// The largest that was allowed: the bound, or more for a large skeleton.
    pub limit: f32,
}

/// Why a clip could not be compressed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CompressError {
    /// The clip, or the clip of the additive reference, is not in the model.
    #[error("the model has no clip {0}; choose one of its clips")]
    NoSuchClip(usize),
    /// The root-motion joint is not in the skeleton.
    #[error("the model has no joint {0} to take root motion from; choose one of its joints")]
    NoSuchJoint(usize),
    /// The clip was made for another skeleton.
    #[error("{0}; use it with its own skeleton")]
    Mismatch(#[from] InvalidClip),
    /// The start or end is out of order or out of range.
    #[error(
        "the clip cannot run from {start} s to {end} s; set an end that is no earlier than the start, \
         both within {} s of the first key",
        SourceClip::MAX_DURATION
    )]
    Trim {
        /// The start asked for.
        start: f32,
        /// The end asked for.
        end: f32,
    },
    /// The named setting is NaN or infinite.
    #[error("the {0} is not a finite number; correct it")]
    NotFinite(&'static str),
    /// No factor leads from the named joint's scale in the additive reference to its scale in the clip.
    #[error("joint `{0}` has a scale of zero in the additive reference; choose another reference")]
    FlatReference(String),
    /// The frames would take too much memory.
    #[error("the clip needs more than {0} frames of this skeleton; trim it or split it into shorter clips")]
    TooManyFrames(usize),
    /// The clip moves too wildly for any rate of frames to follow.
    #[error(
        "the clip stays {:.2} mm from its source, and the limit is {:.2} mm; look for a glitch in its curves, \
         or loosen its error bound",
        error * 1000.0,
        limit * 1000.0
    )]
    Inaccurate {
        /// The best error reached, in metres.
        error: f32,
        /// The error allowed, in metres.
        limit: f32,
    },
    /// A position, scale or speed is absurdly large.
    #[error("{0}; correct the clip's keys or its travel")]
    OutOfRange(#[from] PoseDataError),
}

/// Compresses one of the model's clips, to within the error bound of its source for a skeleton of up to 2 m
/// and in proportion for a larger one. Beyond about 500 m from the origin the limit is a millionth of
/// the distance, which is all that `f32` resolves.
///
/// Frames are the source's own keys, with more between them where the error calls for it. Each number
/// of a frame gets only the bits that the bound calls for.
///
/// # Errors
/// See [`CompressError`].
pub fn compress(
    model: &Model,
    clip: usize,
    settings: &CompressSettings,
) -> Result<CompressedClip, CompressError> {
    compress_with_progress(model, clip, settings, &|_| {})
}

/// The root track that [`compress`] would give, with its length in seconds. No keys are fitted for it.
///
/// # Errors
/// See [`CompressError`].
pub fn root_track(
    model: &Model,
    clip: usize,
    settings: &CompressSettings,
) -> Result<(RootTrack, f32), CompressError> {
    let target = Target::new(model, clip, settings)?;
    Ok((target.root_track(settings.travel)?, target.end - target.start))
}

/// As [`compress`], telling `progress` now and then what share is done, from 0 to 1.
///
/// # Errors
/// See [`CompressError`].
pub fn compress_with_progress(
    model: &Model,
    clip: usize,
    settings: &CompressSettings,
    progress: &dyn Fn(f32),
) -> Result<CompressedClip, CompressError> {
    if !settings.travel.is_finite() {
        return Err(CompressError::NotFinite("travel velocity"));
    }
    let bound = settings.error_bound.unwrap_or(CompressSettings::DEFAULT_ERROR_BOUND);
    if !bound.is_finite() {
        return Err(CompressError::NotFinite("error bound"));
    }
    let target = Target::new(model, clip, settings)?;
    let root = target.root_track(settings.travel)?;
    let reference = Reference::new(model, &target, settings)?;
    let mut gauge = Gauge::new(&target, model.prop_reach, bound);
    // Choosing the frames and choosing their precision take about as long as each other.
    let calls = Cell::new(0_u32);
    let report = |pass: f32, share: f32| {
        if calls.replace(calls.get().wrapping_add(1)).is_multiple_of(STEPS_BETWEEN_REPORTS) {
            progress((pass + share) / 2.0);
        }
    };
    let length = (target.end - target.start).max(f32::EPSILON);
    let Frames { times, mut poses } =
        fit::frames(&target, &mut gauge, |time| report(0.0, (time - target.start) / length))?;
    let outline = precision::outline(&poses, &model.skeleton);
    if let Some(reference) = &reference {
        poses.iter_mut().try_for_each(|pose| reference.subtract_from(pose, &model.skeleton))?;
    } else {
        snap::to_rest(&mut poses, &model.skeleton, gauge.skin_distance, gauge.limit);
    }
    let clip_times: Vec<f32> = times.iter().map(|time| time - target.start).collect();
    let encoder = ClipEncoder::new(&clip_times, &poses)?;
    drop(poses);

    let limit = gauge.limit;
    let steps = Steps::new(&encoder, &outline, &model.skeleton, gauge.skin_distance, limit);
    let mut pose = Pose::default();
    let error_at = |keys: &ClipKeys, time: f32| {
        keys.sample(Backend::best(), time - target.start, &mut pose);
        if let Some(reference) = &reference {
            reference.add_to(&mut pose, &model.skeleton);
        }
        gauge.error(&pose, time)
    };
    let encode = |factor: f32| encoder.encode(|joint| steps.precision(joint, factor));
    let moments = gauge::moments(&target, &times);
    let (keys, error) = search::coarsest(encode, &moments, limit, error_at, |share| report(1.0, share))?;
    Ok(CompressedClip { keys, root, error, limit })
}
