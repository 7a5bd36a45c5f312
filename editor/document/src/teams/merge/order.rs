//! Merging the order of conduits, transitions, overrides, parameters and datasets.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::changed;
use crate::kinds::{Clash, Conflict};
use crate::teams::ordered;
use crate::{Document, Item, Key, Scope};

pub(super) fn merge(sides: [&Document; 3], document: &mut Document, conflicts: &mut Vec<Conflict>) {
    let scopes: BTreeSet<Scope> = document.scopes().cloned().collect();
    for scope in &scopes {
        let present: Vec<Key> = ordered(document, scope).into_iter().cloned().collect();
        let is_present: HashSet<&Key> = present.iter().collect();
        let lists = sides.map(|side| {
            ordered(side, scope).into_iter().filter(|key| is_present.contains(key)).collect::<Vec<_>>()
        });
        let sets = lists.each_ref().map(|list| HashSet::from_iter(list.iter().copied()));
        let is_common = |key: &&Key| sets.iter().all(|set| set.contains(key));
        let common = lists.each_ref().map(|list| list.iter().copied().filter(is_common).collect::<Vec<_>>());

        let mut order = changed(common.each_ref(), PartialEq::eq)
            .cloned()
            .or_else(|| by_pairs(&common))
            .unwrap_or_else(|| {
                let names =
                    |keys: &[&Key]| keys.iter().map(|key| document.title(key)).collect::<Vec<_>>().join(", ");
                let what = format!(
                    "the order is {} in ours, and {} in theirs",
                    names(&common[1]),
                    names(&common[2])
                );
                conflicts.push(Conflict {
                    what,
                    clash: Some(Clash::Order(common[2].iter().copied().cloned().collect())),
                });
                common[1].clone()
            });
        for list in [&lists[1], &lists[2], &present.iter().collect()] {
            order = with_others(order, list);
        }
        for (&key, rank) in order.iter().zip(1..) {
            if let Some(item) = document.item(key).filter(|item| item.rank != rank) {
                document.set_item(key.clone(), Some(Item::new(scope.clone(), rank, item.kind.clone())));
            }
        }
    }
}

/// The order in which each two keys that either side exchanged are exchanged, if there is one.
fn by_pairs<'a>([base, ours, theirs]: &[Vec<&'a Key>; 3]) -> Option<Vec<&'a Key>> {
    let [ours, theirs] = [ours, theirs].map(|side| {
        let places: HashMap<&Key, usize> = side.iter().copied().zip(0..).collect();
        base.iter().map(|key| places[key]).collect::<Vec<_>>()
    });
    let is_before = |a: usize, b: usize| match a < b {
        true => ours[a] < ours[b] && theirs[a] < theirs[b],
        false => ours[a] < ours[b] || theirs[a] < theirs[b],
    };
    let mut order = vec![None; base.len()];
    for (index, &key) in base.iter().enumerate() {
        order[(0..base.len()).filter(|&other| is_before(other, index)).count()] = Some(key);
    }
    order.into_iter().collect()
}

/// Adds the keys of `list` that `order` lacks, each before the next one in `list` that it has, or at the end.
fn with_others<'a>(order: Vec<&'a Key>, list: &[&'a Key]) -> Vec<&'a Key> {
    let known: HashSet<&Key> = order.iter().copied().collect();
    let (mut before, mut waiting) = (HashMap::default(), Vec::new());
    for &key in list {
        match known.contains(key) {
            true => drop(before.insert(key, std::mem::take(&mut waiting))),
            false => waiting.push(key),
        }
    }
    order
        .into_iter()
        .flat_map(|key| before.remove(key).unwrap_or_default().into_iter().chain([key]))
        .chain(waiting)
        .collect()
}
