//! What a graph slot plays, and why the graph in it decided as it did.

use limber_document::kinds::BehaviourMatrix;
use limber_document::{Build, Document, Key};
use limber_runtime::parts::Note;
use limber_runtime::{Id, Instance};

use super::{Inquiry, Verdict};
use crate::lanes::notes_of_guest;
use crate::naming::{WayTitles, conduit_of, ways_of};
use crate::reasons::Reasons;
use crate::{FrameIx, Lanes, Outcome};

/// The graph in the slot of this name while that runs, with the slot's index.
pub(super) fn running<'a>(host: &'a Instance, slot: &str) -> Option<(usize, &'a Instance)> {
    host.running_guests().into_iter().find(|guest| host.graph().program().graph_slots[guest.0] == slot)
}

impl Inquiry<'_> {
    /// The lanes of the graph in the graph slot of this name, or with `None` the host's.
    pub(super) fn lanes_in(&self, slot: Option<&str>) -> Option<&Lanes> {
        let lanes = self.replay.lanes();
        let Some(slot) = slot else { return Some(lanes) };
        lanes.guests.iter().find(|guest| guest.slot == slot).map(|guest| &guest.lanes)
    }

    pub(super) fn graph_slot(&mut self, slot: &str, frame: FrameIx) -> Option<Verdict> {
        let host = self.replay.seek(self.recording, frame, &[])?.0.instance;
        let is_plugged = host.graph().graph_slot(slot).ok().and_then(|slot| host.plugged(slot)).is_some();
        let (outcome, reason) = match running(&host, slot).map(|(_, guest)| guest.states()) {
            Some(states) if states.is_empty() => (Outcome::Applied, "it is plugged in".into()),
            Some(states) => (Outcome::Applied, format!("it is in {}", states.join(", "))),
            None if is_plugged => {
                (Outcome::NotApplied, "it is plugged in, but the slot is not running".into())
            }
            None => (Outcome::NotApplied, "nothing is plugged in".into()),
        };
        Some(Verdict { title: format!("The graph in {slot}"), outcome, reason, nearest: None })
    }

    /// The verdicts on the ways out of the current states of the graph in a graph slot, and on its behaviour matrices.
    /// There are none unless `build`, which is that of `document`, is what the slot played.
    pub fn about_guest(
        &mut self,
        slot: &str,
        document: &Document,
        build: &Build,
        frame: FrameIx,
    ) -> Vec<Verdict> {
        self.inside(slot, document, build, frame).unwrap_or_default()
    }

    fn inside(
        &mut self,
        slot: &str,
        document: &Document,
        build: &Build,
        frame: FrameIx,
    ) -> Option<Vec<Verdict>> {
        let (playhead, notes) = self.replay.seek(self.recording, frame, &[])?;
        let (index, guest) = running(&playhead.instance, slot)?;
        let graph = guest.graph();
        build.loaded(document.dataset_named(graph.dataset())?).filter(|built| built.is_same_export(graph))?;

        let mut ways: Vec<&Key> = Vec::new();
        for note in notes_of_guest(&notes, index) {
            let Note::Ran { machine, state, .. } = note else { continue };
            let source = |way: &Key| conduit_of(document, way).and_then(|conduit| conduit.from.get());
            let all = ways_of(document, build.pose_node(machine)?).into_iter();
            let out: Vec<&Key> = all
                .filter(|way| source(way).is_none_or(|from| from.id() == state) && !ways.contains(way))
                .collect();
            ways.extend(out);
        }
        let subjects: Vec<Id> = ways.iter().map(|way| way.id()).collect();
        let notes = notes_of_guest(&self.replay.seek(self.recording, frame, &subjects)?.1, index);
        let (reasons, mut titles) =
            (Reasons { document, build, graph, notes: &notes }, WayTitles::new(document));
        let mut verdicts = Vec::new();
        for way in ways {
            let (outcome, reason) = reasons.transition(way, None);
            let frames = || self.lanes_in(Some(slot)).into_iter().flat_map(|lanes| lanes.decisions(way.id()));
            let nearest = frames().rfind(|&at| at <= frame).or_else(|| frames().next());
            verdicts.push(Verdict { title: titles.of(way), outcome, reason, nearest });
        }
        for state in guest.running_states().into_iter().filter(|state| state.current) {
            if document.get::<BehaviourMatrix>(build.pose_node(state.machine)?).is_some() {
                verdicts.extend(self.matrix(state.machine, Some(slot), frame));
            }
        }
        Some(verdicts)
    }
}
