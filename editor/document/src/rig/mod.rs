//! What can be read off a skeleton: its limbs, and the directions of its joints.

mod anatomy;
mod rest;

pub(crate) use self::anatomy::{Anatomy, limb_joints};
pub use self::rest::Bends;
pub(crate) use self::rest::Rest;
