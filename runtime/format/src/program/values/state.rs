//! What a graph can know about a state's progress and its events.

use serde::{Deserialize, Serialize};

use super::ValueSettings;
use crate::Id;
use crate::program::{PoseIx, Program, StateIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateValueDef {
    pub state: StateRef,
    pub query: StateQuery,
}

/// The state that a value node is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateRef {
    This(StateIx),
    /// Whichever state of this machine is current.
    CurrentOf(PoseIx),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateQuery {
    Elapsed,
    Remaining,
    Fraction,
    Finished,
    FullyIn,
    SyncId,
}

impl ValueSettings for StateValueDef {
    fn is_valid(&self, program: &Program) -> bool {
        self.state.is_valid(program)
    }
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventDef {
    pub ids: Vec<Id>,
    pub query: EventQuery,
    /// Look only at this state's events.
    pub within: Option<StateRef>,
    /// Count the events of states that are being left.
    pub outgoing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventQuery {
    Any,
    All,
    /// Through the ranged event with the most weight; 0 if there is none.
    Fraction,
}

impl ValueSettings for EventDef {
    fn is_valid(&self, program: &Program) -> bool {
        self.within.is_none_or(|state| state.is_valid(program))
    }
}
