//! Removing the noise that exporters leave on translations and scales that nobody animated.
//!
//! Clips then hold the very same numbers for them, which the runtime recognises and does not blend.

use glam::Vec3;
use limber_pose::{Pose, Skeleton, Transform};

/// The share of the error limit that this may use along any chain of joints.
const SHARE: f32 = 0.15;
/// A rest scale that is this close to one stands for one, of which a clip stores nothing.
const SCALE_NOISE: f32 = 2e-6;

/// How one joint's translation and scale range over a clip.
#[derive(Clone, Copy)]
struct Range {
    rest: Transform,
    /// The furthest that the translation gets from its rest, and the scale as a share of itself.
    strays: [f32; 2],
    longest: f32,
    largest: f32,
}

/// Gives joints their rest translation or scale in every pose, from the least change up, while that moves no skin by more
/// than a small share of `limit`. `skin` is the skin's distance from the joints. Both are in metres.
pub(super) fn to_rest(poses: &mut [Pose], skeleton: &Skeleton, skin: f32, limit: f32) {
    let ranges = ranges(poses, skeleton);
    let errors = errors(&ranges, skeleton, skin);
    let fits = |&largest: &f32| {
        let mut sums: Vec<f32> = Vec::with_capacity(errors.len());
        for (joint, own) in errors.iter().enumerate() {
            let own: f32 = own.iter().filter(|&&error| error <= largest).sum();
            sums.push(own + skeleton.parent(joint).map_or(0.0, |parent| sums[parent]));
        }
        sums.iter().all(|&sum| sum <= SHARE * limit)
    };
    let mut sorted = Vec::from_iter(errors.as_flattened().iter().copied().filter(|error| error.is_finite()));
    sorted.sort_by(f32::total_cmp);
    let largest = sorted[..sorted.partition_point(fits)].last().copied().unwrap_or(0.0);

    for pose in poses {
        for (joint, (Range { rest, .. }, &[moved, grown])) in ranges.iter().zip(&errors).enumerate() {
            let frame = pose.joint(joint);
            let translation = if moved <= largest { rest.translation } else { frame.translation };
            let scale = if grown <= largest { rest.scale } else { frame.scale };
            pose.set_joint(joint, Transform { translation, scale, ..frame });
        }
    }
}

/// For each joint, the most metres by which its rest translation, and its rest scale, would move any skin.
fn errors(ranges: &[Range], skeleton: &Skeleton, skin: f32) -> Vec<[f32; 2]> {
    // The metres in a unit of each joint's parent, and those to the furthest skin that the joint moves.
    let (mut units, mut reaches) = (Vec::<f32>::new(), vec![skin; ranges.len()]);
    for joint in 0..ranges.len() {
        units.push(skeleton.parent(joint).map_or(1.0, |parent| units[parent] * ranges[parent].largest));
    }
    for (joint, range) in ranges.iter().enumerate().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            reaches[parent] = reaches[parent].max(reaches[joint] + units[joint] * range.longest);
        }
    }
    let error =
        |(joint, range): (usize, &Range)| [range.strays[0] * units[joint], range.strays[1] * reaches[joint]];
    ranges.iter().enumerate().map(error).collect()
}

fn ranges(poses: &[Pose], skeleton: &Skeleton) -> Vec<Range> {
    let at_rest = |rest: Transform| {
        let scale = if rest.scale.abs_diff_eq(Vec3::ONE, SCALE_NOISE) { Vec3::ONE } else { rest.scale };
        Range { rest: Transform { scale, ..rest }, strays: [0.0; 2], longest: 0.0, largest: 0.0 }
    };
    let mut ranges: Vec<Range> = skeleton.rest_pose().iter().map(at_rest).collect();
    for pose in poses {
        for (range, Transform { translation, scale, .. }) in ranges.iter_mut().zip(pose.iter()) {
            let growth = (range.rest.scale - scale).abs() / scale.abs().max(Vec3::splat(f32::MIN_POSITIVE));
            range.strays[0] = range.strays[0].max(translation.distance(range.rest.translation));
            range.strays[1] = range.strays[1].max(growth.max_element());
            range.longest = range.longest.max(translation.length());
            range.largest = range.largest.max(scale.abs().max_element());
        }
    }
    ranges
}
