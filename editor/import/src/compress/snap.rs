//! Removing the noise that exporters leave on translations and scales that nobody animated.
//!
//! Clips then hold the very same numbers for them, which the runtime recognises and does not blend.

use glam::Vec3;
use limber_pose::{Pose, Skeleton, Transform};

/// As a share of the bone's length: 0.03 mm in a metre.
const TRANSLATION_NOISE: f32 = 3e-5;
/// As a share of the scale.
const SCALE_NOISE: f32 = 2e-6;

/// Gives the rest pose's translation or scale to each joint that stays that close to it in every pose.
pub(super) fn to_rest(poses: &mut [Pose], skeleton: &Skeleton) {
    // A root can stand any distance from the origin, so no share of that is sure to be small.
    let joints = (0..skeleton.len()).filter(|&joint| skeleton.parent(joint).is_some());
    let candidate = |joint: usize| {
        let Transform { translation, scale, .. } = skeleton.rest_pose().joint(joint);
        (joint, Some(translation), Some(scale))
    };
    let mut resting: Vec<(usize, Option<Vec3>, Option<Vec3>)> = joints.map(candidate).collect();
    let is_near = |frame: Vec3, rest: Vec3| frame.distance(rest) <= TRANSLATION_NOISE * rest.length();
    for pose in &*poses {
        for (joint, translation, scale) in &mut resting {
            let frame = pose.joint(*joint);
            translation.take_if(|rest| !is_near(frame.translation, *rest));
            scale.take_if(|rest| !(frame.scale - *rest).abs().cmple(SCALE_NOISE * rest.abs()).all());
        }
    }
    for scale in resting.iter_mut().filter_map(|(_, _, scale)| scale.as_mut()) {
        // A clip stores nothing for a scale of exactly one.
        if scale.abs_diff_eq(Vec3::ONE, SCALE_NOISE) {
            *scale = Vec3::ONE;
        }
    }
    for pose in poses {
        for &(joint, translation, scale) in &resting {
            let frame = pose.joint(joint);
            let (translation, scale) =
                (translation.unwrap_or(frame.translation), scale.unwrap_or(frame.scale));
            pose.set_joint(joint, Transform { translation, scale, ..frame });
        }
    }
}
