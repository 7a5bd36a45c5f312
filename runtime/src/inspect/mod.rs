//! What a running character is doing, for the editor. These calls may allocate.

mod activity;
mod blend_spaces;
mod digest;
mod footwork;
mod matching;
mod springs;
mod states;
mod tasks;
mod values;
mod warps;

use limber_format::program::PoseIx;

pub use self::activity::{Activity, NodeActivity, TransitionActivity};
pub use self::blend_spaces::BlendSpacePlot;
pub use self::footwork::{FootPin, Grip, LockedFoot, WarpedStride};
pub use self::matching::{MatchFrame, MatchPaths, PathPoint, PlayedTake};
pub use self::springs::SpringOutcome;
pub use self::states::{MatrixActivity, RunningState, StateTrack};
pub use self::tasks::{TaskInfo, TaskKind};
pub use self::warps::WarpPaths;
use crate::Instance;

#[doc(hidden)]
impl Instance {
    /// The running nodes of this graph, not counting those of its guests.
    fn running_nodes(&self) -> Vec<PoseIx> {
        let mut nodes: Vec<PoseIx> = self.started_root().into_iter().collect();
        let mut visited = 0;
        while let Some(&node) = nodes.get(visited) {
            nodes.extend(self.view().running(node));
            visited += 1;
        }
        nodes
    }

    /// Runs `updates`, and returns the notes of their decisions. `subjects` get their reasons too.
    #[cfg(feature = "record")]
    pub fn traced(
        &mut self,
        subjects: &[crate::Id],
        updates: impl FnOnce(&mut Self),
    ) -> Vec<crate::graph::trace::Note> {
        self.frame.trace =
            Some(Box::new(crate::graph::trace::Trace { subjects: subjects.to_vec(), notes: Vec::new() }));
        updates(self);
        self.frame.trace.take().map(|trace| trace.notes).unwrap_or_default()
    }

    /// Whether it has had an update, and its seed.
    pub fn beginning(&self) -> (bool, u64) {
        (self.character.started, self.character.seed)
    }

    /// Whether the pose slot with this index holds a pose.
    pub fn is_supplied(&self, slot: usize) -> bool {
        self.character.supplied.get(slot).is_some_and(|supplied| supplied.filled)
    }

    /// Whether the graph has a graph slot or a pose slot.
    pub fn has_slots(&self) -> bool {
        !self.character.guests.is_empty() || !self.character.supplied.is_empty()
    }
}
