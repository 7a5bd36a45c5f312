//! The kinds of node. Each is made from its stored settings, and implements what `graph` calls.

mod poses;
mod values;

#[cfg(feature = "unstable-tools")]
pub(crate) use self::poses::SpringBones;
pub(crate) use self::poses::{GraphSlot, Layers, Machine, Matrix, Ragdoll, RagdollGoal, Warp, lower_pose};
pub(crate) use self::values::lower_value;
