//! The operations of glam that give other bits on 64-bit Arm, written so that they give the same bits everywhere.
//!
//! With NEON, glam fuses the multiply and the subtraction of a cross product, and adds the four terms of a dot product in
//! another order. That reaches `Quat * Vec3`, the inverses and determinants of aligned matrices, and whatever takes a
//! quaternion's length. Use these for any number that a frame's results depend on.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

/// The cross product.
#[inline(always)]
pub fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    (a.zxy() * b - b.zxy() * a).zxy()
}

/// `rotation * vector`, for a `Vec3` or a `Vec3A`.
#[inline(always)]
pub fn rotate<V: Into<Vec3A> + From<Vec3A>>(rotation: Quat, vector: V) -> V {
    let (axis, w, vector) = (Vec3A::from_vec4(rotation.into()), rotation.w, vector.into());
    let along = vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0);
    (along + cross(axis, vector) * (w * 2.0)).into()
}

/// The dot product of two quaternions.
#[inline(always)]
pub fn dot(a: Quat, b: Quat) -> f32 {
    let products = Vec4::from(a) * Vec4::from(b);
    let pairs = products + products.zwxy();
    pairs.x + pairs.y
}

/// A quaternion of unit length, unless it has no direction.
#[inline]
pub fn try_normalize(rotation: Quat) -> Option<Quat> {
    let factor = dot(rotation, rotation).sqrt().recip();
    (factor.is_finite() && factor > 0.0).then(|| rotation * factor)
}

/// Interpolates unit quaternions along the shorter arc, and normalises the result.
#[inline]
pub fn lerp(from: Quat, to: Quat, share: f32) -> Quat {
    let mixed = from * (1.0 - share) + to * if dot(from, to).is_sign_negative() { -share } else { share };
    mixed / dot(mixed, mixed).sqrt()
}

/// The determinant.
#[inline(always)]
pub fn determinant(matrix: Mat3A) -> f32 {
    matrix.x_axis.dot(cross(matrix.y_axis, matrix.z_axis))
}

/// The inverse times the determinant.
#[inline(always)]
pub fn adjugate(Mat3A { x_axis: x, y_axis: y, z_axis: z }: Mat3A) -> Mat3A {
    Mat3A::from_cols(cross(y, z), cross(z, x), cross(x, y)).transpose()
}

/// The inverse, which is not finite if there is none.
#[inline]
pub fn inverse(matrix: Mat3A) -> Mat3A {
    adjugate(matrix) * determinant(matrix).recip()
}

/// The same for a transform.
#[inline]
pub fn inverse_affine(transform: Affine3A) -> Affine3A {
    let matrix3 = inverse(transform.matrix3);
    Affine3A { matrix3, translation: -(matrix3 * transform.translation) }
}
