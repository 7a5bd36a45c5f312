//! Leads a machine's conduits and global transitions to, from and inside a fold.

use std::collections::BTreeSet;

use super::{Fold, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{Conduit, Transition};
use crate::{Key, Part};

impl Fold {
    /// The state of the outer machine that is current while this one is.
    pub(super) fn seen_from_outside<'a>(&'a self, state: &'a Key) -> &'a Key {
        if self.group.contains(state) { &self.holder } else { state }
    }
}

impl Transaction<'_> {
    /// Returns the ways as they are afterwards: a global transition's work can be shared among copies.
    pub(super) fn reroute(&mut self, fold: &Fold, ways: Vec<Way>) -> Result<Vec<Way>, Refusal> {
        self.reroute_conduits(fold)?;
        let globals = self.transitions_in(&fold.outer.scope(Part::Global));
        let mut rerouted = Vec::new();
        for way in ways {
            if globals.contains(&way.transition) {
                rerouted.extend(self.share_out_global(fold, way)?);
            } else {
                rerouted.push(way);
            }
        }
        Ok(rerouted)
    }

    fn reroute_conduits(&mut self, fold: &Fold) -> Result<(), Refusal> {
        let mut conduits = self.joined(&fold.outer);
        // A block has no priority, so a merged conduit takes the place of the first that has transitions.
        conduits.sort_by_key(|(conduit, ..)| self.transitions_in(&conduit.scope(Part::Logic)).is_empty());
        let mut inside = Vec::new();
        for (conduit, from, to) in conduits {
            match (fold.group.contains(&from), fold.group.contains(&to)) {
                (false, false) => {}
                (true, true) => inside.push(conduit),
                _ => self.join(&conduit, fold.seen_from_outside(&from), fold.seen_from_outside(&to))?,
            }
        }
        inside.iter().try_for_each(|conduit| self.move_to(conduit, &fold.inner.scope(Part::States)))
    }

    /// Gives a conduit new ends, or merges it into the one that has them.
    fn join(&mut self, conduit: &Key, from: &Key, to: &Key) -> Result<(), Refusal> {
        let Some(kept) = self.conduit(from, to).cloned() else {
            return self.set(conduit, Conduit { from: from.clone().into(), to: to.clone().into() });
        };
        self.move_contents(&conduit.scope(Part::Logic), &kept.scope(Part::Logic))?;
        self.remove(std::slice::from_ref(conduit))
    }

    fn share_out_global(&mut self, fold: &Fold, mut way: Way) -> Result<Vec<Way>, Refusal> {
        let mut shares = Vec::new();
        let target = fold.seen_from_outside(&way.target).clone();
        if target == fold.holder {
            let copy = self.copy_with_inputs(&way.transition, &fold.inner.scope(Part::Global))?;
            self.update(&copy, |it: &mut Transition| it.to = way.target.clone().into())?;
            self.update(&way.transition, |it: &mut Transition| {
                (it.to, it.restart) = (target.clone().into(), false)
            })?;
            shares.push(Way { transition: copy, sources: &way.sources & &fold.group, ..way.clone() });
            way.sources = &way.sources - &fold.group;
        }
        // A conduit replaces the global transition for all the folded states, where it did for only one.
        let origins: BTreeSet<Key> =
            way.sources.iter().map(|it| fold.seen_from_outside(it).clone()).collect();
        for origin in origins {
            let Some(conduit) = self.conduit(&origin, &target).cloned() else { continue };
            let transition = self.copy_into_conduit(&way.transition, &conduit)?;
            let (sources, others) =
                way.sources.iter().cloned().partition(|it| *fold.seen_from_outside(it) == origin);
            way.sources = others;
            shares.push(Way { transition, sources, ..way.clone() });
        }
        shares.push(way);
        Ok(shares)
    }
}
