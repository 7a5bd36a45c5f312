//! Bools, comparisons and choices.

use super::ValueSettings;
use crate::Id;
use crate::program::TIME_TOLERANCE;
use crate::program::{Program, ValueIx};

#[derive(Clone, Debug)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl ValueSettings for LogicDef {
    fn is_valid(&self, program: &Program) -> bool {
        match *self {
            Self::GraphSlotFilled(slot) => (slot as usize) < program.graph_slots.len(),
            Self::PoseSlotFilled(slot) => (slot as usize) < program.pose_slots.len(),
            _ => true,
        }
    }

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
}

impl Comparison {
    /// Any float may be a time, so all compare within the time tolerance.
    #[inline]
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
