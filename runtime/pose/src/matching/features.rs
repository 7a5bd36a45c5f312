//! What is compared of a frame.

use std::ops::Range;

use glam::{Vec2, Vec3};

/// The seconds ahead at which a path is compared.
pub const PATH_TIMES: [f32; 3] = [1.0 / 3.0, 2.0 / 3.0, 1.0];

/// Within this many leg lengths, places on a path are compared by their plain distance.
const NEAR: f32 = 0.1;

/// The numbers in [`Features`].
pub(super) const DIMENSIONS: usize = 27;

/// A frame of a take, or what is wanted of one. All is in the character's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    /// Its x and z at each of the [`PATH_TIMES`], as [`Features::path_point`] gives them.
    pub path: [Vec2; 3],
    /// The sine and the cosine of how far it has turned by then.
    pub facings: [Vec2; 3],
    /// Where the ankles are.
    pub feet: [Vec3; 2],
    /// How fast they move over the ground.
    pub foot_velocities: [Vec3; 2],
    /// How fast the hips do.
    pub hips_velocity: Vec3,
}

/// A field of [`Features`], which has one weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its field")]
pub enum Feature {
    Path,
    Facings,
    Feet,
    FootVelocities,
    HipsVelocity,
}

/// A number for each of [`Feature::ALL`].
pub type PerFeature = [f32; Feature::ALL.len()];

impl Feature {
    /// In the order of the fields.
    pub const ALL: [Self; 5] =
        [Self::Path, Self::Facings, Self::Feet, Self::FootVelocities, Self::HipsVelocity];

    pub(super) fn of(dimension: usize) -> Self {
        Self::ALL[dimension / 6]
    }

    pub(super) fn dimensions(self) -> Range<usize> {
        let first = 6 * self as usize;
        first..(first + 6).min(DIMENSIONS)
    }
}

impl Features {
    /// A place on a path, at about the square root of its distance. Standing and creeping then differ as much as
    /// jogging and running do.
    pub fn path_point(place: Vec2, leg_length: f32) -> Vec2 {
        let place = place / leg_length.max(f32::MIN_POSITIVE);
        place / (place.length() + NEAR).sqrt()
    }

    /// Its numbers, in the order of the fields.
    pub fn to_array(&self) -> [f32; DIMENSIONS] {
        let flat = self.path.iter().chain(&self.facings).flat_map(Vec2::to_array);
        let solid = self.feet.iter().chain(&self.foot_velocities).chain([&self.hips_velocity]);
        let mut numbers = [0.0; DIMENSIONS];
        for (place, number) in numbers.iter_mut().zip(flat.chain(solid.flat_map(Vec3::to_array))) {
            *place = number;
        }
        numbers
    }

    /// The reverse of [`to_array`](Self::to_array).
    pub fn from_array(numbers: &[f32; DIMENSIONS]) -> Self {
        let (flat, solid) = (|at| Vec2::from_slice(&numbers[at..]), |at| Vec3::from_slice(&numbers[at..]));
        Self {
            path: [0, 2, 4].map(flat),
            facings: [6, 8, 10].map(flat),
            feet: [12, 15].map(solid),
            foot_velocities: [18, 21].map(solid),
            hips_velocity: solid(24),
        }
    }
}
