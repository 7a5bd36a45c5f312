//! Which nodes and transitions are running, and at what weights.

use std::collections::HashMap;

use crate::nodes::defs::PoseOp;
use crate::program::PoseIx;
use crate::run::View;
use crate::{Id, Instance};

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

impl Activity {
    fn visit(&mut self, view: View<'_>, node: PoseIx, weight: f32) {
        let entry = |clock: crate::clock::Clock<'_>, weight, current| NodeActivity {
            weight,
            fraction: clock.fraction() as f32,
            length: clock.length() as f32,
            current,
        };
        let (op, here) = view.graph.here(node);
        self.nodes.insert(here.key, entry(view.clock(node), weight, true));
        match &view.graph.program.poses[node.at()].op {
            PoseOp::Machine(machine) => {
                let stack = machine.stack(view, here);
                let key = |level: usize| view.graph.program.states[stack[level].at()].key;
                let mut left = 1.0;
                for (level, &state) in stack.iter().enumerate().rev() {
                    let cell = &view.character.cells.states[state.at()];
                    let weight = left * cell.blend_weight();
                    left -= weight;
                    self.nodes
                        .insert(key(level), entry(view.state_clock(state), weight, level + 1 == stack.len()));
                    if cell.is_blending()
                        && let Some(way) = machine.all_ways(&view.graph.program).find(|way| cell.came_by(way))
                    {
                        let from = level.checked_sub(1).map(key);
                        self.transitions.insert(
                            way.key,
                            TransitionActivity {
                                progress: cell.blend_progress(),
                                length: cell.blend_length,
                                from,
                            },
                        );
                    }
                }
            }
            PoseOp::Layers(def) => {
                for layer in &def.layers {
                    self.nodes.insert(
                        layer.key,
                        entry(view.clock(layer.source), view.last_weight(layer.weight), true),
                    );
                }
            }
            _ => {}
        }
        for branch in 0..op.branches(view, here) {
            if let Some(input) = op.branch(view, here, branch) {
                self.visit(view, input, op.branch_weight(view, here, branch));
            }
        }
    }
}

#[doc(hidden)]
impl Instance {
    /// What is running now.
    pub fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        self.started_root().inspect(|&root| activity.visit(self.view(), root, 1.0));
        activity
    }
}
