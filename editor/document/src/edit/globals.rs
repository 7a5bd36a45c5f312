//! Turning like conduits into a global transition.

use super::{Refusal, Transaction};
use crate::graph::likeness::unwired;
use crate::kinds::{Conduit, State, Transition};
use crate::{Document, Key, Part};

impl Document {
    /// The conduits with this one's target, transitions and conditions, itself included, in their order.
    pub fn like_conduits(&self, conduit: &Key) -> Vec<Key> {
        let Some(item) = self.get::<Conduit>(conduit).and(self.item(conduit)) else { return Vec::new() };
        let all = self.all::<Conduit>(&item.scope).map(|(key, _)| key);
        all.filter(|other| *other == conduit || self.difference(conduit, other).is_none()).cloned().collect()
    }

    /// The first way in which two conduits are unlike, in words.
    fn difference(&self, a: &Key, b: &Key) -> Option<String> {
        if self.get::<Conduit>(a)?.to != self.get::<Conduit>(b)?.to {
            return Some("lead to different states".into());
        }
        let [a, b] = [a, b].map(|conduit| self.transitions_in(&conduit.scope(Part::Logic)));
        if a.len() != b.len() {
            return Some(format!("have {} and {} transitions", a.len(), b.len()));
        }
        let (a, b) = a.iter().zip(&b).find(|(a, b)| !self.same_logic(a, b))?;
        let (a, b) = (self.get::<Transition>(a)?, self.get::<Transition>(b)?);
        let same_condition = match (&a.condition.source, &b.condition.source) {
            (Some(a), Some(b)) => self.same_logic(a, b),
            _ => a.condition == b.condition,
        };
        if !same_condition {
            let [a, b] = [a, b].map(|way| self.condition_text(&way.condition));
            return Some(format!("have different conditions, `{a}` and `{b}`"));
        }
        let but_for_length =
            |way: &Transition| unwired(&Transition { length: 0.0.into(), ..way.clone() }.into());
        let settings = [
            ("Length", but_for_length(a) == but_for_length(b)),
            ("Cut to source", a.cut_to_source != b.cut_to_source),
            ("Window", a.window != b.window),
            ("Easing", a.easing != b.easing),
            ("Start", a.start != b.start),
            ("Sync offset", a.sync_offset != b.sync_offset),
            ("Synchronised", a.synchronised != b.synchronised),
            ("Root motion", a.root_motion != b.root_motion),
            ("Forced", a.forced != b.forced),
        ];
        let setting =
            settings.into_iter().find(|(_, differs)| *differs).map_or("a setting", |(name, _)| name);
        Some(format!("differ in {setting}"))
    }

    /// The target of conduits that one global transition can replace.
    fn common_target(&self, conduits: &[Key]) -> Result<Key, Refusal> {
        let first =
            conduits.first().ok_or_else(|| Refusal("Select the conduits to replace first.".into()))?;
        for conduit in conduits {
            let title = self.item(conduit).map(|_| self.title(conduit)).ok_or_else(Refusal::gone)?;
            if self.get::<Conduit>(conduit).is_none() {
                return Err(Refusal(format!("{title} is not a conduit. Select only conduits.")));
            }
            if let Some(difference) = self.difference(first, conduit) {
                let first = self.title(first);
                return Err(Refusal(format!(
                    "{first} and {title} {difference}. Make them alike, or leave one out."
                )));
            }
        }
        let target = self.get::<Conduit>(first).and_then(|it| it.to.get()).ok_or_else(Refusal::gone)?;
        if self.transitions_in(&first.scope(Part::Logic)).is_empty() {
            return Err(Refusal(format!("{} has no transitions. Add one first.", self.title(first))));
        }
        if self.globals_to(target).next().is_some() {
            return Err(Refusal(format!(
                "{} has a global transition already, which these conduits override. Delete that one first.",
                self.title(target)
            )));
        }
        Ok(target.clone())
    }
}

impl Transaction<'_> {
    /// Replaces [like conduits](Document::like_conduits) by a global transition for each of their
    /// transitions, and returns the first.
    ///
    /// Behaviour is kept: a state that had no conduit to the target gets a block, and a conduit that was
    /// checked after a replaced one waits for that one's condition to be false. It does not wait for a
    /// transition with a window, and it waits even while the target cannot be entered.
    pub fn conduits_to_global(&mut self, conduits: &[Key]) -> Result<Key, Refusal> {
        let target = self.common_target(conduits)?;
        let machine = self.machine_of(&target).ok_or_else(Refusal::gone)?.clone();
        let (canvas, globals) = (machine.scope(Part::States), machine.scope(Part::Global));
        let states = self.all::<State>(&canvas).map(|(state, _)| state);
        let shut: Vec<Key> = states
            .filter(|state| **state != target && self.conduit(state, &target).is_none())
            .cloned()
            .collect();
        let restart = self.conduit(&target, &target).is_some_and(|own| conduits.contains(own));
        conduits.iter().try_for_each(|conduit| self.keep_priority(conduit, conduits))?;

        let logic = conduits[0].scope(Part::Logic);
        let (moved, older) = (self.transitions_in(&logic), self.transitions_in(&globals));
        self.move_contents(&logic, &globals)?;
        // As conduits they came before every global transition.
        older.iter().try_for_each(|global| self.move_to(global, &globals))?;
        for key in &moved {
            self.update(key, |way: &mut Transition| {
                (way.to, way.restart) = (target.clone().into(), restart)
            })?;
        }
        self.remove(conduits)?;
        shut.iter().try_for_each(|state| self.block(state, &target).map(drop))?;
        moved.into_iter().next().ok_or_else(Refusal::gone)
    }

    /// Makes the later conduits from the same state yield to this one, which will be checked after them.
    fn keep_priority(&mut self, conduit: &Key, replaced: &[Key]) -> Result<(), Refusal> {
        let canvas = &self.item(conduit).ok_or_else(Refusal::gone)?.scope;
        let from = &self.get::<Conduit>(conduit).ok_or_else(Refusal::gone)?.from;
        let later = self.all::<Conduit>(canvas).skip_while(|(key, _)| *key != conduit);
        let later = later.filter(|(key, it)| it.from == *from && !replaced.contains(key));
        let later: Vec<_> = later.map(|(key, _)| key.scope(Part::Logic)).collect();
        let own = self.all::<Transition>(&conduit.scope(Part::Logic)).filter(|(_, way)| way.window.is_none());
        let conditions: Vec<_> = own.map(|(_, way)| way.condition.clone()).collect();
        for scope in later {
            for key in self.transitions_in(&scope) {
                let theirs = self.get::<Transition>(&key).ok_or_else(Refusal::gone)?.condition.clone();
                let mut guards = Vec::new();
                for condition in &conditions {
                    if self.can_coincide(condition, &theirs) {
                        let copy = self.bring(condition.source.as_slice(), &scope)?;
                        guards.push(self.add_not_all(&scope, copy));
                    }
                }
                self.require(&key, guards)?;
            }
        }
        Ok(())
    }
}
