//! The solvers that change a pose after it has been sampled and blended. They work in the character's space.
//!
//! They keep no state, so each has to be continuous in its target to be free of flips. Directions that
//! belong to a joint are stored in that joint's frame, which makes a solver independent of a rig's axes.

mod feet;
mod look_at;
mod offset;
mod rig;
mod rotation;
mod two_bone;

use glam::Vec3;

pub(crate) use self::rig::Rig;
pub(crate) use self::rotation::rotation_of;
use crate::{Id, Target};

/// The solvers' settings, as the compiler fills them in.
pub mod defs {
    pub use super::feet::{FeetDef, FootDef};
    pub use super::look_at::LookAtDef;
    pub use super::offset::OffsetDef;
    pub use super::two_bone::{EndRotation, Limb, TwoBoneDef};
}

/// The values that an update read for a task. Targets are located only when the task runs, after the
/// character has moved.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Look(Target),
    Reach { target: Target, offset: Vec3, pole: Target },
    Offset { shift: Vec3, degrees: Vec3 },
    Ground(Ground),
    Ragdoll { run: Id, strength: f32, support: f32 },
}

/// The ground under one foot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ground {
    pub height: f32,
    pub normal: Vec3,
}
