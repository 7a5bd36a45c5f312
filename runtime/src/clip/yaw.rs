//! Turns about +Y, in radians.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

/// The shorter way round. A half turn keeps its side.
pub(crate) fn shorter(yaw: f32) -> f32 {
    if yaw.abs() <= PI + 1e-4 { yaw } else { yaw - TAU * (yaw / TAU).round() }
}

/// The turn from +Z to a vector of x and z.
pub(crate) fn bearing(way: Vec2) -> f32 {
    libm::atan2f(way.x, way.y)
}

/// A vector of x and z, turned.
pub(crate) fn turned(vector: Vec2, yaw: f32) -> Vec2 {
    if yaw == 0.0 {
        return vector;
    }
    let (sin, cos) = libm::sincosf(yaw);
    Vec2::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin)
}
