//! Questions about a skeleton's hierarchy and size.

use glam::{Mat4, Vec3};
use limber_pose::{Pose, Skeleton, Transform};

/// A joint within this share of the skeleton's size of the lowest joint is at ground level.
pub(crate) const GROUND_LEVEL: f32 = 0.1;

/// Whether a joint is off the ground at rest, as hips are and a dedicated root is not.
pub(crate) fn is_raised(skeleton: &Skeleton, joint: usize) -> bool {
    let positions = rest_positions(skeleton);
    let ground = positions.iter().map(|position| position.y).fold(f32::INFINITY, f32::min);
    positions[joint].y > ground + GROUND_LEVEL * size(skeleton)
}

/// A joint's parent, that one's parent, and so on.
pub(crate) fn ancestors(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint))
}

/// Fills `out` with the pose's model matrices.
pub(crate) fn model_matrices(pose: &Pose, skeleton: &Skeleton, out: &mut Vec<Mat4>) {
    out.resize(skeleton.len(), Mat4::IDENTITY);
    pose.model_matrices(skeleton, out);
}

pub(crate) fn rest_matrices(skeleton: &Skeleton) -> Vec<Mat4> {
    let mut matrices = Vec::new();
    model_matrices(skeleton.rest_pose(), skeleton, &mut matrices);
    matrices
}

pub(crate) fn rest_positions(skeleton: &Skeleton) -> Vec<Vec3> {
    rest_matrices(skeleton).iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

/// The longest side of the box around the joints at rest.
pub(crate) fn size(skeleton: &Skeleton) -> f32 {
    let positions = rest_positions(skeleton);
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().copied().reduce(pick).unwrap_or_default();
    (corner(Vec3::max) - corner(Vec3::min)).max_element()
}

/// Whether the scale is the same on all axes and not zero, so that it commutes with rotations.
pub(crate) fn has_even_scale(Transform { scale, .. }: Transform) -> bool {
    scale.max_element() - scale.min_element() < 1e-5 * scale.x.abs()
}
