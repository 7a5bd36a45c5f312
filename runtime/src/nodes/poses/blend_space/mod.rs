//! Blend spaces: runs the samples around a point of a plane, on one clock.

mod gaps;
mod layout;

use glam::{DVec2, Vec3Swizzles};
use limber_format::program::{BlendAxes, BlendSpaceDef, PoseIx, SamplePlaces, ValueIx};

use self::gaps::{Gap, OPPOSED, wrapped};
use self::layout::{Crossing, Layout};
use super::clip::Clip;
use crate::clip::RootMotion;
use crate::clip::sync::{self, END};
use crate::graph::clock::{Clock, Source, Weighted};
use crate::graph::{
    Bounds, Budget, Lowering, Moved, Node, Presence, Previous, Run, Share, Shown, Step, View,
};
use crate::state::{Block, Flag, Slot, state};

/// The ends of two edges. Inside a triangle, two of them are one.
const MOST_RUNNING: usize = 4;
/// A lighter sample does not run.
const LEAST_WEIGHT: f64 = 1e-6;

#[derive(Debug)]
pub(crate) struct BlendSpace {
    own: PoseIx,
    cursor: [ValueIx; 2],
    axes: BlendAxes,
    pub samples: Vec<PoseIx>,
    pub layout: Layout,
    /// If the samples stand at their root velocities.
    pace: Option<Pace>,
    state: Slot<SpaceState>,
}

#[derive(Debug)]
struct Pace {
    strides: Vec<Stride>,
    rates: [f32; 2],
    gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stride {
    /// To the body's left and ahead, in metres a second.
    velocity: DVec2,
    /// The mean length of a sync interval, which is 0 for a pose.
    seconds: f64,
}

state! {
    struct SpaceState {
        sync: f64,
        rate: f32,
        /// The heaviest first.
        inputs: [Weighted; MOST_RUNNING],
        running: u8,
        count: u16,
        looping: Flag,
    }
}

impl SpaceState {
    fn inputs(&self) -> &[Weighted] {
        &self.inputs[..usize::from(self.running)]
    }
}

impl Stride {
    fn of(clip: &Clip, forward: DVec2) -> Option<Self> {
        let playback = clip.playback.as_deref()?;
        let seconds = playback.length() / f64::from(clip.speed);
        if !(seconds > 0.0 && seconds.is_finite()) {
            return Some(Self::default());
        }
        let velocity = playback.cycle().translation.xz().as_dvec2() / seconds;
        let velocity = DVec2::new(velocity.perp_dot(forward), velocity.dot(forward));
        Some(Self { velocity, seconds: seconds / f64::from(playback.track.count()) })
    }
}

/// A velocity's direction in degrees to the left, and its speed.
fn polar(velocity: DVec2) -> DVec2 {
    DVec2::new(libm::atan2(velocity.x, velocity.y).to_degrees(), velocity.length())
}

impl Pace {
    /// Moves a crossing along its edge, so that the two velocities mix to one that leads exactly this way.
    fn aim(&self, crossing: &mut Crossing, way: DVec2) {
        let Crossing { edge, along } = crossing;
        let [from, to] = edge.samples.map(|sample| self.strides[usize::from(sample)].velocity.perp_dot(way));
        if edge.ends[1].x - edge.ends[0].x < OPPOSED && from != to {
            *along = (from / (from - to)).clamp(0.0, 1.0);
        }
    }

    /// Turns shares of the velocity into weights, and gives the rate of play that reaches a speed. On one clock, a
    /// sample with longer intervals covers more than its weight's share of the ground.
    fn weigh(&self, shares: &mut [(u16, f64)], speed: f64) -> f32 {
        let stride = |sample: u16| self.strides[usize::from(sample)];
        let velocity: DVec2 = shares.iter().map(|&(sample, share)| stride(sample).velocity * share).sum();
        let timed = || shares.iter().filter(|it| stride(it.0).seconds > 0.0);
        let rhythm = timed().map(|&(sample, share)| share / stride(sample).seconds).sum::<f64>();
        let timed_share = timed().map(|it| it.1).sum::<f64>();
        for (sample, share) in shares.iter_mut().filter(|it| it.1 > 0.0 && stride(it.0).seconds > 0.0) {
            *share *= timed_share / (rhythm * stride(*sample).seconds);
        }
        let rate = (speed / velocity.length()) as f32;
        if rate.is_finite() && velocity.length() > 1e-3 {
            rate.clamp(self.rates[0], self.rates[1])
        } else {
            1.0
        }
    }
}

impl BlendSpace {
    pub fn lower(def: &BlendSpaceDef, lowering: &mut Lowering<'_>) -> Self {
        // The greatest bounds of any one sample, of any two, and so on.
        let mut most = [Bounds::default(); MOST_RUNNING + 1];
        for &sample in &def.samples {
            for count in (1..=MOST_RUNNING).rev() {
                most[count] = most[count].either(most[count - 1].both(lowering.bounds_of(sample)));
            }
        }
        lowering.bounds = most[MOST_RUNNING].plus(Budget::tasks(MOST_RUNNING - 1));

        let (layout, pace) = match def.places {
            SamplePlaces::Given(ref places) => {
                let place = |(&sample, place): (&PoseIx, &[f32; 2])| {
                    (lowering.bounds_of(sample).presence != Presence::Never)
                        .then(|| place.map(f64::from).into())
                };
                (
                    Layout::new(
                        def.samples.iter().zip(places).map(place).collect(),
                        def.axes == BlendAxes::Polar,
                    ),
                    None,
                )
            }
            SamplePlaces::ByVelocity { forward, slowest, fastest } => {
                let stride = |&sample: &PoseIx| {
                    Stride::of(lowering.plan.node_as(sample)?, forward.map(f64::from).into())
                };
                let strides: Vec<Option<Stride>> = def.samples.iter().map(stride).collect();
                let mut places: Vec<Option<DVec2>> = strides
                    .iter()
                    .map(|stride| stride.map(|it| polar(it.velocity)).filter(|it| it.is_finite()))
                    .collect();
                let strides = strides.into_iter().map(Option::unwrap_or_default).collect();
                for gap in Gap::all(Layout::directions(&places)) {
                    places.iter_mut().flatten().for_each(|place| place.x = gap.straightened(place.x));
                }
                let gaps = Gap::all(Layout::directions(&places));
                (Layout::new(places, true), Some(Pace { strides, rates: [slowest, fastest], gaps }))
            }
        };
        let state = lowering.state(SpaceState { count: 1, ..SpaceState::default() });
        Self {
            own: lowering.index(),
            cursor: def.cursor,
            axes: def.axes,
            samples: def.samples.clone(),
            layout,
            pace,
            state,
        }
    }

    /// The point of the layout that the two inputs mean.
    pub fn point(&self, cursor: DVec2) -> DVec2 {
        let cursor = if cursor.is_finite() { cursor } else { DVec2::ZERO };
        match self.axes {
            BlendAxes::Polar => DVec2::new(wrapped(cursor.x), cursor.y.max(0.0)),
            BlendAxes::Cartesian if self.pace.is_some() => polar(cursor),
            BlendAxes::Cartesian => cursor,
        }
    }

    /// The inputs at a point, how many they are, and their rate of play.
    pub fn mix(&self, point: DVec2) -> ([Weighted; MOST_RUNNING], u8, f32) {
        let mut inputs = [Weighted::default(); MOST_RUNNING];
        let mut gaps = self.pace.iter().flat_map(|pace| &pace.gaps);
        let point = gaps.find_map(|gap| gap.nearest(point)).unwrap_or(point);
        let Some((mut crossings, between)) = self.layout.around(point) else { return (inputs, 0, 1.0) };
        if let Some(pace) = &self.pace {
            let (sin, cos) = libm::sincos(point.x.to_radians());
            crossings.iter_mut().for_each(|crossing| pace.aim(crossing, DVec2::new(sin, cos)));
        }
        let mut shares = [(u16::MAX, 0.0); MOST_RUNNING];
        for (crossing, side) in crossings.iter().zip([1.0 - between, between]) {
            for (sample, end) in crossing.edge.samples.into_iter().zip([1.0 - crossing.along, crossing.along])
            {
                let place = shares.iter_mut().find(|it| it.0 == sample || it.0 == u16::MAX);
                if let Some(place) = place.filter(|_| side * end > LEAST_WEIGHT) {
                    *place = (sample, place.1 + side * end);
                }
            }
        }
        let count = shares.iter().filter(|it| it.1 > 0.0).count();
        let shares = &mut shares[..count];
        let rate = self.pace.as_ref().map_or(1.0, |pace| pace.weigh(shares, point.y));
        shares.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        for (input, &(sample, weight)) in inputs.iter_mut().zip(&*shares) {
            *input = Weighted {
                node: self.samples[usize::from(sample)].0,
                weight: (weight as f32).clamp(f32::MIN_POSITIVE, 1.0),
            };
        }
        (inputs, count as u8, rate)
    }

    /// Runs these inputs, and starts those that were not running.
    fn change_mix(&self, run: &mut Run<'_>, inputs: [Weighted; MOST_RUNNING], running: u8, rate: f32) {
        let before = run.character.block[self.state];
        let clock = self.clock(run.view());
        let present = clock.limited(clock.sync());
        for input in inputs[..running.into()].iter().map(|input| PoseIx(input.node)) {
            if before.inputs().iter().all(|it| PoseIx(it.node) != input) {
                run.start(input);
                if before.running > 0 {
                    run.seek(input, present);
                }
            }
        }
        // Only now, since a starting input may read this clock, which must not show an earlier run.
        run.character.block[self.state] = SpaceState { inputs, running, rate, ..before };
        self.measure(run, before.sync);
    }

    /// Fits the clock's track to those of the running inputs, and puts it at `sync`.
    fn measure(&self, run: &mut Run<'_>, sync: f64) {
        let (mut count, mut looping) = (1, false);
        for clock in run.view().running(self.own).map(|input| run.view().clock(input)) {
            count = sync::blended_count(count, clock.count());
            looping |= clock.looping;
        }
        let state = &mut run.character.block[self.state];
        let is_over = !looping && (sync == END || (sync >= f64::from(count) && count >= state.count.into()));
        state.sync = match is_over {
            true => count.into(),
            false if sync == END => 0.0,
            false => sync::wrapped(sync, count),
        };
        (state.count, state.looping) = (count as u16, looping.into());
    }
}

impl Node for BlendSpace {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.samples.iter().any(|&sample| view.has_pose(sample))
    }

    fn branches(&self, view: View<'_>) -> usize {
        view.character.block[self.state].running.into()
    }

    fn branch(&self, view: View<'_>, index: usize) -> Option<PoseIx> {
        view.character.block[self.state].inputs().get(index).map(|input| PoseIx(input.node))
    }

    fn branch_weight(&self, view: View<'_>, index: usize) -> f32 {
        view.character.block[self.state].inputs[index].weight
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        let state = &view.character.block[self.state];
        let source =
            Source::Mix { view, inputs: state.inputs(), count: state.count.into(), sync: state.sync };
        Clock::new(source, state.looping.get()).sped_up(state.rate)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] = SpaceState { count: 1, ..SpaceState::default() };
        self.refresh(run);
        // It begins where its heaviest input does, which keeps a clip's time 0 and a random start.
        let sync = run.view().clock_of(self.branch(run.view(), 0)).sync();
        self.seek(run, sync);
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        run.each_running(self.own, |run, input| run.seek(input, sync));
        self.measure(run, sync);
    }

    fn refresh(&self, run: &mut Run<'_>) {
        let cursor = self.cursor.map(|value| run.number(value));
        let (inputs, running, rate) = self.mix(self.point(cursor.into()));
        self.change_mix(run, inputs, running, rate);
    }

    fn advance(&self, run: &mut Run<'_>, mut step: Step) -> Moved {
        if step.sync.is_none() && !step.starting {
            run.refresh(self.own);
            step.sync = Some(self.clock(run.view()).ahead(step.dt));
        } else {
            self.refresh(run);
        }
        let state = &mut run.character.block[self.state];
        if let Some(range) = &step.sync {
            state.sync = sync::wrapped(range.end(), state.count.into());
        }
        let state = *state;
        step.dt *= f64::from(state.rate);
        let mut moved = None;
        for (input, (node, share)) in
            state.inputs().iter().zip(Weighted::in_turn(state.inputs().iter().copied()))
        {
            moved =
                Share::mix(moved, run.advance(node, step.weighted(input.weight)), share, RootMotion::lerp);
        }
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let state = run.character.block[self.state];
        Weighted::in_turn(state.inputs().iter().copied()).fold(None, |shown, (node, share)| {
            let over = run.record(node);
            run.blend(shown, over, share)
        })
    }

    fn is_sound(&self, block: &Block) -> bool {
        let SpaceState { sync, rate, inputs, running, count, .. } = block[self.state];
        let is_sound = |(index, &Weighted { node, weight }): (usize, &Weighted)| {
            self.samples.contains(&PoseIx(node))
                && weight > 0.0
                && weight <= 1.0
                && inputs[..index].iter().all(|it| it.node != node)
        };
        inputs.get(..running.into()).is_some_and(|inputs| inputs.iter().enumerate().all(is_sound))
            && (1..=sync::MAX_INTERVALS).contains(&count.into())
            && (0.0..=f64::from(count)).contains(&sync)
            && rate >= 0.0
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let (Some(before), old) = (previous.node::<Self>(), previous.view) else { return };
        // The cursor may come from a hold or an ease whose memory is not back yet, so the inputs go by key.
        let SpaceState { mut inputs, running, rate, sync, count, looping } =
            old.character.block[before.state];
        let is_found = |input: &mut Weighted| {
            let key = old.graph.plan.key(PoseIx(input.node));
            let same = self.samples.iter().find(|&&sample| run.graph.plan.key(sample) == key);
            same.map(|sample| input.node = sample.0).is_some()
        };
        if inputs[..running.into()].iter_mut().all(is_found) {
            self.change_mix(run, inputs, running, rate);
        }
        self.seek(run, before.clock(old).limited(sync));
        // The machines inside have not resumed yet, so the track just measured may not be theirs.
        let state = &mut run.character.block[self.state];
        (state.sync, state.count, state.looping) = (sync, count, looping);
    }
}
