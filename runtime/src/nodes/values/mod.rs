//! The value nodes. Each is lowered to a closure, so its settings are looked through once, at loading.

mod events;
mod float;
mod logic;
mod mask;
mod memory;
mod spatial;
mod spring;
mod state;

use limber_format::Value;
use limber_format::program::{ClockDef, CurveDef, ValueIx, ValueOp};

use crate::graph::{Compute, Computed, Lowering, ResultSlot, Run, ValueNode};

/// The node of a constant or a parameter, which needs no state.
pub(crate) fn given_value(op: &ValueOp) -> Option<ValueNode> {
    match *op {
        ValueOp::Constant(constant) => Some(ValueNode::Constant(constant)),
        ValueOp::Parameter(index) => Some(ValueNode::Parameter(index)),
        _ => None,
    }
}

/// Makes the node that computes a value.
pub(crate) fn lower_value(node: ValueIx, lowering: &mut Lowering<'_>) -> ValueNode {
    let value = &lowering.program.values[node.at()];
    let compute = match &value.op {
        ValueOp::Constant(_) | ValueOp::Parameter(_) => unreachable!("`given_value` makes these"),
        ValueOp::Logic(def) => logic::lower(def),
        ValueOp::Float(def) => float::lower(def),
        ValueOp::Spatial(def) => spatial::lower(def),
        ValueOp::Mask(def) => mask::lower(def),
        ValueOp::Ease(def) => memory::ease(def, lowering),
        ValueOp::Spring(def) => spring::lower(def, lowering),
        ValueOp::Hold(def) => memory::hold(def, node, lowering),
        ValueOp::Crossing(def) => memory::crossing(def, lowering),
        ValueOp::State(def) => state::lower(def, &lowering.plan),
        ValueOp::Event(def) => events::lower(def, &lowering.plan),
        ValueOp::Clock(ClockDef::Now) => float(|run| run.character.time as f32),
        ValueOp::Clock(ClockDef::Before) => float(|run| run.character.time_before as f32),
        &ValueOp::Curve(CurveDef(id)) => float(move |run| run.character.curves.value(id)),
    };
    let result = ResultSlot::new(value.kind, &mut lowering.plan.layout);
    ValueNode::Computed(Computed { key: value.key, result, compute })
}

fn float(compute: impl Fn(&mut Run<'_>) -> f32 + Send + Sync + 'static) -> Compute {
    Box::new(move |run| Value::Float(compute(run)))
}

fn bool(compute: impl Fn(&mut Run<'_>) -> bool + Send + Sync + 'static) -> Compute {
    Box::new(move |run| Value::Bool(compute(run)))
}
