//! Lets a ragdoll's bodies collide with each other, but not with those of a ragdoll on the same character.

use limber_runtime::NewRagdoll;
use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode, Vector};

/// The collision groups that ragdolls take: the highest eight.
pub const RAGDOLL_GROUPS: Group = Group::from_bits_retain(0xff00_0000);

/// For ragdolls in a crowd that has used up the other groups. They do not collide with themselves.
const OVERFLOW: Group = Group::GROUP_32;
/// Two ragdolls on one character start within this many metres of each other.
const NEAR: f32 = 10.0;

/// `others` gives the group and the position of each ragdoll in the world.
pub(crate) fn unused_near(others: impl Iterator<Item = (Group, Vector)>, new: &NewRagdoll<'_>) -> Group {
    let here = new.placements.first().map(|first| first.position).unwrap_or_default();
    let near = others.filter(|(_, at)| at.distance(here) < NEAR * new.scale);
    let free = near.fold(RAGDOLL_GROUPS - OVERFLOW, |free, (group, _)| free - group);
    free.iter().next().unwrap_or(OVERFLOW)
}

pub(crate) fn interactions(group: Group) -> InteractionGroups {
    InteractionGroups::new(group, !RAGDOLL_GROUPS | (group - OVERFLOW), InteractionTestMode::And)
}
