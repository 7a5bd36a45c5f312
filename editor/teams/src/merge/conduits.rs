//! A conduit also says what does not happen: it takes the place of any global transition to its target, and an
//! empty one shuts the way. So one side's conduit can undo the other's edit without touching it.

use std::collections::BTreeMap;

use foldhash::HashSet;
use limber_document::kinds::{Clash, Conduit, Conflict, Side, Transition};
use limber_document::{Document, Key, Kind, Part};

/// The conflicts over the merged graph's conduits.
pub(super) fn conflicts([base, ours, theirs]: [&Document; 3], merged: &Document) -> Vec<Conflict> {
    let mut conflicts = BTreeMap::new();
    for (side, own, other) in [(Side::Ours, ours, theirs), (Side::Theirs, theirs, ours)] {
        let (own_name, other_name) = (side.name(), side.other().name());
        let [was_global, own_global, other_global, global] = [base, own, other, merged].map(global_targets);
        let is_new_global = |to: &Key| {
            [&other_global, &global].iter().all(|it| it.contains(to))
                && [&was_global, &own_global].iter().all(|it| !it.contains(to))
        };
        for (key, _, was) in
            own.own_items_beside(base).filter(|(_, item, _)| matches!(item.kind, Kind::Conduit(_)))
        {
            let Some(conduit) = merged.get::<Conduit>(key) else { continue };
            let is_new = was.is_none();
            let (what, by, items) = if !has_transitions(own, key)
                && has_transitions(merged, key)
                && (is_new || has_transitions(base, key))
            {
                let inside = merged.children(&key.scope(Part::Logic));
                let mut items: Vec<_> = inside.filter(|(it, _)| own.item(it).is_none()).collect();
                items.sort_by_key(|(_, item)| !item.kind.is_ordered());
                let what = format!(
                    "{own_name} shuts the way with an empty conduit, and {other_name} has a transition in it"
                );
                (what, side, items.into_iter().map(|(key, _)| key.clone()).collect())
            } else if is_new && other.item(key).is_none() && conduit.to.get().is_some_and(is_new_global) {
                let what = format!(
                    "{own_name} added this conduit, which takes the place of the global transition that {other_name} added"
                );
                (what, side.other(), vec![key.clone()])
            } else {
                continue;
            };
            conflicts.insert(key, Conflict { what, clash: Some(Clash::Deletion { by, items }) });
        }
    }
    conflicts.into_values().collect()
}

fn has_transitions(document: &Document, conduit: &Key) -> bool {
    document.all::<Transition>(&conduit.scope(Part::Logic)).next().is_some()
}

/// The states that a global transition leads to.
fn global_targets(document: &Document) -> HashSet<&Key> {
    let canvases = document.scopes().filter(|scope| scope.part() == Some(Part::Global));
    canvases.flat_map(|scope| document.all::<Transition>(scope)).filter_map(|(_, it)| it.to.get()).collect()
}
