//! Passes a pose on, and reports an event while a condition holds.

use limber_format::program::{EmitDef, PoseIx, ValueIx};
use limber_format::snapshot::EventKind;
use limber_format::{EventValue, Id};

use crate::graph::{Budget, Event, Lowering, Moved, Node, Run, Step};

#[derive(Debug)]
pub(super) struct Emit {
    key: Id,
    input: PoseIx,
    when: ValueIx,
    id: Id,
    private: bool,
    value: Option<EventValue>,
}

impl Emit {
    pub fn lower(def: &EmitDef, lowering: &mut Lowering<'_>) -> Self {
        let EmitDef { input, when, id, private, value } = *def;
        lowering.reserve(Budget::events(1));
        Self { key: lowering.key, input, when, id, private, value }
    }
}

impl Node for Emit {
    fn input(&self) -> Option<PoseIx> {
        Some(self.input)
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = run.advance(self.input, step);
        if run.bool(self.when) && !step.starting {
            let source = run.source(self.key, 0, 0, self.id);
            let weight = if self.private { 0.0 } else { step.weight };
            let event = Event::new(self.id, EventKind::Instant, source, weight, step.outgoing);
            run.frame.events.push(Event { value: self.value, ..event });
        }
        moved
    }
}
