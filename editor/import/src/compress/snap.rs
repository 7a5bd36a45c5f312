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

/// Gives joints their rest translation or scale in every pose, where that moves no skin by more than a small share of
/// `limit`. `skin` is the skin's distance from the joints. Both are in metres.
pub(super) fn to_rest(poses: &mut [Pose], skeleton: &Skeleton, skin: f32, limit: f32) {
    let ranges = ranges(poses, skeleton);
    let above = |joint: usize, values: &[f32], top: f32| skeleton.parent(joint).map_or(top, |it| values[it]);

    // These are upper bounds: the metres in a unit of each joint, and those to the furthest skin that it moves.
    let (mut sizes, mut reaches) = (Vec::new(), vec![skin; ranges.len()]);
    for (joint, range) in ranges.iter().enumerate() {
        sizes.push(above(joint, &sizes, 1.0) * range.largest);
    }
    for (joint, range) in ranges.iter().enumerate().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            reaches[parent] = reaches[parent].max(reaches[joint] + sizes[parent] * range.longest);
        }
    }

    let (mut spares, mut fates) = (Vec::new(), Vec::new());
    for (joint, Range { strays, .. }) in ranges.iter().enumerate() {
        let mut spare = above(joint, &spares, SHARE * limit);
        let [moves, grows] =
            [strays[0] * above(joint, &sizes, 1.0), strays[1] * reaches[joint]].map(|error| {
                let fits = error <= spare;
                spare -= if fits { error } else { 0.0 };
                fits
            });
        spares.push(spare);
        fates.push([moves, grows]);
    }
    for pose in poses {
        for (joint, (Range { rest, .. }, &[moves, grows])) in ranges.iter().zip(&fates).enumerate() {
            let frame = pose.joint(joint);
            let translation = if moves { rest.translation } else { frame.translation };
            let scale = if grows { rest.scale } else { frame.scale };
            pose.set_joint(joint, Transform { translation, scale, ..frame });
        }
    }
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
