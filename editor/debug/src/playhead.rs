//! A character part-way through a recording.

use std::sync::Arc;

use glam::Affine3A;
use limber_runtime::parts::{Change, Note};
use limber_runtime::{Graph, Id, Instance, Scratch};

use super::FrameIx;
use super::recording::Frame;

/// A character as a frame left it.
#[derive(Clone, Debug)]
pub struct Playhead {
    /// The character.
    pub instance: Instance,
    /// Where it stands: where the game said, or else where root motion has taken it.
    pub place: Affine3A,
    /// The frame that it would play next.
    pub(super) next: FrameIx,
}

/// The graph to play in place of a recorded one: that of the same dataset. With none given, it is itself.
fn stand_in<'a>(graphs: &'a [Arc<Graph>], recorded: &'a Arc<Graph>) -> &'a Arc<Graph> {
    let name = recorded.dataset();
    let alike = || graphs.iter().find(|graph| graph.dataset().to_lowercase() == name.to_lowercase());
    graphs.iter().find(|graph| graph.dataset() == name).or_else(alike).or(graphs.first()).unwrap_or(recorded)
}

fn move_to(instance: &mut Instance, graph: &Arc<Graph>) {
    if !instance.graph().is_same_export(graph) && instance.set_dataset(graph.clone()).is_err() {
        instance.reload(graph.clone());
    }
}

impl Playhead {
    /// Stands before a frame that has a checkpoint.
    pub(super) fn before(frame: &Frame, next: FrameIx, graphs: &[Arc<Graph>]) -> Option<Self> {
        let start = frame.start.as_ref()?;
        let mut instance = start.instance()?;
        move_to(&mut instance, stand_in(graphs, start.graph()));
        Some(Self { place: instance.world_transform(), instance, next })
    }

    /// Plays the next frame, through `graphs` if there are any, and returns the notes of its decisions.
    pub(super) fn play(
        &mut self,
        frame: &Frame,
        graphs: &[Arc<Graph>],
        subjects: &[Id],
        scratch: &mut Scratch,
    ) -> Vec<Note> {
        if let Some(recorded) = frame.start.as_ref().and_then(|start| start.instance()) {
            self.follow(recorded, graphs);
        }
        let notes = self.instance.traced(subjects, |instance| instance.replay_update(&frame.inputs));
        self.instance.replay_end(&frame.end, scratch);
        // A checkpoint lists the place even if the game never sets it.
        let says = |change: &Change| matches!(change, Change::Place(place) if *place != Affine3A::IDENTITY.to_cols_array());
        let (said, moved) = (self.instance.world_transform(), self.instance.root_motion().to_affine());
        self.place = match frame.end.place {
            Some(_) => said,
            None if said != Affine3A::IDENTITY || frame.inputs.changes.iter().any(says) => said * moved,
            None => self.place * moved,
        };
        self.next += 1;
        notes
    }

    /// At a checkpoint, an edited graph keeps its own course, unless the game itself went to another time.
    fn follow(&mut self, mut recorded: Instance, graphs: &[Arc<Graph>]) {
        let graph = stand_in(graphs, recorded.graph()).clone();
        let jumped =
            recorded.time() != self.instance.time() || recorded.beginning() != self.instance.beginning();
        if graphs.is_empty() || jumped {
            self.instance = recorded;
            return move_to(&mut self.instance, &graph);
        }
        move_to(&mut self.instance, &graph);
        for slot in graph.program().graph_slots.iter().filter_map(|name| graph.graph_slot(name).ok()) {
            match (recorded.unplug(slot), self.instance.plugged_mut(slot)) {
                (Some(theirs), Some(ours)) if theirs.time() == ours.time() => move_to(ours, theirs.graph()),
                (Some(theirs), _) => drop(self.instance.plug(slot, theirs)),
                (None, Some(_)) => drop(self.instance.unplug(slot)),
                (None, None) => {}
            }
        }
    }
}
