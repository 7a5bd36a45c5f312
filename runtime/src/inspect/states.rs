//! How running states and behaviour matrices stand.

use crate::nodes::defs::{MatrixDef, PoseOp};
use crate::program::StateIx;
use crate::{Id, Instance};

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
        let clock =
            self.view().clock_of(self.graph.program.states.iter().find(|state| state.key == key)?.pose);
        let intervals =
            (0..clock.count()).map(|index| (clock.interval_id(index), clock.interval_start(index) as f32));
        let (length, fraction) = (clock.length() as f32, clock.fraction() as f32);
        Some(StateTrack { length, fraction, looping: clock.looping, intervals: intervals.collect() })
    }

    /// The running states of this graph, outer machines first, and in each the oldest first.
    pub fn running_states(&self) -> Vec<RunningState> {
        let mut found = Vec::new();
        for node in self.running_nodes() {
            let (op, here) = self.graph.op(node);
            let stack = op.machine().map_or(&[][..], |machine| machine.stack(self.view(), here));
            found.extend(stack.iter().enumerate().map(|(level, state)| {
                let cell = &self.character.cells.states[state.at()];
                let (key, current) = (self.graph.program.states[state.at()].key, level + 1 == stack.len());
                RunningState {
                    machine: here.key,
                    key,
                    index: *state,
                    run: cell.run,
                    current,
                    blending_in: cell.is_blending(),
                }
            }));
        }
        found
    }

    /// The behaviour matrix with this key, if it is running. Its inputs are computed on a copy.
    pub fn matrix(&self, key: Id) -> Option<MatrixActivity> {
        let here = self
            .running_nodes()
            .into_iter()
            .map(|node| self.graph.here(node).1)
            .find(|here| here.key == key)?;
        let PoseOp::Matrix(def) = &self.graph.program.poses[here.node.at()].op else { return None };
        let (mut copy, count) = (self.clone(), def.behaviours.len());
        let run = &mut copy.run();
        let cell = *MatrixDef::cell(run, here);
        Some(MatrixActivity {
            current: def.current(run.view(), here),
            hold_left: cell.left.max(0.0) as f32,
            columns: (0..count).map(|to| (def.factor(run, to), def.is_enabled(run, to))).collect(),
            counts: run.character.cells.counts[cell.counts as usize..][..count * count].to_vec(),
        })
    }
}
