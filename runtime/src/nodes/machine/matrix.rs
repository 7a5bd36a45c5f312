//! The behaviour matrix: a machine that draws its next state from a table of weights.

use serde::{Deserialize, Serialize};

use super::defs::{Easing, MachineDef};
use super::{MachineCell, StateCell};
use crate::clock::Clock;
use crate::instance::reload::Previous;
use crate::nodes::{Node, PoseOp, push_cell};
use crate::plain::plain;
use crate::program::layout::{Layout, Outlook};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, StateIx, ValueIx};
use crate::random::roulette;
use crate::run::{Here, Moved, Run, Shown, Step, View};
use crate::{Graph, TIME_TOLERANCE};

/// A longer update drops the rest of its time, so that no time step can hang a game.
const MOST_DECISIONS: usize = 10_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatrixDef {
    /// Holds a state for each behaviour, and then one for each [`Hook`]. It starts in its entry state.
    pub machine: MachineDef,
    pub behaviours: Vec<Behaviour>,
    /// The behaviour that `activation` acts on, and that follows a hook.
    pub rest: u16,
    pub activation: ValueIx,
    pub min_hold: f32,
    pub blend: f32,
    pub next: ValueIx,
    pub previous: ValueIx,
    pub pressed: ValueIx,
    pub dragged: ValueIx,
    pub landed: ValueIx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Behaviour {
    pub enabled: ValueIx,
    pub scale: ValueIx,
    pub mobility: i8,
    /// Its row: the weight of each behaviour to follow it.
    pub weights: Vec<f32>,
}

/// What the player can do to the character, from the lowest priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    ClickStart,
    ClickEnd,
    Drop,
    Drag,
}

impl Hook {
    pub const ALL: [Self; 4] = [Self::ClickStart, Self::ClickEnd, Self::Drop, Self::Drag];
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MatrixCell {
    /// The seconds until the next decision, or until a hook has played once.
    pub left: f64,
    /// Where its table of observed draws begins.
    pub counts: u32,
    pressed: bool,
    /// This press has turned into a drag, so its release is no click.
    press_dragged: bool,
    /// Between a drag and its landing.
    airborne: bool,
}

plain!(MatrixCell { left, counts, pressed, press_dragged, airborne });

/// The changes of state in one update.
#[derive(Default)]
struct Changes {
    blended: bool,
    started: bool,
}

impl MatrixDef {
    /// The most behaviours that a matrix can have.
    pub const MAX_BEHAVIOURS: usize = 64;

    /// What an activation does to the weight of the rest state.
    pub fn activation_factor(activation: f64) -> f64 {
        (2.0 - activation.clamp(0.0, 16.0) / 8.0).max(0.05)
    }

    fn state(&self, index: usize) -> StateIx {
        StateIx(self.machine.first_state.0 + index as u32)
    }

    /// The index of the current behaviour or hook.
    pub(crate) fn current(&self, view: View<'_>, here: Here) -> usize {
        self.machine.current(view, here).at() - self.machine.first_state.at()
    }

    fn hook(&self, index: usize) -> Option<Hook> {
        index.checked_sub(self.behaviours.len()).map(|hook| Hook::ALL[hook])
    }

    pub(crate) fn cell<'a>(run: &'a mut Run<'_>, here: Here) -> &'a mut MatrixCell {
        let cells = &mut run.character.cells;
        &mut cells.matrices[cells.machines[here.cell].matrix as usize]
    }

    pub(crate) fn is_enabled(&self, run: &mut Run<'_>, index: usize) -> bool {
        run.view().can_show(self.state(index)) && run.bool(self.behaviours[index].enabled)
    }

    /// What multiplies a column's weights now.
    pub(crate) fn factor(&self, run: &mut Run<'_>, to: usize) -> f64 {
        let lively =
            if to == self.rest.into() { Self::activation_factor(run.number(self.activation)) } else { 1.0 };
        if self.is_enabled(run, to) { run.number(self.behaviours[to].scale).max(0.0) * lively } else { 0.0 }
    }

    /// The nearest enabled behaviour in one direction round the ring, which may be `from` itself.
    fn neighbour(&self, run: &mut Run<'_>, from: usize, forwards: bool) -> Option<usize> {
        let count = self.behaviours.len();
        let mut ring = (1..=count).map(|steps| (from + if forwards { steps } else { count - steps }) % count);
        ring.find(|&index| self.is_enabled(run, index))
    }

    /// Draws what follows a behaviour. `None`, with no draw, if every one is disabled.
    fn decide(&self, run: &mut Run<'_>, here: Here, from: usize) -> Option<usize> {
        let fallback = if self.is_enabled(run, from) { from } else { self.neighbour(run, from, true)? };
        let (row, draw) = (&self.behaviours[from].weights, run.stream(here).draw());
        let to =
            roulette(row.len(), draw, |to| f64::from(row[to]) * self.factor(run, to)).unwrap_or(fallback);
        let at = Self::cell(run, here).counts as usize + from * row.len() + to;
        run.character.cells.counts[at] = run.character.cells.counts[at].saturating_add(1);
        Some(to)
    }

    /// A behaviour, or what follows it if it is disabled.
    fn or_successor(&self, run: &mut Run<'_>, here: Here, index: usize) -> usize {
        if self.is_enabled(run, index) { index } else { self.decide(run, here, index).unwrap_or(index) }
    }

    /// Goes to a behaviour or a hook, and starts its hold, of which `late` seconds have already passed.
    fn go(&self, run: &mut Run<'_>, here: Here, to: usize, late: f64, changes: &mut Changes) {
        let (machine, state) = (&self.machine, self.state(to));
        let repeats = to == self.current(run.view(), here) && self.hook(to).is_none();
        if repeats && !run.view().state_clock(state).looping {
            run.start_state(state, run.character.cells.states[state.at()]);
            changes.started = true;
        } else if !repeats {
            // Only an update's first change has a source that was ever on show.
            let first = !std::mem::replace(&mut changes.blended, true);
            let blend_length = if first && f64::from(self.blend) > TIME_TOLERANCE { self.blend } else { 0.0 };
            if first && !changes.started {
                run.leave_state(machine.current(run.view(), here));
            }
            machine.make_way(run, here, state, blend_length == 0.0);
            machine.enter(
                run,
                here,
                state,
                StateCell { blend_length, easing: Easing::Linear, ..Default::default() },
            );
            changes.started = true;
        }
        Self::cell(run, here).left = self.hold(run.view(), to) - late;
    }

    fn hold(&self, view: View<'_>, index: usize) -> f64 {
        let least = if self.hook(index).is_some() { 0.0 } else { self.min_hold.into() };
        view.state_clock(self.state(index)).length().max(least)
    }

    /// The hook that the inputs ask for in this update, and whether the one that is playing is over.
    fn read_hooks(&self, run: &mut Run<'_>, here: Here, playing: Option<Hook>) -> (Option<Hook>, bool) {
        let [pressed, dragged, landed] =
            [self.pressed, self.dragged, self.landed].map(|input| run.bool(input));
        let cell = Self::cell(run, here);
        let was = *cell;
        (cell.pressed, cell.press_dragged) = (pressed, pressed && (was.press_dragged || dragged));
        cell.airborne = dragged || (was.airborne && !landed);
        let over = match playing {
            Some(Hook::Drag) => !dragged,
            Some(Hook::ClickStart) => !pressed || dragged,
            Some(_) => was.left <= TIME_TOLERANCE,
            None => false,
        };
        let asked = |hook: &Hook| match hook {
            Hook::Drag => dragged && playing != Some(Hook::Drag),
            Hook::Drop => was.airborne && landed && !dragged,
            Hook::ClickEnd => was.pressed && !pressed && !was.press_dragged && !dragged,
            Hook::ClickStart => pressed && !was.pressed && !dragged,
        };
        let has_child = |hook: &Hook| run.view().can_show(self.state(self.behaviours.len() + *hook as usize));
        let hook = Hook::ALL.into_iter().rev().filter(asked).find(has_child);
        (hook.filter(|&hook| over || Some(hook) >= playing), over)
    }

    fn choose(&self, run: &mut Run<'_>, here: Here, dt: f64, changes: &mut Changes) {
        Self::cell(run, here).left -= dt;
        let current = self.current(run.view(), here);
        match (self.hook(current), self.read_hooks(run, here, self.hook(current))) {
            (_, (Some(hook), _)) => {
                return self.go(run, here, self.behaviours.len() + hook as usize, 0.0, changes);
            }
            (Some(_), (None, false)) => return,
            (Some(hook), (None, true)) => {
                let played_once = matches!(hook, Hook::Drop | Hook::ClickEnd);
                let late = if played_once { -Self::cell(run, here).left } else { 0.0 };
                let rest = self.or_successor(run, here, self.rest.into());
                self.go(run, here, rest, late, changes);
            }
            (None, _) => {
                let (next, previous) = (run.bool(self.next), run.bool(self.previous));
                let to = match next != previous {
                    true => self.neighbour(run, current, next),
                    false if self.is_enabled(run, current) => None,
                    false => self.decide(run, here, current),
                };
                to.inspect(|&to| self.go(run, here, to, 0.0, changes));
            }
        }
        for _ in 0..MOST_DECISIONS {
            let left = Self::cell(run, here).left;
            if left > TIME_TOLERANCE || dt == 0.0 {
                return;
            }
            let Some(to) = self.decide(run, here, self.current(run.view(), here)) else { break };
            self.go(run, here, to, -left, changes);
        }
        let cell = Self::cell(run, here);
        cell.left = cell.left.max(0.0);
    }
}

impl Node for MatrixDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let count = self.behaviours.len();
        let amount = |number: &f32| (0.0..f32::INFINITY).contains(number);
        let inputs = [self.activation, self.next, self.previous, self.pressed, self.dragged, self.landed];
        self.machine.check(limits)
            && self.machine.state_count as usize == count + Hook::ALL.len()
            && (usize::from(self.rest) + 1..=Self::MAX_BEHAVIOURS).contains(&count)
            && self.machine.entry < self.state(count)
            && [self.min_hold, self.blend].iter().all(amount)
            && inputs.into_iter().all(|input| limits.value(input))
            && self.behaviours.iter().all(|it| {
                limits.value(it.enabled)
                    && limits.value(it.scale)
                    && it.weights.len() == count
                    && it.weights.iter().all(amount)
            })
    }

    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.machine.inputs(program, visit);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        layout.add_stream();
        let counts = layout.blank.counts.len();
        layout.blank.counts.resize(counts + self.behaviours.len().pow(2), 0);
        let matrix =
            push_cell(&mut layout.blank.matrices, MatrixCell { counts: counts as u32, ..Default::default() });
        let cell = MachineCell { matrix: matrix as u32, ..MachineCell::new(layout, true) };
        push_cell(&mut layout.blank.machines, cell)
    }

    fn outlook(&self, graph: &Graph, here: Here) -> Outlook {
        self.machine.outlook(graph, here)
    }

    fn branches(&self, view: View<'_>, here: Here) -> usize {
        self.machine.branches(view, here)
    }

    fn branch(&self, view: View<'_>, here: Here, index: usize) -> Option<PoseIx> {
        self.machine.branch(view, here, index)
    }

    fn branch_weight(&self, view: View<'_>, here: Here, index: usize) -> f32 {
        let weight = |state: &StateIx| view.character.cells.states[state.at()].blend_weight();
        let stack = self.machine.stack(view, here);
        stack[index + 1..].iter().fold(weight(&stack[index]), |share, above| share * (1.0 - weight(above)))
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        self.machine.clock(view, here)
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        self.machine.make_way(run, here, self.machine.entry, true);
        let first = self.or_successor(run, here, self.current(run.view(), here));
        self.machine.enter(run, here, self.state(first), StateCell::default());
        let left = self.hold(run.view(), first);
        let cell = Self::cell(run, here);
        *cell = MatrixCell { left, counts: cell.counts, ..MatrixCell::default() };
    }

    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        self.machine.seek(run, here, sync);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let moved = self.machine.play(run, here, step);
        if step.outgoing {
            return moved;
        }
        let mut changes = Changes::default();
        if !step.starting {
            self.choose(run, here, step.dt, &mut changes);
        }
        let current = self.current(run.view(), here);
        if changes.started {
            let weight = step.weight * run.character.cells.states[self.state(current).at()].blend_weight();
            run.advance_state(self.state(current), Step::arrival(weight), true);
        }
        let walks = self.hook(current).is_none() && self.is_enabled(run, current);
        let mobility = if walks { self.behaviours[current].mobility.signum() } else { 0 };
        run.frame.mobility = run.frame.mobility.filter(|&other| other != 0).or(Some(mobility));
        moved
    }

    fn leave(&self, run: &mut Run<'_>, here: Here) -> bool {
        self.machine.leave(run, here)
    }

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        self.machine.record(run, here)
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        self.machine.take_over(run, here, previous, was);
        let old = previous.view;
        let cells = &old.character.cells;
        let before = cells.matrices[cells.machines[old.graph.here(was).1.cell].matrix as usize];
        let cell = Self::cell(run, here);
        *cell = MatrixCell { counts: cell.counts, ..before };
        // What was observed under other weights says nothing about these.
        let rows =
            |def: &'_ Self| def.behaviours.iter().flat_map(|it| it.weights.clone()).collect::<Vec<_>>();
        if matches!(&old.graph.program.poses[was.at()].op, PoseOp::Matrix(def) if rows(def) == rows(self)) {
            let (at, size) = (cell.counts as usize, self.behaviours.len().pow(2));
            run.character.cells.counts[at..][..size]
                .copy_from_slice(&cells.counts[before.counts as usize..][..size]);
        }
    }
}
