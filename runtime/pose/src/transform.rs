//! One joint's translation, rotation and scale.

use std::ops::Mul;

use glam::{Affine3A, Quat, Vec3};

use crate::error::in_range;
use crate::portable;
use crate::simd::Quaternions;

/// What counts as zero in a rotation, a translation and a scale.
pub(crate) const RESIDUES: [f32; 3] = [1e-9, 1e-12, 0.0];

/// Exporters leave numbers such as 1e-20 where they mean 0. Their products are subnormal, which processors are slow at.
pub(crate) fn without_residue(number: f32, residue: f32) -> f32 {
    if number != 0.0 && number.abs() < residue { 0.0 } else { number }
}

/// A joint's place relative to its parent: scaled first, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The offset from the parent, in the parent's space.
    pub translation: Vec3,
    /// The rotation, as a unit quaternion.
    pub rotation: Quat,
    /// The scale along each of the joint's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The ten numbers in the order of a block's rows.
    #[doc(hidden)]
    #[inline]
    pub fn to_channels(self) -> [f32; 10] {
        let Self { translation: t, rotation: r, scale: s } = self;
        [r.x, r.y, r.z, r.w, t.x, t.y, t.z, s.x, s.y, s.z]
    }

    #[doc(hidden)]
    #[inline]
    pub fn from_channels([x, y, z, w, tx, ty, tz, sx, sy, sz]: [f32; 10]) -> Self {
        Self {
            translation: Vec3::new(tx, ty, tz),
            rotation: Quat::from_xyzw(x, y, z, w),
            scale: Vec3::new(sx, sy, sz),
        }
    }

    /// Without residues, and with a rotation of unit length. One that is off by rounding alone keeps its bits.
    pub(crate) fn cleaned(self) -> Self {
        let [x, y, z, w] = self.rotation.to_array().map(|number| without_residue(number, RESIDUES[0]));
        let Quaternions { x, y, z, w } = Quaternions { x, y, z, w }.normalized();
        let translation = self.translation.map(|number| without_residue(number, RESIDUES[1]));
        Self { translation, rotation: Quat::from_xyzw(x, y, z, w), scale: self.scale }
    }

    /// Whether every number is in range and the rotation has unit length, give or take rounding.
    pub(crate) fn is_playable(self) -> bool {
        self.to_channels().into_iter().all(in_range) && (self.rotation.length_squared() - 1.0).abs() < 0.01
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child`. A transform cannot hold shear, so a rotated child of an unevenly scaled parent
/// gets the right position but only an approximate shape; multiply matrices where that matters.
impl Mul for Transform {
    type Output = Self;

    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.translation + portable::rotate(self.rotation, self.scale * child.translation),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}
