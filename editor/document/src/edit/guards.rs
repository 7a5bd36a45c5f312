//! The pieces from which edits that restructure a machine keep its behaviour.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::transaction::Change;
use super::{Refusal, Transaction};
use crate::kinds::{And, EventPresent, Not, State, Transition, Variant};
use crate::reflect::Input;
use crate::{Document, Key, Name, Part, Scope, Spot};

/// Takes `wanted` as an ID, with a number after it if that is taken.
fn claim_id(taken: &mut HashSet<Name>, wanted: &str) -> Name {
    Name(crate::free_name(&wanted.to_lowercase().replace(' ', "_"), '_', |id| taken.insert(id.into())))
}

impl Document {
    /// The keys of the transitions in a conduit's logic, or among a machine's global ones, in order.
    pub(super) fn transitions_in(&self, scope: &Scope) -> Vec<Key> {
        self.all::<Transition>(scope).map(|(key, _)| key.clone()).collect()
    }

    /// `wanted` as an ID that nothing mentions yet.
    pub(super) fn unused_id(&self, wanted: &str) -> Name {
        claim_id(&mut self.taken_ids(), wanted)
    }

    fn taken_ids(&self) -> HashSet<Name> {
        self.names().into_iter().cloned().collect()
    }

    /// The tags that one state has, and that nothing else emits.
    fn unique_tags(&self) -> HashSet<Name> {
        let states = || self.items().filter_map(|(_, item)| State::of(&item.kind));
        let of_clips = self.markup().values().flat_map(|markup| markup.heard_events()).map(|event| &event.id);
        let of_states = states().flat_map(|state| &state.events).map(|event| &event.id);
        let mut shared: HashSet<&Name> = of_clips.chain(of_states).collect();
        let mut tags = HashSet::default();
        for state in states() {
            shared.extend(BTreeSet::from_iter(&state.tags).into_iter().filter(|&tag| !tags.insert(tag)));
        }
        tags.into_iter().filter(|tag| !tag.0.is_empty() && !shared.contains(tag)).cloned().collect()
    }
}

impl Transaction<'_> {
    /// Moves an item to the end of another scope, keeping its key and position.
    pub(super) fn move_to(&mut self, key: &Key, scope: &Scope) -> Result<(), Refusal> {
        let kind = self.item(key).ok_or_else(Refusal::gone)?.kind.clone();
        self.put(key, scope.clone(), self.next_rank(scope), kind);
        Ok(())
    }

    /// Moves all that a canvas holds to another, where it is given a free place.
    pub(super) fn move_contents(&mut self, from: &Scope, to: &Scope) -> Result<(), Refusal> {
        for key in self.children(from).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.move_to(&key, to)?;
            let spot = Spot::from(key);
            if self.position(&spot).is_some() {
                self.change(Change::Position(spot, None));
            }
        }
        Ok(())
    }

    /// A node that is true while one of these states is current, or has just been left.
    pub(super) fn add_is_in(&mut self, scope: &Scope, states: &[&Key]) -> Result<Key, Refusal> {
        let (unique, mut taken, mut ids) = (self.unique_tags(), None, Vec::new());
        for state in states {
            let own = self.get::<State>(state).and_then(|it| it.tags.iter().find(|tag| unique.contains(tag)));
            let tag = own.cloned().unwrap_or_else(|| {
                claim_id(taken.get_or_insert_with(|| self.taken_ids()), &format!("in {}", self.title(state)))
            });
            self.update(state, |state: &mut State| {
                state.tags.extend((!state.tags.contains(&tag)).then(|| tag.clone()))
            })?;
            ids.push(tag);
        }
        Ok(self.add(scope, EventPresent { ids, ..EventPresent::default() }))
    }

    /// Copies nodes, with those that feed them, to a canvas that they do not lie on yet.
    pub(super) fn bring(&mut self, nodes: &[Key], scope: &Scope) -> Result<Vec<Key>, Refusal> {
        let bring = |node: &Key| match self.item(node) {
            Some(item) if item.scope != *scope => self.copy_with_inputs(node, scope),
            _ => Ok(node.clone()),
        };
        nodes.iter().map(bring).collect()
    }

    /// The condition that all these nodes are true.
    pub(super) fn add_all_of(&mut self, scope: &Scope, mut nodes: Vec<Key>) -> Input<bool> {
        if nodes.len() > 1 {
            return Input::wired(
                self.add(scope, And { inputs: nodes.into_iter().map(Input::wired).collect() }),
            );
        }
        nodes.pop().map_or(true.into(), Input::wired)
    }

    /// A node that is true unless all these are.
    pub(super) fn add_not_all(&mut self, scope: &Scope, nodes: Vec<Key>) -> Key {
        let input = self.add_all_of(scope, nodes);
        self.add(scope, Not { input })
    }

    /// Makes a transition wait for these nodes too. The nodes of its present condition stay as they are.
    pub(super) fn require(&mut self, transition: &Key, guards: Vec<Key>) -> Result<(), Refusal> {
        let scope = self.item(transition).ok_or_else(Refusal::gone)?.scope.clone();
        let present = self.get::<Transition>(transition).ok_or_else(Refusal::gone)?.condition.clone();
        if guards.is_empty() || present == false.into() {
            return Ok(());
        }
        let condition = self.add_all_of(&scope, present.source.into_iter().chain(guards).collect());
        self.update(transition, |way: &mut Transition| way.condition = condition)
    }

    /// Copies a global transition to the end of a conduit.
    pub(super) fn copy_into_conduit(&mut self, global: &Key, conduit: &Key) -> Result<Key, Refusal> {
        let copy = self.copy_with_inputs(global, &conduit.scope(Part::Logic))?;
        self.update(&copy, |way: &mut Transition| (way.to, way.restart) = (None.into(), false)).map(|()| copy)
    }
}
