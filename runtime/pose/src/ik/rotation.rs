//! Rotations that are defined for any input, with trigonometry that gives the same bits everywhere.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::{Add, Mul};

use glam::{Affine3A, BVec4A, Quat, Vec3A, Vec4};

use crate::portable;

/// The sum of each coefficient times its power of `x`, from the 0th. The halves do not wait for each other.
#[inline(always)]
fn polynomial<T: Copy + Add<Output = T> + Mul<Output = T>>(x: T, [a, b, c, d, e, f]: [T; 6]) -> T {
    let squared = x * x;
    (a + b * x) + squared * ((c + d * x) + squared * (e + f * x))
}

/// The sines of the first two angles, and the cosines of the others. Solvers mostly ask within a quarter turn, where two
/// short series are as exact as a float.
#[inline]
pub(super) fn sines_and_cosines(angles: Vec4) -> Vec4 {
    const SINE: [f32; 6] =
        [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    const VERSINE: [f32; 6] =
        [0.5, -1.0 / 24.0, 1.0 / 720.0, -1.0 / 40_320.0, 1.0 / 3_628_800.0, -1.0 / 479_001_600.0];
    if angles.abs().cmpgt(Vec4::splat(FRAC_PI_2)).any() {
        let [a, b, c, d] = angles.to_array().map(libm::sincosf);
        return Vec4::new(a.0, b.0, c.1, d.1);
    }
    let coefficients =
        std::array::from_fn(|power| Vec4::new(SINE[power], SINE[power], VERSINE[power], VERSINE[power]));
    let series = polynomial(angles * angles, coefficients);
    Vec4::new(0.0, 0.0, 1.0, 1.0)
        + angles * Vec4::select(BVec4A::new(true, true, false, false), Vec4::ONE, -angles) * series
}

/// The sine and the cosine.
#[inline]
pub(super) fn sin_cos(radians: f32) -> (f32, f32) {
    let both = sines_and_cosines(Vec4::new(radians, 0.0, radians, 0.0));
    (both.x, both.z)
}

/// The angle of the point `(x, y)`, and 0 at the origin.
#[inline]
pub(super) fn atan2(y: f32, x: f32) -> f32 {
    let (near, far) = if y.abs() < x.abs() { (y.abs(), x.abs()) } else { (x.abs(), y.abs()) };
    // Turning back by a sixteenth or an eighth of a turn leaves a tangent under 0.2, where the series is short.
    const TAN_SIXTEENTH: f32 = std::f32::consts::SQRT_2 - 1.0;
    let (back, tangent) = match near {
        _ if far == 0.0 => return 0.0,
        _ if near < 0.2 * far => (0.0, 0.0),
        _ if near < 0.668 * far => (PI / 8.0, TAN_SIXTEENTH),
        _ => (PI / 4.0, 1.0),
    };
    let left = (near - tangent * far) / (far + tangent * near);
    let octant =
        back + left * polynomial(left * left, [1.0, -1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0]);
    let quadrant = if y.abs() < x.abs() { octant } else { FRAC_PI_2 - octant };
    (if x < 0.0 { PI - quadrant } else { quadrant }).copysign(y)
}

/// `axis` has unit length.
#[inline]
pub(super) fn about(axis: impl Into<Vec3A>, radians: f32) -> Quat {
    let (sin, cos) = sin_cos(radians * 0.5);
    Quat::from_vec4((axis.into() * sin).extend(cos))
}

/// The angle between two vectors. Unlike an arc cosine, it is accurate near 0 and near a half turn.
#[inline]
pub(super) fn angle_between(a: Vec3A, b: Vec3A) -> f32 {
    atan2(portable::cross(a, b).length(), a.dot(b))
}

/// The shortest turn from one unit vector to another.
#[inline]
pub(super) fn arc(from: impl Into<Vec3A>, to: impl Into<Vec3A>) -> Quat {
    let (from, to): (Vec3A, Vec3A) = (from.into(), to.into());
    let (across, along) = (portable::cross(from, to), from.dot(to));
    // This is one plus the cosine, without losing its digits near a half turn.
    let w = if along > -0.5 { 1.0 + along } else { across.length_squared() / (1.0 - along) };
    let half_turn = || Quat::from_vec4(from.any_orthonormal_vector().extend(0.0));
    portable::try_normalize(Quat::from_vec4(across.extend(w))).unwrap_or_else(half_turn)
}

/// The same turn at a length of its own, from 1 to 2, for one that is multiplied and then normalised anyway.
#[inline(always)]
pub(super) fn unscaled_arc(from: Vec3A, to: Vec3A) -> Quat {
    let along = from.dot(to);
    if along > -0.5 { Quat::from_vec4(portable::cross(from, to).extend(1.0 + along)) } else { arc(from, to) }
}

/// What brings something of nearly unit length to that length. One of Newton's steps needs no root.
#[inline(always)]
fn small_correction(length_squared: f32) -> Option<f32> {
    ((length_squared - 1.0).abs() < 2e-4).then_some(1.5 - 0.5 * length_squared)
}

/// A unit quaternion, or the identity for one that has no direction.
#[inline]
pub fn unit(rotation: Quat) -> Quat {
    // Most have only been multiplied since they were last normalised.
    match small_correction(portable::dot(rotation, rotation)) {
        Some(factor) => rotation * factor,
        None => portable::try_normalize(rotation).unwrap_or(Quat::IDENTITY),
    }
}

/// `normalize_or` for a unit vector that a joint has transformed, and so has mostly not scaled.
#[inline(always)]
pub(super) fn unit_or(vector: Vec3A, fallback: Vec3A) -> Vec3A {
    small_correction(vector.length_squared()).map_or_else(|| vector.normalize_or(fallback), |it| vector * it)
}

/// A transform's rotation, without its scale.
pub fn rotation_of(transform: Affine3A) -> Quat {
    unit(transform.to_scale_rotation_translation().1)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    // Solvers mostly ask outside the ramp, and then need not wait for the division.
    if value >= to {
        return 1.0;
    }
    if value <= from {
        return 0.0;
    }
    let through = ((value - from) / (to - from)).max(0.0);
    through * through * (3.0 - 2.0 * through)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn the_series_agree_with_the_standard_library_all_round() {
        for step in -4000..=4000 {
            let angle = step as f32 * PI / 4000.0;
            let ((sin, cos), exact) = (sin_cos(angle), f64::from(angle).sin_cos());
            assert!(
                (f64::from(sin) - exact.0).abs() < 3e-7 && (f64::from(cos) - exact.1).abs() < 3e-7,
                "{angle}"
            );
            for radius in [1e-20, 1.0, 1e20] {
                let (y, x) = (sin * radius, cos * radius);
                assert!((f64::from(atan2(y, x)) - f64::from(y).atan2(x.into())).abs() < 5e-7, "{angle}");
            }
        }
    }

    #[test]
    fn an_arc_arrives_from_any_angle() {
        for angle in [0.0, 1e-4, 1.0, 2.0, 2.2, 3.0, PI - 1e-3, PI - 1e-6, PI] {
            let to = Vec3::new(angle.cos(), 0.6 * angle.sin(), 0.8 * angle.sin());
            assert!((arc(Vec3::X, to) * Vec3::X).distance(to) < 1e-6, "{angle}");
        }
        assert!((arc(Vec3::Y, -Vec3::Y) * Vec3::Y).distance(-Vec3::Y) < 1e-6);
    }
}
