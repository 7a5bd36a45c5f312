//! The kinds of node. Each is made from its stored settings, and implements what `graph` calls.

mod poses;
mod values;

pub(crate) use self::poses::{
    BlendSpace, FootLock, GraphSlot, Layers, Machine, Matching, Matrix, Ragdoll, RagdollGoal, SpringBones,
    StrideWarp, Warp, lower_pose,
};
pub(crate) use self::values::{given_value, lower_value};
