//! Axis-aligned boxes.

use glam::{Mat4, Vec3};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    /// The room that a person takes up, for models with no size of their own.
    pub const PERSON: Self = Self { min: Vec3::new(-0.4, 0.0, -0.4), max: Vec3::new(0.4, 1.8, 0.4) };

    /// The box around those of the points that are finite, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().filter(|point| point.is_finite()).map(Self::point).reduce(Self::union)
    }

    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one once it has been transformed.
    pub fn transformed(self, matrix: Mat4) -> Self {
        let center = matrix.transform_point3(self.center());
        let half_size = matrix.abs().transform_vector3(self.half_size());
        Self { min: center - half_size, max: center + half_size }
    }

    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn half_size(self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    pub fn radius(self) -> f32 {
        self.half_size().length()
    }

    /// Whether the box is neither a single point nor endless.
    pub fn has_size(self) -> bool {
        self.radius().is_normal()
    }

    /// Whether a camera that frames one box also frames the other.
    pub fn resembles(self, other: Self) -> bool {
        self.min.distance(other.min).max(self.max.distance(other.max)) < 0.1 * self.radius()
    }
}
