//! Which states a character is in, as text for logs.

use limber_format::program::PoseIx;

use crate::graph::{Instance, View};
use crate::nodes::{GraphSlot, Machine};

fn current_states(view: View<'_>, node: PoseIx, outer: &str, depth: usize, found: &mut Vec<(usize, String)>) {
    let plan = &view.graph.plan;
    if let Some(machine) = Machine::of(plan, node) {
        let state = &plan.states[machine.stack.current(&view.character.block).at()];
        let path = if depth == 0 { state.name.clone() } else { format!("{outer}/{}", state.name) };
        found.push((depth, path.clone()));
        if let Some(pose) = state.pose {
            current_states(view, pose, &path, depth + 1, found);
        }
    } else if let Some(slot) = plan.node_as::<GraphSlot>(node) {
        if let Some((guest, root)) = slot.guest(view).filter(|(guest, _)| guest.character.started) {
            current_states(guest, root, outer, depth, found);
        }
    } else {
        view.running(node).for_each(|input| current_states(view, input, outer, depth, found));
    }
}

impl Instance {
    pub(crate) fn started_root(&self) -> Option<PoseIx> {
        self.graph.plan.root.filter(|_| self.character.started)
    }

    /// The current state of each machine, outermost first, as a path of names: `Ground/Move`.
    ///
    /// Machines inside a state that is being left are not listed. This is for logs, and allocates; game
    /// logic should read a state's tags from [`events`](Self::events).
    pub fn states(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(root) = self.started_root() {
            current_states(self.view(), root, "", 0, &mut found);
        }
        found.sort_by_key(|&(depth, _)| depth);
        found.into_iter().map(|(_, path)| path).collect()
    }
}
