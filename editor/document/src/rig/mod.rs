//! What can be read off a model's rest pose and body map: its limbs, and the directions of its joints.

pub(crate) mod capsule;
mod rest;
mod soles;

pub use self::rest::Bends;
pub(crate) use self::rest::{Rest, Walker};
