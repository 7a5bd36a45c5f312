//! Choosing a transition, and starting it.

use limber_format::Id;
use limber_format::program::{Owner, StartAt, StateIx, TIME_TOLERANCE};

use super::Machine;
use crate::graph::clock::Clock;
use crate::graph::trace::{Note, Obstacle};
use crate::graph::{Graph, MachineState, Plan, Run, Share, StateProgress, Step, Transition, View};
use crate::state::to_tag;
use crate::tasks::Fill;

/// Where the source stood when a transition started. It is read first, since the target may be the same state.
struct Departure {
    fraction: f64,
    interval: u32,
    through: f64,
    id: Id,
}

impl Departure {
    fn of(clock: &Clock<'_>) -> Self {
        let interval = clock.current_interval();
        let through = clock.sync() - f64::from(interval);
        Self { fraction: clock.fraction(), interval, through, id: clock.interval_id(interval) }
    }

    /// The sync time at which the target starts, unless that is its own beginning.
    fn arrival(&self, way: &Transition, target: &Clock<'_>) -> Option<f64> {
        let count = target.count();
        let same_index = self.interval % count;
        let (interval, keep_fraction) = match way.start {
            StartAt::SyncIndex { keep_fraction } => (same_index, keep_fraction),
            StartAt::SyncId { keep_fraction } => {
                let mut intervals = (0..count).map(|ahead| (same_index + ahead) % count);
                (
                    intervals.find(|&index| target.interval_id(index) == self.id).unwrap_or(same_index),
                    keep_fraction,
                )
            }
            // On one clock both states are equally far through an interval.
            _ if way.synced => (same_index, true),
            StartAt::Beginning if way.sync_offset == 0 => return None,
            StartAt::Beginning => return Some(target.sync() + f64::from(way.sync_offset)),
            StartAt::Fraction => {
                return Some(target.sync_at_fraction(self.fraction) + f64::from(way.sync_offset));
            }
        };
        let through = if keep_fraction || way.synced { self.through } else { 0.0 };
        Some(f64::from(interval) + through + f64::from(way.sync_offset))
    }
}

/// Whether an update that took the source from `before` to where it is now touched the window.
fn touches(window: [f32; 2], before: f64, source: &Clock<'_>, dt: f64) -> bool {
    let length = source.length();
    let slack = if length > 0.0 { TIME_TOLERANCE / length } else { 0.0 };
    let (open, close, now) = (f64::from(window[0]) - slack, f64::from(window[1]), source.fraction());
    // The fraction also falls when blend weights change or a machine inside changes state. It has crossed
    // the seam only if that way is about as long as the update; an outer clock can make it somewhat longer.
    let over_seam = now < before && (1.0 - before + now) * length <= 2.0 * dt + TIME_TOLERANCE;
    if source.looping && (over_seam || dt >= length) {
        return dt >= length || before < close || now >= open;
    }
    now >= open && (now <= close + slack || before < close - slack)
}

/// What keeps a global transition from being checked while `from`, which is `state`, is current.
#[inline]
fn barrier(way: &Transition, from: StateIx, state: &MachineState) -> Option<Obstacle> {
    if way.target == from && !way.restart {
        return Some(Obstacle::AlreadyThere);
    }
    state.replaces.contains(&way.target).then_some(Obstacle::Conduit)
}

impl Run<'_> {
    /// Whether nothing keeps a transition from starting. What does is noted for the debugger.
    #[inline(always)]
    fn passes(&mut self, way: &Transition, find: impl FnOnce(&mut Self) -> Option<Obstacle>) -> bool {
        let Some(obstacle) = find(self) else { return true };
        self.note_on(way.key, |run| Note::Refused {
            way: way.key,
            obstacle,
            evidence: run.evidence(way.condition),
        });
        false
    }
}

impl Machine {
    pub fn all_ways<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = &'a Transition> {
        self.states().flat_map(|state| &plan.states[state.at()].transitions).chain(&self.globals)
    }

    /// The transition by which a state was entered. The first call allocates, so it is for inspecting only.
    pub fn way_into<'a>(&'a self, plan: &'a Plan, progress: &StateProgress) -> Option<&'a Transition> {
        let list =
            |from: Option<StateIx>| from.map_or(&self.globals[..], |it| &plan.states[it.at()].transitions);
        let places = self.way_places.get_or_init(|| {
            let place =
                |from| list(from).iter().zip(0..).map(move |(way, at)| (way.key.to_bits() as u32, from, at));
            let mut places: Box<[_]> = self.states().map(Some).chain([None]).flat_map(place).collect();
            places.sort_by_key(|place| place.0);
            places
        });
        let &(_, from, at) = places.get(places.partition_point(|place| place.0 < progress.via))?;
        Some(&list(from)[at]).filter(|way| progress.came_by(way))
    }

    /// The transitions out of a state in the order of checking: its conduits', then the global ones.
    pub(super) fn ways_out<'a>(
        &'a self,
        graph: &'a Graph,
        from: StateIx,
    ) -> impl Iterator<Item = &'a Transition> {
        let state = &graph.plan.states[from.at()];
        state
            .transitions
            .iter()
            .chain(self.globals.iter().filter(move |way| barrier(way, from, state).is_none()))
    }

    /// The current state's fraction played before an update, if a window will need it.
    pub(super) fn window_start(&self, view: View<'_>) -> Option<f64> {
        let current = self.stack.current(&view.character.block);
        let mut ways = view.graph.plan.states[current.at()].transitions.iter().chain(&self.globals);
        ways.any(|way| way.window.is_some()).then(|| view.state_clock(current).fraction())
    }

    #[inline]
    pub(super) fn choose_transition<'a, 'g: 'a>(
        &'a self,
        run: &mut Run<'g>,
        before: Option<f64>,
        dt: f64,
    ) -> Option<&'a Transition> {
        let current = self.stack.current(&run.character.block);
        let state = &run.graph.plan.states[current.at()];
        // Two plain loops in the order of `ways_out`, whose chain costs as much as the checks.
        for way in &state.transitions {
            if run.passes(way, |run| self.obstacle(run, way, before, dt)) {
                return Some(way);
            }
        }
        // The debugger is to hear why a transition that it asks about is passed over.
        if let Some(dispatch) = self.dispatch.as_ref().filter(|_| !run.has_subjects()) {
            let mut holding = dispatch.holding(run).map(|index| &self.globals[index]);
            return holding.find(|way| {
                barrier(way, current, state).or_else(|| self.obstacle(run, way, before, dt)).is_none()
            });
        }
        self.globals.iter().find(|way| {
            run.passes(way, |run| {
                barrier(way, current, state).or_else(|| self.obstacle(run, way, before, dt))
            })
        })
    }

    #[inline(always)]
    fn obstacle(
        &self,
        run: &mut Run<'_>,
        way: &Transition,
        before: Option<f64>,
        dt: f64,
    ) -> Option<Obstacle> {
        let view = run.view();
        let block = &view.character.block;
        let Some(current) = self.stack.top(block) else { return Some(Obstacle::NoPose) };
        if !way.forced && way.target != current && self.stack.states(block).any(|state| state == way.target) {
            Some(Obstacle::TargetLeaving)
        } else if !view.can_show(way.target) {
            Some(Obstacle::NoPose)
        } else if way
            .window
            .is_some_and(|window| !touches(window, before.unwrap_or(0.0), &view.state_clock(current), dt))
        {
            Some(Obstacle::Window(view.state_clock(current).fraction()))
        } else {
            (!run.bool(way.condition)).then_some(Obstacle::Condition)
        }
    }

    pub(in crate::nodes) fn enter(&self, run: &mut Run<'_>, state: StateIx, blend: StateProgress) {
        let key = run.graph.plan.states[state.at()].key;
        run.note(|_| Note::Entered { state: key });
        if cfg!(feature = "record") {
            run.frame.entered = run.frame.entered.stirred(key.to_bits());
        }
        self.stack.push(&mut run.character.block, state);
        run.start_state(state, blend);
    }

    /// Once the current state stands where it starts: takes the values that are held from its entry.
    pub(super) fn take_entry_holds(&self, run: &mut Run<'_>) {
        let state = Owner::State(self.stack.current(&run.character.block));
        run.take_holds(state, false);
        run.start_request_eases(state);
        run.release_holds(Owner::Machine(self.first_state()));
        run.take_holds(Owner::Machine(self.first_state()), false);
    }

    #[inline(never)]
    pub(super) fn take(&self, run: &mut Run<'_>, way: &Transition, step: Step) {
        self.begin(run, way, step);
        let weight = run.character.block[way.target].weight;
        run.advance_state(way.target, Step::arrival(weight), true);
    }

    /// Leaves the current state and starts the target, which has reported nothing yet.
    pub(super) fn begin(&self, run: &mut Run<'_>, way: &Transition, step: Step) {
        let source = self.stack.current(&run.character.block);
        run.note(|run| Note::Took {
            way: way.key,
            from: run.graph.plan.states[source.at()].key,
            evidence: run.is_subject(way.key).then(|| run.evidence(way.condition)),
        });
        let mut length = run.float(way.length);
        if way.cut_to_source {
            length = length.min(run.view().state_clock(source).remaining() as f32);
        }
        let inertia =
            self.inertia.as_ref().filter(|_| way.style.inertial && self.covers_alike(run.view(), way.target));
        if let Some(inertia) = inertia {
            inertia.begin(&mut run.character.block, length, way.style.early, way.root_motion);
        }
        let clock = run.view().state_clock(source);
        let instant = inertia.is_some() || f64::from(length) <= TIME_TOLERANCE;
        let departure = Departure::of(&clock);
        run.leave_state(source);

        self.make_way(run, way.target, instant);

        let mut blend = StateProgress { via: way.key.to_bits() as u32, ..StateProgress::default() };
        if instant {
            blend.weight = step.weight;
        } else {
            blend.blend_length = length;
            blend.easing = to_tag(way.easing);
            blend.root_motion = to_tag(way.root_motion);
            blend.synced = way.synced.into();
        }
        let outer = run.frame.left_events.replace(run.character.block[source].events_from);
        self.enter(run, way.target, blend);
        run.frame.left_events = outer;
        if let Some(pose) = run.graph.plan.states[way.target.at()].pose {
            let clock = run.view().clock(pose);
            let own = || departure.arrival(way, &clock).map(|sync| clock.limited(sync));
            if let Some(sync) = step.sync.map(|range| range.end()).or_else(own) {
                run.seek(pose, sync);
            }
        }

        self.take_entry_holds(run);
        // Only now, since what starts with the target chooses by the same request.
        for &trigger in &way.triggers {
            run.use_up(trigger);
        }
    }

    /// Whether a state has the layer weight and the mask of those that run. Only a crossfade blends between others.
    fn covers_alike(&self, view: View<'_>, target: StateIx) -> bool {
        let coverage = |state: StateIx| {
            let state = &view.graph.plan.states[state.at()];
            (state.off, state.layer_weight, state.mask)
        };
        self.stack.states(&view.character.block).all(|state| coverage(state) == coverage(target))
    }

    /// Stops what cannot run beside a state that is about to start: itself, or without a blend, everything.
    pub(in crate::nodes) fn make_way(&self, run: &mut Run<'_>, target: StateIx, instant: bool) {
        if instant {
            return self.stack.clear(&mut run.character.block);
        }
        let running = self.stack.states(&run.character.block).position(|state| state == target);
        if let Some(level) = running {
            self.freeze(run, level + 1);
        }
    }

    /// Replaces the oldest `count` states by a frozen pose of how they look now.
    fn freeze(&self, run: &mut Run<'_>, count: usize) {
        let Some(index) = self.frozen_pose else {
            return self.stack.drop_oldest(&mut run.character.block, count);
        };
        let record = |run: &mut Run<'_>| self.record_oldest(run, count);
        let for_curves = run.frame.curves.is_used.then(|| run.freeze_curves(index, record));
        let shown = record(run);
        self.stack.drop_oldest(&mut run.character.block, count);
        // Whether anything shows can depend on skipped tasks. The weights of events must not, so the machine
        // counts as frozen either way.
        let layer_weight = match for_curves.unwrap_or(shown) {
            Some(Share { of: Some(_), coverage }) => coverage,
            Some(Share { of: None, .. }) => 0.0,
            None => 1.0,
        };
        self.stack.set_frozen(&mut run.character.block, layer_weight);
        match shown.and_then(|shown| shown.of) {
            Some(task) => {
                run.character.frozen.expect_store(index);
                run.frame.tasks.freeze(run.path, index, task);
            }
            None => run.character.frozen.set_fill(index, Fill::Missing),
        }
    }
}
