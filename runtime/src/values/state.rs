//! What a graph can know about a state's progress.

use serde::{Deserialize, Serialize};

use super::Compute;
use crate::Value;
use crate::program::{PoseIx, Program, StateIx};
use crate::run::{Run, View};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateValueDef {
    pub state: StateRef,
    pub query: StateQuery,
}

/// The state that a value node is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StateRef {
    This(StateIx),
    /// Whichever state of this machine is current.
    CurrentOf(PoseIx),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StateQuery {
    Elapsed,
    Remaining,
    Fraction,
    Finished,
    FullyIn,
    SyncId,
}

impl StateRef {
    pub(super) fn is_valid(self, program: &Program) -> bool {
        match self {
            Self::This(state) => state.at() < program.states.len(),
            Self::CurrentOf(node) => {
                program.poses.get(node.at()).is_some_and(|pose| pose.op.machine().is_some())
            }
        }
    }

    pub(super) fn resolve(self, view: View<'_>) -> StateIx {
        match self {
            Self::This(state) => state,
            Self::CurrentOf(node) => {
                let machine = view.graph.program.poses[node.at()].op.machine();
                machine.map_or(StateIx(0), |machine| machine.current(view, view.graph.here(node).1))
            }
        }
    }
}

impl Compute for StateValueDef {
    fn is_valid(&self, program: &Program) -> bool {
        self.state.is_valid(program)
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        let state = self.state.resolve(run.view());
        let (cell, clock) = (&run.character.cells.states[state.at()], run.view().state_clock(state));
        match self.query {
            StateQuery::Elapsed => Value::Float(cell.elapsed as f32),
            StateQuery::Remaining => Value::Float(clock.remaining() as f32),
            StateQuery::Fraction if cell.starting => Value::Float(0.0),
            StateQuery::Finished if cell.starting => Value::Bool(false),
            StateQuery::Fraction => Value::Float(clock.fraction() as f32),
            StateQuery::Finished => Value::Bool(clock.finished()),
            StateQuery::FullyIn => Value::Bool(!cell.is_blending() && !cell.leaving),
            StateQuery::SyncId => Value::Id(clock.interval_id(clock.current_interval())),
        }
    }
}
