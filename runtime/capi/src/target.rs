//! The value of a target parameter.

use limber_runtime::Target;
use limber_runtime::glam::{Quat, Vec3};

use crate::math::{LimberQuat, LimberVec3};
use crate::status::{Failure, Outcome};

/// One of the `LIMBER_SPACE_` constants.
pub type LimberSpace = u32;

/// No target. The other fields are ignored.
pub const LIMBER_SPACE_NONE: LimberSpace = 0;
/// In the world.
pub const LIMBER_SPACE_WORLD: LimberSpace = 1;
/// Relative to the character.
pub const LIMBER_SPACE_CHARACTER: LimberSpace = 2;
/// Relative to one of the character's joints.
pub const LIMBER_SPACE_JOINT: LimberSpace = 3;

/// A place and an orientation to measure or aim at. One that is all zeros is no target.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberTarget {
    /// What the position and the rotation are relative to.
    pub space: LimberSpace,
    /// The joint, for `LIMBER_SPACE_JOINT`.
    pub joint: u32,
    /// The place.
    pub position: LimberVec3,
    /// The orientation.
    pub rotation: LimberQuat,
}

impl LimberTarget {
    pub(crate) fn checked(self) -> Outcome<Target> {
        let (position, rotation) = (self.position.into(), || self.rotation.checked());
        Ok(match self.space {
            LIMBER_SPACE_NONE => Target::Unset,
            LIMBER_SPACE_WORLD => Target::World(position, rotation()?),
            LIMBER_SPACE_CHARACTER => Target::Character(position, rotation()?),
            // No skeleton has that many joints, so the runtime refuses it.
            LIMBER_SPACE_JOINT => {
                Target::Joint(self.joint.try_into().unwrap_or(u16::MAX), position, rotation()?)
            }
            other => return Err(Failure::invalid(format_args!("{other} is no LIMBER_SPACE_ constant"))),
        })
    }
}

impl From<Target> for LimberTarget {
    fn from(target: Target) -> Self {
        let (space, joint, position, rotation) = match target {
            Target::World(position, rotation) => (LIMBER_SPACE_WORLD, 0, position, rotation),
            Target::Character(position, rotation) => (LIMBER_SPACE_CHARACTER, 0, position, rotation),
            Target::Joint(joint, position, rotation) => {
                (LIMBER_SPACE_JOINT, joint.into(), position, rotation)
            }
            _ => (LIMBER_SPACE_NONE, 0, Vec3::ZERO, Quat::IDENTITY),
        };
        Self { space, joint, position: position.into(), rotation: rotation.into() }
    }
}
