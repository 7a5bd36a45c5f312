//! Range and velocity blends: runs the two inputs on either side of a value.

mod mix;

use serde::{Deserialize, Serialize};

use self::mix::Mix;
use super::{Node, PoseOp, push_cell};
use crate::clock::{self, Beat, Clock, Source};
use crate::instance::reload::Previous;
use crate::plain::plain;
use crate::program::layout::{Layout, Outlook, Presence, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::sync::{self, END, SyncRange};
use crate::{Graph, Id, RootMotion};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlendDef {
    pub value: ValueIx,
    pub inputs: Vec<PoseIx>,
    pub spacing: Spacing,
    pub synced: bool,
}

/// Where a blend's inputs lie along its value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Spacing {
    /// One threshold per input. With a `period`, the value wraps and the last input blends into the first.
    Thresholds { thresholds: Vec<f32>, period: Option<f32> },
    /// The inputs are clips, at their root speeds. Beyond them, playback is scaled within these rates.
    Velocity { slowest: f32, fastest: f32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlendCell {
    sync: f64,
    /// Means something only while `has_pose`. As an `Option` it would make the cell a third larger.
    last_mix: Mix,
    has_pose: bool,
    count: u16,
    looping: bool,
}

plain!(BlendCell { sync, last_mix, has_pose, count, looping });

/// The number of intervals that two nodes blend to, and whether the blend loops.
fn blended_cycle(view: View<'_>, nodes: [PoseIx; 2]) -> (u32, bool) {
    let [a, b] = nodes.map(|node| view.clock(node)).map(|clock| (clock.count(), clock.looping));
    (sync::blended_count(a.0, b.0), a.1 || b.1)
}

#[inline(always)]
fn play_input(run: &mut Run<'_>, input: PoseIx, step: &Step, weight: f32) -> Moved {
    match run.graph.op(input) {
        (PoseOp::Clip(clip), here) => clip.play(run, here, step, weight),
        (PoseOp::Blend(blend), here) if blend.synced => blend.play_refreshed(run, here, step, weight),
        _ => run.advance(input, Step { weight, ..*step }),
    }
}

impl BlendCell {
    /// Whether playing `def` could have left this cell.
    pub fn suits(&self, def: &BlendDef) -> bool {
        let Mix { pair, weight, rate } = self.last_mix;
        pair.iter().all(|&input| usize::from(input) < def.inputs.len())
            && (1..=sync::MAX_INTERVALS).contains(&self.count.into())
            && (0.0..=f64::from(self.count)).contains(&self.sync)
            && (0.0..=1.0).contains(&weight)
            && rate >= 0.0
    }

    /// `None` when no input has a pose.
    #[inline(always)]
    fn mix(&self) -> Option<Mix> {
        self.has_pose.then_some(self.last_mix)
    }

    #[inline]
    fn follow(&mut self, step: &Step) {
        if let Some(range) = &step.sync {
            self.sync = sync::wrapped(range.end(), self.count.into());
        }
    }

    /// Whether the clock runs on a track of this kind, and stands inside it.
    #[inline]
    fn fits(&self, count: u32, looping: bool) -> bool {
        (count, looping) == (self.count.into(), self.looping) && self.sync < f64::from(count)
    }
}

impl BlendDef {
    #[inline(always)]
    fn nodes(&self, mix: Mix) -> [PoseIx; 2] {
        [self.inputs[usize::from(mix.pair[0])], self.inputs[usize::from(mix.pair[1])]]
    }

    /// The input that an unsynchronised blend takes its clock from.
    fn lead(&self, mix: Mix) -> PoseIx {
        self.nodes(mix)[usize::from(mix.weight > 0.5)]
    }

    fn input_with_key(&self, view: View<'_>, key: Id) -> Option<u16> {
        let found =
            self.inputs.iter().position(|&input| view.graph.here(input).1.key == key && view.has_pose(input));
        found.map(|index| index as u16)
    }

    /// Picks the inputs for the present value. It leaves the clock alone while they stay the same.
    #[inline(always)]
    fn pick(&self, run: &mut Run<'_>, here: Here) -> Option<Mix> {
        let value = run.number(self.value);
        match self.spacing {
            Spacing::Thresholds { ref thresholds, period: None } => {
                // Most often the value is still between the same two inputs.
                let orderly = run.graph.outlook(here.node).orderly;
                let cell = &mut run.character.cells.blends[here.cell];
                let [a, b] = cell.last_mix.pair;
                let (low, high) =
                    (f64::from(thresholds[usize::from(a)]), f64::from(thresholds[usize::from(b)]));
                if orderly && cell.has_pose && b == a + 1 && low <= value && value < high {
                    cell.last_mix = Mix::between((a, low), (b, high), (value - low) / (high - low));
                    return Some(cell.last_mix);
                }
                self.take_mix(run, here, self.mix_on_line(run.view(), thresholds, value))
            }

            Spacing::Thresholds { ref thresholds, period: Some(period) } => {
                self.take_mix(run, here, self.mix_on_ring(run.view(), thresholds, period.into(), value))
            }
            Spacing::Velocity { slowest, fastest } => {
                self.take_mix(run, here, self.mix_for_speed(run.graph, [slowest, fastest], value))
            }
        }
    }

    #[inline(always)]
    fn take_mix(&self, run: &mut Run<'_>, here: Here, mix: Option<Mix>) -> Option<Mix> {
        match (&mut run.character.cells.blends[here.cell], mix) {
            (
                BlendCell { last_mix: running, has_pose: true, .. },
                Some(Mix { pair: [a, b], weight, rate }),
            ) if running.pair[0] == a && running.pair[1] == b => {
                (running.weight, running.rate) = (weight, rate);
            }
            _ => self.change_mix(run, here, mix),
        }
        mix
    }

    /// Picks the inputs and follows their tracks, which change with their states and with the dataset.
    fn remix(&self, run: &mut Run<'_>, here: Here) -> Option<Mix> {
        let mix = self.pick(run, here)?;
        if self.synced {
            let (count, looping) = blended_cycle(run.view(), self.nodes(mix));
            if !run.character.cells.blends[here.cell].fits(count, looping) {
                self.change_mix(run, here, Some(mix));
            }
        }
        Some(mix)
    }

    /// As `remix` for a synchronised blend, with everything under it refreshed too.
    pub(crate) fn refreshed_beat(&self, run: &mut Run<'_>, here: Here, interval: u32) -> Beat {
        let Some(mix) = self.pick(run, here) else { return Clock::STILL.beat(interval) };
        let [a, b] = self.nodes(mix);
        let mut beat = run.refreshed_beat(a, interval);
        if a != b {
            let other = run.refreshed_beat(b, interval);
            beat = Beat {
                seconds: sync::blended_length(beat.seconds, other.seconds, mix.weight),
                count: sync::blended_count(beat.count, other.count),
                looping: beat.looping || other.looping,
            };
        }
        if !run.character.cells.blends[here.cell].fits(beat.count, beat.looping) {
            self.change_mix(run, here, Some(mix));
        }
        Beat { seconds: clock::at_rate(beat.seconds, mix.rate), ..beat }
    }

    /// Refreshes a synchronised blend, and gives the range that its clock covers in `dt` seconds.
    #[inline(always)]
    fn range_ahead(&self, run: &mut Run<'_>, here: Here, dt: f64) -> SyncRange {
        let present = run.character.cells.blends[here.cell].sync as u32;
        let Beat { seconds, count, looping } = self.refreshed_beat(run, here, present);
        let (from, stop) = (run.character.cells.blends[here.cell].sync, (!looping).then_some(count.into()));
        SyncRange::after(dt, from, count, stop, |interval| match interval == present {
            true => seconds,
            false => run.view().clock(here.node).interval(interval),
        })
    }

    /// Advances a synchronised blend after `refreshed_beat`, with `weight` in place of the step's.
    fn play_refreshed(&self, run: &mut Run<'_>, here: Here, step: &Step, weight: f32) -> Moved {
        let cell = &mut run.character.cells.blends[here.cell];
        let mix = cell.mix()?;
        if mix.is_single() {
            return self.play(run, here, mix, Step { weight, ..*step });
        }
        cell.follow(step);
        let [a, b] = self.nodes(mix);
        let first = play_input(run, a, step, weight * (1.0 - mix.weight));
        Share::mix(first, play_input(run, b, step, weight * mix.weight), mix.weight, RootMotion::lerp)
    }

    fn play(&self, run: &mut Run<'_>, here: Here, mix: Mix, mut step: Step) -> Moved {
        run.character.cells.blends[here.cell].follow(&step);
        step.dt *= f64::from(mix.rate);
        let [a, b] = self.nodes(mix);
        if mix.is_single() {
            return run.advance(a, step);
        }
        let mut advance = |input: PoseIx, weight: f32| {
            // Without a clock of its own, the lighter input keeps its phase under an outer one.
            let step = match step.sync {
                Some(range) if !self.synced && input != self.lead(mix) => {
                    step.in_sync(run.view().clock(input).onward(range.to - range.from))
                }
                _ => step,
            };
            run.advance(input, step.weighted(weight))
        };
        Share::mix(advance(a, 1.0 - mix.weight), advance(b, mix.weight), mix.weight, RootMotion::lerp)
    }

    /// Runs the inputs of `mix`, and starts those that were not running.
    #[inline(never)]
    fn change_mix(&self, run: &mut Run<'_>, here: Here, mix: Option<Mix>) {
        let before = run.character.cells.blends[here.cell];
        let Some(mix) = mix else {
            run.character.cells.blends[here.cell].has_pose = false;
            return;
        };

        let present = before.mix().map(|was| {
            let clock = self.clock_with(run.view(), before, was);
            clock.limited(clock.sync())
        });
        let nodes = self.nodes(mix);
        for &input in &nodes[..if mix.is_single() { 1 } else { 2 }] {
            if before.mix().is_none_or(|was| !self.nodes(was).contains(&input)) {
                run.start(input);
                if let Some(sync) = present {
                    run.seek(input, sync);
                }
            }
        }
        // Only now, since a starting input may read this clock, which must not show an earlier run.
        let cell = &mut run.character.cells.blends[here.cell];
        (cell.last_mix, cell.has_pose) = (mix, true);
        self.measure(run, here, nodes, present.unwrap_or(0.0));
    }

    /// Fits the blended track to the inputs' own, and puts the clock at `sync`.
    fn measure(&self, run: &mut Run<'_>, here: Here, nodes: [PoseIx; 2], sync: f64) {
        let (count, looping) = blended_cycle(run.view(), nodes);
        let cell = &mut run.character.cells.blends[here.cell];
        let sync = if looping && sync == END { 0.0 } else { sync::wrapped(sync, count) };
        *cell = BlendCell { sync, count: count as u16, looping, ..*cell };
    }

    fn clock_with<'a>(&self, view: View<'a>, cell: BlendCell, mix: Mix) -> Clock<'a> {
        if !self.synced {
            return view.clock(self.lead(mix)).sped_up(mix.rate);
        }
        let (inputs, count) = (self.nodes(mix), cell.count.into());
        let source = Source::Blend { view, inputs, weight: mix.weight, count, sync: cell.sync };
        Clock::new(source, cell.looping).sped_up(mix.rate)
    }
}

impl Node for BlendDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let spaced = match &self.spacing {
            Spacing::Thresholds { thresholds, period } => {
                thresholds.len() == self.inputs.len()
                    && thresholds.iter().all(|at| at.is_finite())
                    && period.is_none_or(|period| period > 0.0 && period.is_finite())
            }
            Spacing::Velocity { slowest, fastest } => {
                (0.0..=*fastest).contains(slowest) && fastest.is_finite()
            }
        };
        spaced && limits.value(self.value) && limits.inputs(&self.inputs)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.inputs.iter().copied().for_each(visit);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(
            &mut layout.blank.blends,
            BlendCell { sync: 0.0, last_mix: Mix::only((0, 0.0)), has_pose: false, count: 1, looping: false },
        )
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        let (mut one, mut two) = (Outlook::default(), Outlook::default());
        for &input in &self.inputs {
            two = two.either(one.both(graph.outlook(input)));
            one = one.either(graph.outlook(input));
        }
        let rising = matches!(&self.spacing, Spacing::Thresholds { thresholds, .. } if thresholds.is_sorted_by(|a, b| a < b));
        let orderly =
            rising && self.inputs.iter().all(|&input| graph.outlook(input).presence == Presence::Always);
        Outlook { orderly, ..two.plus(Room::tasks(1)) }
    }

    fn branches(&self, view: View<'_>, here: Here) -> usize {
        view.character.cells.blends[here.cell].mix().map_or(0, |mix| if mix.is_single() { 1 } else { 2 })
    }

    fn branch(&self, view: View<'_>, here: Here, index: usize) -> Option<PoseIx> {
        Some(self.nodes(view.character.cells.blends[here.cell].mix()?)[index])
    }

    fn branch_weight(&self, view: View<'_>, here: Here, index: usize) -> f32 {
        view.character.cells.blends[here.cell].mix().map_or(0.0, |mix| [1.0 - mix.weight, mix.weight][index])
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        let cell = view.character.cells.blends[here.cell];
        cell.mix().map_or(Clock::STILL, |mix| self.clock_with(view, cell, mix))
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.blends[here.cell].has_pose = false;
        let Some(mix) = self.remix(run, here).filter(|_| self.synced) else { return };
        // The blend begins where its heavier input does, which keeps a clip's time 0 and a random start.
        let sync = run.view().clock(self.lead(mix)).sync();
        self.seek(run, here, sync);
    }

    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        let Some(mix) = run.character.cells.blends[here.cell].mix() else { return };
        let nodes = self.nodes(mix);
        run.seek(nodes[0], sync);
        if !mix.is_single() {
            run.seek(nodes[1], sync);
        }
        self.measure(run, here, nodes, sync);
    }

    fn refresh(&self, run: &mut Run<'_>, here: Here) {
        self.remix(run, here);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, mut step: Step) -> Moved {
        if self.synced && step.sync.is_none() && !step.starting {
            step.sync = Some(self.range_ahead(run, here, step.dt));
            return self.play_refreshed(run, here, &step, step.weight);
        }
        let mix = self.remix(run, here)?;
        self.play(run, here, mix, step)
    }

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        let mix = run.character.cells.blends[here.cell].mix()?;
        let [a, b] = self.nodes(mix);
        let first = run.record(a);
        if mix.is_single() {
            return first;
        }
        let second = run.record(b);
        run.blend(first, second, mix.weight)
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        // The value may come from a hold or an ease whose memory is not back yet, so the pair goes by key.
        let old = previous.view.graph;
        if let PoseOp::Blend(before) = &old.program.poses[was.at()].op
            && let Some(mix) = previous.view.character.cells.blends[old.here(was).1.cell].mix()
            && let [Some(a), Some(b)] =
                before.nodes(mix).map(|node| self.input_with_key(run.view(), old.here(node).1.key))
        {
            self.change_mix(run, here, Some(Mix { pair: [a, b], ..mix }));
        }
        let clock = previous.view.clock(was);
        self.seek(run, here, clock.limited(clock.sync()));
        // The machines inside have not resumed yet, so the track just measured may not be theirs.
        let cell = &mut run.character.cells.blends[here.cell];
        (cell.sync, cell.count, cell.looping) = (clock.sync(), clock.count() as u16, clock.looping);
    }
}
