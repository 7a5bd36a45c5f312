//! What a skeleton and its clips tell of a body: its parts, its size, how it stands and when it steps.

mod aim;
pub(crate) mod axis;
pub(crate) mod footsteps;
mod grip;
pub(crate) mod guess;
pub(crate) mod motion;
pub(crate) mod placement;
pub(crate) mod posture;
pub(crate) mod rig;
pub(crate) mod sides;
mod skin;
