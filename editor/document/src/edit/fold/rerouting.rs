//! Leads a machine's conduits and global transitions to, from and inside a fold.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Fold, StateSet, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{Conduit, Transition};
use crate::{Key, Part};

/// By their targets, and then by their sources.
type Conduits = HashMap<Key, BTreeMap<Key, Key>>;

impl Fold {
    /// The state of the outer machine that is current while this one is.
    fn seen_from_outside<'a>(&'a self, state: &'a Key) -> &'a Key {
        if self.group.contains(state) { &self.holder } else { state }
    }
}

impl Transaction<'_> {
    /// Returns the ways as they are afterwards: a global transition's work can be shared among copies.
    pub(super) fn reroute(&mut self, fold: &Fold, ways: Vec<Way>) -> Result<Vec<Way>, Refusal> {
        self.reroute_conduits(fold)?;
        let globals: HashSet<Key> =
            self.transitions_in(&fold.outer.scope(Part::Global)).into_iter().collect();
        let mut conduits = Conduits::default();
        for (conduit, from, to) in self.joined(&fold.outer) {
            conduits.entry(to).or_default().entry(from).or_insert(conduit);
        }
        let mut rerouted = Vec::new();
        for way in ways {
            if globals.contains(&way.transition) {
                rerouted.extend(self.share_out_global(fold, &conduits, way)?);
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
        let (mut inside, mut merged, mut crossing) = (Vec::new(), Vec::new(), HashMap::default());
        for (conduit, from, to) in &conduits {
            let ends = (fold.seen_from_outside(from), fold.seen_from_outside(to));
            match (fold.group.contains(from), fold.group.contains(to)) {
                (false, false) => {}
                (true, true) => inside.push(conduit),
                _ => match *crossing.entry(ends).or_insert(conduit) {
                    kept if kept == conduit => {
                        self.set(conduit, Conduit { from: ends.0.clone().into(), to: ends.1.clone().into() })?
                    }
                    kept => {
                        self.move_contents(&conduit.scope(Part::Logic), &kept.scope(Part::Logic))?;
                        merged.push(conduit.clone());
                    }
                },
            }
        }
        self.remove(&merged)?;
        inside.iter().try_for_each(|conduit| self.move_to(conduit, &fold.inner.scope(Part::States)))
    }

    fn share_out_global(
        &mut self,
        fold: &Fold,
        conduits: &Conduits,
        mut way: Way,
    ) -> Result<Vec<Way>, Refusal> {
        let mut shares = Vec::new();
        let target = fold.seen_from_outside(&way.target).clone();
        if target == fold.holder {
            let copy = self.copy_with_inputs(&way.transition, &fold.inner.scope(Part::Global))?;
            self.update(&copy, |it: &mut Transition| it.to = way.target.clone().into())?;
            self.update(&way.transition, |it: &mut Transition| {
                (it.to, it.restart) = (target.clone().into(), false)
            })?;
            shares.push(Way { transition: copy, sources: &way.sources & &fold.folded, ..way.clone() });
            way.sources = &way.sources - &fold.folded;
        }
        // A conduit replaces the global transition for all the folded states, where it did for only one.
        for (origin, conduit) in conduits.get(&target).into_iter().flatten() {
            let sources = match *origin == fold.holder {
                true => &way.sources & &fold.folded,
                false => &way.sources & &StateSet::from_iter(fold.states.get_index_of(origin)),
            };
            if !sources.is_empty() {
                let transition = self.copy_into_conduit(&way.transition, conduit)?;
                way.sources = &way.sources - &sources;
                shares.push(Way { transition, sources, ..way.clone() });
            }
        }
        shares.push(way);
        Ok(shares)
    }
}
