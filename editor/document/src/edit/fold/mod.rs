//! Folding states into a nested machine.
//!
//! The ways between states are first listed with the states that they apply from, then moved, and last
//! given the guards that make them apply from the same states, in the same order of priority.

mod entries;
mod guarding;
mod rerouting;
mod rivals;
mod state_set;
mod times;

use std::collections::BTreeSet;

use foldhash::HashMap;
use glam::Vec2;
use indexmap::IndexSet;

use self::state_set::StateSet;
use super::{Refusal, Transaction};
use crate::arrange::{self, Frames};
use crate::kinds::{Conduit, State, StateMachine, Transition};
use crate::reflect::Input;
use crate::{Document, Key, Part, Spot};

/// The parties to one fold.
struct Fold {
    /// The states being folded.
    group: BTreeSet<Key>,
    /// All the states that the machine had, the folded ones first. A [`StateSet`] has their places here.
    states: IndexSet<Key>,
    /// The group as such a set.
    folded: StateSet,
    /// The machine that they lay in.
    outer: Key,
    /// The new state of that machine.
    holder: Key,
    /// The machine that the new state holds.
    inner: Key,
}

impl Fold {
    fn keys(&self, states: &StateSet) -> Vec<&Key> {
        states.iter().map(|state| &self.states[state]).collect()
    }
}

/// A transition as it behaved before the fold.
#[derive(Clone)]
struct Way {
    /// The transition that does its work: at first itself, later perhaps a copy.
    transition: Key,
    /// The states in which it is checked.
    sources: StateSet,
    target: Key,
    /// Of two ways from one state, the lower is checked first.
    priority: usize,
    /// Its condition, without guards.
    condition: Input<bool>,
    has_window: bool,
}

impl Transaction<'_> {
    /// Moves states of one machine into a new machine, and returns the new state that holds it.
    ///
    /// The states keep their keys, their positions and the conduits among them. Every other conduit,
    /// global transition, block and entry override is led to or from the new state, with tags, entry
    /// overrides and added conditions where it takes them to visit the same states on the same inputs.
    ///
    /// That cannot be exact in these cases:
    /// - The folded states blend out as one. A transition that is not forced waits for all of them to
    ///   have blended out, and for none once they have been left and entered again.
    /// - A way in blends the new state, so the folded state's own entry and fully-in events come as
    ///   if it had cut in.
    /// - A transition that is passed over for its window, a target still blending out or an empty slot
    ///   can rank differently against another whose condition holds in the same update.
    /// - On a way out, Hold and Ease start with the new state, and so does Time in state unless it is
    ///   compared with a typed number.
    /// - An entry override cannot read the time of the state just left. Where that alone tells two ways
    ///   in apart, the fold is refused; where it is a part of the difference, the rest decides.
    pub fn fold_states(&mut self, states: &[Key]) -> Result<Key, Refusal> {
        let outer = self.common_machine(states)?;
        let canvas = outer.scope(Part::States);
        let group: BTreeSet<Key> = states.iter().cloned().collect();
        let all = self.all::<State>(&canvas).map(|(key, _)| key);
        let states: IndexSet<Key> = group.iter().chain(all).cloned().collect();
        let ways = self.ways(&outer, &states);
        self.settle(&canvas);
        let frames = arrange::frames(self, &canvas);

        let name = self.unused_name(&canvas, "Group");
        let holder = self.add(&canvas, State { name, ..State::default() });
        let inner = self.add(&holder.scope(Part::Pose), StateMachine::default());
        self.update(&holder, |state: &mut State| state.pose = inner.clone().into())?;
        let fold = Fold { folded: (0..group.len()).into(), group, states, outer, holder, inner };
        fold.group.iter().try_for_each(|state| self.move_to(state, &fold.inner.scope(Part::States)))?;

        self.lead_entries(&fold, &ways)?;
        let ways = self.reroute(&fold, ways)?;
        self.guard(&fold, &ways)?;
        self.place_fold(&fold, &frames);
        Ok(fold.holder)
    }

    /// The new state takes the place of the folded one nearest their middle, and the new machine's boxes
    /// stand to the left of them all.
    fn place_fold(&mut self, fold: &Fold, frames: &Frames) {
        let corners: Vec<Vec2> =
            fold.group.iter().filter_map(|state| Some(frames.get(&state.clone().into())?.min)).collect();
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let nearest = corners.iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        self.place(fold.holder.clone().into(), nearest.copied().unwrap_or_default());
        let corner = corners.into_iter().reduce(Vec2::min).unwrap_or_default();
        self.place(Spot::Box(fold.inner.scope(Part::Entry)), corner + Vec2::new(-200.0, 8.0));
        self.place(Spot::Box(fold.inner.scope(Part::Global)), corner + Vec2::new(-200.0, 88.0));
    }
}

impl Document {
    fn common_machine(&self, states: &[Key]) -> Result<Key, Refusal> {
        let mut machines = BTreeSet::new();
        for state in states {
            self.item(state).ok_or_else(Refusal::gone)?;
            machines.insert(self.get::<State>(state).and(self.machine_of(state)).ok_or_else(|| {
                Refusal(format!("{} is not a state. Select only states to fold.", self.title(state)))
            })?);
        }
        match Vec::from_iter(machines)[..] {
            [machine] => Ok(machine.clone()),
            [] => Err(Refusal("There is nothing to fold. Select some states first.".into())),
            _ => Err(Refusal("These states lie in different machines. Select states of one machine.".into())),
        }
    }

    /// A machine's conduits that have both ends, in order, each with its source and target.
    fn joined(&self, machine: &Key) -> Vec<(Key, Key, Key)> {
        let conduits = self.all::<Conduit>(&machine.scope(Part::States));
        conduits
            .filter_map(|(key, it)| Some((key.clone(), it.from.key.clone()?, it.to.key.clone()?)))
            .collect()
    }

    /// A machine's transitions in the order of checking, with their sources among `states`.
    fn ways(&self, machine: &Key, states: &IndexSet<Key>) -> Vec<Way> {
        let mut ways = Vec::new();
        let mut list = |key: &Key, way: &Transition, sources, target: &Key| {
            ways.push(Way {
                transition: key.clone(),
                sources,
                target: target.clone(),
                priority: ways.len(),
                condition: way.condition.clone(),
                has_window: way.window.is_some(),
            });
        };
        let mut replaced_in = HashMap::<Key, Vec<usize>>::default();
        for (conduit, from, to) in self.joined(machine) {
            let from = states.get_index_of(&from);
            for (key, way) in self.all::<Transition>(&conduit.scope(Part::Logic)) {
                list(key, way, StateSet::from_iter(from), &to);
            }
            replaced_in.entry(to).or_default().extend(from);
        }
        for (key, way) in self.all::<Transition>(&machine.scope(Part::Global)) {
            let Some(to) = way.to.get() else { continue };
            let itself = states.get_index_of(to).filter(|_| !way.restart);
            let exceptions: StateSet =
                replaced_in.get(to).into_iter().flatten().copied().chain(itself).collect();
            list(key, way, &StateSet::from(0..states.len()) - &exceptions, to);
        }
        ways
    }
}
