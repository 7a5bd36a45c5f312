//! What tasks read and write of a graph and of a character.

use std::sync::Arc;

use limber_format::program::SlotIx;
use limber_pose::{HeldJoints, Pose, Skeleton};

use super::{FrozenPoses, GuestPath, MaskExtent, NodeTasks};
use crate::clip::{Clip, RootMotion};
use crate::state::Block;

/// The part of a graph that tasks use.
#[derive(Debug)]
pub(crate) struct Assets {
    pub skeleton: Skeleton,
    /// The joints that a far character goes without.
    pub held: HeldJoints,
    /// The clip in each slot.
    pub slots: Vec<Option<Arc<Clip>>>,
    /// Each has a weight for each joint.
    pub masks: Vec<Vec<f32>>,
    pub mask_extents: Vec<MaskExtent>,
    pub tasks: NodeTasks,
}

impl Assets {
    #[inline]
    pub fn clip(&self, slot: SlotIx) -> Option<&Clip> {
        self.slots.get(slot.at())?.as_deref()
    }
}

/// What the game has put into a pose slot.
#[derive(Clone, Debug)]
pub(crate) struct Supplied {
    pub pose: Pose,
    pub motion: RootMotion,
    pub filled: bool,
    /// It was given after the last update.
    pub is_late: bool,
}

/// All that the indices in a task refer to.
pub(crate) struct Sources<'a> {
    pub assets: &'a Assets,
    pub block: &'a mut Block,
    pub supplied: &'a [Supplied],
    pub frozen: &'a mut FrozenPoses,
}

/// A character with its guests.
pub(crate) trait SourceTree {
    /// `None` if that guest has been unplugged since the update.
    fn sources(&mut self, path: GuestPath) -> Option<Sources<'_>>;
}
