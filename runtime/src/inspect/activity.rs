//! Which nodes and transitions are running, and at what weights.

use std::collections::HashMap;

use limber_format::Id;
use limber_format::program::PoseIx;

use crate::graph::clock::Clock;
use crate::graph::{Instance, View};
use crate::nodes::{Layers, Machine};

/// The running parts of a graph, by their keys in the graph file.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// Pose nodes, layers and states.
    pub nodes: HashMap<Id, NodeActivity>,
    /// The transitions that are blending.
    pub transitions: HashMap<Id, TransitionActivity>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeActivity {
    /// A node's weight in the node that it feeds; a state's, in its machine.
    pub weight: f32,
    pub fraction: f32,
    pub length: f32,
    /// False for a state that is being left.
    pub current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransitionActivity {
    pub progress: f32,
    pub length: f32,
    /// The key of the state under the target, unless that has been frozen.
    pub from: Option<Id>,
}

impl NodeActivity {
    fn new(clock: Clock<'_>, weight: f32, current: bool) -> Self {
        Self { weight, fraction: clock.fraction() as f32, length: clock.length() as f32, current }
    }
}

impl Activity {
    fn visit(&mut self, view: View<'_>, index: PoseIx, weight: f32) {
        let plan = &view.graph.plan;
        self.nodes.insert(plan.key(index), NodeActivity::new(view.clock(index), weight, true));
        if let Some(machine) = plan.node_as::<Machine>(index) {
            self.add_states(view, machine);
        }
        for layer in plan.node_as::<Layers>(index).into_iter().flat_map(|node| &node.layers) {
            let activity = NodeActivity::new(view.clock(layer.source), view.last_weight(layer.weight), true);
            self.nodes.insert(layer.key, activity);
        }
        let node = plan.node(index);
        for branch in 0..node.branches(view) {
            if let Some(input) = node.branch(view, branch) {
                self.visit(view, input, node.branch_weight(view, branch));
            }
        }
    }

    fn add_states(&mut self, view: View<'_>, machine: &Machine) {
        let (plan, block) = (&view.graph.plan, &view.character.block);
        let key = |level: usize| plan.states[machine.stack.at(block, level).at()].key;
        let mut left = 1.0;
        for (level, state) in machine.stack.states(block).enumerate().rev() {
            let progress = &block[state];
            let weight = left * progress.blend_weight();
            left -= weight;
            let is_current = level + 1 == machine.stack.depth(block);
            self.nodes.insert(key(level), NodeActivity::new(view.state_clock(state), weight, is_current));
            let crossfade =
                progress.is_blending().then(|| (progress.blend_progress(), progress.blend_length));
            let inertial = machine.inertia.as_ref().and_then(|inertia| inertia.blend(block));
            if let Some((share, length)) = crossfade.or(inertial)
                && let Some(way) = machine.way_into(plan, progress)
                && (crossfade.is_some() || way.style.inertial)
            {
                let from = level.checked_sub(1).map(key);
                self.transitions.insert(way.key, TransitionActivity { progress: share, length, from });
            }
        }
    }
}

#[doc(hidden)]
impl Instance {
    /// What is running now.
    pub fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        if let Some(root) = self.started_root() {
            activity.visit(self.view(), root, 1.0);
        }
        activity
    }
}
