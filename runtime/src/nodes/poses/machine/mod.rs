//! State machines.
//!
//! The running states form a stack, oldest first, possibly on top of a frozen pose. Each blends in
//! over everything under it, and the top one is current.

mod dispatch;
mod request;
mod resume;
mod stack;
mod state;
mod transition;

use std::ops::Range;
use std::sync::OnceLock;

use limber_format::Id;
use limber_format::program::{
    EarlyJoints, Easing, MachineDef, Owner, PoseIx, RootMotionFrom, StateIx, ValueIx,
};

use self::dispatch::Dispatch;
pub(crate) use self::stack::Stack;
use super::Matrix;
use super::inertia::Inertia;
use crate::clip::RootMotion;
use crate::clip::sync::{self, SyncRange};
use crate::graph::clock::Clock;
use crate::graph::trace::{Checks, Note};
use crate::graph::{
    Bounds, Budget, Lowering, MachineState, Moved, Node, Plan, Presence, Previous, Run, Share, Shown,
    StateProgress, Step, Transition, View,
};
use crate::state::{Block, from_tag};
use crate::tasks::Op;

#[derive(Debug)]
pub(crate) struct Machine {
    pub(super) key: Id,
    /// The indices of its own states.
    states: Range<u32>,
    pub stack: Stack,
    entry_overrides: Vec<(ValueIx, StateIx)>,
    globals: Vec<Transition>,
    dispatch: Option<Box<Dispatch>>,
    /// Which of the character's frozen poses is this machine's, if any transition can freeze one.
    frozen_pose: Option<u32>,
    /// Whether any of its transitions answers a request, so that an update can start two.
    hears_requests: bool,
    /// Whether any has a window.
    has_windows: bool,
    /// If any is inertial.
    pub inertia: Option<Box<Inertia>>,
    /// Those that have blend times by joint, each by the lower half of its key.
    early_joints: Box<[(u32, EarlyJoints)]>,
    /// Sorted, once the editor has asked.
    way_places: OnceLock<Box<[WayPlace]>>,
}

/// The lower half of a transition's key, its source unless it is global, and its place among that one's.
type WayPlace = (u32, Option<StateIx>, usize);

impl Machine {
    pub fn lower(def: &MachineDef, lowering: &mut Lowering<'_>) -> Self {
        Self::new(def, def.can_freeze(lowering.program), lowering)
    }

    pub(super) fn new(def: &MachineDef, can_freeze: bool, lowering: &mut Lowering<'_>) -> Self {
        let program = lowering.program;
        let (mut all, mut any) = (Bounds::default(), Bounds::default());
        for index in def.states() {
            let state = &program.states[index.at()];
            let presence = if state.off { Presence::Always } else { Presence::Never };
            let inner =
                state.pose.map_or(Bounds::leaf(presence, Budget::default()), |pose| lowering.bounds_of(pose));
            lowering.plan.states[index.at()] = MachineState::new(state, inner.presence, program);
            let bounds = inner.plus(Budget::events(state.events.len()) + Budget::tasks(2));
            all = all.both(bounds);
            any = any.either(bounds);
        }
        let ways =
            || def.states().flat_map(|state| &program.states[state.at()].transitions).chain(&def.globals);
        let is_request = |&parameter: &u32| program.parameters[parameter as usize].is_request();
        let hears_requests = ways().flat_map(|way| &way.triggers).any(is_request);
        if hears_requests {
            all = all.plus(any.starting);
        }
        // Every state may be blending when one of them is frozen and starts again.
        lowering.bounds = Bounds { running: all.running + any.starting + Budget::tasks(3), ..any };
        let styles =
            || ways().filter_map(|way| Some((way.key.to_bits() as u32, program.blend_styles.get(&way.key)?)));
        Self {
            key: lowering.key,
            states: def.first_state.0..def.first_state.0 + def.state_count,
            stack: Stack::lower(def, lowering),
            entry_overrides: def.entry_overrides.clone(),
            globals: def.globals.iter().map(|way| Transition::new(way, program)).collect(),
            dispatch: Dispatch::of(&def.globals, program).map(Box::new),
            frozen_pose: can_freeze.then(|| lowering.frozen_pose()),
            hears_requests,
            has_windows: ways().any(|way| way.window.is_some()),
            inertia: styles().any(|(_, style)| style.inertial).then(|| Box::new(Inertia::lower(lowering))),
            early_joints: styles().filter_map(|(via, style)| Some((via, style.early?))).collect(),
            way_places: OnceLock::new(),
        }
    }

    /// The machine that a node is, or that a behaviour matrix has.
    pub fn of(plan: &Plan, node: PoseIx) -> Option<&Self> {
        plan.node_as(node).or_else(|| Some(&plan.node_as::<Matrix>(node)?.machine))
    }

    pub(super) fn first_state(&self) -> StateIx {
        StateIx(self.states.start)
    }

    fn states(&self) -> impl Iterator<Item = StateIx> + use<> {
        self.states.clone().map(StateIx)
    }

    fn advance_blends(&self, run: &mut Run<'_>, dt: f64) {
        let mut covered = None;
        for level in 0..self.stack.depth(&run.character.block) {
            let state = self.stack.at(&run.character.block, level);
            if run.character.block[state].advance(dt) {
                covered = Some(level);
            }
        }
        if let Some(level) = covered {
            self.stack.drop_oldest(&mut run.character.block, level);
        }
    }

    /// Gives each running state its share of `weight`. States with no pose drop out.
    fn share_out(&self, run: &mut Run<'_>, weight: f32) {
        let block = &run.character.block;
        let frozen = self.stack.frozen(block).is_some();
        let bottom =
            self.stack.states(block).position(|state| run.view().can_show(state)).filter(|_| !frozen);
        let mut left = weight;
        for level in (0..self.stack.depth(block)).rev() {
            let state = self.stack.at(&run.character.block, level);
            let shows = run.view().can_show(state);
            let progress = &mut run.character.block[state];
            progress.weight = match shows {
                true if bottom == Some(level) => left,
                true => left * progress.blend_weight(),
                false => 0.0,
            };
            left -= progress.weight;
        }
    }

    /// How many intervals a run of synchronised states advances in `dt`, on their blended clock.
    fn synced_advance(
        view: View<'_>,
        states: impl DoubleEndedIterator<Item = StateIx> + Clone,
        dt: f64,
    ) -> f64 {
        let playing =
            || states.clone().map(|state| (state, view.state_clock(state))).filter(|it| !it.1.finished());
        let Some((_, newest)) = playing().next_back() else { return 0.0 };
        let from = newest.sync().fract();
        let count = playing().fold(1, |count, (_, clock)| sync::blended_count(count, clock.count()));
        let range = SyncRange::after(dt, from, count, None, |ahead| {
            playing().fold(0.0, |length, (state, clock)| {
                let interval = clock.interval((clock.sync() - from).round() as u32 + ahead);
                sync::blended_length(length, interval, view.character.block[state].blend_weight())
            })
        });
        range.to - range.from
    }

    fn advance_states(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let depth = self.stack.depth(&run.character.block);
        let mut moved = None;
        // The level at which the present run of synchronised states ends, and how far it advances.
        let (mut run_end, mut run_intervals) = (0, None);
        for level in 0..depth {
            if level >= run_end {
                let above = self.stack.states(&run.character.block).skip(level + 1);
                let joined = above.take_while(|&state| run.character.block[state].synced.get()).count();
                run_end = level + 1 + joined;
                run_intervals = step.sync.map(|range| range.to - range.from);
                if joined > 0 && step.sync.is_none() && !step.starting {
                    for level in level..run_end {
                        if let Some(pose) = self.branch(run.view(), level) {
                            run.refresh(pose);
                        }
                    }
                    let states = self.stack.states(&run.character.block).take(run_end).skip(level);
                    run_intervals = Some(Self::synced_advance(run.view(), states, step.dt));
                }
            }
            let state = self.stack.at(&run.character.block, level);
            let current = level + 1 == depth;
            // Only the current state jumps to an outer clock; the others keep their phase as they fade.
            let onward = || run_intervals.map(|intervals| run.view().state_clock(state).onward(intervals));
            let sync = step.sync.filter(|_| current).or_else(onward);
            let progress = run.character.block[state];
            let step = Step { sync, weight: progress.weight, outgoing: step.outgoing || !current, ..step };
            let over = run.advance_state(state, step, current);
            moved = Share::mix(moved, over, progress.blend_weight(), |under, over, weight| {
                match from_tag(progress.root_motion) {
                    RootMotionFrom::Blend => RootMotion::lerp(under, over, weight),
                    RootMotionFrom::Source => under,
                    RootMotionFrom::Target => over,
                }
            });
        }
        moved
    }

    /// Advances the blends and the running states.
    #[inline(never)]
    pub(super) fn play(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.advance_blends(run, step.dt);
        self.share_out(run, step.weight);
        self.advance_states(run, step)
    }

    /// Records the frozen pose and the oldest `count` states, blended.
    #[inline(never)]
    fn record_oldest(&self, run: &mut Run<'_>, count: usize) -> Shown {
        let mut shown = match self.stack.frozen(&run.character.block).zip(self.frozen_pose) {
            Some((0.0, _)) => Some(Share { of: None, coverage: 0.0 }),
            Some((coverage, index))
                if run.character.frozen.is_ready(index) || run.frame.curves.is_recording =>
            {
                Some(Share { of: Some(run.push(Op::Frozen { index }, [])), coverage })
            }
            _ => None,
        };
        for level in 0..count {
            let state = self.stack.at(&run.character.block, level);
            let over = run.record_state(state);
            shown = self.crossfade(run, shown, over, run.character.block[state]);
        }
        shown
    }

    /// Blends a state in over what is under it.
    fn crossfade(&self, run: &mut Run<'_>, under: Shown, over: Shown, progress: StateProgress) -> Shown {
        let Some((_, EarlyJoints { mask, share })) =
            self.early_joints.iter().find(|it| it.0 == progress.via).copied()
        else {
            return run.blend(under, over, progress.blend_weight());
        };
        let early = from_tag::<Easing>(progress.easing).apply((progress.blend_progress() / share).min(1.0));
        Share::mix(under, over, progress.blend_weight(), |under, over, weight| match under.zip(over) {
            Some(inputs) if weight < 1.0 => {
                Some(run.push(Op::BlendByJoint { weight, mask, early: early.max(weight) }, inputs.into()))
            }
            _ => run.frame.tasks.blend(under, over, weight),
        })
    }
}

impl Node for Machine {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.states()
            .filter_map(|state| view.graph.plan.states[state.at()].pose)
            .any(|pose| view.has_pose(pose))
    }

    fn branches(&self, view: View<'_>) -> usize {
        self.stack.depth(&view.character.block)
    }

    fn branch(&self, view: View<'_>, index: usize) -> Option<PoseIx> {
        view.graph.plan.states[self.stack.states(&view.character.block).nth(index)?.at()].pose
    }

    fn leading_branch(&self, view: View<'_>) -> Option<PoseIx> {
        view.graph.plan.states[self.stack.top(&view.character.block)?.at()].pose
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        self.stack.top(&view.character.block).map_or(Clock::STILL, |state| view.state_clock(state))
    }

    fn start(&self, run: &mut Run<'_>) {
        run.reset_values(Owner::Machine(self.first_state()));
        self.stack.clear(&mut run.character.block);
        if let Some(inertia) = &self.inertia {
            inertia.start(&mut run.character.block);
        }
        let option = self.entry_overrides.iter().enumerate().position(|(option, &(condition, state))| {
            let shows = run.view().can_show(state);
            run.note_option(self.key, option, shows.then_some(condition));
            shows && run.bool(condition)
        });
        run.note(|_| Note::Chose { node: self.key, option });
        self.enter(
            run,
            option.map_or(self.stack.entry, |option| self.entry_overrides[option].1),
            StateProgress::default(),
        );
        self.take_entry_holds(run);
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        if let Some(pose) = run.graph.plan.states[self.stack.current(&run.character.block).at()].pose {
            run.seek(pose, sync);
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let checks = match step {
            Step { outgoing: true, .. } => Checks::Outgoing,
            Step { starting: true, .. } => Checks::Starting,
            _ => Checks::Yes,
        };
        run.note(|run| {
            let state = run.graph.plan.states[self.stack.current(&run.character.block).at()].key;
            Note::Ran { machine: self.key, state, checks }
        });
        let checks = checks == Checks::Yes;
        if checks && self.hears_requests {
            self.answer_request(run, step);
        }
        let before = if checks && self.has_windows { self.window_start(run.view()) } else { None };
        let mut moved = match self.stack.settled(&run.character.block) {
            Some(state) => {
                let weight = if run.view().can_show(state) { step.weight } else { 0.0 };
                let progress = &mut run.character.block[state];
                progress.elapsed += step.dt;
                progress.weight = weight;
                run.advance_state(state, Step { weight, ..step }, true)
            }
            None => self.play(run, step),
        };
        if let Some(inertia) = &self.inertia {
            moved = inertia.advance(&mut run.character.block, step.dt, moved);
        }
        if checks && let Some(way) = self.choose_transition(run, before, step.dt) {
            self.take(run, way, step);
        }
        moved
    }

    fn leave(&self, run: &mut Run<'_>) -> bool {
        run.leave_state(self.stack.current(&run.character.block));
        false
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let shown = match self.stack.settled(&run.character.block) {
            Some(state) => run.record_state(state),
            None => self.record_oldest(run, self.stack.depth(&run.character.block)),
        };
        let Some(inertia) = &self.inertia else { return shown };
        inertia.record(run, shown)
    }

    fn is_sound(&self, block: &Block) -> bool {
        self.stack.is_sound(block, &self.states)
            && (self.frozen_pose.is_some() || self.stack.frozen(block).is_none())
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        if let Some(before) = Self::of(&previous.view.graph.plan, previous.node) {
            self.take_over(run, before, previous.view);
        }
    }
}
