//! What the search has reached and seen so far.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use limber_document::Key;
use limber_document::kinds::FindingKind;
use limber_runtime::Id;
use limber_runtime::parts::Note;

use super::Trail;
use crate::chart::Chart;
use crate::monitor::Sighting;

/// The shortest known way into a state.
#[derive(Clone)]
pub(super) struct Arrival {
    /// The states that one game has entered share its trail.
    pub game: Rc<Trail>,
    pub frames: usize,
    /// How many games have gone on from it.
    pub uses: usize,
}

impl Arrival {
    pub fn trail(&self) -> Trail {
        self.game.up_to(self.frames)
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    /// States and transitions.
    reached: HashSet<Id>,
    /// The states that a transition of their own machine has left.
    pub left: HashSet<Id>,
    pub arrivals: BTreeMap<Id, Arrival>,
    /// How often each transition was aimed at, in all and from one state.
    tries: HashMap<(Id, Option<Id>), usize>,
    /// The clearest sighting of each fault.
    pub sightings: BTreeMap<(FindingKind, Key), (Sighting, Trail)>,
}

impl Ledger {
    pub fn has_reached(&self, id: Id) -> bool {
        self.reached.contains(&id)
    }

    /// It grows whenever something new is reached.
    pub fn reached(&self) -> usize {
        self.reached.len()
    }

    /// It grows whenever something new is reached or seen.
    pub fn size(&self) -> usize {
        self.reached.len() + self.sightings.len()
    }

    pub fn note(&mut self, notes: &[Note]) {
        for note in notes {
            match *note {
                Note::Entered { state } => drop(self.reached.insert(state)),
                Note::Took { way, from, .. } => {
                    self.reached.insert(way);
                    self.left.insert(from);
                }
                _ => {}
            }
        }
    }

    /// How much attention a transition has had from a state. One that has never started stays wanting for longer.
    pub fn attention(&self, way: Id, from: Id) -> usize {
        let [all, from_here] =
            [None, Some(from)].map(|from| self.tries.get(&(way, from)).copied().unwrap_or(0));
        if self.has_reached(way) { 8 + 2 * (all + from_here) } else { all }
    }

    /// Whether a transition has neither started nor been aimed at.
    pub fn is_untried(&self, way: Id) -> bool {
        !self.has_reached(way) && !self.tries.contains_key(&(way, None))
    }

    pub fn count_try(&mut self, way: Id, from: Id) {
        for from in [None, Some(from)] {
            *self.tries.entry((way, from)).or_default() += 1;
        }
    }

    /// Takes in a game, with the states that it has entered after so many frames.
    pub fn add_arrivals(&mut self, game: Trail, entered: Vec<(Id, usize)>) {
        let game = Rc::new(game);
        for (state, frames) in entered {
            let known = self.arrivals.entry(state).or_insert(Arrival { game: game.clone(), frames, uses: 0 });
            if frames < known.frames {
                (known.game, known.frames) = (game.clone(), frames);
            }
        }
    }

    pub fn add_sighting(&mut self, sighting: Sighting, trail: &Trail) {
        let cause = (sighting.kind, sighting.place.clone());
        let is_clearer = |(known, _): &(Sighting, Trail)| match (sighting.size, known.size) {
            (Some(size), Some(known)) if size > 1.25 * known => true,
            (Some(size), Some(known)) if size < 0.8 * known => false,
            (Some(size), Some(known_size)) if size < known_size => sighting.frame < known.frame / 4,
            _ => sighting.frame < known.frame,
        };
        if self.sightings.get(&cause).is_none_or(is_clearer) {
            self.sightings.insert(cause, (sighting, trail.clone()));
        }
    }

    /// How many of the document's states and transitions have been reached, and how many there are.
    pub fn coverage(&self, chart: &Chart<'_>) -> (usize, usize) {
        let items = || chart.states_and_transitions();
        (items().filter(|&id| self.has_reached(id)).count(), items().count())
    }
}
