//! Root motion: how far a character moves and turns.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use limber_format::Motion;

/// A move and a turn about +Y, in the character's own frame at the start of the move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    pub(crate) translation: Vec3,
    pub(crate) yaw: f32,
}

impl RootMotion {
    /// No motion.
    pub const NONE: Self = Self::new(Vec3::ZERO, 0.0);

    /// A move by `translation`, ending turned by `yaw` radians.
    pub const fn new(translation: Vec3, yaw: f32) -> Self {
        Self { translation, yaw }
    }

    /// The move, in metres.
    pub fn translation(self) -> Vec3 {
        self.translation
    }

    /// The turn about +Y, in radians; positive is to the character's left.
    pub fn yaw(self) -> f32 {
        self.yaw
    }

    /// The turn as a quaternion.
    pub fn rotation(self) -> Quat {
        let (sin, cos) = libm::sincosf(self.yaw * 0.5);
        Quat::from_xyzw(0.0, sin, 0.0, cos)
    }

    /// The transform to multiply onto the character's own: `world = world * motion.to_affine()`.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation(), self.translation)
    }

    /// This motion followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::new(self.translation + turned(next.translation, self.yaw), self.yaw + next.yaw)
    }

    /// The motion that leads from this placement to `end`.
    pub(crate) fn until(self, end: Self) -> Self {
        Self::new(turned(end.translation - self.translation, -self.yaw), end.yaw - self.yaw)
    }

    /// This motion `times` over, by squaring, so that a huge time step is still quick.
    pub(crate) fn repeated(mut self, mut times: u32) -> Self {
        let mut total = Self::NONE;
        while times > 0 {
            if times & 1 == 1 {
                total = total.then(self);
            }
            self = self.then(self);
            times >>= 1;
        }
        total
    }

    pub(crate) fn lerp(self, other: Self, weight: f32) -> Self {
        let yaw = self.yaw * (1.0 - weight) + other.yaw * weight;
        Self::new(self.translation * (1.0 - weight) + other.translation * weight, yaw)
    }

    pub(crate) fn from_stored(Motion { translation, yaw }: Motion) -> Self {
        Self { translation, yaw }
    }

    pub(crate) fn to_stored(self) -> Motion {
        Motion { translation: self.translation, yaw: self.yaw }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.translation.is_finite() && self.yaw.is_finite()
    }
}

fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    let level = super::yaw::turned(vector.xz(), yaw);
    Vec3::new(level.x, vector.y, level.y)
}
