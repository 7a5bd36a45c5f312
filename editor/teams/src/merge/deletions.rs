//! What one side deleted while the other edited it, added to it or began to use it.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use limber_document::kinds::{Clash, Conflict, Side};
use limber_document::{Document, Item, Key, Kind, Scope};

use super::disputes::Disputes;
use super::values;
use super::values::Versions;
use crate::{is_same, only_in};

/// The items that an item means nothing without: its owner, and those that it names.
pub fn needs<'a>(document: &'a Document, item: &'a Item) -> impl Iterator<Item = &'a Key> {
    let in_tables: Vec<&Key> = match &item.kind {
        Kind::Dataset(dataset) => dataset.slots.keys().map(|slot| document.holder(slot)).collect(),
        Kind::Accepted(acceptance) => acceptance.place.iter().map(|place| document.holder(place)).collect(),
        Kind::Preset(preset) => preset.values.keys().collect(),
        _ => Vec::new(),
    };
    item.scope.owner().into_iter().chain(item.survey.links.iter().map(|link| &link.key)).chain(in_tables)
}

/// The items that an edited item has begun to need, or has a new clip or value for.
fn fresh_needs<'a>(
    base: &Document,
    was: Option<&Item>,
    keeper: &'a Document,
    item: &'a Item,
) -> Vec<&'a Key> {
    let before: HashSet<&Key> = was.into_iter().flat_map(|was| needs(base, was)).collect();
    let mut fresh: Vec<&Key> = needs(keeper, item).filter(|needed| !before.contains(needed)).collect();
    if let (Some(Kind::Dataset(old)), Kind::Dataset(new)) = (was.map(|was| &was.kind), &item.kind) {
        let refilled = new.slots.iter().filter(|(slot, fill)| old.slots.get(slot) != Some(fill));
        fresh.extend(refilled.map(|(slot, _)| keeper.holder(slot)));
    }
    fresh
}

/// The deleting side's graph, with the deletions that the other side's edits contradict taken back. Each is a
/// conflict, which can make it again.
pub(super) fn undone(
    base: &Document,
    (by, deleter): (Side, &Document),
    keeper: &Document,
    disputes: &Disputes,
    conflicts: &mut Vec<Conflict>,
) -> Document {
    let deleted = only_in(base, deleter).filter(|(_, item)| item.scope != Scope::Conflicts);
    let deleted: HashMap<&Key, &Item> = deleted.collect();
    if deleted.is_empty() {
        return deleter.clone();
    }
    let mut neighbours = HashMap::<&Key, Vec<&Key>>::default();
    for (&key, item) in &deleted {
        for needed in needs(base, item).filter(|needed| deleted.contains_key(needed)) {
            neighbours.entry(key).or_default().push(needed);
            neighbours.entry(needed).or_default().push(key);
        }
    }

    // Each deleted item that is still wanted, with the edited item that wants it.
    let mut wanted = BTreeSet::new();
    for (key, item) in keeper.items() {
        let was = base.item(key);
        if was.is_none_or(|was| !is_same(was, item)) || disputes.deletions.contains(key) {
            let fresh = fresh_needs(base, was, keeper, item).into_iter().chain([key]);
            wanted.extend(
                fresh.filter(|it| deleted.contains_key(it) && keeper.item(it).is_some()).map(|it| (it, key)),
            );
        }
    }

    let mut restored = HashSet::default();
    for (first, edited) in wanted {
        let mut group = BTreeSet::new();
        let mut waiting = vec![first];
        while let Some(key) = waiting.pop() {
            if restored.insert(key) {
                group.insert(key);
                waiting.extend(neighbours.get(key).into_iter().flatten());
            }
        }
        if !group.is_empty() {
            let is_outermost =
                |key: &&&Key| deleted[**key].scope.owner().is_none_or(|it| !group.contains(it));
            let mut items: Vec<Key> = group.iter().filter(is_outermost).map(|&key| key.clone()).collect();
            let named = base.ancestors(first).take_while(|key| group.contains(key)).last().unwrap_or(first);
            items.sort_by_key(|key| key != named);
            let edit = match edited {
                _ if disputes.deletions.contains(edited) => "kept it".to_owned(),
                _ if edited == named => "changed it".to_owned(),
                _ => format!("changed {}", keeper.path(edited)),
            };
            let what = format!("{} deleted it, and {} {edit}", by.name(), by.other().name());
            conflicts.push(Conflict { what, clash: Some(Clash::Deletion { by, items }) });
        }
    }
    restore(base, &restored, deleter.clone())
}

fn restore(base: &Document, keys: &HashSet<&Key>, mut document: Document) -> Document {
    for (key, was) in base.items().filter(|(_, item)| needs(base, item).any(|needed| keys.contains(needed))) {
        let Some(item) = document.item(key) else { continue };
        // Putting the wires and entries back is one more edit, which gives way to whatever has taken their place.
        let [kind, _] = values::merge(Versions::new([
            &base.unlinked(&was.kind, |key| keys.contains(key)),
            &item.kind,
            &was.kind,
        ]));
        document.set_item(key.clone(), Some(Item::new(item.scope.clone(), item.rank, kind)));
    }
    for &key in keys {
        document.set_item(key.clone(), base.item(key).cloned().map(Arc::new));
        for spot in key.spots() {
            document.set_position(spot.clone(), base.position(&spot));
        }
    }
    document
}
