//! State machines.
//!
//! The running states form a stack, oldest first, possibly on top of a cached pose. Each blends in
//! over everything under it, and the top one is current.

pub mod defs;
pub mod matrix;
mod request;
mod resume;
mod state;
mod transition;

use self::defs::{MachineDef, RootMotionFrom};
pub(crate) use self::matrix::MatrixCell;
pub(crate) use self::state::StateCell;
use super::{Node, push_cell};
use crate::clock::Clock;
use crate::instance::reload::Previous;
use crate::program::layout::{Layout, Outlook, Presence, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, StateIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::sync::{self, SyncRange};
use crate::tasks::Op;
use crate::trace::{Checks, Note};
use crate::values::defs::Owner;
use crate::{Graph, RootMotion};

#[derive(Clone, Copy, Debug)]
pub(crate) struct MachineCell {
    /// How many states are running.
    pub depth: u32,
    /// Which of the character's cached poses is this machine's.
    cache: u32,
    pub can_freeze: bool,
    /// Whether any of its transitions answers a request, and whether any has a window.
    hears_requests: bool,
    has_windows: bool,
    /// The layer weight of the cached pose under the states, while there is one.
    pub frozen: Option<f32>,
    /// For a behaviour matrix, its own cell.
    matrix: u32,
}

impl MachineCell {
    fn new(layout: &mut Layout, can_freeze: bool) -> Self {
        let cache = layout.cached_poses as u32;
        layout.cached_poses += usize::from(can_freeze);
        Self {
            depth: 0,
            cache,
            can_freeze,
            hears_requests: false,
            has_windows: false,
            frozen: None,
            matrix: 0,
        }
    }
}

impl MachineDef {
    /// The running states, oldest first.
    pub(crate) fn stack<'a>(&self, view: View<'a>, here: Here) -> &'a [StateIx] {
        let cells = &view.character.cells;
        &cells.stacks[self.first_state.at()..][..cells.machines[here.cell].depth as usize]
    }

    pub(crate) fn current(&self, view: View<'_>, here: Here) -> StateIx {
        self.stack(view, here).last().copied().unwrap_or(self.entry)
    }

    /// The current state, if it is all that runs. Most machines are like that most of the time, and then need
    /// none of the work of blending.
    #[inline]
    fn settled(&self, view: View<'_>, here: Here) -> Option<StateIx> {
        let cells = &view.character.cells;
        let (cell, state) = (&cells.machines[here.cell], cells.stacks[self.first_state.at()]);
        (cell.depth == 1 && cell.frozen.is_none() && !cells.states[state.at()].is_blending()).then_some(state)
    }

    fn push(&self, run: &mut Run<'_>, here: Here, state: StateIx) {
        let cells = &mut run.character.cells;
        let depth = &mut cells.machines[here.cell].depth;
        cells.stacks[self.first_state.at() + *depth as usize] = state;
        *depth += 1;
    }

    /// Stops the oldest `count` states.
    fn drop_oldest(&self, run: &mut Run<'_>, here: Here, count: usize) {
        let cells = &mut run.character.cells;
        let cell = &mut cells.machines[here.cell];
        cells.stacks[self.first_state.at()..][..cell.depth as usize].copy_within(count.., 0);
        cell.depth -= count as u32;
        cell.frozen = None;
    }

    fn advance_blends(&self, run: &mut Run<'_>, here: Here, dt: f64) {
        let mut covered = None;
        for level in 0..self.stack(run.view(), here).len() {
            let state = self.stack(run.view(), here)[level];
            if run.character.cells.states[state.at()].advance(dt) {
                covered = Some(level);
            }
        }
        if let Some(level) = covered {
            self.drop_oldest(run, here, level);
        }
    }

    /// Gives each running state its share of `weight`. States with no pose drop out.
    fn share_out(&self, run: &mut Run<'_>, here: Here, weight: f32) {
        let stack = self.stack(run.view(), here);
        let frozen = run.character.cells.machines[here.cell].frozen.is_some();
        let bottom = stack.iter().position(|&state| run.view().can_show(state)).filter(|_| !frozen);
        let mut left = weight;
        for level in (0..stack.len()).rev() {
            let state = self.stack(run.view(), here)[level];
            let shows = run.view().can_show(state);
            let cell = &mut run.character.cells.states[state.at()];
            cell.weight = match shows {
                true if bottom == Some(level) => left,
                true => left * cell.blend_weight(),
                false => 0.0,
            };
            left -= cell.weight;
        }
    }

    /// How many intervals a run of synchronised states advances in `dt`, on their blended clock.
    fn synced_advance(view: View<'_>, states: &[StateIx], dt: f64) -> f64 {
        let playing =
            || states.iter().map(|&state| (state, view.state_clock(state))).filter(|it| !it.1.finished());
        let Some((_, newest)) = playing().next_back() else { return 0.0 };
        let from = newest.sync().fract();
        let count = playing().fold(1, |count, (_, clock)| sync::blended_count(count, clock.count()));
        let range = SyncRange::after(dt, from, count, None, |ahead| {
            playing().fold(0.0, |length, (state, clock)| {
                let interval = clock.interval((clock.sync() - from).round() as u32 + ahead);
                sync::blended_length(length, interval, view.character.cells.states[state.at()].blend_weight())
            })
        });
        range.to - range.from
    }

    fn advance_states(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let depth = self.stack(run.view(), here).len();
        let mut moved = None;
        // The level at which the present run of synchronised states ends, and how far it advances.
        let mut together = (0, None);
        for level in 0..depth {
            if level >= together.0 {
                let above = &self.stack(run.view(), here)[level + 1..];
                let joined =
                    above.iter().take_while(|state| run.character.cells.states[state.at()].synced).count();
                together = (level + 1 + joined, step.sync.map(|range| range.to - range.from));
                if joined > 0 && step.sync.is_none() && !step.starting {
                    for level in level..together.0 {
                        self.branch(run.view(), here, level).inspect(|&pose| run.refresh(pose));
                    }
                    let states = &self.stack(run.view(), here)[level..together.0];
                    together.1 = Some(Self::synced_advance(run.view(), states, step.dt));
                }
            }
            let state = self.stack(run.view(), here)[level];
            let current = level + 1 == depth;
            // Only the current state jumps to an outer clock; the others keep their phase as they fade.
            let onward = || together.1.map(|intervals| run.view().state_clock(state).onward(intervals));
            let sync = step.sync.filter(|_| current).or_else(onward);
            let cell = run.character.cells.states[state.at()];
            let step = Step { sync, weight: cell.weight, outgoing: step.outgoing || !current, ..step };
            let over = run.advance_state(state, step, current);
            moved =
                Share::mix(moved, over, cell.blend_weight(), |under, over, weight| match cell.root_motion {
                    RootMotionFrom::Blend => RootMotion::lerp(under, over, weight),
                    RootMotionFrom::Source => under,
                    RootMotionFrom::Target => over,
                });
        }
        moved
    }

    /// Advances the blends and the running states.
    #[inline(never)]
    fn play(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        self.advance_blends(run, here, step.dt);
        self.share_out(run, here, step.weight);
        self.advance_states(run, here, step)
    }

    /// Records the cached pose and the oldest `count` states, blended.
    #[inline(never)]
    fn record_oldest(&self, run: &mut Run<'_>, here: Here, count: usize) -> Shown {
        let MachineCell { cache, frozen, .. } = run.character.cells.machines[here.cell];
        let mut shown = match frozen {
            Some(0.0) => Some(Share { of: None, coverage: 0.0 }),
            Some(coverage) if run.character.caches.is_ready(cache) || run.frame.curves.is_recording => {
                Some(Share { of: Some(run.frame.tasks.push(run.path, Op::Load { cache }, [])), coverage })
            }
            _ => None,
        };
        for level in 0..count {
            let state = self.stack(run.view(), here)[level];
            let over = run.record_state(state);
            shown = run.blend(shown, over, run.character.cells.states[state.at()].blend_weight());
        }
        shown
    }
}

impl Node for MachineDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.check(limits)
    }

    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.states().filter_map(|state| program.states[state.at()].pose).for_each(visit);
    }

    fn add_cell(&self, program: &Program, layout: &mut Layout) -> usize {
        let cell = MachineCell {
            hears_requests: self.hears_requests(program),
            has_windows: self.all_ways(program).any(|way| way.window.is_some()),
            ..MachineCell::new(layout, self.can_freeze(program))
        };
        push_cell(&mut layout.blank.machines, cell)
    }

    fn outlook(&self, graph: &Graph, here: Here) -> Outlook {
        let (mut all, mut any) = (Outlook::default(), Outlook::default());
        for state in self.states().map(|state| &graph.program.states[state.at()]) {
            let presence = if state.off { Presence::Always } else { Presence::Never };
            let inner =
                state.pose.map_or(Outlook::leaf(presence, Room::default()), |pose| graph.outlook(pose));
            let outlook = inner.plus(Room { events: state.events.len(), ..Room::tasks(2) });
            (all, any) = (all.both(outlook), any.either(outlook));
        }
        if graph.layout.blank.machines[here.cell].hears_requests {
            all = all.plus(any.starting);
        }
        // Every state may be blending when one of them is frozen and starts again.
        Outlook { running: all.running + any.starting + Room::tasks(3), ..any }
    }

    fn branches(&self, view: View<'_>, here: Here) -> usize {
        self.stack(view, here).len()
    }

    fn branch(&self, view: View<'_>, here: Here, index: usize) -> Option<PoseIx> {
        view.graph.program.states[self.stack(view, here).get(index)?.at()].pose
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        self.stack(view, here).last().map_or(Clock::STILL, |&state| view.state_clock(state))
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.reset_values(Owner::Machine(self.first_state));
        self.drop_oldest(run, here, self.stack(run.view(), here).len());
        let option = self.entry_overrides.iter().enumerate().position(|(option, &(condition, state))| {
            let shows = run.view().can_show(state);
            run.note_option(here.key, option, shows.then_some(condition));
            shows && run.bool(condition)
        });
        run.note(|_| Note::Chose { node: here.key, option });
        self.enter(
            run,
            here,
            option.map_or(self.entry, |option| self.entry_overrides[option].1),
            StateCell::default(),
        );
        self.take_entry_holds(run, here);
    }

    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        if let Some(pose) = run.graph.program.states[self.current(run.view(), here).at()].pose {
            run.seek(pose, sync);
        }
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let checks = match step {
            Step { outgoing: true, .. } => Checks::Outgoing,
            Step { starting: true, .. } => Checks::Starting,
            _ => Checks::Yes,
        };
        run.note(|run| {
            let state = run.graph.program.states[self.current(run.view(), here).at()].key;
            Note::Ran { machine: here.key, state, checks }
        });
        let checks = checks == Checks::Yes;
        let MachineCell { hears_requests, has_windows, .. } = run.character.cells.machines[here.cell];
        if checks && hears_requests {
            self.answer_request(run, here, step);
        }
        let before = if checks && has_windows { self.window_start(run.view(), here) } else { None };
        let moved = match self.settled(run.view(), here) {
            Some(state) => {
                let weight = if run.view().can_show(state) { step.weight } else { 0.0 };
                let cell = &mut run.character.cells.states[state.at()];
                (cell.elapsed, cell.weight) = (cell.elapsed + step.dt, weight);
                run.advance_state(state, Step { weight, ..step }, true)
            }
            None => self.play(run, here, step),
        };
        if checks && let Some(way) = self.choose_transition(run, here, before, step.dt) {
            self.take(run, here, way, step);
        }
        moved
    }

    fn leave(&self, run: &mut Run<'_>, here: Here) -> bool {
        run.leave_state(self.current(run.view(), here));
        false
    }

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        match self.settled(run.view(), here) {
            Some(state) => run.record_state(state),
            None => self.record_oldest(run, here, self.stack(run.view(), here).len()),
        }
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        self.take_over(run, here, previous, was);
    }
}
