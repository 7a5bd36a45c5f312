//! Adds to rerouted transitions the conditions that keep them to their old sources and priorities.

use foldhash::HashMap;

use super::rivals::Rivals;
use super::{Fold, Way};
use crate::edit::{Refusal, Transaction};
use crate::kinds::{EventPresent, State, StateEvent, When};
use crate::{Key, Name, Scope};

impl Fold {
    fn is_inside(&self, way: &Way) -> bool {
        self.group.contains(&way.target) && way.sources.is_subset(&self.folded)
    }

    fn is_way_out(&self, way: &Way) -> bool {
        !self.group.contains(&way.target) && !way.sources.is_disjoint(&self.folded)
    }
}

impl Transaction<'_> {
    pub(super) fn guard(&mut self, fold: &Fold, ways: &[Way]) -> Result<(), Refusal> {
        let live = |way: &&Way| !way.sources.is_empty() && way.condition != false.into();
        let ways: Vec<&Way> = ways.iter().filter(live).collect();
        // The inner machine runs first, so its transitions are checked before all the outer one's.
        let order =
            [&fold.inner, &fold.outer].into_iter().flat_map(|machine| self.ways(machine, &fold.states));
        let order: HashMap<Key, usize> = order.map(|way| way.transition).zip(0..).collect();
        let order: Vec<Option<usize>> = ways.iter().map(|way| order.get(&way.transition).copied()).collect();
        let switched = self.unused_id(&format!("{} switched", self.title(&fold.holder)));
        let mut is_switch_read = false;

        let rivals_among = |counts: &dyn Fn(&Way) -> bool| {
            let counted = ways.iter().enumerate().filter(|(_, way)| counts(way));
            Rivals::new(self, counted.map(|(index, way)| (index, &way.condition)))
        };
        let (all, inside) = (rivals_among(&|_| true), rivals_among(&|way| fold.is_inside(way)));
        let from_many = rivals_among(&|way| way.sources.single().is_none());
        let mut from_one = HashMap::<usize, Vec<usize>>::default();
        for (index, way) in ways.iter().enumerate() {
            way.sources.single().inspect(|&source| from_one.entry(source).or_default().push(index));
        }

        // The ways come by priority, so one that is checked after all before it has overtaken none.
        let mut last_checked = None;
        for (index, &way) in ways.iter().enumerate() {
            let scope = self.item(&way.transition).ok_or_else(Refusal::gone)?.scope.clone();
            let mut guards = Vec::new();
            if way.sources.is_subset(&fold.folded) && way.sources != fold.folded && fold.is_way_out(way) {
                guards.push(self.add_is_in(&scope, &fold.keys(&way.sources))?);
            }
            let coincides = |edit: &Self, rival: &Way| edit.can_coincide(&rival.condition, &way.condition);
            // Otherwise both machines could each start a transition in one update.
            if fold.is_way_out(way)
                && inside.of(self, &way.condition).any(|rival| coincides(self, ways[rival]))
            {
                guards.push(self.add_not_switching(&scope, &switched));
                is_switch_read = true;
            }
            let is_overtaken =
                |&rival: &usize| ways[rival].priority < way.priority && order[rival] > order[index];
            let mut overtaken: Vec<usize> = match way.sources.single() {
                _ if last_checked < order[index] => Vec::new(),
                Some(source) => {
                    let rivals = from_many.of(self, &way.condition).chain(from_one[&source].iter().copied());
                    rivals.filter(is_overtaken).collect()
                }
                None => all.of(self, &way.condition).filter(is_overtaken).collect(),
            };
            last_checked = last_checked.max(order[index]);
            overtaken.sort_unstable();
            overtaken.dedup();
            for rival in overtaken.into_iter().map(|rival| ways[rival]) {
                if !rival.has_window && !rival.sources.is_disjoint(&way.sources) && coincides(self, rival) {
                    guards.push(self.add_yielding(fold, &scope, way, rival)?);
                }
            }
            self.require(&way.transition, guards)?;
        }
        if is_switch_read {
            // After the update in which it starts, an exit event is outgoing, and conditions pass over it.
            let event = StateEvent { id: switched, when: When::Exit, ..StateEvent::default() };
            fold.group.iter().try_for_each(|state| self.add_state_event(state, &event))?;
        }
        self.wait_for_holder(fold, ways.iter().copied().filter(|way| fold.is_inside(way)))?;
        self.read_inner_times(fold, ways.iter().copied().filter(|way| fold.is_way_out(way)))
    }

    /// A node that is false in the update in which the inner machine starts a transition.
    fn add_not_switching(&mut self, scope: &Scope, switched: &Name) -> Key {
        let present =
            self.add(scope, EventPresent { ids: vec![switched.clone()], ..EventPresent::default() });
        self.add_not_all(scope, vec![present])
    }

    /// A node that is false when `rival` would start.
    fn add_yielding(&mut self, fold: &Fold, scope: &Scope, way: &Way, rival: &Way) -> Result<Key, Refusal> {
        let mut parts = self.bring(rival.condition.source.as_slice(), scope)?;
        if !way.sources.is_subset(&rival.sources) {
            parts.push(self.add_is_in(scope, &fold.keys(&(&way.sources & &rival.sources)))?);
        }
        Ok(self.add_not_all(scope, parts))
    }

    pub(super) fn add_state_event(&mut self, state: &Key, event: &StateEvent) -> Result<(), Refusal> {
        self.update(state, |state: &mut State| {
            state.events.extend((!state.events.contains(event)).then(|| event.clone()))
        })
    }
}
