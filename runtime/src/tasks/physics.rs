//! All that the runtime knows of a physics engine.

use glam::Vec3;
use limber_format::{Body, Id, Placement};

use crate::state::Reserved;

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

/// The ragdolls that a character, with its guests, has in the physics world.
#[derive(Debug, Default)]
pub(crate) struct Ragdolls {
    pub live: Reserved<Live>,
    /// Working memory: two placements for each body of the largest ragdoll.
    pub placements: Reserved<Placement>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Live {
    /// One run of one node.
    pub run: Id,
    pub handle: RagdollHandle,
    pub driven: bool,
}

/// Bodies belong to one instance, so a clone makes its own.
impl Clone for Ragdolls {
    fn clone(&self) -> Self {
        let mut live = self.live.clone();
        live.clear();
        Self { live, placements: self.placements.clone() }
    }
}

impl Ragdolls {
    pub fn remove_undriven(&mut self, physics: &mut dyn Physics) {
        self.live.retain_mut(|live| {
            let driven = std::mem::take(&mut live.driven);
            if !driven {
                physics.remove_ragdoll(live.handle);
            }
            driven
        });
    }
}
