//! What has been recorded, where it comes from, and which of its frames is on show.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use limber_debug::{FrameIx, History, Inquiry, Lanes, Recording, Verdict, present_graphs};
use limber_document::{Build, Document, Spot};
use limber_runtime::parts::Capture;
use limber_runtime::{Graph, Id, Instance, Skeleton};

use super::attachment::{Attachment, Heard};
use super::guests::Guests;
use crate::notice::Notice;

/// How long a frame of the editor spends on a replay that is behind.
const WORK: Duration = Duration::from_millis(6);

/// Whose frames the timeline holds.
#[derive(Default)]
pub enum Source {
    #[default]
    Preview,
    /// With its name.
    File(String),
    Game(Attachment),
}

/// A request to the debugger.
pub enum DebugControl {
    /// Pauses on a frame.
    Seek(FrameIx),
    /// Shows the latest frame, and plays on.
    Live,
    AsRecorded(bool),
    Stretch(Option<Range<FrameIx>>),
    PauseOn(Pause, bool),
    Open(String, Recording),
    Attach(Attachment),
    /// Goes back to the preview's own character.
    Close,
    Watch(String),
    Release(String),
    Push,
    PushEdits(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    Entering(Id),
    Event(Id),
}

#[derive(Default)]
pub struct Debugger {
    pub history: History,
    pub source: Source,
    /// The frame on show, unless that is always the latest.
    pub cursor: Option<FrameIx>,
    /// The user has asked for past frames as they were, and not through the edited graph.
    pub prefers_recorded: bool,
    /// The frames to make a test of.
    pub stretch: Option<Range<FrameIx>>,
    pub pauses: BTreeSet<Pause>,
    /// On the inspected item, in the frame on show.
    pub verdicts: Vec<Verdict>,
    /// Set by a panel that shows the lanes or the verdicts, which are otherwise not worked out.
    pub is_watched: Cell<bool>,
    /// They have not been worked out for this frame.
    pub is_idle: bool,
    /// A replay has frames left to play.
    pub is_behind: bool,
    pub notices: Vec<Notice>,
    /// Changes whenever a frame's number can come to mean another frame.
    pub(super) generation: u64,
    /// While past frames play: how far that has come, in the recording's seconds.
    clock: f64,
    capture: Capture,
    /// The graph as it stands, and whether the history has to be told again.
    present: (Option<Arc<Graph>>, bool),
    /// What the verdicts are for.
    asked: Option<(Spot, FrameIx, bool, u64)>,
}

impl Debugger {
    pub fn recording(&self) -> &Recording {
        self.history.recording()
    }

    pub fn game(&self) -> Option<&Attachment> {
        if let Source::Game(game) = &self.source { Some(game) } else { None }
    }

    pub(super) fn game_mut(&mut self) -> Option<&mut Attachment> {
        if let Source::Game(game) = &mut self.source { Some(game) } else { None }
    }

    /// Whether the character on show is the preview's own, as it is now.
    pub fn is_live(&self) -> bool {
        self.cursor.is_none() && matches!(self.source, Source::Preview)
    }

    /// The frame on show.
    pub fn frame(&self) -> Option<FrameIx> {
        let frames = self.recording().frames();
        Some(self.cursor.unwrap_or(FrameIx::MAX).min(frames.clone().last()?).max(frames.start))
    }

    /// The latest frame is always what really happens. An earlier one is the edited graph's, once that has come so far.
    pub fn shows_recorded(&self) -> bool {
        self.prefers_recorded || self.cursor.is_none_or(|frame| frame >= self.history.view(false).end())
    }

    pub fn lanes(&self) -> &Lanes {
        self.history.view(self.shows_recorded()).lanes()
    }

    /// Begins with other frames.
    pub(super) fn replace(&mut self, source: Source, recording: Recording) {
        self.cursor = matches!(source, Source::File(_)).then_some(0);
        (self.source, self.clock, self.stretch, self.is_behind) = (source, 0.0, None, !recording.is_empty());
        crate::job::discard(std::mem::replace(&mut self.history, History::of(recording)));
        (self.generation, self.present.1) = (self.generation + 1, true);
        self.capture.start_again();
    }

    pub(super) fn forget(&mut self) {
        let source = std::mem::take(&mut self.source);
        self.replace(source, Recording::default());
    }

    /// The preview's character has been made anew.
    pub(super) fn restart(&mut self) {
        if matches!(self.source, Source::Preview) {
            self.forget();
        }
    }

    /// Call it just before the preview's character updates.
    pub(super) fn record(&mut self, instance: &Instance, dt: f32) {
        if matches!(self.source, Source::Preview) {
            self.history.push(self.capture.before_update(instance, dt).clone());
        }
    }

    /// Takes what a game has sent. Returns the frames that are new.
    pub(super) fn listen(&mut self, skeleton: Option<&Skeleton>) -> Range<FrameIx> {
        let first = self.recording().frames().end;
        for heard in self.game_mut().map(Attachment::hear).unwrap_or_default() {
            match heard {
                Heard::Frame(entry)
                    if entry.start.as_ref().is_some_and(|start| !fits(start.graph(), skeleton)) =>
                {
                    self.notices.push(Notice::Warn("That character has another skeleton than this graph. Watch another, or open its graph.".into()));
                    self.forget();
                }
                Heard::Frame(entry) => {
                    self.present.1 |=
                        entry.start.as_ref().is_some_and(|start| !self.history.knows_dataset(start.graph()));
                    self.history.push(*entry);
                }
                Heard::Good(text) => self.notices.push(Notice::Tell(text)),
                Heard::Bad(text) => self.notices.push(Notice::Warn(text)),
            }
        }
        if self.game().is_some_and(|game| !game.is_open() && !game.is_calling())
            && self.recording().is_empty()
        {
            self.replace(Source::Preview, Recording::default());
        }
        first..self.recording().frames().end
    }

    pub(super) fn seek(&mut self, frame: FrameIx) {
        self.cursor = Some(frame);
        self.cursor = self.frame();
        self.clock = self.recording().time(frame);
    }

    /// Plays past frames on. Returns those that it has come through.
    pub(super) fn play(&mut self, dt: f32) -> Range<FrameIx> {
        let Some(from) = self.cursor.and(self.frame()) else { return 0..0 };
        self.clock = self.clock.max(self.recording().time(from)) + f64::from(dt);
        let ahead = self.recording().frame_at(self.clock);
        let to =
            if self.recording().time(ahead) > self.clock { ahead.saturating_sub(1).max(from) } else { ahead };
        self.cursor = Some(to);
        from + 1..to + 1
    }

    /// The first of these frames that the user has asked to pause on.
    pub(super) fn pause_in(&self, frames: Range<FrameIx>) -> Option<FrameIx> {
        let lanes = self.lanes();
        let first = |pause: &Pause| match *pause {
            Pause::Entering(state) => {
                lanes.decisions(state).rev().take_while(|&at| at >= frames.start).last()
            }
            Pause::Event(event) => {
                let marks = lanes.events.iter().find(|lane| lane.id == event)?.marks.iter();
                marks.map(|mark| mark.start).rev().take_while(|&at| at >= frames.start).last()
            }
        };
        self.pauses.iter().filter_map(first).filter(|at| frames.contains(at)).min()
    }

    /// The graph has compiled anew.
    pub(super) fn set_graph(&mut self, graph: Arc<Graph>) {
        self.present = (Some(graph), true);
    }

    /// Brings the replays and the verdicts on `inspected` up to date, as far as a frame's time allows.
    pub(super) fn work(
        &mut self,
        document: &Document,
        build: &Build,
        guests: &Guests,
        inspected: Option<&Spot>,
    ) {
        if let (Some(graph), true) = (self.present.0.clone(), std::mem::take(&mut self.present.1)) {
            self.history.set_graphs(present_graphs(document, build, self.recording(), graph));
            self.generation += 1;
        }
        self.is_idle = !self.is_watched.take() && self.is_live();
        if self.is_idle {
            self.is_behind = false;
            return;
        }
        let start = Instant::now();
        self.is_behind = !self.history.work(|| start.elapsed() < WORK);
        let as_recorded = self.shows_recorded();
        let frame = self.frame().filter(|&frame| frame < self.history.view(as_recorded).end());
        let asked =
            inspected.zip(frame).map(|(key, frame)| (key.clone(), frame, as_recorded, self.generation));
        if asked != self.asked {
            let (replay, recording) = self.history.replay(as_recorded);
            let mut inquiry = Inquiry { document, build, recording, replay };
            self.verdicts =
                asked.as_ref().map(|asked| inquiry.about_spot(&asked.0, asked.1)).unwrap_or_default();
            let slot = asked.as_ref().and_then(|asked| asked.0.key());
            if let Some((slot, guest)) = guests.graphs().find(|(key, _)| Some(*key) == slot)
                && let (Some((inner, built)), Some(frame)) = (guest.built(), frame)
            {
                self.verdicts.extend(inquiry.about_guest(&document.title(slot), inner, built, frame));
            }
            self.asked = asked;
        }
    }
}

/// Whether a recorded character can be shown on the model.
pub(super) fn fits(graph: &Graph, skeleton: Option<&Skeleton>) -> bool {
    skeleton.is_some_and(|skeleton| skeleton.names() == graph.skeleton().names())
}
