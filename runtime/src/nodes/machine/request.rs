//! Requests: IDs that ask once, and that an instant transition answers before the update.

use super::defs::{MachineDef, TransitionDef};
use crate::TIME_TOLERANCE;
use crate::program::Program;
use crate::run::{Here, Run, Step};

impl MachineDef {
    /// Whether an update can start two transitions.
    pub(super) fn hears_requests(&self, program: &Program) -> bool {
        self.all_ways(program)
            .flat_map(|way| &way.triggers)
            .any(|&index| program.parameters[index as usize].is_request())
    }

    /// Takes an instant transition that the game has asked for, so that the whole update is the new state's.
    pub(super) fn answer_request(&self, run: &mut Run<'_>, here: Here, step: Step) {
        let current = self.current(run.view(), here);
        let state = &run.graph.program.states[current.at()];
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
            self.begin(run, here, way, step);
        }
    }
}

impl Run<'_> {
    fn is_asked_for(&self, way: &TransitionDef) -> bool {
        way.triggers.iter().any(|&index| {
            let info = &self.graph.program.parameters[index as usize];
            info.is_request() && self.character.parameters[index as usize] != info.default
        })
    }

    /// Uses up a buffered trigger or a request. The rest of the update still sees a trigger, but not a request.
    pub(super) fn use_up(&mut self, parameter: u32) {
        let (index, info) = (parameter as usize, &self.graph.program.parameters[parameter as usize]);
        self.character.buffers[index] = 0.0;
        if info.is_request()
            && std::mem::replace(&mut self.character.parameters[index], info.default) != info.default
        {
            self.forget_request_readers();
        }
    }
}
