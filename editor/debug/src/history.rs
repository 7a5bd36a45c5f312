//! A recording that may still be growing, as it happened and as the edited graph would have had it.

use std::collections::BTreeSet;
use std::sync::Arc;

use limber_document::{Build, Document};
use limber_runtime::Graph;
use limber_runtime::parts::Entry;

use super::{FrameIx, Recording, Replay};

/// A recording with its replays.
#[derive(Debug, Default)]
pub struct History {
    recording: Recording,
    recorded: Replay,
    /// The graph as it stands, for each dataset.
    present: Vec<Arc<Graph>>,
    /// While the recording was made with other graphs than those.
    edited: Option<Replay>,
    /// The first frame that has not been found equal in the two replays.
    compared: FrameIx,
}

impl History {
    /// A growing recording keeps at least this many of its latest frames: ten minutes at 60 a second.
    pub const FRAMES: usize = 36_000;
    /// It keeps fewer if they take more memory than this, with the graphs that they played.
    pub const BYTES: usize = 256 << 20;

    /// For a recording that is complete.
    pub fn of(recording: Recording) -> Self {
        Self { recording, ..Self::default() }
    }

    /// The inputs.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Adds a frame, and forgets the oldest ones beyond the bounds.
    pub fn push(&mut self, entry: Entry) {
        let played = entry.start.as_ref().map(|start| start.graph().clone());
        self.recording.push(entry);
        if played.is_some_and(|graph| self.is_outdated(&graph)) && self.edited.is_none() {
            self.replay_edited();
        }
        self.recorded.play_on(&self.recording, || true);
        let too_large = self.recording.bytes() > Self::BYTES;
        if too_large {
            self.recorded.keep_head();
        }
        let leaves_enough = |first: &FrameIx| self.recording.frames().end - first >= Self::FRAMES;
        if let Some(first) = self.recorded.next_beginning().filter(|first| too_large || leaves_enough(first))
        {
            self.forget_before(first);
        }
    }

    fn forget_before(&mut self, first: FrameIx) {
        self.recorded.forget_before(first);
        self.recorded.first_state().into_iter().for_each(|state| self.recording.forget_before(first, state));
        self.compared = self.compared.max(first);
        if self.edited.as_mut().is_some_and(|edited| !edited.forget_before(first)) {
            self.replay_edited();
        }
    }

    /// Says what the graph is now, with an export for each dataset that the recording uses.
    pub fn set_graphs(&mut self, present: Vec<Arc<Graph>>) {
        let same = |(a, b): (&Arc<Graph>, &Arc<Graph>)| a.is_same_export(b);
        if present.len() != self.present.len() || !present.iter().zip(&self.present).all(same) {
            (self.present, self.edited) = (present, None);
            if self.recording.graphs().any(|graph| self.is_outdated(graph)) {
                self.replay_edited();
            }
        }
    }

    /// Whether it has been given the present graph for the dataset of a recorded one.
    pub fn knows_dataset(&self, played: &Graph) -> bool {
        self.present.iter().any(|graph| graph.dataset() == played.dataset())
    }

    fn is_outdated(&self, played: &Graph) -> bool {
        !self.present.is_empty() && !self.present.iter().any(|graph| graph.is_same_export(played))
    }

    fn replay_edited(&mut self) {
        (self.edited, self.compared) =
            (Some(Replay::through(self.present.clone())), self.recording.frames().start);
    }

    /// Plays further for as long as `has_time` says. Returns whether the replays are complete.
    pub fn work(&mut self, mut has_time: impl FnMut() -> bool) -> bool {
        let recorded = self.recorded.play_on(&self.recording, &mut has_time);
        let Some(edited) = &mut self.edited else { return recorded };
        let done = edited.play_on(&self.recording, has_time) && recorded;
        // The last frame is worked out again when the next one comes.
        self.compared = self.compared.saturating_sub(1).max(self.recording.frames().start);
        while edited
            .digest(self.compared)
            .is_some_and(|digest| self.recorded.digest(self.compared) == Some(digest))
        {
            self.compared += 1;
        }
        done
    }

    /// Whether the graph has been edited since some of the recording was made.
    pub fn is_edited(&self) -> bool {
        self.edited.is_some()
    }

    /// The first frame in which the edited graph has other states, events, root motion or another pose.
    pub fn first_difference(&self) -> Option<FrameIx> {
        let (old, new) = (self.recorded.digest(self.compared)?, self.edited.as_ref()?.digest(self.compared)?);
        (old != new).then_some(self.compared)
    }

    /// The replay of what really happened, or the one through the graph as it stands.
    pub fn view(&self, as_recorded: bool) -> &Replay {
        self.edited.as_ref().filter(|_| !as_recorded).unwrap_or(&self.recorded)
    }

    /// The same to seek in, with the recording that it takes.
    pub fn replay(&mut self, as_recorded: bool) -> (&mut Replay, &Recording) {
        (self.edited.as_mut().filter(|_| !as_recorded).unwrap_or(&mut self.recorded), &self.recording)
    }
}

/// What a recording's characters would play now: `graph`, and the export of each other dataset that they used.
pub fn present_graphs(
    document: &Document,
    build: &Build,
    recording: &Recording,
    graph: Arc<Graph>,
) -> Vec<Arc<Graph>> {
    let others: BTreeSet<&str> =
        recording.graphs().map(|played| played.dataset()).filter(|name| *name != graph.dataset()).collect();
    let loaded = others.into_iter().filter_map(|name| build.loaded(document.dataset_named(name)?));
    [graph.clone()].into_iter().chain(loaded).collect()
}
