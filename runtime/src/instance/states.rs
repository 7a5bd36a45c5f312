//! Which states a character is in, as text for logs.

use super::Instance;
use crate::nodes::defs::{MatrixDef, PoseOp};
use crate::program::PoseIx;
use crate::run::View;

fn current_states(view: View<'_>, node: PoseIx, outer: &str, depth: usize, found: &mut Vec<(usize, String)>) {
    match &view.graph.program.poses[node.at()].op {
        PoseOp::Machine(machine) | PoseOp::Matrix(MatrixDef { machine, .. }) => {
            let state = &view.graph.program.states[machine.current(view, view.graph.here(node).1).at()];
            let path = if depth == 0 { state.name.clone() } else { format!("{outer}/{}", state.name) };
            found.push((depth, path.clone()));
            state.pose.inspect(|&pose| current_states(view, pose, &path, depth + 1, found));
        }
        PoseOp::GraphSlot(slot) => {
            if let Some((guest, root)) = slot.guest(view).filter(|guest| guest.0.character.started) {
                current_states(guest, root, outer, depth, found);
            }
        }
        _ => view.running(node).for_each(|input| current_states(view, input, outer, depth, found)),
    }
}

impl Instance {
    pub(crate) fn started_root(&self) -> Option<PoseIx> {
        self.graph.program.root.filter(|_| self.character.started)
    }

    /// The current state of each machine, outermost first, as a path of names: `Ground/Move`.
    ///
    /// Machines inside a state that is being left are not listed. This is for logs, and allocates; game
    /// logic should read a state's tags from [`events`](Self::events).
    pub fn states(&self) -> Vec<String> {
        let mut found = Vec::new();
        self.started_root().inspect(|&root| current_states(self.view(), root, "", 0, &mut found));
        found.sort_by_key(|&(depth, _)| depth);
        found.into_iter().map(|(_, path)| path).collect()
    }
}
