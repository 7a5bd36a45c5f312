//! The value nodes' settings, as the compiler fills them in.

mod float;
mod logic;
mod spatial;
mod spring;
mod state;

use serde::{Deserialize, Serialize};

pub use self::float::*;
pub use self::logic::*;
pub use self::spatial::*;
pub use self::spring::*;
pub use self::state::*;
use super::{Program, StateIx, ValueIx};
use crate::{Id, Value};

/// What validation needs of a family of value node.
trait ValueSettings {
    /// Visits every input.
    fn inputs(&self, _visit: &mut dyn FnMut(ValueIx)) {}

    /// Whether indices other than the inputs are in range.
    fn is_valid(&self, _program: &Program) -> bool {
        true
    }
}

/// A value node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValueDef {
    /// The node's key in the graph file; none for a constant typed into a pin.
    pub key: Id,
    pub kind: ValueType,
    pub owner: Owner,
    pub op: ValueOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Graph,
    State(StateIx),
    /// The machine whose first state this is.
    Machine(StateIx),
}

/// The families of value node.
#[derive(Clone, Debug)]
pub enum ValueOp {
    Constant(Value),
    Parameter(u32),
    Logic(LogicDef),
    Float(FloatDef),
    Ease(EaseDef),
    Spring(FloatSpringDef),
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
    fn family(&self) -> Option<&dyn ValueSettings> {
        Some(match self {
            Self::Constant(_) | Self::Parameter(_) => return None,
            Self::Logic(def) => def,
            Self::Float(def) => def,
            Self::Ease(def) => def,
            Self::Spring(def) => def,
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
        if let Some(family) = self.family() {
            family.inputs(visit);
        }
    }

    pub fn reads_joints(&self) -> bool {
        matches!(self, Self::Spatial(def) if def.resolves_targets())
    }
}

impl ValueDef {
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
