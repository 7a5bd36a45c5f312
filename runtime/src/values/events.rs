//! Conditions on the events reported so far in this update.

use serde::{Deserialize, Serialize};

use super::Compute;
use super::state::StateRef;
use crate::program::Program;
use crate::run::Run;
use crate::{EventKind, Id, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventDef {
    pub ids: Vec<Id>,
    pub query: EventQuery,
    /// Look only at this state's events.
    pub within: Option<StateRef>,
    /// Count the events of states that are being left.
    pub outgoing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventQuery {
    Any,
    All,
    /// Through the ranged event with the most weight; 0 if there is none.
    Fraction,
}

impl Compute for EventDef {
    fn is_valid(&self, program: &Program) -> bool {
        self.within.is_none_or(|state| state.is_valid(program))
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        let from = self.within.map_or(0, |state| {
            let cell = &run.character.cells.states[state.resolve(run.view()).at()];
            if cell.stamp == run.character.stamp { cell.events_from as usize } else { usize::MAX }
        });
        let seen = || run.frame.events.iter().skip(from).filter(|event| self.outgoing || !event.outgoing);
        let present = |id: &Id| seen().any(|event| event.id == *id);
        match self.query {
            EventQuery::Any => Value::Bool(self.ids.iter().any(present)),
            EventQuery::All => Value::Bool(self.ids.iter().all(present)),
            EventQuery::Fraction => {
                let ranged =
                    seen().filter(|event| event.kind == EventKind::Ranged && self.ids.contains(&event.id));
                Value::Float(
                    ranged.max_by(|a, b| a.weight.total_cmp(&b.weight)).map_or(0.0, |event| event.fraction),
                )
            }
        }
    }
}
