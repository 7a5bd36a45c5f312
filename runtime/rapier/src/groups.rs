//! Lets a ragdoll's bodies collide with each other, but not with those of a ragdoll on the same character.

use limber_runtime::NewRagdoll;
use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode, PhysicsWorld};

use crate::ragdoll::Ragdoll;

/// The collision groups that ragdolls take: the highest eight.
pub const RAGDOLL_GROUPS: Group = Group::from_bits_retain(0xff00_0000);

/// For ragdolls in a crowd that has used up the other groups. They do not collide with themselves.
const OVERFLOW: Group = Group::GROUP_32;
/// Two ragdolls on one character start within this many metres of each other.
const NEAR: f32 = 10.0;

pub(crate) fn unused_near<'a>(
    world: &PhysicsWorld,
    others: impl Iterator<Item = &'a Ragdoll>,
    new: &NewRagdoll<'_>,
) -> Group {
    let here = new.placements.first().map(|first| first.position).unwrap_or_default();
    let near =
        others.filter(|other| other.position(world).is_some_and(|at| at.distance(here) < NEAR * new.scale));
    let free = near.fold(RAGDOLL_GROUPS - OVERFLOW, |free, other| free - other.group);
    free.iter().next().unwrap_or(OVERFLOW)
}

pub(crate) fn interactions(group: Group) -> InteractionGroups {
    InteractionGroups::new(group, !RAGDOLL_GROUPS | (group - OVERFLOW), InteractionTestMode::And)
}
