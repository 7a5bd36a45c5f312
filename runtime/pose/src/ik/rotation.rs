//! Rotations that are defined for any input, with trigonometry that gives the same bits everywhere.

use glam::{Affine3A, Quat, Vec3, Vec4};

/// `axis` has unit length.
pub(super) fn about(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// The angle between two vectors. Unlike an arc cosine, it is accurate near 0 and near a half turn.
pub(super) fn angle_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// The shortest turn from one unit vector to another.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let axis = from.cross(to).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    about(axis, angle_between(from, to))
}

/// A unit quaternion, or the identity for one that has no direction.
pub fn unit(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// A transform's rotation, without its scale.
pub fn rotation_of(transform: Affine3A) -> Quat {
    unit(transform.to_scale_rotation_translation().1)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let through = if value >= to { 1.0 } else { ((value - from) / (to - from)).max(0.0) };
    through * through * (3.0 - 2.0 * through)
}
