//! Choosing a transition, and starting it.

use super::StateCell;
use super::defs::{MachineDef, StartAt, TransitionDef};
use crate::clock::Clock;
use crate::program::{Program, StateIx};
use crate::run::{Here, Run, Step, View};
use crate::tasks::{Fill, Op};
use crate::trace::{Note, Obstacle};
use crate::values::defs::Owner;
use crate::{Id, TIME_TOLERANCE};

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
    fn arrival(&self, way: &TransitionDef, target: &Clock<'_>) -> Option<f64> {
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

impl Run<'_> {
    /// Whether nothing keeps a transition from starting. What does is noted for the debugger.
    #[inline(always)]
    fn passes(&mut self, way: &TransitionDef, find: impl FnOnce(&mut Self) -> Option<Obstacle>) -> bool {
        let Some(obstacle) = find(self) else { return true };
        self.note_on(way.key, |run| Note::Refused {
            way: way.key,
            obstacle,
            evidence: run.evidence(way.condition),
        });
        false
    }
}

impl MachineDef {
    pub(crate) fn all_ways<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a TransitionDef> {
        self.states().flat_map(|state| &program.states[state.at()].transitions).chain(&self.globals)
    }

    /// The transitions out of a state in the order of checking: its conduits', then the global ones.
    pub(super) fn ways_out<'a>(
        &'a self,
        graph: &'a crate::Graph,
        from: StateIx,
    ) -> impl Iterator<Item = &'a TransitionDef> {
        let state = &graph.program.states[from.at()];
        state.transitions.iter().chain(self.globals.iter().filter(move |way| way.applies_from(from, state)))
    }

    /// The current state's fraction played before an update, if a window will need it.
    pub(super) fn window_start(&self, view: View<'_>, here: Here) -> Option<f64> {
        let current = self.current(view, here);
        let mut ways = view.graph.program.states[current.at()].transitions.iter().chain(&self.globals);
        ways.any(|way| way.window.is_some()).then(|| view.state_clock(current).fraction())
    }

    #[inline]
    pub(super) fn choose_transition<'a, 'g: 'a>(
        &'a self,
        run: &mut Run<'g>,
        here: Here,
        before: Option<f64>,
        dt: f64,
    ) -> Option<&'a TransitionDef> {
        let current = self.current(run.view(), here);
        let state = &run.graph.program.states[current.at()];
        // Two plain loops in the order of `ways_out`, whose chain costs as much as the checks.
        for way in &state.transitions {
            if run.passes(way, |run| self.obstacle(run, here, way, before, dt)) {
                return Some(way);
            }
        }
        self.globals.iter().find(|way| {
            run.passes(way, |run| {
                way.barred_from(current, state).or_else(|| self.obstacle(run, here, way, before, dt))
            })
        })
    }

    #[inline(always)]
    fn obstacle(
        &self,
        run: &mut Run<'_>,
        here: Here,
        way: &TransitionDef,
        before: Option<f64>,
        dt: f64,
    ) -> Option<Obstacle> {
        let view = run.view();
        let Some((&current, leaving)) = self.stack(view, here).split_last() else {
            return Some(Obstacle::NoPose);
        };
        if !way.forced && leaving.contains(&way.target) {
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

    pub(super) fn enter(&self, run: &mut Run<'_>, here: Here, state: StateIx, blend: StateCell) {
        run.note(|run| Note::Entered { state: run.graph.program.states[state.at()].key });
        self.push(run, here, state);
        run.start_state(state, blend);
    }

    /// Once the current state stands where it starts: takes the values that are held from its entry.
    pub(super) fn take_entry_holds(&self, run: &mut Run<'_>, here: Here) {
        let state = Owner::State(self.current(run.view(), here));
        run.take_holds(state, false);
        run.start_request_eases(state);
        run.release_holds(Owner::Machine(self.first_state));
        run.take_holds(Owner::Machine(self.first_state), false);
    }

    #[inline(never)]
    pub(super) fn take(&self, run: &mut Run<'_>, here: Here, way: &TransitionDef, step: Step) {
        self.begin(run, here, way, step);
        let weight = run.character.cells.states[way.target.at()].weight;
        run.advance_state(way.target, Step::arrival(weight), true);
    }

    /// Leaves the current state and starts the target, which has reported nothing yet.
    pub(super) fn begin(&self, run: &mut Run<'_>, here: Here, way: &TransitionDef, step: Step) {
        let source = self.current(run.view(), here);
        run.note(|run| Note::Took {
            way: way.key,
            from: run.graph.program.states[source.at()].key,
            evidence: run.is_subject(way.key).then(|| run.evidence(way.condition)),
        });
        let mut length = run.float(way.length);
        let clock = run.view().state_clock(source);
        if way.cut_to_source {
            length = length.min(clock.remaining() as f32);
        }
        let instant = f64::from(length) <= TIME_TOLERANCE;
        let departure = Departure::of(&clock);
        run.leave_state(source);

        self.make_way(run, here, way.target, instant);

        let mut blend = StateCell { via: way.key.0 as u32, ..StateCell::default() };
        if instant {
            blend.weight = step.weight;
        } else {
            (blend.blend_length, blend.easing) = (length, way.easing);
            (blend.root_motion, blend.synced) = (way.root_motion, way.synced);
        }
        let outer = run.frame.left_events.replace(run.character.cells.states[source.at()].events_from);
        self.enter(run, here, way.target, blend);
        run.frame.left_events = outer;
        if let Some(pose) = run.graph.program.states[way.target.at()].pose {
            let clock = run.view().clock(pose);
            let own = || departure.arrival(way, &clock).map(|sync| clock.limited(sync));
            if let Some(sync) = step.sync.map(|range| range.end()).or_else(own) {
                run.seek(pose, sync);
            }
        }

        self.take_entry_holds(run, here);
        // Only now, since what starts with the target chooses by the same request.
        for &trigger in &way.triggers {
            run.use_up(trigger);
        }
    }

    /// Stops what cannot run beside a state that is about to start: itself, or without a blend, everything.
    pub(super) fn make_way(&self, run: &mut Run<'_>, here: Here, target: StateIx, instant: bool) {
        let stack = self.stack(run.view(), here);
        if instant {
            self.drop_oldest(run, here, stack.len());
        } else if let Some(level) = stack.iter().position(|&state| state == target) {
            self.freeze(run, here, level + 1);
        }
    }

    /// Replaces the oldest `count` states by a cached pose of how they look now.
    fn freeze(&self, run: &mut Run<'_>, here: Here, count: usize) {
        let cache = run.character.cells.machines[here.cell].cache;
        let record = |run: &mut Run<'_>| self.record_oldest(run, here, count);
        let for_curves = run.frame.curves.is_used.then(|| run.freeze_curves(cache, record));
        let shown = record(run);
        self.drop_oldest(run, here, count);
        let cell = &mut run.character.cells.machines[here.cell];
        // Whether anything shows can depend on skipped tasks. The weights of events must not, so the machine
        // counts as frozen either way.
        cell.frozen = Some(
            for_curves
                .unwrap_or(shown)
                .map_or(1.0, |shown| if shown.of.is_some() { shown.coverage } else { 0.0 }),
        );
        match shown.and_then(|shown| shown.of) {
            Some(task) => {
                run.character.caches.expect_store(cache);
                run.frame.tasks.store(run.path, Op::Store { cache }, task);
            }
            None => run.character.caches.set_fill(cache, Fill::Missing),
        }
    }
}
