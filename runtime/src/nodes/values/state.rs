//! What a graph can know about a state's progress.

use limber_format::Value;
use limber_format::program::{StateIx, StateQuery, StateRef, StateValueDef};

use crate::graph::{Compute, Plan};
use crate::nodes::poses::{Machine, Stack};
use crate::state::Block;

/// The state that a value node is about.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    This(StateIx),
    CurrentOf(Stack),
}

impl Subject {
    pub fn new(state: StateRef, plan: &Plan) -> Self {
        match state {
            StateRef::This(state) => Self::This(state),
            StateRef::CurrentOf(node) => {
                Self::CurrentOf(Machine::of(plan, node).expect("validation has found a machine there").stack)
            }
        }
    }

    pub fn resolve(&self, block: &Block) -> StateIx {
        match self {
            Self::This(state) => *state,
            Self::CurrentOf(stack) => stack.current(block),
        }
    }
}

pub(super) fn lower(def: &StateValueDef, plan: &Plan) -> Compute {
    let (subject, query) = (Subject::new(def.state, plan), def.query);
    Box::new(move |run| {
        let state = subject.resolve(&run.character.block);
        let progress = &run.character.block[state];
        let clock = || run.view().state_clock(state);
        match query {
            StateQuery::Elapsed => Value::Float(progress.elapsed as f32),
            StateQuery::Remaining => Value::Float(clock().remaining() as f32),
            StateQuery::Fraction if progress.starting.get() => Value::Float(0.0),
            StateQuery::Finished if progress.starting.get() => Value::Bool(false),
            StateQuery::Fraction => Value::Float(clock().fraction() as f32),
            StateQuery::Finished => Value::Bool(clock().finished()),
            StateQuery::FullyIn => Value::Bool(!progress.is_blending() && !progress.leaving.get()),
            StateQuery::SyncId => {
                let clock = clock();
                Value::Id(clock.interval_id(clock.current_interval()))
            }
        }
    })
}
