//! Playing games that are steered by what has not been reached yet.

use std::rc::Rc;

use limber_runtime::parts::{Note, TransitionDef, ValueIx, ValueOp};
use limber_runtime::{Id, ParameterKind};
use rand::{RngExt, SeedableRng};

use super::controls::{Controls, Dice, constant, pick};
use super::ledger::Ledger;
use super::solver::Solver;
use super::{FRAME_RATE, Trail};
use crate::chart::nodes_under;
use crate::script::{Actor, Stage, Step};

/// A game ends after so many moves that reach nothing new.
const MOVES: usize = 8;
/// No wait for a transition lasts more seconds.
const LONGEST_WAIT: f32 = 300.0;
/// A search waits for more frames than this only so many times in one state, and does not count those.
const USUAL_WAIT: usize = 20 * FRAME_RATE as usize;
const LONG_WAITS: usize = 6;
/// A search of the usual length ends early after so many frames that have brought nothing new.
const STALE: usize = 250_000;

pub(super) struct Search<'a> {
    pub stage: Rc<Stage<'a>>,
    pub controls: Controls,
    pub ledger: Ledger,
    pub dice: Dice,
    /// How many have been played.
    pub frames: usize,
    /// How many had been played when a game last reached or saw something new.
    last_news: usize,
    entry_conditions: Vec<ValueIx>,
    /// How many long waits each state has had.
    long_waits: foldhash::HashMap<Id, usize>,
}

/// A character with the inputs that it has had.
pub(super) struct Game<'a> {
    pub actor: Actor<'a>,
    pub trail: Trail,
    frames: usize,
    /// The search's count of frames at which it stops playing.
    deadline: usize,
    /// The states that have started, each after so many frames.
    entered: Vec<(Id, usize)>,
}

impl<'a> Game<'a> {
    pub fn new(actor: Actor<'a>, seed: u64) -> Self {
        Self {
            actor,
            trail: Trail { seed, steps: Vec::new() },
            frames: 0,
            deadline: usize::MAX,
            entered: Vec::new(),
        }
    }

    /// An input that cannot be given, such as one for an empty slot's graph, is left out.
    pub fn give(&mut self, steps: impl IntoIterator<Item = Step>) {
        self.trail.steps.extend(steps.into_iter().filter(|step| self.actor.give(step).is_ok()));
    }
}

/// How an attempt at a transition goes about it.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// It waits for as long as the transition could take.
    pub is_patient: bool,
    /// It keeps firing the triggers and requests, as a player does who waits for a window.
    pub is_insistent: bool,
}

impl<'a> Search<'a> {
    pub fn new(stage: Rc<Stage<'a>>, seed: u64) -> Self {
        let machines = stage.chart.program().poses.iter().filter_map(|node| node.op.machine());
        let entry_conditions = machines.flat_map(|it| &it.entry_overrides).map(|it| it.0).collect();
        let (controls, dice) = (Controls::new(&stage), Dice::seed_from_u64(seed));
        Self {
            stage,
            controls,
            ledger: Ledger::default(),
            dice,
            frames: 0,
            last_news: 0,
            entry_conditions,
            long_waits: Default::default(),
        }
    }

    pub fn usual_frames(&self) -> usize {
        (4000 * self.stage.chart.states_and_transitions().count()).clamp(60_000, 2_000_000)
    }

    pub fn is_stale(&self) -> bool {
        self.frames > self.last_news + STALE
    }

    /// It stops early once the search has played `budget` frames.
    pub fn play_a_game(&mut self, budget: usize) {
        let known = self.ledger.size();
        let start = self.start();
        let mut game =
            Game { deadline: budget, ..Game::new(Actor::monitored(&self.stage, start.seed), start.seed) };
        self.follow(&mut game, &start);
        if start.steps.is_empty() {
            self.set_the_scene(&mut game);
        }
        // A short state is over before a stay is.
        if start.steps.is_empty() || self.dice.random() {
            self.dwell(&mut game);
        }
        let (mut reached, mut moves) = (self.ledger.reached(), 0);
        while (moves < MOVES || self.sees_an_untried_way(&game)) && self.frames < budget {
            self.make_a_move(&mut game);
            self.dwell(&mut game);
            moves = if self.ledger.reached() > reached { 0 } else { moves + 1 };
            reached = self.ledger.reached();
        }
        self.ledger.add_arrivals(game.trail, game.entered);
        if self.ledger.size() > known {
            self.last_news = self.frames;
        }
    }

    /// A game that has come far is costly to play again, so it tries what it finds.
    fn sees_an_untried_way(&self, game: &Game<'a>) -> bool {
        let has_one = |state| self.stage.chart.ways_from(state).any(|way| self.ledger.is_untried(way.key));
        game.actor.current_states().into_iter().any(has_one)
    }

    /// Nothing, or the way to a state that has had little attention.
    fn start(&mut self) -> Trail {
        let (chart, ledger) = (&self.stage.chart, &self.ledger);
        let attention = |(&state, arrival): (&Id, &super::ledger::Arrival)| {
            let is_exhausted = chart
                .state(state)
                .into_iter()
                .flat_map(|it| &it.transitions)
                .all(|way| ledger.has_reached(way.key));
            // A long way costs more to play again.
            let cost = 1 + arrival.frames / 600;
            ((arrival.uses + 1) * cost * if is_exhausted { 4 } else { 1 }, state)
        };
        let neglected = ledger.arrivals.iter().map(attention).min().filter(|_| self.dice.random_bool(0.75));
        match neglected.and_then(|(_, state)| self.ledger.arrivals.get_mut(&state)) {
            Some(arrival) => {
                arrival.uses += 1;
                arrival.trail()
            }
            None => Trail {
                seed: if self.frames == 0 { 0 } else { self.dice.random_range(0..100) },
                steps: Vec::new(),
            },
        }
    }

    pub fn follow(&mut self, game: &mut Game<'a>, trail: &Trail) {
        for step in &trail.steps {
            match step {
                Step::Play(_) => drop(self.play(game, step.frames(), |_| false)),
                input => game.give([input.clone()]),
            }
        }
    }

    /// The inputs before a first frame, which entry overrides and selectors read.
    fn set_the_scene(&mut self, game: &mut Game<'a>) {
        if self.frames > 0 && self.dice.random_bool(0.6) {
            let mut solver_inputs = self.inputs_for(game, None, &[]);
            solver_inputs.extend((0..3).filter_map(|_| self.controls.any(&mut self.dice)));
            game.give(solver_inputs);
        }
    }

    /// Plays until `is_done` accepts a frame, which it returns, or for so many.
    pub fn play(&mut self, game: &mut Game<'a>, frames: usize, is_done: impl Fn(&Actor<'a>) -> bool) -> bool {
        for _ in 0..frames.min(game.deadline.saturating_sub(self.frames)) {
            self.frames += 1;
            let Ok(sightings) = game.actor.play() else { return false };
            game.frames += 1;
            game.trail.wait(1);
            let notes = game.actor.character.notes();
            self.ledger.note(notes);
            for note in notes {
                if let &Note::Entered { state } = note {
                    game.entered.push((state, game.frames));
                }
            }
            sightings.into_iter().for_each(|sighting| self.ledger.add_sighting(sighting, &game.trail));
            if is_done(&game.actor) {
                return true;
            }
        }
        false
    }

    /// Short stays interrupt blends, and long ones show loops, slides and flickers.
    fn dwell(&mut self, game: &mut Game<'a>) {
        let frames = match self.dice.random_range(0..20) {
            0..6 => 1..6,
            6..13 => 6..45,
            13..19 => 45..130,
            _ => 130..400,
        };
        let frames = self.dice.random_range(frames);
        self.play(game, frames, |_| false);
    }

    fn make_a_move(&mut self, game: &mut Game<'a>) {
        // A guest may go at any moment, and among all inputs that one would be rare.
        let guests = game.actor.character.instance.running_guests();
        if let Some(slot) = pick(&mut self.dice, &guests).map(|guest| guest.0)
            && self.dice.random_bool(0.15)
        {
            return game.give([Step::Empty(self.controls.graph_slots[slot].name.clone())]);
        }
        let choice = self.dice.random_range(0..10);
        if choice < 6
            && let Some((from, way)) = self.neglected_way(game)
        {
            self.ledger.count_try(way.key, from);
            let is_new = !self.ledger.has_reached(way.key);
            // A state that never ends must not use up the search, or sound states would be called unreached.
            let is_long = self.patience(game, from, Some(way.condition)) > USUAL_WAIT;
            let may_wait = !is_long || self.long_waits.get(&from).is_none_or(|&count| count < LONG_WAITS);
            let manner = Manner {
                is_patient: self.dice.random_bool(if is_new { 0.4 } else { 0.15 }) && may_wait,
                is_insistent: self.dice.random_bool(if is_new { 0.3 } else { 0.05 }) && may_wait,
            };
            let before = self.frames;
            self.attempt(game, from, &way, manner);
            if self.frames - before > USUAL_WAIT && game.actor.is_in(from) {
                *self.long_waits.entry(from).or_default() += 1;
                self.frames = before + USUAL_WAIT;
            }
        } else if choice < 8
            && let Some([near, across]) = self.controls.crossing(&mut self.dice)
        {
            game.give([near]);
            self.dwell(game);
            game.give([across]);
        } else {
            for _ in 0..self.dice.random_range(1..=2) {
                game.give(self.controls.any(&mut self.dice));
            }
        }
    }

    /// A transition that could start now, with its source.
    fn neglected_way(&mut self, game: &Game<'a>) -> Option<(Id, TransitionDef)> {
        let chart = &self.stage.chart;
        let current = game.actor.current_states();
        let ways = current.iter().flat_map(|&state| chart.ways_from(state).map(move |way| (state, way)));
        let jittered =
            ways.map(|it| (self.ledger.attention(it.1.key, it.0) + self.dice.random_range(0..8), it));
        jittered.min_by_key(|it| it.0).map(|(_, (state, way))| (state, way.clone()))
    }

    /// Inputs under which `wanted` may hold and its rivals do not, and which may choose some machine's entry.
    fn inputs_for(&mut self, game: &Game<'a>, wanted: Option<ValueIx>, rivals: &[ValueIx]) -> Vec<Step> {
        let entry = pick(&mut self.dice, &self.entry_conditions).filter(|_| self.dice.random_bool(0.3));
        let (instance, fills_the_slots) = (&game.actor.character.instance, self.dice.random());
        // A state that plays a guest may wait for that to finish.
        let guests = instance.running_guests();
        let for_guest = pick(&mut self.dice, &guests)
            .and_then(|guest| self.controls.graph_slots[guest.0].guest_input(&mut self.dice));
        let mut solver = Solver::new(&self.controls, instance, &mut self.dice);
        if fills_the_slots {
            solver.fill_the_slots();
        }
        rivals.iter().for_each(|&rival| solver.wish(rival, false));
        entry.copied().into_iter().chain(wanted).for_each(|condition| solver.wish(condition, true));
        for_guest.into_iter().chain(solver.steps()).collect()
    }

    /// Sets inputs for a transition, and plays until its source is left or waiting seems useless.
    pub fn attempt(&mut self, game: &mut Game<'a>, from: Id, way: &TransitionDef, manner: Manner) {
        const RIVALS: usize = 8;
        let chart = self.stage.chart.clone();
        let around = chart.states_around(from).chain([from]).flat_map(|state| chart.exits(state));
        let mut rivals: Vec<ValueIx> = around.filter(|it| it.key != way.key).map(|it| it.condition).collect();
        if rivals.len() > RIVALS {
            rivals = (0..RIVALS).filter_map(|_| pick(&mut self.dice, &rivals).copied()).collect();
        }
        if self.dice.random_bool(0.5) {
            rivals.clear();
        }
        let inputs = self.inputs_for(game, Some(way.condition), &rivals);
        let presses: Vec<Step> = inputs.iter().filter(|step| self.is_fleeting(step)).cloned().collect();
        game.give(inputs);

        let has_left = |actor: &Actor<'_>| {
            actor
                .character
                .notes()
                .iter()
                .any(|note| matches!(note, Note::Took { from: left, .. } if *left == from))
        };
        let waits = manner.is_patient || manner.is_insistent;
        let patience = if waits { self.patience(game, from, Some(way.condition)) } else { 12 };
        let interval =
            if manner.is_insistent && !presses.is_empty() { self.dice.random_range(1..=4) } else { 30 };
        for _ in 0..patience.div_ceil(interval) {
            if self.play(game, interval.min(patience), has_left) || !game.actor.is_in(from) {
                return;
            }
            if manner.is_insistent && self.frames < game.deadline {
                game.give(presses.iter().cloned());
            }
        }
    }

    fn is_fleeting(&self, step: &Step) -> bool {
        let (Step::Set(name, _) | Step::Fire(name)) = step else { return false };
        let graph = &self.stage.chart.graph;
        graph.parameter_index(Id::new(name)).is_some_and(|index| graph.parameters()[index].is_fleeting())
    }

    /// The frames in which a state plays through, and the times pass that a condition in it may wait for.
    pub fn patience(&self, game: &Game<'a>, state: Id, condition: Option<ValueIx>) -> usize {
        use limber_runtime::parts::StateMoment::{ElapsedAbove, ElapsedBelow};
        let (chart, program) = (&self.stage.chart, self.stage.chart.program());
        let nodes = condition.map(|condition| nodes_under(program, condition)).unwrap_or_default();
        let tells_time = |node: &ValueIx| {
            let op = &program.values[node.at()].op;
            matches!(op, ValueOp::State(_) | ValueOp::Clock(_) | ValueOp::Ease(_) | ValueOp::Spring(_))
        };
        let seconds_of = |node: &ValueIx| match program.values[node.at()].op {
            ValueOp::Parameter(index) if program.parameters[index as usize].kind == ParameterKind::Float => {
                let value = game.actor.character.instance.value(&program.parameters[index as usize].name);
                if let Some(limber_runtime::Value::Float(number)) = value { Some(number) } else { None }
            }
            _ => constant(program, *node),
        };
        let is_timed = nodes.iter().any(tells_time);
        let compared = nodes.iter().filter(|_| is_timed).filter_map(seconds_of);
        let events = chart.state(state).into_iter().flat_map(|state| &state.events);
        let timed = events.filter_map(|event| match event.1 {
            ElapsedAbove(seconds) | ElapsedBelow(seconds) => Some(seconds),
            _ => None,
        });
        let length = game.actor.character.instance.state_track(state).map(|track| track.length);
        let longest = compared.chain(timed).chain(length).fold(0.0, f32::max);
        ((longest + 1.0).min(LONGEST_WAIT) * FRAME_RATE) as usize
    }
}
