//! Plays the clip in a slot.

use serde::{Deserialize, Serialize};

use super::{Node, PoseOp, push_cell};
use crate::clip::{Pass, Playback};
use crate::clock::{self, Beat, Clock, Source};
use crate::instance::reload::Previous;
use crate::plain::plain;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, SlotIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::sync::{END, SyncRange};
use crate::tasks::Op;
use crate::{Event, EventKind, Graph, TIME_TOLERANCE};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipDef {
    pub slot: SlotIx,
    /// Not negative; `reverse` gives the direction.
    pub speed: f32,
    pub reverse: bool,
    /// In place of the clip's own setting.
    pub looping: Option<bool>,
    /// Start anywhere in the clip, by the instance's seed.
    pub random_start: bool,
}

#[derive(Clone, Copy, Debug, Default)]
// Clips are the most common node, and this keeps one to 12 bytes.
#[repr(Rust, packed(4))]
pub(crate) struct ClipCell {
    time: f64,
    /// The run, and in the lowest bit whether it is spent.
    marks: u32,
}

plain!(ClipCell { time, marks });

impl ClipCell {
    fn new(time: f64, run: u32) -> Self {
        Self { time, marks: run << 1 }
    }

    pub fn is_sound(&self) -> bool {
        self.time.is_finite()
    }

    /// New at each start, so that a ranged event of a restarted clip is a new event.
    fn run(&self) -> u32 {
        self.marks >> 1
    }

    /// The end of a one-shot has been reported.
    fn is_spent(&self) -> bool {
        self.marks & 1 == 1
    }

    fn set_spent(&mut self, spent: bool) {
        self.marks = self.marks & !1 | u32::from(spent);
    }
}

/// Where a clip node stands.
#[derive(Clone, Copy)]
pub(crate) struct Playhead {
    node: PoseIx,
    pub run: u32,
    pub time: f64,
}

impl Playhead {
    pub fn playback(self, graph: &Graph) -> Option<Playback<'_>> {
        let PoseOp::Clip(clip) = &graph.program.poses[self.node.at()].op else { return None };
        clip.playback(graph)
    }
}

impl View<'_> {
    /// The clip that leads a node: through the current state of each machine, the base of each layer blend, and
    /// the heavier input of each blend.
    pub(crate) fn playhead(self, node: PoseIx) -> Option<Playhead> {
        let (op, here) = self.graph.here(node);
        let branch = match &self.graph.program.poses[node.at()].op {
            PoseOp::Clip(_) => {
                let cell = self.character.cells.clips[here.cell];
                let (time, run) = (cell.time, cell.run());
                return Some(Playhead { node, run, time });
            }
            PoseOp::Blend(_) => usize::from(op.branch_weight(self, here, 1) > 0.5),
            PoseOp::Machine(_) | PoseOp::Matrix(_) => op.branches(self, here).checked_sub(1)?,
            _ => 0,
        };
        self.playhead(op.branch(self, here, branch)?)
    }
}

impl ClipDef {
    #[inline(always)]
    pub(crate) fn playback<'a>(&self, graph: &'a Graph) -> Option<Playback<'a>> {
        graph.playback(self.slot, self.looping, self.reverse)
    }

    /// Moves a cell from one dataset's clip to another's, keeping its sync time.
    pub(crate) fn change_dataset(&self, cell: &mut ClipCell, from: &Graph, to: &Graph) {
        match (self.playback(from), self.playback(to)) {
            (Some(from), Some(to)) => {
                let sync = from.track.sync_at(cell.time);
                let over = !from.looping && sync >= f64::from(from.track.count());
                cell.time = time_at(&to, if over { END } else { sync });
            }
            _ => *cell = ClipCell::new(0.0, cell.run()),
        }
    }

    #[inline(always)]
    pub(crate) fn beat(&self, graph: &Graph, interval: u32) -> Beat {
        let Some(Playback { track, looping, .. }) = self.playback(graph) else {
            return Clock::STILL.beat(interval);
        };
        Beat { seconds: clock::at_rate(track.interval(interval), self.speed), count: track.count(), looping }
    }

    /// `advance`, with `weight` in place of the step's. A blend then needs no copy of the step.
    #[inline(always)]
    pub(super) fn play(&self, run: &mut Run<'_>, here: Here, step: &Step, weight: f32) -> Moved {
        let playback = self.playback(run.graph)?;
        let length = playback.length();
        let pass = match step.sync {
            Some(range) => synced_pass(&playback, range),
            None => {
                let from = run.character.cells.clips[here.cell].time;
                let to = from + step.dt * f64::from(self.speed);
                let over = !playback.looping && to >= length - TIME_TOLERANCE;
                Pass { from, to: if over { length } else { to }, wraps: playback.looping }
            }
        };
        if pass.wraps || pass.from < length - TIME_TOLERANCE {
            run.character.cells.clips[here.cell].set_spent(false);
        }
        if !playback.clip.events.is_empty() {
            self.report_events(run, here, playback, pass, Step { weight, ..*step });
        }

        let stopped = !playback.looping && step.sync.is_some_and(|range| range.finished);
        let cell = &mut run.character.cells.clips[here.cell];
        cell.time = match (stopped, pass.wraps) {
            (true, _) => length,
            (false, true) => playback.inside(pass.to),
            (false, false) => pass.to,
        };
        if !step.starting && !playback.looping && cell.time >= length {
            cell.set_spent(true);
        }
        Share::full(playback.motion(pass))
    }

    #[inline(never)]
    fn report_events(&self, run: &mut Run<'_>, here: Here, playback: Playback<'_>, pass: Pass, step: Step) {
        let cell = run.character.cells.clips[here.cell];
        let moves = !step.starting && !cell.is_spent();
        for (index, event) in playback.clip.events.iter().enumerate() {
            let (start, end) = playback.span(event);
            let count = if moves { playback.crossings(pass, start) } else { 0 };
            let report = |kind| {
                let source = run.source(here.key, cell.run(), index, event.id);
                Event::new(event.id, kind, source, step.weight, step.outgoing)
            };
            if event.length == 0.0 {
                if count > 0 {
                    let event = Event { count, ..report(EventKind::Instant) };
                    run.frame.events.push(event);
                }
            } else if count > 0 || (start - TIME_TOLERANCE..end - TIME_TOLERANCE).contains(&pass.from) {
                let now = if pass.wraps { playback.inside(pass.to) } else { pass.to };
                let inside = (start - TIME_TOLERANCE..end).contains(&now) && end > start;
                let fraction = if inside { ((now - start) / (end - start)).max(0.0) as f32 } else { 1.0 };
                let event = Event { fraction, ..report(EventKind::Ranged) };
                run.frame.events.push(event);
            }
        }
    }
}

fn time_at(playback: &Playback<'_>, sync: f64) -> f64 {
    match sync == END {
        true if !playback.looping => playback.length(),
        true => playback.inside(playback.track.time_at(0.0)),
        false => playback.inside(playback.track.time_at(sync)),
    }
}

#[inline(always)]
fn synced_pass(playback: &Playback<'_>, range: SyncRange) -> Pass {
    let length = playback.length();
    let stops = range.finished && !playback.looping;
    if length == 0.0 || (stops && range.from >= range.to) {
        return Pass { from: length, to: length, wraps: false };
    }
    let (from, to) = (playback.track.time_at(range.from), playback.track.time_at(range.to));
    let behind = playback.laps(from) * length;
    let (from, to) = (from - behind, to - behind);
    Pass { from, to, wraps: !stops || to > length + TIME_TOLERANCE }
}

impl Node for ClipDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && (0.0..f32::INFINITY).contains(&self.speed)
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.clips, ClipCell::default())
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        let events = graph.clip(self.slot).map_or(0, |clip| clip.events.len());
        Outlook::leaf(graph.slot_presence(self.slot), Room { events, ..Room::tasks(1) })
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        let Some(playback) = self.playback(view.graph) else { return Clock::STILL };
        let time = view.character.cells.clips[here.cell].time;
        Clock::new(Source::Clip { track: playback.track, time }, playback.looping).sped_up(self.speed)
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        // The number is drawn for an empty slot too, so that datasets share one random sequence.
        let fraction = if self.random_start { run.character.random.draw() } else { 0.0 };
        let time =
            self.playback(run.graph).map_or(0.0, |playback| playback.inside(fraction * playback.length()));
        run.character.cells.clips[here.cell] = ClipCell::new(time, run.character.next_run());
    }

    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        if let Some(playback) = self.playback(run.graph) {
            let cell = &mut run.character.cells.clips[here.cell];
            cell.time = time_at(&playback, sync);
            cell.set_spent(sync == END && !playback.looping && playback.length() > 0.0);
        }
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        self.play(run, here, &step, step.weight)
    }

    #[inline(always)]
    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        let time = self.playback(run.graph)?.clip_time(run.character.cells.clips[here.cell].time) as f32;
        Share::full(Some(run.frame.tasks.push(run.path, Op::Sample { slot: self.slot, time }, [])))
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let old = previous.view.character.cells.clips[previous.view.graph.here(was).1.cell];
        let clock = previous.view.clock(was);
        self.seek(run, here, clock.limited(clock.sync()));
        let cell = &mut run.character.cells.clips[here.cell];
        cell.marks = old.marks;
    }
}
