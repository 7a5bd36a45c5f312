//! The running form of a graph.

use std::any::Any;
use std::collections::HashMap;

use foldhash::fast::FixedState;
use limber_format::program::{Owner, PoseIx};
use limber_format::{Id, ParameterInfo};

use super::{Budget, MachineState, Node, Presence, ResultSlot, ValueGroup, ValueNode};
use crate::state::{Layout, Slot, Stream};
use crate::tasks::CurveEntry;

/// Nothing may depend on its order.
pub(crate) type IdMap<T> = HashMap<Id, T, FixedState>;

/// Nodes and states have the indices that they have in the export. Loading has checked all of those.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub root: Option<PoseIx>,
    pub nodes: Vec<Box<dyn Node>>,
    /// For each pose node, its key in the graph file.
    pub keys: Vec<Id>,
    /// For each pose node, whether it has a pose.
    pub presences: Vec<Presence>,
    pub states: Vec<MachineState>,
    pub values: Vec<ValueNode>,
    /// The values of each state, then of each machine (by its first state), then of the graph.
    pub groups: Vec<ValueGroup>,
    pub layout: Layout,

    pub parameters: Vec<ParameterInfo>,
    pub parameter_ids: Vec<Id>,
    /// The way back, so that a handle that is only an ID needs no search.
    pub parameter_indices: IdMap<usize>,
    /// The triggers and the requests, whose values last only a while.
    pub fleeting: Vec<usize>,
    /// The value nodes that are worked out again once a request is used up.
    pub request_readers: Vec<ResultSlot>,
    pub graph_slots: Vec<String>,
    pub pose_slots: Vec<String>,
    /// For each graph slot, whether it feeds a ragdoll.
    pub feeds_ragdoll: Vec<bool>,

    /// The random streams, each with the key that seeds it. The first is the graph's own.
    pub streams: Vec<(Id, Slot<Stream>)>,
    /// The nodes that have bodies in the physics world, each with the number of those.
    pub ragdolls: Vec<(PoseIx, usize)>,
    /// Those that its clips have or its nodes read.
    pub curves: Vec<CurveEntry>,
    pub frozen_poses: usize,
    /// Whether a value node can read a joint of the last pose.
    pub reads_joints: bool,
    /// Whether it has a motion matching node.
    pub has_matching: bool,
    /// How many machines deep the graph is.
    pub depth: usize,
    /// What an update needs, not counting plugged-in graphs.
    pub budget: Budget,
}

impl Plan {
    #[inline(always)]
    pub fn node(&self, node: PoseIx) -> &dyn Node {
        &*self.nodes[node.at()]
    }

    /// A node, if there is one of this type at that index.
    pub fn node_as<T: Node>(&self, node: PoseIx) -> Option<&T> {
        let node: &dyn Any = &**self.nodes.get(node.at())?;
        node.downcast_ref()
    }

    pub fn key(&self, node: PoseIx) -> Id {
        self.keys[node.at()]
    }

    pub fn group_index(&self, owner: Owner) -> usize {
        match owner {
            Owner::State(state) => state.at(),
            Owner::Machine(first) => self.states.len() + first.at(),
            Owner::Graph => 2 * self.states.len(),
        }
    }

    pub fn values_of(&self, owner: Owner) -> &ValueGroup {
        &self.groups[self.group_index(owner)]
    }
}
