//! All that the runtime knows of a physics engine.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A physics engine that can simulate powered ragdolls. The `limber-rapier` crate is one.
///
/// The runtime calls it only from [`Instance::before_physics`](crate::Instance::before_physics),
/// [`Instance::after_physics`](crate::Instance::after_physics) and
/// [`Instance::remove_ragdolls`](crate::Instance::remove_ragdolls). Everything is in the world's space, and
/// every list has one entry for each body. Two ragdolls of one character overlap, so they must not collide.
pub trait Physics {
    /// Makes a ragdoll's bodies and joints. [`drive`](Self::drive) follows before the next step.
    fn add_ragdoll(&mut self, ragdoll: &NewRagdoll<'_>) -> RagdollHandle;

    /// Takes a ragdoll's bodies and joints out of the world.
    fn remove_ragdoll(&mut self, ragdoll: RagdollHandle);

    /// Sets the motors for the coming step.
    fn drive(&mut self, ragdoll: RagdollHandle, drive: &Drive<'_>);

    /// Writes where the bodies are.
    fn read(&self, ragdoll: RagdollHandle, bodies: &mut [Placement]);
}

/// A physics engine's own number for a ragdoll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RagdollHandle(pub u64);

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

/// A ragdoll to make.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NewRagdoll<'a> {
    /// Its bodies, parents first.
    pub bodies: &'a [Body],
    /// Where each is before the coming step.
    pub placements: &'a [Placement],
    /// The character's velocity, which every body starts with.
    pub velocity: Vec3,
    /// The scale of the character's world transform, which multiplies the bodies' lengths.
    pub scale: f32,
}

/// What a ragdoll's motors are to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Drive<'a> {
    /// Where the animation has each body at the end of the coming step.
    pub targets: &'a [Placement],
    /// The seconds since the last targets, which may be 0.
    pub dt: f32,
    /// From 0, limp, to 1, which follows the animation closely.
    pub strength: f32,
    /// How much of that strength also holds the bodies in their places in the world, from 0 to 1. At 0 only the
    /// joints are powered, so the character falls while it goes on moving.
    pub support: f32,
    /// A body's index, and an impulse on it in newton-seconds.
    pub impulse: Option<(usize, Vec3)>,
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
