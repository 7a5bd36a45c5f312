//! A recording played through, so that any frame can be reached quickly.

use std::collections::VecDeque;
use std::sync::Arc;

use limber_runtime::parts::{Checkpoint, Note};
use limber_runtime::{Graph, Id, Scratch};

use super::{FrameIx, Lanes, Playhead, Recording};

/// The most frames between two kept states of a small graph, which bounds the work of a seek.
const KEY_FRAMES: usize = 300;
/// A large graph's states are kept further apart, so that they take about this many bytes a frame.
const KEY_BYTES_PER_FRAME: usize = 1000;

/// One way through a recording: as it was recorded, or through edited graphs.
///
/// Its methods take the recording that it is of, which may only grow in between.
#[derive(Debug, Default)]
pub struct Replay {
    /// One for each dataset, to play in place of the recorded ones. None, to play those.
    graphs: Vec<Arc<Graph>>,
    /// The state before the last frame that has been played. What the game did with that frame is not known
    /// until the next one comes, so the head never keeps it.
    head: Option<Playhead>,
    keys: VecDeque<Playhead>,
    key_frames: usize,
    /// Where the last seek began its frame, from which playing forwards is quick.
    recent: Option<Playhead>,
    /// For each frame played, from `first`.
    digests: VecDeque<u64>,
    first: FrameIx,
    divergence: Option<FrameIx>,
    lanes: Lanes,
    scratch: Option<Scratch>,
}

impl Replay {
    /// Plays the recorded inputs through these graphs: one for each dataset. With none, it plays them as recorded.
    pub fn through(graphs: Vec<Arc<Graph>>) -> Self {
        Self { graphs, ..Self::default() }
    }

    /// A replay that has played the whole recording.
    pub fn of(recording: &Recording, graphs: Vec<Arc<Graph>>) -> Self {
        let mut replay = Self::through(graphs);
        replay.play_on(recording, || true);
        replay
    }

    /// The graphs that it plays in place of the recorded ones.
    pub fn graphs(&self) -> &[Arc<Graph>] {
        &self.graphs
    }

    /// What happened in the frames played so far.
    pub fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    /// The first frame that it has not played.
    pub fn end(&self) -> FrameIx {
        self.first + self.digests.len()
    }

    /// The first frame played whose results are not those that the game had. A replay through edited graphs is
    /// meant to differ, and has none.
    pub fn divergence(&self) -> Option<FrameIx> {
        self.divergence
    }

    pub(super) fn digest(&self, frame: FrameIx) -> Option<u64> {
        self.digests.get(frame.checked_sub(self.first)?).copied()
    }

    /// Plays further frames for as long as `has_time` says. Returns whether it has reached the end.
    pub fn play_on(&mut self, recording: &Recording, mut has_time: impl FnMut() -> bool) -> bool {
        if self.head.is_none() {
            self.first = recording.frames().start;
            let Some(head) = recording
                .frame(self.first)
                .and_then(|frame| Playhead::before(frame, self.first, &self.graphs))
            else {
                return true;
            };
            self.key_frames = KEY_FRAMES.max(head.instance.snapshot_size() / KEY_BYTES_PER_FRAME);
            self.scratch = Some(Scratch::new(head.instance.graph().skeleton()));
            self.head = Some(head);
        }
        let (Some(head), Some(scratch)) = (&mut self.head, &mut self.scratch) else { return true };
        let end = recording.frames().end;
        while self.first + self.digests.len() < end && has_time() {
            let Some(frame) = recording.frame(head.next) else { break };
            if self.keys.back().is_none_or(|key| head.next >= key.next + self.key_frames) {
                self.keys.push_back(head.clone());
            }
            let (number, mut copy) = (head.next, None);
            let player = if number + 1 == end { copy.insert(head.clone()) } else { &mut *head };
            let notes = player.play(frame, &self.graphs, &[], scratch);
            let recorded = frame.end.digest.filter(|_| self.graphs.is_empty() && self.divergence.is_none());
            if recorded.is_some_and(|recorded| recorded != player.instance.results_digest()) {
                self.divergence = Some(number);
            }
            let digest = player.instance.digest(scratch);
            if number == self.first + self.digests.len() {
                self.lanes.add(number, &player.instance, &frame.inputs, &notes, frame.start.is_some());
                self.digests.push_back(digest);
            } else if let Some(last) = self.digests.back_mut() {
                *last = digest;
            }
        }
        self.end() >= end
    }

    /// The character after a frame that has been played, and the notes of that frame's decisions.
    /// The reasons for those about `subjects` are noted too.
    pub fn seek(
        &mut self,
        recording: &Recording,
        frame: FrameIx,
        subjects: &[Id],
    ) -> Option<(Playhead, Vec<Note>)> {
        let wanted = recording.frame(frame).filter(|_| frame < self.end())?;
        let key = self.keys.get(self.keys.partition_point(|key| key.next <= frame).checked_sub(1)?)?;
        let scratch = self.scratch.as_mut()?;
        let recent = self.recent.take().filter(|recent| (key.next..=frame).contains(&recent.next));
        let mut playhead = recent.unwrap_or_else(|| key.clone());
        while playhead.next < frame {
            playhead.play(recording.frame(playhead.next)?, &self.graphs, &[], scratch);
        }
        self.recent = Some(playhead.clone());
        let notes = playhead.play(wanted, &self.graphs, subjects, scratch);
        Some((playhead, notes))
    }

    /// The next frame that the recording could begin at: that of its second kept state.
    pub(super) fn next_beginning(&self) -> Option<FrameIx> {
        self.keys.get(1).map(|key| key.next)
    }

    /// Keeps the latest state too, if only the first one is kept so far.
    pub(super) fn keep_head(&mut self) {
        let is_second = |head: &&Playhead| self.keys.len() == 1 && head.next > self.first;
        self.keys.extend(self.head.as_ref().filter(is_second).cloned());
    }

    pub(super) fn first_state(&self) -> Option<Checkpoint> {
        self.keys.front().map(|key| Checkpoint::of(&key.instance))
    }

    /// Returns false if it has no state kept at that frame, and so can no longer reach those after it.
    pub(super) fn forget_before(&mut self, frame: FrameIx) -> bool {
        self.keys.retain(|key| key.next >= frame);
        self.digests.drain(..frame.saturating_sub(self.first).min(self.digests.len()));
        self.lanes.forget_before(frame);
        self.first = frame;
        self.divergence = self.divergence.map(|first| first.max(frame));
        self.keys.front().is_some_and(|key| key.next == frame)
    }
}
