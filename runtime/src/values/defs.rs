//! The value nodes' settings, as the compiler fills them in.

use serde::{Deserialize, Serialize};

use super::Compute;
pub use super::clock::{ClockDef, CrossingDef};
pub use super::events::{EventDef, EventQuery};
pub use super::float::{FloatDef, MathOp};
pub use super::logic::{Comparison, LogicDef};
pub use super::mask::MaskDef;
pub use super::memory::{EaseDef, EaseStyle, HoldDef};
pub use super::spatial::SpatialDef;
pub use super::state::{StateQuery, StateRef, StateValueDef};
use crate::curves::CurveDef;
use crate::program::{Program, StateIx, ValueIx};
use crate::run::Run;
use crate::{Id, Value};

/// A value node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValueDef {
    /// The node's key in the graph file; none for a constant typed into a pin.
    pub key: Id,
    pub kind: ValueType,
    pub owner: Owner,
    pub op: ValueOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ValueType {
    Bool,
    Int,
    Float,
    Id,
    Vector,
    Target,
    Mask,
}

/// What resets a value node when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Owner {
    Graph,
    State(StateIx),
    /// The machine whose first state this is.
    Machine(StateIx),
}

/// The families of value node. Exports number them, and the variants inside them, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ValueOp {
    Constant(Value),
    Parameter(u32),
    Logic(LogicDef),
    Float(FloatDef),
    Ease(EaseDef),
    Hold(HoldDef),
    Spatial(SpatialDef),
    Mask(MaskDef),
    State(StateValueDef),
    Event(EventDef),
    Clock(ClockDef),
    Crossing(CrossingDef),
    Curve(CurveDef),
}

impl ValueOp {
    /// Constants and parameters are read in place, and have nothing to compute.
    fn family(&self) -> Option<&dyn Compute> {
        Some(match self {
            Self::Constant(_) | Self::Parameter(_) => return None,
            Self::Logic(def) => def,
            Self::Float(def) => def,
            Self::Ease(def) => def,
            Self::Hold(def) => def,
            Self::Spatial(def) => def,
            Self::Mask(def) => def,
            Self::State(def) => def,
            Self::Event(def) => def,
            Self::Clock(def) => def,
            Self::Crossing(def) => def,
            Self::Curve(def) => def,
        })
    }

    pub fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        self.family().inspect(|family| family.inputs(visit));
    }

    pub(crate) fn compute(&self, run: &mut Run<'_>, memory: usize) -> Value {
        self.family().map_or(Value::Bool(false), |family| family.compute(run, memory))
    }

    pub fn reads_joints(&self) -> bool {
        matches!(self, Self::Spatial(def) if def.resolves_targets())
    }

    pub(crate) fn memory_words(&self) -> usize {
        match self {
            Self::Ease(_) => EaseDef::WORDS,
            Self::Hold(_) => HoldDef::WORDS,
            Self::Crossing(_) => CrossingDef::WORDS,
            _ => 0,
        }
    }
}

impl ValueDef {
    pub(crate) fn words(&self) -> usize {
        self.op.family().map_or(0, |_| 1 + self.kind.words() + self.op.memory_words())
    }

    pub(crate) fn is_valid(&self, program: &Program) -> bool {
        let owned = match self.owner {
            Owner::Graph => true,
            Owner::State(state) | Owner::Machine(state) => state.at() < program.states.len(),
        };
        owned
            && match self.op {
                ValueOp::Constant(value) => value.is_finite() && !matches!(value, Value::Mask(_)),
                ValueOp::Parameter(index) => (index as usize) < program.parameters.len(),
                _ => self.op.family().is_some_and(|family| family.is_valid(program)),
            }
    }
}
