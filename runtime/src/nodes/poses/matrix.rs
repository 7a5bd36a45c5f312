//! The behaviour matrix: a machine that draws its next state from a table of weights.

use limber_format::program::{self, Easing, Hook, MatrixDef, PoseIx, StateIx, TIME_TOLERANCE, ValueIx};

use super::Machine;
use crate::graph::clock::Clock;
use crate::graph::trace::{Cause, Note};
use crate::graph::{Lowering, Moved, Node, Previous, Run, Shown, StateProgress, Step, View};
use crate::state::{Block, Flag, Slot, Slots, Stream, roulette, state, to_tag};

/// A longer update drops the rest of its time, so that no time step can hang a game.
const MOST_DECISIONS: usize = 10_000;

#[derive(Debug)]
pub(crate) struct Matrix {
    /// Holds a state for each behaviour, and then one for each [`Hook`]. It starts in its entry state.
    pub(super) machine: Machine,
    behaviours: Vec<Behaviour>,
    rest: u16,
    activation: ValueIx,
    min_hold: f32,
    blend: f32,
    next: ValueIx,
    previous: ValueIx,
    pressed: ValueIx,
    dragged: ValueIx,
    landed: ValueIx,
    state: Slot<MatrixState>,
    /// The observed draws, row after row.
    counts: Slots<Count>,
    stream: Slot<Stream>,
}

#[derive(Debug)]
struct Behaviour {
    enabled: ValueIx,
    scale: ValueIx,
    mobility: i8,
    /// Its row: the weight of each behaviour to follow it.
    weights: Vec<f32>,
}

state! {
    struct MatrixState {
        /// The seconds until the next decision, or until a hook has played once.
        left: f64,
        pressed: Flag,
        /// This press has turned into a drag, so its release is no click.
        press_dragged: Flag,
        /// Between a drag and its landing.
        airborne: Flag,
    }
}

state! {
    struct Count {
        draws: u32,
    }
}

/// The changes of state in one update.
#[derive(Default)]
struct Changes {
    blended: bool,
    started: bool,
}

impl Matrix {
    pub fn lower(def: &MatrixDef, lowering: &mut Lowering<'_>) -> Self {
        let behaviour = |def: &program::Behaviour| Behaviour {
            enabled: def.enabled,
            scale: def.scale,
            mobility: def.mobility,
            weights: def.weights.clone(),
        };
        Self {
            machine: Machine::new(&def.machine, true, lowering),
            behaviours: def.behaviours.iter().map(behaviour).collect(),
            rest: def.rest,
            activation: def.activation,
            min_hold: def.min_hold,
            blend: def.blend,
            next: def.next,
            previous: def.previous,
            pressed: def.pressed,
            dragged: def.dragged,
            landed: def.landed,
            state: lowering.state(MatrixState::default()),
            counts: lowering.states(def.behaviours.len().pow(2), Count::default()),
            stream: lowering.stream(),
        }
    }

    pub fn behaviour_count(&self) -> usize {
        self.behaviours.len()
    }

    /// The seconds until the next decision.
    pub fn hold_left(&self, block: &Block) -> f64 {
        block[self.state].left
    }

    /// The draws so far, row after row.
    pub fn counts(&self, block: &Block) -> Vec<u32> {
        block[self.counts].iter().map(|count| count.draws).collect()
    }

    fn state(&self, index: usize) -> StateIx {
        StateIx(self.machine.first_state().0 + index as u32)
    }

    /// The index of the current behaviour or hook.
    pub fn current(&self, view: View<'_>) -> usize {
        self.machine.stack.current(&view.character.block).at() - self.machine.first_state().at()
    }

    fn hook(&self, index: usize) -> Option<Hook> {
        index.checked_sub(self.behaviours.len()).map(|hook| Hook::ALL[hook])
    }

    pub fn is_enabled(&self, run: &mut Run<'_>, index: usize) -> bool {
        run.view().can_show(self.state(index)) && run.bool(self.behaviours[index].enabled)
    }

    /// What multiplies a column's weights now.
    pub fn factor(&self, run: &mut Run<'_>, to: usize) -> f64 {
        let lively = if to == self.rest.into() {
            MatrixDef::activation_factor(run.number(self.activation))
        } else {
            1.0
        };
        if self.is_enabled(run, to) { run.number(self.behaviours[to].scale).max(0.0) * lively } else { 0.0 }
    }

    /// The nearest enabled behaviour in one direction round the ring, which may be `from` itself.
    fn neighbour(&self, run: &mut Run<'_>, from: usize, forwards: bool) -> Option<usize> {
        let count = self.behaviours.len();
        let mut ring = (1..=count).map(|steps| (from + if forwards { steps } else { count - steps }) % count);
        ring.find(|&index| self.is_enabled(run, index))
    }

    /// Draws what follows a behaviour. `None`, with no draw, if every one is disabled.
    fn decide(&self, run: &mut Run<'_>, from: usize) -> Option<usize> {
        let fallback = if self.is_enabled(run, from) { from } else { self.neighbour(run, from, true)? };
        let (row, draw) = (&self.behaviours[from].weights, run.character.block[self.stream].draw());
        let to =
            roulette(row.len(), draw, |to| f64::from(row[to]) * self.factor(run, to)).unwrap_or(fallback);
        let count = &mut run.character.block[self.counts.at(from * row.len() + to)];
        count.draws = count.draws.saturating_add(1);
        run.note(|run| {
            let weight = |to| self.is_enabled(run, to).then(|| f64::from(row[to]) * self.factor(run, to));
            let cause = Cause::Draw { from, weights: (0..row.len()).map(weight).collect() };
            Note::Behaved { node: self.machine.key, to, cause }
        });
        Some(to)
    }

    #[inline(always)]
    fn note(&self, run: &mut Run<'_>, to: usize, cause: Cause) {
        run.note(|_| Note::Behaved { node: self.machine.key, to, cause });
    }

    /// A behaviour, or what follows it if it is disabled.
    fn or_successor(&self, run: &mut Run<'_>, index: usize) -> usize {
        if self.is_enabled(run, index) { index } else { self.decide(run, index).unwrap_or(index) }
    }

    /// Goes to a behaviour or a hook, and starts its hold, of which `late` seconds have already passed.
    fn go(&self, run: &mut Run<'_>, to: usize, late: f64, changes: &mut Changes) {
        let (machine, state) = (&self.machine, self.state(to));
        let repeats = to == self.current(run.view()) && self.hook(to).is_none();
        if repeats && !run.view().state_clock(state).looping {
            run.start_state(state, run.character.block[state]);
            changes.started = true;
        } else if !repeats {
            // Only an update's first change has a source that was ever on show.
            let first = !std::mem::replace(&mut changes.blended, true);
            let blend_length = if first && f64::from(self.blend) > TIME_TOLERANCE { self.blend } else { 0.0 };
            if first && !changes.started {
                run.leave_state(machine.stack.current(&run.character.block));
            }
            machine.make_way(run, state, blend_length == 0.0);
            machine.enter(
                run,
                state,
                StateProgress { blend_length, easing: to_tag(Easing::Linear), ..Default::default() },
            );
            changes.started = true;
        }
        run.character.block[self.state].left = self.hold(run.view(), to) - late;
    }

    fn hold(&self, view: View<'_>, index: usize) -> f64 {
        let least = if self.hook(index).is_some() { 0.0 } else { self.min_hold.into() };
        view.state_clock(self.state(index)).length().max(least)
    }

    /// The hook that the inputs ask for in this update, and whether the one that is playing is over.
    fn read_hooks(&self, run: &mut Run<'_>, playing: Option<Hook>) -> (Option<Hook>, bool) {
        let [pressed, dragged, landed] =
            [self.pressed, self.dragged, self.landed].map(|input| run.bool(input));
        let state = &mut run.character.block[self.state];
        let was = *state;
        state.pressed = pressed.into();
        state.press_dragged = (pressed && (was.press_dragged.get() || dragged)).into();
        state.airborne = (dragged || (was.airborne.get() && !landed)).into();
        let over = match playing {
            Some(Hook::Drag) => !dragged,
            Some(Hook::ClickStart) => !pressed || dragged,
            Some(_) => was.left <= TIME_TOLERANCE,
            None => false,
        };
        let asked = |hook: &Hook| match hook {
            Hook::Drag => dragged && playing != Some(Hook::Drag),
            Hook::Drop => was.airborne.get() && landed && !dragged,
            Hook::ClickEnd => was.pressed.get() && !pressed && !was.press_dragged.get() && !dragged,
            Hook::ClickStart => pressed && !was.pressed.get() && !dragged,
        };
        let has_child = |hook: &Hook| run.view().can_show(self.state(self.behaviours.len() + *hook as usize));
        let hook = Hook::ALL.into_iter().rev().filter(asked).find(has_child);
        (hook.filter(|&hook| over || Some(hook) >= playing), over)
    }

    fn choose(&self, run: &mut Run<'_>, dt: f64, changes: &mut Changes) {
        run.character.block[self.state].left -= dt;
        let current = self.current(run.view());
        match (self.hook(current), self.read_hooks(run, self.hook(current))) {
            (_, (Some(hook), _)) => {
                let to = self.behaviours.len() + hook as usize;
                self.note(run, to, Cause::Hook);
                return self.go(run, to, 0.0, changes);
            }
            (Some(_), (None, false)) => return,
            (Some(hook), (None, true)) => {
                let played_once = matches!(hook, Hook::Drop | Hook::ClickEnd);
                let late = if played_once { -run.character.block[self.state].left } else { 0.0 };
                self.note(run, self.rest.into(), Cause::Rest);
                let rest = self.or_successor(run, self.rest.into());
                self.go(run, rest, late, changes);
            }
            (None, _) => {
                let (next, previous) = (run.bool(self.next), run.bool(self.previous));
                let to = match next != previous {
                    true => self.neighbour(run, current, next),
                    false if self.is_enabled(run, current) => None,
                    false => self.decide(run, current),
                };
                if let Some(to) = to {
                    if next != previous {
                        self.note(run, to, if next { Cause::Next } else { Cause::Previous });
                    }
                    self.go(run, to, 0.0, changes);
                }
            }
        }
        for _ in 0..MOST_DECISIONS {
            let left = run.character.block[self.state].left;
            if left > TIME_TOLERANCE || dt == 0.0 {
                return;
            }
            let Some(to) = self.decide(run, self.current(run.view())) else { break };
            self.go(run, to, -left, changes);
        }
        let state = &mut run.character.block[self.state];
        state.left = state.left.max(0.0);
    }
}

impl Node for Matrix {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.machine.is_filled(view)
    }

    fn branches(&self, view: View<'_>) -> usize {
        self.machine.branches(view)
    }

    fn branch(&self, view: View<'_>, index: usize) -> Option<PoseIx> {
        self.machine.branch(view, index)
    }

    fn branch_weight(&self, view: View<'_>, index: usize) -> f32 {
        let block = &view.character.block;
        let mut weights =
            self.machine.stack.states(block).skip(index).map(|state| block[state].blend_weight());
        let own = weights.next().unwrap_or(0.0);
        weights.fold(own, |share, above| share * (1.0 - above))
    }

    fn leading_branch(&self, view: View<'_>) -> Option<PoseIx> {
        self.machine.leading_branch(view)
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        self.machine.clock(view)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.machine.make_way(run, self.machine.stack.entry, true);
        let start = self.current(run.view());
        self.note(run, start, Cause::Start);
        let first = self.or_successor(run, start);
        self.machine.enter(run, self.state(first), StateProgress::default());
        run.character.block[self.state] =
            MatrixState { left: self.hold(run.view(), first), ..MatrixState::default() };
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        self.machine.seek(run, sync);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = self.machine.play(run, step);
        if step.outgoing {
            return moved;
        }
        let mut changes = Changes::default();
        if !step.starting {
            self.choose(run, step.dt, &mut changes);
        }
        let current = self.current(run.view());
        if changes.started {
            let weight = step.weight * run.character.block[self.state(current)].blend_weight();
            run.advance_state(self.state(current), Step::arrival(weight), true);
        }
        let walks = self.hook(current).is_none() && self.is_enabled(run, current);
        let mobility = if walks { self.behaviours[current].mobility.signum() } else { 0 };
        run.frame.mobility = run.frame.mobility.filter(|&other| other != 0).or(Some(mobility));
        moved
    }

    fn leave(&self, run: &mut Run<'_>) -> bool {
        self.machine.leave(run)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.machine.record(run)
    }

    fn is_sound(&self, block: &Block) -> bool {
        self.machine.is_sound(block)
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        self.machine.resume(run, previous);
        let Some(before) = previous.node::<Self>() else { return };
        let (block, old) = (&mut run.character.block, &previous.view.character.block);
        block[self.state] = old[before.state];
        // What was observed under other weights says nothing about these.
        if self.behaviours.iter().map(|it| &it.weights).eq(before.behaviours.iter().map(|it| &it.weights)) {
            block[self.counts].copy_from_slice(&old[before.counts]);
        }
    }
}
