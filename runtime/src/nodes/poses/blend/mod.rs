//! Range and velocity blends: runs the two inputs on either side of a value.

mod mix;

use limber_format::Id;
use limber_format::program::{self, BlendDef, PoseIx, ValueIx};

use self::mix::{Mix, Stride};
use super::clip::Clip;
use crate::clip::RootMotion;
use crate::clip::sync::{self, END, SyncRange};
use crate::graph::clock::{self, Beat, Clock, Source};
use crate::graph::{
    Bounds, Budget, Lowering, Moved, Node, Presence, Previous, Run, Share, Shown, Step, View,
};
use crate::state::{Block, Flag, Slot, state};

#[derive(Debug)]
pub(super) struct Blend {
    value: ValueIx,
    inputs: Vec<Input>,
    spacing: Spacing,
    synced: bool,
    state: Slot<BlendState>,
}

#[derive(Debug)]
struct Input {
    node: PoseIx,
    /// A copy of the node, if it is a clip. Most are, and a direct call to one can be inlined.
    clip: Option<Clip>,
}

/// Where the inputs lie along the value.
#[derive(Debug)]
enum Spacing {
    /// With `is_orderly`, the thresholds rise and all the inputs always have a pose.
    Line { thresholds: Vec<f32>, is_orderly: bool },
    /// The value wraps, and the last input blends into the first.
    Ring { thresholds: Vec<f32>, period: f32 },
    /// At the clips' root speeds. Beyond them, playback is scaled within these rates.
    Velocity { strides: Vec<Option<Stride>>, rates: [f32; 2] },
}

state! {
    struct BlendState {
        sync: f64,
        /// These three are the last [`Mix`], and mean something only while `has_pose`.
        pair: [u16; 2],
        weight: f32,
        rate: f32,
        has_pose: Flag,
        count: u16,
        looping: Flag,
    }
}

/// The number of intervals that two nodes blend to, and whether the blend loops.
fn blended_cycle(view: View<'_>, nodes: [PoseIx; 2]) -> (u32, bool) {
    let [a, b] = nodes.map(|node| view.clock(node)).map(|clock| (clock.count(), clock.looping));
    (sync::blended_count(a.0, b.0), a.1 || b.1)
}

impl Input {
    #[inline(always)]
    fn refreshed_beat(&self, run: &mut Run<'_>, interval: u32) -> Beat {
        match &self.clip {
            Some(clip) => clip.beat(interval),
            None => run.graph.plan.node(self.node).refreshed_beat(run, self.node, interval),
        }
    }

    #[inline(always)]
    fn advance_refreshed(&self, run: &mut Run<'_>, step: &Step, weight: f32) -> Moved {
        match &self.clip {
            Some(clip) => clip.play(run, step, weight),
            None => run.graph.plan.node(self.node).advance_refreshed(run, step, weight),
        }
    }

    #[inline(always)]
    fn record(&self, run: &mut Run<'_>) -> Shown {
        match &self.clip {
            Some(clip) => clip.record(run),
            None => run.record(self.node),
        }
    }
}

impl BlendState {
    /// `None` when no input has a pose.
    #[inline(always)]
    fn mix(&self) -> Option<Mix> {
        self.has_pose.get().then_some(Mix { pair: self.pair, weight: self.weight, rate: self.rate })
    }

    #[inline(always)]
    fn set_mix(&mut self, mix: Mix) {
        self.pair = mix.pair;
        self.weight = mix.weight;
        self.rate = mix.rate;
        self.has_pose = Flag::ON;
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
        (count, looping) == (self.count.into(), self.looping.get()) && self.sync < f64::from(count)
    }
}

impl Blend {
    pub fn lower(def: &BlendDef, lowering: &mut Lowering<'_>) -> Self {
        let (mut one, mut two) = (Bounds::default(), Bounds::default());
        for &input in &def.inputs {
            two = two.either(one.both(lowering.bounds_of(input)));
            one = one.either(lowering.bounds_of(input));
        }
        lowering.bounds = two.plus(Budget::tasks(1));

        let input = |&node| Input { node, clip: lowering.plan.node_as(node).cloned() };
        let inputs: Vec<Input> = def.inputs.iter().map(input).collect();
        let spacing = match def.spacing {
            program::Spacing::Thresholds { ref thresholds, period: Some(period) } => {
                Spacing::Ring { thresholds: thresholds.clone(), period }
            }
            program::Spacing::Thresholds { ref thresholds, period: None } => {
                let always = |&input| lowering.bounds_of(input).presence == Presence::Always;
                let is_orderly = thresholds.is_sorted_by(|a, b| a < b) && def.inputs.iter().all(always);
                Spacing::Line { thresholds: thresholds.clone(), is_orderly }
            }
            program::Spacing::Velocity { slowest, fastest } => {
                let strides = inputs.iter().map(|input| Stride::of(input.clip.as_ref()?)).collect();
                Spacing::Velocity { strides, rates: [slowest, fastest] }
            }
        };
        let state = lowering.state(BlendState { rate: 1.0, count: 1, ..BlendState::default() });
        Self { value: def.value, inputs, spacing, synced: def.synced, state }
    }

    #[inline(always)]
    fn pair(&self, mix: Mix) -> [&Input; 2] {
        [&self.inputs[usize::from(mix.pair[0])], &self.inputs[usize::from(mix.pair[1])]]
    }

    #[inline(always)]
    fn nodes(&self, mix: Mix) -> [PoseIx; 2] {
        self.pair(mix).map(|input| input.node)
    }

    /// The input that an unsynchronised blend takes its clock from.
    fn lead(&self, mix: Mix) -> PoseIx {
        self.nodes(mix)[usize::from(mix.weight > 0.5)]
    }

    fn input_with_key(&self, view: View<'_>, key: Id) -> Option<u16> {
        let found = self
            .inputs
            .iter()
            .position(|input| view.graph.plan.key(input.node) == key && view.has_pose(input.node));
        found.map(|index| index as u16)
    }

    /// Picks the inputs for the present value. It leaves the clock alone while they stay the same.
    #[inline(always)]
    fn pick(&self, run: &mut Run<'_>) -> Option<Mix> {
        let value = run.number(self.value);
        let state = &mut run.character.block[self.state];
        if let Some(mix) = self.between_the_same(state, value) {
            state.set_mix(mix);
            return Some(mix);
        }
        self.pick_again(run, value);
        run.character.block[self.state].mix()
    }

    /// Most often the value is still between the same two inputs, and only their weight changes.
    #[inline(always)]
    fn between_the_same(&self, state: &BlendState, value: f64) -> Option<Mix> {
        let Spacing::Line { ref thresholds, is_orderly: true } = self.spacing else { return None };
        let [a, b] = state.pair;
        let (low, high) = (f64::from(thresholds[usize::from(a)]), f64::from(thresholds[usize::from(b)]));
        let stays = state.has_pose.get() && b == a + 1 && low <= value && value < high;
        stays.then(|| Mix { pair: [a, b], weight: ((value - low) / (high - low)) as f32, rate: 1.0 })
    }

    #[inline(never)]
    fn pick_again(&self, run: &mut Run<'_>, value: f64) {
        let mix = match self.spacing {
            Spacing::Line { ref thresholds, .. } => self.mix_on_line(run.view(), thresholds, value),
            Spacing::Ring { ref thresholds, period } => {
                self.mix_on_ring(run.view(), thresholds, period.into(), value)
            }
            Spacing::Velocity { ref strides, rates } => Self::mix_for_speed(strides, rates, value),
        };
        let state = &mut run.character.block[self.state];
        match (state.mix(), mix) {
            (Some(running), Some(mix)) if mix.has_pair_of(running) => state.set_mix(mix),
            _ => self.change_mix(run, mix),
        }
    }

    /// Picks the inputs and follows their tracks, which change with their states and with the dataset.
    fn remix(&self, run: &mut Run<'_>) -> Option<Mix> {
        let mix = self.pick(run)?;
        if self.synced {
            let (count, looping) = blended_cycle(run.view(), self.nodes(mix));
            if !run.character.block[self.state].fits(count, looping) {
                self.change_mix(run, Some(mix));
            }
        }
        Some(mix)
    }

    /// As `remix` for a synchronised blend, with everything under it refreshed too.
    fn synced_beat(&self, run: &mut Run<'_>, interval: u32) -> Beat {
        let Some(mix) = self.pick(run) else { return Clock::STILL.beat(interval) };
        let [a, b] = self.pair(mix);
        let mut beat = a.refreshed_beat(run, interval);
        if !mix.is_single() {
            let other = b.refreshed_beat(run, interval);
            beat = Beat {
                seconds: sync::blended_length(beat.seconds, other.seconds, mix.weight),
                count: sync::blended_count(beat.count, other.count),
                looping: beat.looping || other.looping,
            };
        }
        if !run.character.block[self.state].fits(beat.count, beat.looping) {
            self.change_mix(run, Some(mix));
        }
        Beat { seconds: clock::at_rate(beat.seconds, mix.rate), ..beat }
    }

    /// Refreshes a synchronised blend, and gives the range that its clock covers in `dt` seconds.
    #[inline(always)]
    fn range_ahead(&self, run: &mut Run<'_>, dt: f64) -> SyncRange {
        let present = run.character.block[self.state].sync as u32;
        let Beat { seconds, count, looping } = self.synced_beat(run, present);
        let (from, stop) = (run.character.block[self.state].sync, (!looping).then_some(count.into()));
        SyncRange::after(dt, from, count, stop, |interval| match interval == present {
            true => seconds,
            false => self.clock(run.view()).interval(interval),
        })
    }

    /// Advances a synchronised blend after `synced_beat`, with `weight` in place of the step's.
    fn play_refreshed(&self, run: &mut Run<'_>, step: &Step, weight: f32) -> Moved {
        let state = &mut run.character.block[self.state];
        let mix = state.mix()?;
        if mix.is_single() {
            return self.play(run, mix, Step { weight, ..*step });
        }
        state.follow(step);
        let [a, b] = self.pair(mix);
        let first = a.advance_refreshed(run, step, weight * (1.0 - mix.weight));
        Share::mix(first, b.advance_refreshed(run, step, weight * mix.weight), mix.weight, RootMotion::lerp)
    }

    fn play(&self, run: &mut Run<'_>, mix: Mix, mut step: Step) -> Moved {
        run.character.block[self.state].follow(&step);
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
    fn change_mix(&self, run: &mut Run<'_>, mix: Option<Mix>) {
        let before = run.character.block[self.state];
        let Some(mix) = mix else {
            run.character.block[self.state].has_pose = Flag::OFF;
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
        run.character.block[self.state].set_mix(mix);
        self.measure(run, nodes, present.unwrap_or(0.0));
    }

    /// Fits the blended track to the inputs' own, and puts the clock at `sync`.
    fn measure(&self, run: &mut Run<'_>, nodes: [PoseIx; 2], sync: f64) {
        let (count, looping) = blended_cycle(run.view(), nodes);
        let state = &mut run.character.block[self.state];
        let sync = if looping && sync == END { 0.0 } else { sync::wrapped(sync, count) };
        *state = BlendState { sync, count: count as u16, looping: looping.into(), ..*state };
    }

    fn clock_with<'a>(&self, view: View<'a>, state: BlendState, mix: Mix) -> Clock<'a> {
        if !self.synced {
            return view.clock(self.lead(mix)).sped_up(mix.rate);
        }
        let (inputs, count) = (self.nodes(mix), state.count.into());
        let source = Source::Blend { view, inputs, weight: mix.weight, count, sync: state.sync };
        Clock::new(source, state.looping.get()).sped_up(mix.rate)
    }
}

impl Node for Blend {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.inputs.iter().any(|input| view.has_pose(input.node))
    }

    fn branches(&self, view: View<'_>) -> usize {
        view.character.block[self.state].mix().map_or(0, |mix| if mix.is_single() { 1 } else { 2 })
    }

    fn branch(&self, view: View<'_>, index: usize) -> Option<PoseIx> {
        Some(self.nodes(view.character.block[self.state].mix()?)[index])
    }

    fn branch_weight(&self, view: View<'_>, index: usize) -> f32 {
        view.character.block[self.state].mix().map_or(0.0, |mix| [1.0 - mix.weight, mix.weight][index])
    }

    fn leading_branch(&self, view: View<'_>) -> Option<PoseIx> {
        view.character.block[self.state].mix().map(|mix| self.lead(mix))
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        let state = view.character.block[self.state];
        state.mix().map_or(Clock::STILL, |mix| self.clock_with(view, state, mix))
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state].has_pose = Flag::OFF;
        let Some(mix) = self.remix(run).filter(|_| self.synced) else { return };
        // The blend begins where its heavier input does, which keeps a clip's time 0 and a random start.
        let sync = run.view().clock(self.lead(mix)).sync();
        self.seek(run, sync);
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        let Some(mix) = run.character.block[self.state].mix() else { return };
        let nodes = self.nodes(mix);
        run.seek(nodes[0], sync);
        if !mix.is_single() {
            run.seek(nodes[1], sync);
        }
        self.measure(run, nodes, sync);
    }

    fn refresh(&self, run: &mut Run<'_>) {
        self.remix(run);
    }

    fn advance(&self, run: &mut Run<'_>, mut step: Step) -> Moved {
        if self.synced && step.sync.is_none() && !step.starting {
            step.sync = Some(self.range_ahead(run, step.dt));
            return self.play_refreshed(run, &step, step.weight);
        }
        let mix = self.remix(run)?;
        self.play(run, mix, step)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let mix = run.character.block[self.state].mix()?;
        let [a, b] = self.pair(mix);
        let first = a.record(run);
        if mix.is_single() {
            return first;
        }
        let second = b.record(run);
        run.blend(first, second, mix.weight)
    }

    fn refreshed_beat(&self, run: &mut Run<'_>, own: PoseIx, interval: u32) -> Beat {
        if self.synced {
            return self.synced_beat(run, interval);
        }
        run.refresh(own);
        self.clock(run.view()).beat(interval)
    }

    fn advance_refreshed(&self, run: &mut Run<'_>, step: &Step, weight: f32) -> Moved {
        if self.synced {
            self.play_refreshed(run, step, weight)
        } else {
            self.advance(run, Step { weight, ..*step })
        }
    }

    fn is_sound(&self, block: &Block) -> bool {
        let BlendState { sync, pair, weight, rate, count, .. } = block[self.state];
        pair.iter().all(|&input| usize::from(input) < self.inputs.len())
            && (1..=sync::MAX_INTERVALS).contains(&count.into())
            && (0.0..=f64::from(count)).contains(&sync)
            && (0.0..=1.0).contains(&weight)
            && rate >= 0.0
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let (Some(before), old) = (previous.node::<Self>(), previous.view) else { return };
        // The value may come from a hold or an ease whose memory is not back yet, so the pair goes by key.
        if let Some(mix) = old.character.block[before.state].mix()
            && let [Some(a), Some(b)] =
                before.nodes(mix).map(|node| self.input_with_key(run.view(), old.graph.plan.key(node)))
        {
            self.change_mix(run, Some(Mix { pair: [a, b], ..mix }));
        }
        let clock = before.clock(old);
        self.seek(run, clock.limited(clock.sync()));
        // The machines inside have not resumed yet, so the track just measured may not be theirs.
        let state = &mut run.character.block[self.state];
        state.sync = clock.sync();
        state.count = clock.count() as u16;
        state.looping = clock.looping.into();
    }
}
