//! What can be read off a skeleton: its limbs, the directions of its joints, and a ragdoll that fits it.

mod anatomy;
mod bodies;
mod generate;
mod rest;
mod set_up;

pub(crate) use self::anatomy::limb_joints;
pub use self::generate::Extent;
pub(crate) use self::rest::Rest;
