//! Conditions on the events reported so far in this update.

use limber_format::program::{EventDef, EventQuery};
use limber_format::snapshot::EventKind;
use limber_format::{Id, Value};

use super::state::Subject;
use crate::graph::{Compute, Plan};

pub(super) fn lower(def: &EventDef, plan: &Plan) -> Compute {
    let EventDef { ids, query, within, outgoing } = def.clone();
    let within = within.map(|state| Subject::new(state, plan));
    Box::new(move |run| {
        let from = within.map_or(0, |subject| {
            let progress = &run.character.block[subject.resolve(&run.character.block)];
            if progress.stamp == run.character.stamp { progress.events_from as usize } else { usize::MAX }
        });
        let seen = || run.frame.events.iter().skip(from).filter(|event| outgoing || !event.outgoing);
        let present = |id: &Id| seen().any(|event| event.id == *id);
        match query {
            EventQuery::Any => Value::Bool(ids.iter().any(present)),
            EventQuery::All => Value::Bool(ids.iter().all(present)),
            EventQuery::Fraction => {
                let ranged =
                    seen().filter(|event| event.kind == EventKind::Ranged && ids.contains(&event.id));
                Value::Float(
                    ranged.max_by(|a, b| a.weight.total_cmp(&b.weight)).map_or(0.0, |event| event.fraction),
                )
            }
        }
    })
}
