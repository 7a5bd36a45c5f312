//! Which states a character is in, by name.

use limber_format::program::PoseIx;

use crate::graph::{Instance, View};
use crate::nodes::{GraphSlot, Machine};

/// Calls `enter` with the name of each current state, and with what it gave for the state around that one. `None`
/// leaves out the machines inside.
fn visit<T>(view: View<'_>, node: PoseIx, outer: &T, enter: &mut dyn FnMut(&T, &str) -> Option<T>) {
    let plan = &view.graph.plan;
    if let Some(machine) = Machine::of(plan, node) {
        let state = &plan.states[machine.stack.current(&view.character.block).at()];
        if let (Some(inner), Some(pose)) = (enter(outer, &state.name), state.pose) {
            visit(view, pose, &inner, enter);
        }
    } else if let Some(slot) = plan.node_as::<GraphSlot>(node) {
        if let Some((guest, root)) = slot.guest(view).filter(|(guest, _)| guest.character.started) {
            visit(guest, root, outer, enter);
        }
    } else {
        view.running(node).for_each(|input| visit(view, input, outer, enter));
    }
}

impl Instance {
    pub(crate) fn started_root(&self) -> Option<PoseIx> {
        self.graph.plan.root.filter(|_| self.character.started)
    }

    /// The current state of each machine, outermost first, as a path of names: `Ground/Move`.
    ///
    /// Machines inside a state that is being left are not listed. This is for logs, and allocates.
    pub fn states(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(root) = self.started_root() {
            visit(self.view(), root, &(0, String::new()), &mut |(depth, outer), name| {
                let path = if *depth == 0 { name.to_owned() } else { format!("{outer}/{name}") };
                Some(found.push_mut((depth + 1, path)).clone())
            });
        }
        found.sort_by_key(|&(depth, _)| depth);
        found.into_iter().map(|(_, path)| path).collect()
    }

    /// Whether [`states`](Self::states) has this path. It does not allocate. A state's tags, which come as
    /// [`events`](Self::events), are safer for game logic, since they last when states are renamed or moved.
    pub fn is_in_state(&self, path: &str) -> bool {
        let mut is_in = false;
        if let Some(root) = self.started_root() {
            visit(self.view(), root, &path, &mut |rest, name| {
                is_in |= *rest == name;
                rest.strip_prefix(name)?.strip_prefix('/')
            });
        }
        is_in
    }
}
