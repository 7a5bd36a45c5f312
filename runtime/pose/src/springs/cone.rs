//! A bone keeps its length, so each thing that its tail must avoid forbids a cone of directions.

use glam::Vec3A;

use crate::portable;

/// The directions whose cosine with `axis` is over `cosine`.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    /// Of unit length.
    pub axis: Vec3A,
    pub cosine: f32,
}

impl Cone {
    #[inline]
    pub fn contains(self, direction: Vec3A) -> bool {
        direction.dot(self.axis) > self.cosine
    }

    /// All the other directions.
    #[inline]
    pub fn inverted(self) -> Self {
        Self { axis: -self.axis, cosine: -self.cosine }
    }

    /// The nearest direction on its rim. A cone that forbids everything gives the one opposite its axis.
    #[inline]
    pub fn nearest_on_rim(self, direction: Vec3A) -> Vec3A {
        let cosine = self.cosine.clamp(-1.0, 1.0);
        let across = direction - self.axis * direction.dot(self.axis);
        let squared = across.length_squared();
        if squared < 1e-10 {
            return self.axis * cosine + self.axis.any_orthonormal_vector() * (1.0 - cosine * cosine).sqrt();
        }
        self.axis * cosine + across * ((1.0 - cosine * cosine) / squared).sqrt()
    }

    /// Where the rims of two cones cross, on the side of `direction`.
    pub fn corner(self, other: Self, direction: Vec3A) -> Option<Vec3A> {
        let (between, normal) = (self.axis.dot(other.axis), portable::cross(self.axis, other.axis));
        let sine_squared = normal.length_squared();
        let ours = self.axis * (self.cosine - other.cosine * between);
        let theirs = other.axis * (other.cosine - self.cosine * between);
        let middle = (ours + theirs) / sine_squared;
        let left = 1.0 - middle.length_squared();
        (sine_squared > 1e-6 && left >= 0.0).then(|| {
            (middle + normal * (left / sine_squared).sqrt().copysign(direction.dot(normal)))
                .normalize_or(middle)
        })
    }
}
