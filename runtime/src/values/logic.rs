//! Bools, comparisons and choices.

use serde::{Deserialize, Serialize};

use super::Compute;
use crate::program::{Program, ValueIx};
use crate::run::Run;
use crate::{Id, TIME_TOLERANCE, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LogicDef {
    And(Vec<ValueIx>),
    Or(Vec<ValueIx>),
    Not(ValueIx),
    Compare(ValueIx, Comparison, ValueIx),
    InRange {
        value: ValueIx,
        min: ValueIx,
        max: ValueIx,
    },
    IdIs(ValueIx, Vec<Id>),
    /// Computes only the side that it picks.
    Select {
        condition: ValueIx,
        when_true: ValueIx,
        when_false: ValueIx,
    },
    IdToFloat {
        id: ValueIx,
        table: Vec<(Id, f32)>,
        otherwise: ValueIx,
    },
    GraphSlotFilled(u32),
    PoseSlotFilled(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Comparison {
    /// Any float may be a time, so all compare within the time tolerance.
    pub fn holds(self, a: f64, b: f64) -> bool {
        let (less, greater) = (a < b - TIME_TOLERANCE, a > b + TIME_TOLERANCE);
        match self {
            Self::Less => less,
            Self::AtMost => !greater,
            Self::Equal => !less && !greater,
            Self::NotEqual => less || greater,
            Self::AtLeast => !less,
            Self::Greater => greater,
        }
    }
}

impl Compute for LogicDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::And(ref inputs) | Self::Or(ref inputs) => inputs.iter().copied().for_each(visit),
            Self::Not(a) | Self::IdIs(a, _) => visit(a),
            Self::Compare(a, _, b) | Self::IdToFloat { id: a, otherwise: b, .. } => {
                [a, b].into_iter().for_each(visit)
            }
            Self::InRange { value: a, min: b, max: c }
            | Self::Select { condition: a, when_true: b, when_false: c } => {
                [a, b, c].into_iter().for_each(visit);
            }
            Self::GraphSlotFilled(_) | Self::PoseSlotFilled(_) => {}
        }
    }

    fn is_valid(&self, program: &Program) -> bool {
        match *self {
            Self::GraphSlotFilled(slot) => (slot as usize) < program.graph_slots.len(),
            Self::PoseSlotFilled(slot) => (slot as usize) < program.pose_slots.len(),
            _ => true,
        }
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        Value::Bool(match *self {
            Self::And(ref inputs) => inputs.iter().all(|&input| run.bool(input)),
            Self::Or(ref inputs) => inputs.iter().any(|&input| run.bool(input)),
            Self::Not(input) => !run.bool(input),
            Self::Compare(a, comparison, b) => comparison.holds(run.number(a), run.number(b)),
            Self::InRange { value, min, max } => {
                let value = run.number(value);
                Comparison::AtLeast.holds(value, run.number(min))
                    && Comparison::AtMost.holds(value, run.number(max))
            }
            Self::IdIs(id, ref any) => any.contains(&run.id(id)),
            Self::GraphSlotFilled(slot) => run.character.guests[slot as usize].is_some(),
            Self::PoseSlotFilled(slot) => run.character.supplied[slot as usize].filled,
            Self::Select { condition, when_true, when_false } => {
                let side = if run.bool(condition) { when_true } else { when_false };
                return run.value(side);
            }
            Self::IdToFloat { id, ref table, otherwise } => {
                let id = run.id(id);
                let row = table.iter().find(|row| row.0 == id);
                return Value::Float(row.map_or_else(|| run.float(otherwise), |row| row.1));
            }
        })
    }
}
