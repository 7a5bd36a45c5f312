//! What one side deleted while the other edited it, added to it or began to use it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::file::{Tree, inline};
use crate::kinds::{Clash, Conflict, Dataset, Given, Side};
use crate::teams::is_same;
use crate::{Document, Item, Key, Kind, Scope};

/// The items that an item means nothing without: its owner, and those that it names.
fn needs<'a>(document: &'a Document, item: &'a Item) -> impl Iterator<Item = &'a Key> {
    // A subgraph's slot stands and falls with its node.
    let holder = |slot: &'a Key| {
        slot.split_outermost().and_then(|(node, _)| document.items.find(&node)).map_or(slot, |node| node.key)
    };
    let in_tables: Vec<&Key> = match &item.kind {
        Kind::Dataset(dataset) => dataset.slots.keys().map(holder).collect(),
        Kind::Preset(preset) => preset.values.keys().collect(),
        _ => Vec::new(),
    };
    item.scope.owner().into_iter().chain(item.survey.links.iter().map(|link| &link.key)).chain(in_tables)
}

/// Whether a dataset has been given another clip for one of this subgraph node's slots.
fn fills_anew(node: &Key, was: Option<&Item>, item: &Item) -> bool {
    let (Some(Kind::Dataset(old)), Kind::Dataset(new)) = (was.map(|was| &was.kind), &item.kind) else {
        return false;
    };
    let mut of_node = new.slots.iter().filter(|(slot, _)| slot.includers().next().as_ref() == Some(node));
    of_node.any(|(slot, fill)| old.slots.get(slot) != Some(fill))
}

/// The deleting side's graph, with the deletions that the other side's edits contradict taken back. Each is a
/// conflict, which can make it again.
pub(super) fn undone(
    base: &Document,
    (by, deleter): (Side, &Document),
    keeper: &Document,
    conflicts: &mut Vec<Conflict>,
) -> Document {
    let is_deleted = |key: &Key| base.item(key).is_some() && deleter.item(key).is_none();
    let mut neighbours = BTreeMap::<&Key, Vec<&Key>>::new();
    for (key, item) in base.items().filter(|(key, _)| is_deleted(key)) {
        for needed in needs(base, item).filter(|needed| is_deleted(needed)) {
            neighbours.entry(key).or_default().push(needed);
            neighbours.entry(needed).or_default().push(key);
        }
    }

    // Each deleted item that is still wanted, with the edited item that wants it.
    let mut wanted = BTreeSet::new();
    for (key, item) in
        keeper.items().filter(|(key, item)| base.item(key).is_none_or(|was| !is_same(was, item)))
    {
        let was = base.item(key);
        let needed_before: BTreeSet<&Key> = was.into_iter().flat_map(|was| needs(base, was)).collect();
        let fresh = needs(keeper, item)
            .filter(|needed| !needed_before.contains(needed) || fills_anew(needed, was, item));
        wanted.extend(
            fresh.chain([key]).filter(|it| is_deleted(it) && keeper.item(it).is_some()).map(|it| (it, key)),
        );
    }

    let (mut kept, mut restored) = (deleter.clone(), BTreeSet::new());
    for (first, edited) in wanted {
        let (mut group, mut waiting) = (BTreeSet::new(), vec![first]);
        while let Some(key) = waiting.pop() {
            if restored.insert(key) {
                group.insert(key);
                waiting.extend(neighbours.get(key).into_iter().flatten());
            }
        }
        if !group.is_empty() {
            let is_outermost = |key: &&&Key| {
                base.item(key).and_then(|it| it.scope.owner()).is_none_or(|it| !group.contains(it))
            };
            let mut items: Vec<Key> = group.iter().filter(is_outermost).map(|&key| key.clone()).collect();
            let named = base.ancestors(first).take_while(|key| group.contains(key)).last().unwrap_or(first);
            items.sort_by_key(|key| key != named);
            let [deleted, edits] = if by == Side::Ours { ["ours", "theirs"] } else { ["theirs", "ours"] };
            let edited = if edited == named { "it".to_owned() } else { keeper.path(edited) };
            let what = format!("{deleted} deleted it, and {edits} changed {edited}");
            conflicts.push(Conflict { what, clash: Some(Clash::Deletion { by, items }) });
        }
    }
    restore(base, &restored, &mut kept);
    kept
}

fn restore(base: &Document, keys: &BTreeSet<&Key>, document: &mut Document) {
    // The words by which a file names them: as keys, as a subgraph's wires, and in the keys of a subgraph's slots.
    let wires = keys.iter().map(|&key| inline(&Given::Wire(key.clone())));
    let fills = base.all::<Dataset>(&Scope::Datasets).flat_map(|(_, dataset)| dataset.slots.keys());
    let slots = fills.filter(|slot| slot.includers().any(|node| keys.contains(&node)));
    let quoted: BTreeSet<String> = keys.iter().copied().chain(slots).map(inline).chain(wires).collect();
    for (key, was) in base.items().filter(|(_, item)| needs(base, item).any(|needed| keys.contains(needed))) {
        let Some(item) = document.item(key) else { continue };
        let mut tree = Tree::of(&item.kind);
        reconnect(&Tree::of(&was.kind), &mut tree, &quoted);
        let rewired = tree.read().map(|kind| Item::new(item.scope.clone(), item.rank, kind));
        rewired.map(|item| document.set_item(key.clone(), Some(item)));
    }
    for &key in keys {
        document.set_item(key.clone(), base.item(key).cloned().map(Arc::new));
        for spot in key.spots() {
            document.set_position(spot.clone(), base.position(&spot));
        }
    }
}

/// Puts back the wires and entries that a deletion took out, where nothing has taken their place.
fn reconnect(was: &Tree, tree: &mut Tree, quoted: &BTreeSet<String>) {
    let is_link = |tree: &Tree| quoted.contains(&tree.to_string());
    match (was, tree) {
        (Tree::Word(key), Tree::Word(word)) if word == "None" && is_link(was) => word.clone_from(key),
        (Tree::Rows(old), Tree::Rows(rows)) if old.len() == rows.len() => {
            old.iter().zip(rows).for_each(|(was, row)| reconnect(was, row, quoted));
        }
        (Tree::Fields { entries: old, .. }, Tree::Fields { entries, .. }) => {
            for (name, was) in old {
                match entries.iter_mut().find(|entry| entry.0 == *name) {
                    Some((_, value)) => reconnect(was, value, quoted),
                    None if is_link(was) || quoted.contains(name) => {
                        entries.push((name.clone(), was.clone()))
                    }
                    None if matches!(was, Tree::Fields { head: None, .. }) => {
                        let lost = was
                            .entries()
                            .iter()
                            .filter(|entry| quoted.contains(&entry.0) || is_link(&entry.1));
                        entries.push((
                            name.clone(),
                            Tree::Fields { head: None, entries: lost.cloned().collect() },
                        ));
                    }
                    None => {}
                }
            }
        }
        _ => {}
    }
}
