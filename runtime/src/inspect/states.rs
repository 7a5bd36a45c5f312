//! How running states and behaviour matrices stand.

use limber_format::Id;
use limber_format::program::{PoseIx, PoseOp, StateIx};

use crate::graph::Instance;
use crate::nodes::{Machine, Matrix};

/// A state that is current in its machine, or is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningState {
    pub machine: Id,
    pub key: Id,
    pub index: StateIx,
    /// New each time that the state starts.
    pub run: u32,
    pub current: bool,
    pub blending_in: bool,
}

/// How a state stands in time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateTrack {
    pub length: f32,
    pub fraction: f32,
    pub looping: bool,
    /// Each sync interval's ID, and the fraction of the length at which it starts.
    pub intervals: Vec<(Id, f32)>,
}

/// How a behaviour matrix stands.
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixActivity {
    /// The current behaviour; beyond the last one, a hook.
    pub current: usize,
    pub hold_left: f32,
    /// What multiplies each column's weights, and whether it is enabled.
    pub columns: Vec<(f64, bool)>,
    /// The draws so far, row after row.
    pub counts: Vec<u32>,
}

#[doc(hidden)]
impl Instance {
    /// The track of the state with this key. It means something only while the state runs.
    pub fn state_track(&self, key: Id) -> Option<StateTrack> {
        let clock = self.view().clock_of(self.graph.plan.states.iter().find(|state| state.key == key)?.pose);
        let intervals =
            (0..clock.count()).map(|index| (clock.interval_id(index), clock.interval_start(index) as f32));
        let (length, fraction) = (clock.length() as f32, clock.fraction() as f32);
        Some(StateTrack { length, fraction, looping: clock.looping, intervals: intervals.collect() })
    }

    /// The running states of this graph, outer machines first, and in each the oldest first.
    pub fn running_states(&self) -> Vec<RunningState> {
        let (plan, block) = (&self.graph.plan, &self.character.block);
        let mut found = Vec::new();
        for node in self.running_nodes() {
            let Some(machine) = Machine::of(plan, node) else { continue };
            found.extend(machine.stack.states(block).map(|state| RunningState {
                machine: plan.key(node),
                key: plan.states[state.at()].key,
                index: state,
                run: block[state].run,
                current: state == machine.stack.current(block),
                blending_in: block[state].is_blending(),
            }));
        }
        found
    }

    /// The graphs in the graph slots that are running, each with the index of its slot.
    pub fn running_guests(&self) -> Vec<(usize, &Instance)> {
        if self.character.guests.is_empty() {
            return Vec::new();
        }
        let guest = |node: PoseIx| {
            let PoseOp::GraphSlot(def) = &self.graph.program().poses[node.at()].op else { return None };
            Some((def.slot as usize, self.character.guests[def.slot as usize].as_deref()?))
        };
        self.running_nodes().into_iter().filter_map(guest).collect()
    }

    /// The behaviour matrix with this key, if it is running. Its inputs are computed on a copy.
    pub fn matrix(&self, key: Id) -> Option<MatrixActivity> {
        let (plan, block) = (&self.graph.plan, &self.character.block);
        let matrix: &Matrix =
            plan.node_as(self.running_nodes().into_iter().find(|&node| plan.key(node) == key)?)?;
        let mut copy = self.clone();
        let run = &mut copy.run();
        let column = |to| (matrix.factor(run, to), matrix.is_enabled(run, to));
        Some(MatrixActivity {
            current: matrix.current(self.view()),
            hold_left: matrix.hold_left(block).max(0.0) as f32,
            columns: (0..matrix.behaviour_count()).map(column).collect(),
            counts: matrix.counts(block),
        })
    }
}
