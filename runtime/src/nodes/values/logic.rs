//! Bools, comparisons and choices.

use limber_format::program::{Comparison, LogicDef};

use super::{bool, float};
use crate::graph::Compute;

pub(super) fn lower(def: &LogicDef) -> Compute {
    match def.clone() {
        LogicDef::And(inputs) => bool(move |run| inputs.iter().all(|&input| run.bool(input))),
        LogicDef::Or(inputs) => bool(move |run| inputs.iter().any(|&input| run.bool(input))),
        LogicDef::Not(input) => bool(move |run| !run.bool(input)),
        LogicDef::Compare(a, comparison, b) => {
            bool(move |run| comparison.holds(run.number(a), run.number(b)))
        }
        LogicDef::InRange { value, min, max } => bool(move |run| {
            let value = run.number(value);
            Comparison::AtLeast.holds(value, run.number(min))
                && Comparison::AtMost.holds(value, run.number(max))
        }),
        LogicDef::IdIs(id, any) => bool(move |run| any.contains(&run.id(id))),
        LogicDef::GraphSlotFilled(slot) => bool(move |run| run.character.guests[slot as usize].is_some()),
        LogicDef::PoseSlotFilled(slot) => bool(move |run| run.character.supplied[slot as usize].filled),
        LogicDef::Select { condition, when_true, when_false } => Box::new(move |run| {
            let side = if run.bool(condition) { when_true } else { when_false };
            run.value(side)
        }),
        LogicDef::IdToFloat { id, table, otherwise } => float(move |run| {
            let id = run.id(id);
            let row = table.iter().find(|(name, _)| *name == id);
            row.map_or_else(|| run.float(otherwise), |&(_, value)| value)
        }),
    }
}
