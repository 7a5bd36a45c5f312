//! The pieces from which edits that restructure a machine keep its behaviour.

use super::transaction::Change;
use super::{Refusal, Transaction};
use crate::kinds::{And, EventPresent, Not, State, Transition};
use crate::reflect::Input;
use crate::{Document, Key, Name, Part, Scope, Spot};

impl Document {
    /// The keys of the transitions in a conduit's logic, or among a machine's global ones, in order.
    pub(super) fn transitions_in(&self, scope: &Scope) -> Vec<Key> {
        self.all::<Transition>(scope).map(|(key, _)| key.clone()).collect()
    }

    /// `wanted` as an ID that nothing mentions yet.
    pub(super) fn unused_id(&self, wanted: &str) -> Name {
        let (taken, stem) = (self.names(), wanted.to_lowercase().replace(' ', "_"));
        Name(crate::free_name(&stem, '_', |id| !taken.contains(&Name::from(id))))
    }

    /// A tag of this state that no other state and no clip emits.
    fn own_tag(&self, key: &Key) -> Option<Name> {
        let emitted_elsewhere = |tag: &Name| {
            let mut states = self.items().filter_map(|(other, _)| Some((other, self.get::<State>(other)?)));
            let mut clip_events = self.markup().values().flat_map(|markup| markup.heard_events());
            clip_events.any(|event| event.id == *tag)
                || states.any(|(other, state)| {
                    (other != key && state.tags.contains(tag)) || state.events.iter().any(|it| it.id == *tag)
                })
        };
        self.get::<State>(key)?.tags.iter().find(|tag| !tag.0.is_empty() && !emitted_elsewhere(tag)).cloned()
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
        let mut ids = Vec::new();
        for state in states {
            let tag =
                self.own_tag(state).unwrap_or_else(|| self.unused_id(&format!("in {}", self.title(state))));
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
