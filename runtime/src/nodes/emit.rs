//! Passes a pose on, and reports an event while a condition holds.

use serde::{Deserialize, Serialize};

use super::Node;
use crate::program::layout::{Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Step, View};
use crate::{Event, EventKind, Graph, Id};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmitDef {
    pub input: PoseIx,
    /// Read after the input has advanced, so that it can see the input's events.
    pub when: ValueIx,
    pub id: Id,
    /// The event has no weight, so conditions see it and the game does not.
    pub private: bool,
}

impl Node for EmitDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.when)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        graph.outlook(self.input).plus(Room { events: 1, ..Room::default() })
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.input)
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let moved = run.advance(self.input, step);
        if run.bool(self.when) && !step.starting {
            let (source, weight) =
                (run.source(here.key, 0, 0, self.id), if self.private { 0.0 } else { step.weight });
            run.frame.events.push(Event::new(self.id, EventKind::Instant, source, weight, step.outgoing));
        }
        moved
    }
}
