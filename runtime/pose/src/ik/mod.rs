//! The solvers that change a pose after it has been sampled and blended. They work in the character's space.
//!
//! They keep no state, so each has to be continuous in its target to be free of flips. Directions that
//! belong to a joint are stored in that joint's frame, which makes a solver independent of a rig's axes.

mod bisect;
mod carry;
mod chain;
mod feet;
mod floor;
mod foot_lock;
mod legs;
mod look_at;
mod model_cache;
mod offset;
mod orientation;
mod rig;
mod rotation;
mod two_bone;

pub use self::feet::{Feet, Foot, Ground};
pub use self::floor::Sole;
pub use self::foot_lock::{Contact, FootLock, FootPin, Grip};
pub use self::legs::{FootOffset, Leg, Legs};
pub use self::look_at::LookAt;
pub use self::model_cache::ModelCache;
pub use self::offset::Offset;
pub use self::rig::Rig;
pub use self::rotation::{rotation_of, unit};
pub use self::two_bone::{EndRotation, Limb, TwoBone};
