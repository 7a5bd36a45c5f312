//! Plays the clip in a slot.

use std::any::Any;
use std::sync::Arc;

use limber_format::Id;
use limber_format::program::{ClipDef, PoseIx, SlotIx, TIME_TOLERANCE};
use limber_format::snapshot::EventKind;

use crate::clip::sync::{END, SyncRange};
use crate::clip::{Pass, Playback};
use crate::graph::clock::{self, Beat, Clock, Source};
use crate::graph::{Event, Graph, Lowering, Moved, Node, Previous, Run, Share, Shown, Step, View};
use crate::state::{Block, Flag, Slot, Stream, state};
use crate::tasks::Op;

#[derive(Clone, Debug)]
pub(super) struct Clip {
    key: Id,
    slot: SlotIx,
    /// `None` if the dataset leaves the slot empty.
    pub playback: Option<Arc<Playback>>,
    pub speed: f32,
    /// The graph's own stream, if the clip starts anywhere.
    random_start: Option<Slot<Stream>>,
    state: Slot<ClipState>,
}

state! {
    struct ClipState {
        time: f64,
        /// New at each start, so that a ranged event of a restarted clip is a new event.
        run: u32,
        /// The end of a one-shot has been reported.
        spent: Flag,
    }
}

/// Where a clip node stands.
#[derive(Clone, Copy)]
pub(super) struct Playhead {
    node: PoseIx,
    pub run: u32,
    pub time: f64,
}

impl Playhead {
    /// That of the clip that leads a node: through the current state of each machine, the base of each layer blend,
    /// and the heavier input of each blend.
    pub fn of(view: View<'_>, mut node: PoseIx) -> Option<Self> {
        loop {
            if let Some(clip) = view.graph.plan.node_as::<Clip>(node) {
                let ClipState { time, run, .. } = view.character.block[clip.state];
                return Some(Self { node, run, time });
            }
            node = view.graph.plan.node(node).leading_branch(view)?;
        }
    }

    pub fn playback(self, graph: &Graph) -> Option<&Playback> {
        graph.plan.node_as::<Clip>(self.node)?.playback.as_deref()
    }
}

impl Clip {
    pub fn lower(def: &ClipDef, lowering: &mut Lowering<'_>) -> Self {
        Self {
            key: lowering.key,
            slot: def.slot,
            playback: lowering.plays(def.slot, def.looping, def.reverse),
            speed: def.speed,
            random_start: def.random_start.then(|| lowering.plan.streams[0].1),
            state: lowering.state(ClipState::default()),
        }
    }

    /// Another clip with the same state, for a node that plays only one of them at a time.
    pub fn in_turn(&self, def: &ClipDef, lowering: &mut Lowering<'_>) -> Self {
        let playback = lowering.plays(def.slot, def.looping, def.reverse);
        Self { slot: def.slot, playback, speed: def.speed, ..self.clone() }
    }

    pub fn time(&self, block: &Block) -> f64 {
        block[self.state].time
    }

    /// Starts a new run at a play time.
    pub fn start_at(&self, run: &mut Run<'_>, time: f64) {
        run.character.block[self.state] = ClipState { time, run: run.character.next_run(), spent: Flag::OFF };
    }

    /// Goes to a play time, in the same run.
    pub fn set_time(&self, block: &mut Block, time: f64) {
        block[self.state].time = time;
    }

    #[inline(always)]
    pub fn beat(&self, interval: u32) -> Beat {
        let Some(Playback { track, looping, .. }) = self.playback.as_deref() else {
            return Clock::STILL.beat(interval);
        };
        let seconds = clock::at_rate(track.interval(interval), self.speed);
        Beat { seconds, count: track.count(), looping: *looping }
    }

    /// `advance`, with `weight` in place of the step's. A blend then needs no copy of the step.
    #[inline(always)]
    pub fn play(&self, run: &mut Run<'_>, step: &Step, weight: f32) -> Moved {
        let playback = self.playback.as_deref()?;
        let length = playback.length();
        let pass = match step.sync {
            Some(range) => synced_pass(playback, range),
            None => {
                let from = run.character.block[self.state].time;
                let to = from + step.dt * f64::from(self.speed);
                let over = !playback.looping && to >= length - TIME_TOLERANCE;
                Pass { from, to: if over { length } else { to }, wraps: playback.looping }
            }
        };
        if pass.wraps || pass.from < length - TIME_TOLERANCE {
            run.character.block[self.state].spent = Flag::OFF;
        }
        if !playback.clip.events.is_empty() {
            self.report_events(run, playback, pass, Step { weight, ..*step });
        }

        let stopped = !playback.looping && step.sync.is_some_and(|range| range.finished);
        let state = &mut run.character.block[self.state];
        state.time = match (stopped, pass.wraps) {
            (true, _) => length,
            (false, true) => playback.inside(pass.to),
            (false, false) => pass.to,
        };
        if !step.starting && !playback.looping && state.time >= length {
            state.spent = Flag::ON;
        }
        Share::full(playback.motion(pass))
    }

    #[inline(never)]
    fn report_events(&self, run: &mut Run<'_>, playback: &Playback, pass: Pass, step: Step) {
        let state = run.character.block[self.state];
        let moves = !step.starting && !state.spent.get();
        for (index, event) in playback.clip.events.iter().enumerate() {
            let (start, end) = playback.span(event);
            let count = if moves { playback.crossings(pass, start) } else { 0 };
            let report = |kind| {
                let source = run.source(self.key, state.run, index, event.id);
                Event { value: event.value, ..Event::new(event.id, kind, source, step.weight, step.outgoing) }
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

fn time_at(playback: &Playback, sync: f64) -> f64 {
    match sync == END {
        true if !playback.looping => playback.length(),
        true => playback.inside(playback.track.time_at(0.0)),
        false => playback.inside(playback.track.time_at(sync)),
    }
}

#[inline(always)]
fn synced_pass(playback: &Playback, range: SyncRange) -> Pass {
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

impl Node for Clip {
    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        let Some(playback) = self.playback.as_deref() else { return Clock::STILL };
        let time = view.character.block[self.state].time;
        Clock::new(Source::Clip { track: &playback.track, time }, playback.looping).sped_up(self.speed)
    }

    fn start(&self, run: &mut Run<'_>) {
        // The number is drawn for an empty slot too, so that datasets share one random sequence.
        let fraction = self.random_start.map_or(0.0, |stream| run.character.block[stream].draw());
        let time =
            self.playback.as_deref().map_or(0.0, |playback| playback.inside(fraction * playback.length()));
        self.start_at(run, time);
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        if let Some(playback) = self.playback.as_deref() {
            let state = &mut run.character.block[self.state];
            state.time = time_at(playback, sync);
            state.spent = Flag::from(sync == END && !playback.looping && playback.length() > 0.0);
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.play(run, &step, step.weight)
    }

    #[inline(always)]
    fn record(&self, run: &mut Run<'_>) -> Shown {
        let time = self.playback.as_deref()?.clip_time(run.character.block[self.state].time) as f32;
        run.show(Op::Sample { slot: self.slot, time })
    }

    fn is_sound(&self, block: &Block) -> bool {
        block[self.state].time.is_finite()
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let Some(before) = previous.node::<Self>() else { return };
        let clock = before.clock(previous.view);
        self.seek(run, clock.limited(clock.sync()));
        let state = &mut run.character.block[self.state];
        *state = ClipState { time: state.time, ..previous.view.character.block[before.state] };
    }

    /// Keeps the sync time.
    fn change_dataset(&self, block: &mut Block, before: &dyn Node) {
        let before =
            (before as &dyn Any).downcast_ref::<Self>().and_then(|before| before.playback.as_deref());
        let state = &mut block[self.state];
        match (before, self.playback.as_deref()) {
            (Some(from), Some(to)) => {
                let sync = from.track.sync_at(state.time);
                let over = !from.looping && sync >= f64::from(from.track.count());
                state.time = time_at(to, if over { END } else { sync });
            }
            _ => *state = ClipState { run: state.run, ..ClipState::default() },
        }
    }
}
