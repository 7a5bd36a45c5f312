//! Plays Limber animation graphs.

mod pose;

pub use glam;
pub use pose::{Backend, Pose, Skeleton, Transform};

#[doc(hidden)]
pub mod parts {
    pub use crate::pose::parts::*;
}
