//! Requests: IDs that ask once, and that an instant transition answers before the update.

use limber_format::program::TIME_TOLERANCE;

use super::Machine;
use crate::graph::{Run, Step, Transition};

impl Machine {
    /// Takes an instant transition that the game has asked for, so that the whole update is the new state's.
    pub(super) fn answer_request(&self, run: &mut Run<'_>, step: Step) {
        let current = self.stack.current(&run.character.block);
        let state = &run.graph.plan.states[current.at()];
        if !state.transitions.iter().chain(&self.globals).any(|way| run.is_asked_for(way)) {
            return;
        }
        let answer = self.ways_out(run.graph, current).find(|way| {
            run.is_asked_for(way)
                && way.window.is_none()
                && run.view().can_show(way.target)
                && run.number(way.length) <= TIME_TOLERANCE
                && run.bool(way.condition)
        });
        if let Some(way) = answer {
            self.begin(run, way, step);
        }
    }
}

impl Run<'_> {
    fn is_asked_for(&self, way: &Transition) -> bool {
        way.triggers.iter().any(|&index| {
            let info = &self.graph.plan.parameters[index as usize];
            info.is_request() && self.character.parameters[index as usize] != info.default
        })
    }

    /// Uses up a buffered trigger or a request. The rest of the update still sees a trigger, but not a request.
    pub(in crate::nodes) fn use_up(&mut self, parameter: u32) {
        let (index, info) = (parameter as usize, &self.graph.plan.parameters[parameter as usize]);
        self.character.buffers[index] = 0.0;
        if info.is_request()
            && std::mem::replace(&mut self.character.parameters[index], info.default) != info.default
        {
            self.forget_request_readers();
        }
    }
}
