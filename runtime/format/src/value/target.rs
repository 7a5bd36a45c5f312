//! Places that a graph can measure or aim at.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A place and an orientation, given in one of three frames, or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// No target.
    #[default]
    Unset,
    /// A position and a rotation in the world.
    World(Vec3, Quat),
    /// A position and a rotation relative to the character.
    Character(Vec3, Quat),
    /// A joint, by its index in the skeleton, with a position and a rotation in that joint's frame.
    Joint(u16, Vec3, Quat),
}

impl Target {
    /// A point in the world.
    pub const fn at(position: Vec3) -> Self {
        Self::World(position, Quat::IDENTITY)
    }

    /// The position and rotation in the target's own frame.
    #[doc(hidden)]
    #[inline]
    pub fn placement(self) -> Option<(Vec3, Quat)> {
        match self {
            Self::Unset => None,
            Self::World(at, turn) | Self::Character(at, turn) | Self::Joint(_, at, turn) => Some((at, turn)),
        }
    }

    /// A target in the same frame, at another place.
    #[doc(hidden)]
    #[inline]
    pub fn placed(self, at: Vec3, turn: Quat) -> Self {
        match self {
            Self::Unset => Self::Unset,
            Self::World(..) => Self::World(at, turn),
            Self::Character(..) => Self::Character(at, turn),
            Self::Joint(joint, ..) => Self::Joint(joint, at, turn),
        }
    }
}
