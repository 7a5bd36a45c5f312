//! Removing the noise that exporters leave on translations and scales that nobody animated.
//!
//! Clips then hold the very same numbers for them, which the runtime recognises and does not blend.

use limber_pose::{Pose, Skeleton, Transform};

/// As a share of the bone's length: 0.03 mm in a metre.
const TRANSLATION_NOISE: f32 = 3e-5;
/// As a share of the scale.
const SCALE_NOISE: f32 = 2e-6;

/// Gives the rest pose's translation or scale to each joint that stays that close to it in every pose.
pub(super) fn to_rest(poses: &mut [Pose], skeleton: &Skeleton) {
    // A root can stand any distance from the origin, so no share of that is sure to be small.
    for joint in (0..skeleton.len()).filter(|&joint| skeleton.parent(joint).is_some()) {
        let Transform { translation, scale, .. } = skeleton.rest_pose().joint(joint);
        let frames = || poses.iter().map(|pose| pose.joint(joint));
        let reach = TRANSLATION_NOISE * translation.length();
        let stays = frames().all(|frame| frame.translation.distance(translation) <= reach);
        let keeps_size =
            frames().all(|frame| (frame.scale - scale).abs().cmple(SCALE_NOISE * scale.abs()).all());
        for pose in &mut *poses {
            let frame = pose.joint(joint);
            let translation = if stays { translation } else { frame.translation };
            let scale = if keeps_size { scale } else { frame.scale };
            pose.set_joint(joint, Transform { translation, scale, ..frame });
        }
    }
}
