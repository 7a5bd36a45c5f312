//! Keeps the conditions on a state's time to their meaning across a fold.

use std::collections::BTreeSet;

use indexmap::set::Slice;

use super::{Fold, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{And, Compare, Comparison, EventPresent, FullyIn, StateEvent, TimeInState, When, Within};
use crate::reflect::Input;
use crate::{Key, Kind, Part, Scope};

impl Transaction<'_> {
    /// The state that the new machine starts in is fully in at once, so Fully in also waits for the new state.
    pub(super) fn wait_for_holder<'w>(
        &mut self,
        fold: &Fold,
        inside: impl Iterator<Item = &'w Way>,
    ) -> Result<(), Refusal> {
        let id = self.unused_id(&format!("{} fully in", self.title(&fold.holder)));
        let event = StateEvent { id: id.clone(), when: When::FullyIn, ..StateEvent::default() };
        let present = EventPresent { ids: vec![id], within: Within::Anywhere, ..EventPresent::default() };
        for scope in self.canvases_of(inside) {
            for node in self.all::<FullyIn>(&scope).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
                self.add_state_event(&fold.holder, &event)?;
                self.set_fully_in_and(&scope, &node, present.clone())?;
            }
        }
        Ok(())
    }

    /// On a way out, Time in state and Fully in would mean the new state, so they become state events.
    pub(super) fn read_inner_times<'w>(
        &mut self,
        fold: &Fold,
        ways_out: impl Iterator<Item = &'w Way>,
    ) -> Result<(), Refusal> {
        for scope in self.canvases_of(ways_out) {
            // A global transition's nodes also serve the states that stayed outside.
            let count = if scope.part() == Some(Part::Global) { fold.states.len() } else { fold.group.len() };
            for node in self.children(&scope).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
                self.read_as_event(&scope, &node, &fold.states[..count])?;
            }
        }
        Ok(())
    }

    fn read_as_event(&mut self, scope: &Scope, node: &Key, emitters: &Slice<Key>) -> Result<(), Refusal> {
        let (when, seconds, clock) = match self.item(node).map(|item| &item.kind) {
            Some(Kind::FullyIn(_)) => (When::FullyIn, 0.0, None),
            Some(Kind::Compare(Compare { a: Input { source: Some(clock), .. }, is, b }))
                if self.get::<TimeInState>(clock).is_some() && b.source.is_none() =>
            {
                // A timed event counts its own limit as above it, which `>` and `<=` do not.
                let (when, margin) = match is {
                    Comparison::AtLeast => (When::ElapsedAbove, 0.0),
                    Comparison::Above => (When::ElapsedAbove, 1e-4),
                    Comparison::Below => (When::ElapsedBelow, 0.0),
                    Comparison::AtMost => (When::ElapsedBelow, 1e-4),
                    Comparison::Equal | Comparison::NotEqual => return Ok(()),
                };
                (when, (b.constant + margin).max(0.0), Some(clock.clone()))
            }
            _ => return Ok(()),
        };
        let id = self.unused_id(if clock.is_some() { "timer" } else { "fully_in" });
        let event = StateEvent { id: id.clone(), when, seconds, ..StateEvent::default() };
        emitters.iter().try_for_each(|state| self.add_state_event(state, &event))?;
        let present = EventPresent { ids: vec![id], ..EventPresent::default() };
        match clock {
            Some(clock) => {
                self.set(node, present)?;
                if self.users(&clock).is_empty() { self.remove(&[clock]) } else { Ok(()) }
            }
            None => self.set_fully_in_and(scope, node, present),
        }
    }

    fn set_fully_in_and(&mut self, scope: &Scope, node: &Key, event: EventPresent) -> Result<(), Refusal> {
        let inputs = [self.add(scope, FullyIn {}), self.add(scope, event)].map(Input::wired);
        self.set(node, And { inputs: inputs.into() })
    }

    fn canvases_of<'w>(&self, ways: impl Iterator<Item = &'w Way>) -> BTreeSet<Scope> {
        ways.filter_map(|way| Some(self.item(&way.transition)?.scope.clone())).collect()
    }
}
