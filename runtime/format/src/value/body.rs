//! A ragdoll's bodies.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Where a body is. A body's origin and axes are those of its joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// The origin.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

/// One rigid part of a ragdoll, with the ball joint that holds it to its parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The skeleton's joint that it moves.
    pub joint: u16,
    /// The earlier body that it hangs from, at its own origin.
    pub parent: Option<u16>,
    /// The centres of its capsule's two ends, in its own frame.
    pub ends: [Vec3; 2],
    /// Its capsule's radius.
    pub radius: f32,
    /// In kilograms.
    pub mass: f32,
    /// It goes where the animation puts it, whatever pushes it, and carries the others.
    pub kinematic: bool,
    /// Multiplies the ragdoll's strength for this body, from 0 to 1.
    pub strength: f32,
    /// The ball joint's axes in the parent's frame, and in this body's. They coincide when no axis is turned.
    pub axes: [Quat; 2],
    /// The least and the greatest turn about the ball joint's X, Y and Z, in radians.
    pub limits: [[f32; 2]; 3],
}

impl Body {
    /// The most bodies that a ragdoll can have.
    pub const MAX_PER_RAGDOLL: usize = 256;

    /// Whether a physics engine can take it as body number `index`.
    pub(crate) fn is_valid(&self, index: usize) -> bool {
        let sizes = 1e-6..=1e6;
        self.parent.is_none_or(|parent| usize::from(parent) < index)
            && self.ends.iter().all(|end| end.length() <= 1e6)
            && sizes.contains(&self.radius)
            && sizes.contains(&self.mass)
            && (0.0..=1.0).contains(&self.strength)
            && self.axes.iter().all(|axes| axes.is_normalized())
            && self.limits.iter().all(|&[least, most]| -7.0 < least && least <= most && most < 7.0)
    }
}
