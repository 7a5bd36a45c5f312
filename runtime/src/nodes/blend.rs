//! Range and velocity blends: runs the two inputs on either side of a value.

use serde::{Deserialize, Serialize};

use super::{Node, PoseOp, push_cell};
use crate::clock::{Clock, Source};
use crate::instance::reload::Previous;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::sync::{self, END};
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
    /// `None` when no input has a pose.
    mix: Option<Mix>,
    count: u16,
    looping: bool,
}

/// Two inputs, or one twice.
#[derive(Clone, Copy, Debug)]
struct Mix {
    pair: [u16; 2],
    weight: f32,
    rate: f32,
}

/// One cycle of a velocity blend's input.
#[derive(Clone, Copy)]
struct Stride {
    metres: f64,
    seconds: f64,
    intervals: u32,
}

impl Stride {
    fn of(graph: &Graph, input: PoseIx) -> Option<Self> {
        let PoseOp::Clip(clip) = &graph.program.poses[input.at()].op else { return None };
        let playback = clip.playback(graph)?;
        let seconds = if clip.speed > 0.0 { playback.length() / f64::from(clip.speed) } else { 0.0 };
        let metres = if seconds > 0.0 { playback.clip.distance() } else { 0.0 };
        Some(Self { metres, seconds, intervals: playback.track.count() })
    }

    fn speed(self) -> f64 {
        if self.seconds > 0.0 { self.metres / self.seconds } else { 0.0 }
    }

    /// The weight of `faster` at which the blend travels at `speed`.
    fn weight_for(self, faster: Self, speed: f64) -> f64 {
        // Per interval, since a clip with fewer of them repeats within the blended cycle.
        let each = |stride: Self, total: f64| total / f64::from(stride.intervals);
        let (near, far) = (each(self, self.metres), each(faster, faster.metres));
        let short = each(faster, faster.seconds);
        let long = if self.seconds > 0.0 { each(self, self.seconds) } else { short };
        (speed * long - near) / (far - near - speed * (short - long))
    }
}

/// An input's index and its place along the value.
type Stop = (u16, f64);

/// The nearest stops at or below `value`, and above it.
fn around(stops: impl Iterator<Item = Stop>, value: f64) -> (Option<Stop>, Option<Stop>) {
    stops.fold((None, None), |(below, above): (Option<Stop>, Option<Stop>), stop| match stop.1 <= value {
        true if below.is_none_or(|below| stop.1 > below.1) => (Some(stop), above),
        false if above.is_none_or(|above| stop.1 < above.1) => (below, Some(stop)),
        _ => (below, above),
    })
}

impl Mix {
    fn between(a: Stop, b: Stop, weight: f64) -> Self {
        let weight = if weight.is_finite() { weight.clamp(0.0, 1.0) as f32 } else { 0.0 };
        Self { pair: [a.0, b.0], weight, rate: 1.0 }
    }

    fn only(input: Stop) -> Self {
        Self::between(input, input, 0.0)
    }

    fn is_single(self) -> bool {
        self.pair[0] == self.pair[1]
    }
}

impl BlendDef {
    fn nodes(&self, mix: Mix) -> [PoseIx; 2] {
        mix.pair.map(|input| self.inputs[usize::from(input)])
    }

    /// The input that an unsynchronised blend takes its clock from.
    fn lead(&self, mix: Mix) -> PoseIx {
        self.nodes(mix)[usize::from(mix.weight > 0.5)]
    }

    fn mix_at(&self, view: View<'_>, value: f64) -> Option<Mix> {
        let inputs = (0u16..).zip(&self.inputs);
        match &self.spacing {
            Spacing::Thresholds { thresholds, period } => {
                let stops = inputs
                    .filter(|&(_, &input)| view.has_pose(input))
                    .map(|(index, _)| (index, f64::from(thresholds[usize::from(index)])));
                let (below, above) = match period.map(f64::from) {
                    None => around(stops, value),
                    Some(period) => {
                        let twice = stops.flat_map(|(index, at)| {
                            let behind = value - (value - at).rem_euclid(period);
                            [(index, behind), (index, behind + period)]
                        });
                        around(twice, value)
                    }
                };
                match (below, above) {
                    (Some(a), Some(b)) if a.0 != b.0 => Some(Mix::between(a, b, (value - a.1) / (b.1 - a.1))),
                    _ => below.or(above).map(Mix::only),
                }
            }
            Spacing::Velocity { slowest, fastest } => {
                let stride = |stop: Stop| Stride::of(view.graph, self.inputs[usize::from(stop.0)]);
                let stops = inputs
                    .filter_map(|(index, &input)| Some((index, Stride::of(view.graph, input)?.speed())));
                match around(stops, value) {
                    (Some(a), Some(b)) => Some(Mix::between(a, b, stride(a)?.weight_for(stride(b)?, value))),
                    (below, above) => below.or(above).map(|end| {
                        let rate = if end.1 > 0.0 {
                            ((value / end.1) as f32).clamp(*slowest, *fastest)
                        } else {
                            1.0
                        };
                        Mix { rate, ..Mix::only(end) }
                    }),
                }
            }
        }
    }

    fn input_with_key(&self, view: View<'_>, key: Id) -> Option<u16> {
        let found =
            self.inputs.iter().position(|&input| view.graph.here(input).1.key == key && view.has_pose(input));
        found.map(|index| index as u16)
    }

    /// Picks the inputs for the present value.
    fn remix(&self, run: &mut Run<'_>, here: Here) {
        let value = run.number(self.value);
        self.change_mix(run, here, self.mix_at(run.view(), value));
    }

    /// Runs the inputs of `mix`, and starts those that were not running.
    fn change_mix(&self, run: &mut Run<'_>, here: Here, mix: Option<Mix>) {
        let before = run.character.cells.blends[here.cell];
        let Some(mix) = mix else {
            run.character.cells.blends[here.cell].mix = None;
            return;
        };

        let present = before.mix.map(|was| {
            let clock = self.clock_with(run.view(), before, was);
            clock.limited(clock.sync())
        });
        let nodes = self.nodes(mix);
        for &input in &nodes[..if mix.is_single() { 1 } else { 2 }] {
            if before.mix.is_none_or(|was| !self.nodes(was).contains(&input)) {
                run.start(input);
                if let Some(sync) = present {
                    run.seek(input, sync);
                }
            }
        }
        // Only now, since a starting input may read this clock, which must not show an earlier run.
        run.character.cells.blends[here.cell].mix = Some(mix);
        self.measure(run, here, nodes, present.unwrap_or(0.0));
    }

    /// Fits the blended track to the inputs' own, and puts the clock at `sync`.
    fn measure(&self, run: &mut Run<'_>, here: Here, nodes: [PoseIx; 2], sync: f64) {
        let [a, b] = nodes.map(|node| run.view().clock(node)).map(|clock| (clock.count(), clock.looping));
        let (count, looping) = (sync::blended_count(a.0, b.0), a.1 || b.1);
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
        push_cell(&mut layout.blank.blends, BlendCell { sync: 0.0, mix: None, count: 1, looping: false })
    }

    fn outlook(&self, graph: &Graph) -> Outlook {
        let (mut one, mut two) = (Outlook::default(), Outlook::default());
        for &input in &self.inputs {
            two = two.either(one.both(graph.outlook(input)));
            one = one.either(graph.outlook(input));
        }
        two.plus(Room::tasks(1))
    }

    fn branches(&self, view: View<'_>, here: Here) -> usize {
        view.character.cells.blends[here.cell].mix.map_or(0, |mix| if mix.is_single() { 1 } else { 2 })
    }

    fn branch(&self, view: View<'_>, here: Here, index: usize) -> Option<PoseIx> {
        Some(self.nodes(view.character.cells.blends[here.cell].mix?)[index])
    }

    fn branch_weight(&self, view: View<'_>, here: Here, index: usize) -> f32 {
        view.character.cells.blends[here.cell].mix.map_or(0.0, |mix| [1.0 - mix.weight, mix.weight][index])
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        let cell = view.character.cells.blends[here.cell];
        cell.mix.map_or(Clock::STILL, |mix| self.clock_with(view, cell, mix))
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.blends[here.cell].mix = None;
        self.remix(run, here);
        let Some(mix) = run.character.cells.blends[here.cell].mix.filter(|_| self.synced) else { return };
        // The blend begins where its heavier input does, which keeps a clip's time 0 and a random start.
        let sync = run.view().clock(self.lead(mix)).sync();
        self.seek(run, here, sync);
    }

    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        let Some(mix) = run.character.cells.blends[here.cell].mix else { return };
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
        self.remix(run, here);
        let mix = run.character.cells.blends[here.cell].mix?;
        let [a, b] = self.nodes(mix);
        if self.synced && step.sync.is_none() && !step.starting {
            run.refresh(a);
            if a != b {
                run.refresh(b);
            }
            self.remix(run, here);
            step = step.in_sync(self.clock(run.view(), here).ahead(step.dt));
        }
        step.dt *= f64::from(mix.rate);
        if let Some(range) = step.sync {
            let cell = &mut run.character.cells.blends[here.cell];
            cell.sync = sync::wrapped(range.end(), cell.count.into());
        }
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

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        let mix = run.character.cells.blends[here.cell].mix?;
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
            && let Some(mix) = previous.view.character.cells.blends[old.here(was).1.cell].mix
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
