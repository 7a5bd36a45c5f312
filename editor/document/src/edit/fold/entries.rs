//! The entry state and entry overrides that send each way into a fold to its old target.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::rivals::Rivals;
use super::{Fold, StateSet, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{EntryOverride, StateMachine};
use crate::reflect::Input;
use crate::{Key, Part};

/// One way in which the new machine comes to start.
struct Arrival {
    /// The states that it comes from; none if the outer machine is starting.
    sources: StateSet,
    target: Key,
    condition: Input<bool>,
    /// The parts of the condition that an entry override can read; `None` if it never holds.
    readable: Option<Vec<Key>>,
    /// Whether it waits for its source's time, and for nothing that an entry override can read.
    is_opaque: bool,
}

impl Transaction<'_> {
    pub(super) fn lead_entries(&mut self, fold: &Fold, ways: &[Way]) -> Result<(), Refusal> {
        let mut arrivals = self.arrivals_by_transition(fold, ways)?;
        arrivals.extend(self.redirect_overrides(fold)?);
        let old_entry = self.get::<StateMachine>(&fold.outer).and_then(|machine| machine.entry.key.clone());
        let entry = match old_entry.filter(|entry| fold.group.contains(entry)) {
            Some(entry) => {
                self.make_entry(&fold.holder)?;
                arrivals.push(Arrival {
                    sources: StateSet::default(),
                    target: entry.clone(),
                    condition: true.into(),
                    readable: Some(Vec::new()),
                    is_opaque: false,
                });
                entry
            }
            // The commonest target, and of equals the last, needs the fewest overrides.
            None => {
                let targets = || arrivals.iter().map(|arrival| &arrival.target);
                let mut counts = HashMap::<&Key, usize>::default();
                targets().for_each(|target| *counts.entry(target).or_default() += 1);
                let commonest = targets().max_by_key(|target| counts[target]);
                commonest.or(fold.group.first()).ok_or_else(Refusal::gone)?.clone()
            }
        };
        self.make_entry(&entry)?;

        let rivals = Rivals::new(self, arrivals.iter().map(|arrival| &arrival.condition).enumerate());
        let mut source_checks = HashMap::default();
        for (index, arrival) in arrivals.iter().enumerate() {
            let is_rival = |other: &Arrival| {
                other.target != arrival.target && self.can_coincide(&arrival.condition, &other.condition)
            };
            let could_steal = |later: &Arrival| {
                is_rival(later) && (later.sources.is_empty() || !later.sources.is_disjoint(&arrival.sources))
            };
            let comes_from_elsewhere = |other: &Arrival| {
                is_rival(other) && (other.sources.is_empty() || !other.sources.is_subset(&arrival.sources))
            };
            let rivals = || rivals.of(self, &arrival.condition);
            if arrival.target != entry || rivals().any(|other| other > index && could_steal(&arrivals[other]))
            {
                let checks_source = !arrival.sources.is_empty()
                    && rivals().any(|other| comes_from_elsewhere(&arrivals[other]));
                self.add_override(fold, arrival, checks_source.then_some(&mut source_checks))?;
            }
        }
        Ok(())
    }

    fn arrivals_by_transition(&self, fold: &Fold, ways: &[Way]) -> Result<Vec<Arrival>, Refusal> {
        let arrival = |way: &Way| {
            let parts = self.conjuncts(&way.condition);
            let is_timed = way.has_window || parts.iter().flatten().any(|part| self.depends_on_state(part));
            let readable: Option<Vec<Key>> =
                parts.map(|parts| parts.into_iter().filter(|part| !self.depends_on_state(part)).collect());
            Arrival {
                sources: &way.sources - &fold.folded,
                target: way.target.clone(),
                condition: way.condition.clone(),
                is_opaque: is_timed && readable.as_ref().is_some_and(Vec::is_empty),
                readable,
            }
        };
        let inward = ways.iter().filter(|way| fold.group.contains(&way.target));
        let mut arrivals: Vec<Arrival> = inward.map(arrival).filter(|it| !it.sources.is_empty()).collect();
        // An opaque way is known only by none of the others holding.
        arrivals.sort_by_key(|arrival| arrival.is_opaque);
        let opaque = || arrivals.iter().filter(|arrival| arrival.is_opaque);
        for (a, b) in opaque().flat_map(|a| opaque().map(move |b| (a, b))) {
            if let Some(source) = (&a.sources & &b.sources).iter().next().filter(|_| a.target != b.target) {
                let [source, a, b] =
                    [&fold.states[source], &a.target, &b.target].map(|state| self.title(state));
                return Err(Refusal(format!(
                    "Only the time in {source} decides between {a} and {b}, and a nested machine cannot read \
                     it. Fold {source} too, or leave one of the two out."
                )));
            }
        }
        Ok(arrivals)
    }

    /// Leads the outer machine's overrides of folded states to the new state, and returns what they were.
    fn redirect_overrides(&mut self, fold: &Fold) -> Result<Vec<Arrival>, Refusal> {
        let overrides = self.all::<EntryOverride>(&fold.outer.scope(Part::Entry));
        let overrides: Vec<_> = overrides.map(|(key, it)| (key.clone(), it.clone())).collect();
        let mut arrivals = Vec::new();
        for (key, EntryOverride { state, condition }) in overrides {
            let Some(target) = state.key.filter(|state| fold.group.contains(state)) else { continue };
            self.update(&key, |it: &mut EntryOverride| it.state = fold.holder.clone().into())?;
            let readable = self.conjuncts(&condition);
            arrivals.push(Arrival {
                sources: StateSet::default(),
                target,
                condition,
                readable,
                is_opaque: false,
            });
        }
        Ok(arrivals)
    }

    /// With `source_checks` it also asks which state was left, and shares the node for that with other overrides.
    fn add_override(
        &mut self,
        fold: &Fold,
        arrival: &Arrival,
        source_checks: Option<&mut HashMap<StateSet, Key>>,
    ) -> Result<(), Refusal> {
        let Some(readable) = &arrival.readable else { return Ok(()) };
        let scope = fold.inner.scope(Part::Entry);
        let mut parts = self.bring(readable, &scope)?;
        if let Some(checks) = source_checks {
            parts.push(match checks.entry(arrival.sources.clone()) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    new.insert(self.add_is_in(&scope, &fold.keys(&arrival.sources))?).clone()
                }
            });
        }
        let condition = self.add_all_of(&scope, parts);
        self.add(&scope, EntryOverride { state: arrival.target.clone().into(), condition });
        Ok(())
    }
}
