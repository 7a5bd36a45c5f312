//! Adds to rerouted transitions the conditions that keep them to their old sources and priorities.

use std::collections::HashMap;

use super::{Fold, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{EventPresent, State, StateEvent, When};
use crate::{Key, Name, Scope};

impl Fold {
    fn is_inside(&self, way: &Way) -> bool {
        self.group.contains(&way.target) && way.sources.is_subset(&self.group)
    }

    fn is_way_out(&self, way: &Way) -> bool {
        !self.group.contains(&way.target) && !way.sources.is_disjoint(&self.group)
    }
}

impl Transaction<'_> {
    pub(super) fn guard(&mut self, fold: &Fold, ways: &[Way]) -> Result<(), Refusal> {
        let live = |way: &&Way| !way.sources.is_empty() && way.condition != false.into();
        let ways: Vec<&Way> = ways.iter().filter(live).collect();
        // The inner machine runs first, so its transitions are checked before all the outer one's.
        let order = self.ways(&fold.inner).into_iter().chain(self.ways(&fold.outer));
        let order: HashMap<Key, usize> = order.map(|way| way.transition).zip(0..).collect();
        let switched = self.unused_id(&format!("{} switched", self.title(&fold.holder)));

        let inside: Vec<&Way> = ways.iter().copied().filter(|way| fold.is_inside(way)).collect();
        let mut by_source = HashMap::<&Key, Vec<usize>>::new();
        for (index, way) in ways.iter().enumerate() {
            way.sources.iter().for_each(|source| by_source.entry(source).or_default().push(index));
        }

        for &way in &ways {
            let scope = self.item(&way.transition).ok_or_else(Refusal::gone)?.scope.clone();
            let mut guards = Vec::new();
            if way.sources.is_subset(&fold.group) && way.sources != fold.group && fold.is_way_out(way) {
                guards.push(self.add_is_in(&scope, &Vec::from_iter(&way.sources))?);
            }
            let coincides = |edit: &Self, rival: &Way| edit.can_coincide(&rival.condition, &way.condition);
            // Otherwise both machines could each start a transition in one update.
            if fold.is_way_out(way) && inside.iter().any(|rival| coincides(self, rival)) {
                guards.push(self.add_not_switching(fold, &scope, &switched)?);
            }
            // A way that applies from many states is quicker to compare with all others than to look up for each.
            let rivals = match Vec::from_iter(way.sources.iter().take(2))[..] {
                [source] => by_source[source].iter().map(|&index| ways[index]).collect(),
                _ => ways.clone(),
            };
            for rival in rivals {
                let is_overtaken = rival.priority < way.priority
                    && order.get(&rival.transition) > order.get(&way.transition)
                    && !rival.sources.is_disjoint(&way.sources);
                if is_overtaken && !rival.has_window && coincides(self, rival) {
                    guards.push(self.add_yielding(&scope, way, rival)?);
                }
            }
            self.require(&way.transition, guards)?;
        }
        self.wait_for_holder(fold, inside.into_iter())?;
        self.read_inner_times(fold, ways.iter().copied().filter(|way| fold.is_way_out(way)))
    }

    /// A node that is false in the update in which the inner machine starts a transition.
    fn add_not_switching(&mut self, fold: &Fold, scope: &Scope, switched: &Name) -> Result<Key, Refusal> {
        // After that update an exit event is outgoing, and conditions pass over it.
        let event = StateEvent { id: switched.clone(), when: When::Exit, ..StateEvent::default() };
        fold.group.iter().try_for_each(|state| self.add_state_event(state, &event))?;
        let present =
            self.add(scope, EventPresent { ids: vec![switched.clone()], ..EventPresent::default() });
        Ok(self.add_not_all(scope, vec![present]))
    }

    /// A node that is false when `rival` would start.
    fn add_yielding(&mut self, scope: &Scope, way: &Way, rival: &Way) -> Result<Key, Refusal> {
        let mut parts = self.bring(rival.condition.source.as_slice(), scope)?;
        if !way.sources.is_subset(&rival.sources) {
            parts.push(self.add_is_in(scope, &Vec::from_iter(way.sources.intersection(&rival.sources)))?);
        }
        Ok(self.add_not_all(scope, parts))
    }

    pub(super) fn add_state_event(&mut self, state: &Key, event: &StateEvent) -> Result<(), Refusal> {
        self.update(state, |state: &mut State| {
            state.events.extend((!state.events.contains(event)).then(|| event.clone()))
        })
    }
}
