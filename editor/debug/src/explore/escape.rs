//! Looking for states that no input leads out of.

use limber_runtime::Id;
use limber_runtime::parts::TransitionDef;
use rand::RngExt;

use super::controls::pick;
use super::search::{Game, Manner, Search};
use super::{ExploreError, Trail};
use crate::script::Actor;

/// How many games try to leave a state before it counts as stuck, and the most for one with very many ways out.
const ATTEMPTS: [usize; 2] = [24, 200];
/// Each makes so many moves, since a way out can need inputs in some order.
const MOVES: usize = 3;

/// A state that could not be left, with the inputs that lead into it.
pub(super) struct Trap {
    pub state: Id,
    pub arrival: Trail,
    /// The same, until the state has played through.
    pub trail: Trail,
}

impl<'a> Search<'a> {
    /// Tries each state that has been reached. Those that have been left before are tried too while the budget lasts,
    /// since a way out can close, as a window does at the end of a clip.
    pub fn traps(
        &mut self,
        budget: usize,
        go_on: &dyn Fn() -> Result<(), ExploreError>,
    ) -> Result<Vec<Trap>, ExploreError> {
        let chart = self.stage.chart.clone();
        let mut states: Vec<Id> = self.ledger.arrivals.keys().copied().collect();
        states.retain(|&state| chart.key(state).is_some() && chart.exits(state).next().is_some());
        states.sort_by_key(|state| (self.ledger.left.contains(state), self.ledger.arrivals[state].frames));
        let (end, mut traps) = (self.frames.saturating_add(budget / 2), Vec::new());
        for state in states {
            go_on()?;
            if self.frames > end && self.ledger.left.contains(&state) {
                continue;
            }
            let arrival = self.ledger.arrivals[&state].trail();
            if let Some(trail) = self.trapped(&arrival, state) {
                traps.push(Trap { state, arrival, trail });
            }
        }
        Ok(traps)
    }

    /// The inputs that go on from an arrival until its state has played through, if none lead out from there.
    pub fn trapped(&mut self, arrival: &Trail, state: Id) -> Option<Trail> {
        let mut game = Game::new(Actor::new(&self.stage, arrival.seed), arrival.seed);
        self.follow(&mut game, arrival);
        let frames = self.patience(&game, state, None);
        let has_left = self.play(&mut game, frames, |actor| !actor.is_in(state));
        (!has_left && self.is_stuck(&game.actor, state)).then_some(game.trail)
    }

    /// A way out of a state around it counts too.
    pub fn is_stuck(&mut self, actor: &Actor<'a>, state: Id) -> bool {
        let chart = self.stage.chart.clone();
        if !actor.is_in(state) || chart.exits(state).next().is_none() {
            return false;
        }
        let sources = [state].into_iter().chain(chart.states_around(state));
        let ways: Vec<(Id, &TransitionDef)> =
            sources.flat_map(|from| chart.exits(from).map(move |way| (from, way))).collect();
        let attempts = (2 * ways.len()).clamp(ATTEMPTS[0], ATTEMPTS[1]);
        for &first in ways.iter().cycle().take(attempts) {
            let (mut game, mut next) = (Game::new(actor.fork(), 0), first);
            for count in 0..MOVES {
                let manner = Manner { is_patient: count == 0, is_insistent: self.dice.random() };
                self.attempt(&mut game, next.0, next.1, manner);
                if !game.actor.is_in(state) {
                    return false;
                }
                game.give(self.controls.any(&mut self.dice));
                if self.play(&mut game, 30, |actor| !actor.is_in(state)) {
                    return false;
                }
                next = *pick(&mut self.dice, &ways).unwrap_or(&first);
            }
        }
        true
    }
}
