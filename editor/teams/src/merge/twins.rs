//! Both sides can add the same slot, parameter, conduit or transition, each under a key of its own.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use limber_document::kinds::{EntryOverride, PreviewSettings, Transition};
use limber_document::reflect::{Entry, Reflect, Value};
use limber_document::{Document, Item, Key, Kind, Scope, Spot};

use crate::only_in;

/// What makes an item the same as its twin, and the items that come with it, itself first.
type Likeness = (Vec<Value>, Vec<Key>);
type Describe = fn(&Document, &Key, &Item) -> Option<Likeness>;

/// The three versions, with one key for each pair of twins.
pub(super) fn joined(mut versions: [Document; 3]) -> [Document; 3] {
    // A dataset can name twin slots, and a transition can lie in a twin conduit, so those are joined first.
    for describe in [listed as Describe, listed, way] {
        let twins = twins(versions.each_ref(), describe);
        versions = versions.map(|version| rekeyed(version, &twins));
    }
    let [mut base, ours, theirs] = versions;
    for (key, _) in ours.all::<PreviewSettings>(&Scope::Preview) {
        if base.item(key).is_none() && theirs.item(key).is_some() {
            base.set_item(key.clone(), Some(Item::new(Scope::Preview, 0, PreviewSettings::default().into())));
        }
    }
    [base, ours, theirs]
}

/// A conduit, or an item of one of the graph's lists.
fn listed(_: &Document, key: &Key, item: &Item) -> Option<Likeness> {
    let settings = match item.kind {
        // A graph has one item of preview settings, and a virtual parameter is more than its name.
        Kind::Preview(_) => Vec::new(),
        Kind::Virtual(_) | Kind::Conflict(_) => return None,
        Kind::Conduit(_) => vec![item.kind.to_value()],
        _ if item.scope.owner().is_none() => vec![item.kind.to_value()],
        _ => return None,
    };
    Some((settings, vec![key.clone()]))
}

/// A transition or an override, by its target and its condition. If both stayed, the second would never fire.
fn way(document: &Document, key: &Key, item: &Item) -> Option<Likeness> {
    let (Kind::Transition(Transition { to, condition, .. })
    | Kind::EntryOverride(EntryOverride { state: to, condition })) = &item.kind
    else {
        return None;
    };
    let mut keys = vec![key.clone()];
    let mut numbers = HashMap::default();
    let mut likeness = vec![to.to_value(), condition.to_value()];
    // Each wire becomes the number of its node, and that node joins the list.
    let mut next = 1;
    while next < likeness.len() {
        let mut nodes = Vec::new();
        likeness[next].visit(&mut |value| {
            let Value::Link(Some(source)) = value else { return };
            let Some(node) = document.item(source).filter(|node| node.scope == item.scope) else { return };
            let number = *numbers.entry(source.clone()).or_insert_with(|| {
                nodes.push(node.kind.to_value());
                keys.push(source.clone());
                keys.len()
            });
            *value = Value::Int(number as i32);
        });
        likeness.extend(nodes);
        next += 1;
    }
    Some((likeness, keys))
}

/// The key that each pair of twins gives up, with the one that it keeps: ours, unless only theirs is new.
///
/// The base has one of the two where the branches have merged each other before, and each kept its own key.
fn twins([base, ours, theirs]: [&Document; 3], describe: Describe) -> HashMap<Key, Key> {
    let lacks = |document: &Document, key: &Key| document.item(key).is_none();
    if only_in(ours, theirs).next().is_none() || only_in(theirs, ours).next().is_none() {
        return HashMap::default();
    }
    let [our_additions, their_additions] = [(ours, theirs), (theirs, ours)].map(|(side, other)| {
        let mut added: Vec<_> = side.items().filter(|(key, _)| lacks(other, key)).collect();
        added.sort_by_key(|(key, item)| (item.rank, *key));
        let described =
            added.into_iter().filter_map(|(key, item)| Some((&item.scope, describe(side, key, item)?)));
        Vec::from_iter(described)
    });
    let mut waiting = HashMap::<_, VecDeque<Vec<Key>>>::default();
    for (scope, (likeness, keys)) in our_additions {
        waiting.entry((scope, likeness)).or_default().push_back(keys);
    }
    let mut twins = HashMap::default();
    let mut taken = HashSet::default();
    for (scope, (likeness, their_keys)) in their_additions {
        let our_keys = waiting.get_mut(&(scope, likeness)).and_then(VecDeque::pop_front);
        for (their_key, our_key) in their_keys.into_iter().zip(our_keys.into_iter().flatten()) {
            let are_apart = lacks(ours, &their_key) && lacks(theirs, &our_key);
            let is_one_new = lacks(base, &their_key) || lacks(base, &our_key);
            if are_apart && is_one_new && !taken.contains(&their_key) && !taken.contains(&our_key) {
                taken.extend([their_key.clone(), our_key.clone()]);
                if lacks(base, &our_key) {
                    twins.insert(their_key, our_key)
                } else {
                    twins.insert(our_key, their_key)
                };
            }
        }
    }
    twins
}

/// The graph with other keys for some items. No item may have one of those yet.
fn rekeyed(old: Document, keys: &HashMap<Key, Key>) -> Document {
    if keys.is_empty() {
        return old;
    }
    let new_key = |key: &Key| keys.get(key).unwrap_or(key).clone();
    let new_scope = |scope: &Scope| match scope {
        Scope::In(owner, part) => new_key(owner).scope(*part),
        list => list.clone(),
    };
    let new_entry = |entry| if let Entry::Item(key) = &entry { Entry::Item(new_key(key)) } else { entry };
    let mut new = old.clone();
    for (key, item) in old.items() {
        let is_touched = super::needs(&old, item).chain([key]).any(|it| keys.contains_key(it));
        if !is_touched && item.scope != Scope::Conflicts {
            continue;
        }
        let kind = item.kind.mapped(|value| match value {
            Value::Link(Some(key)) => *key = new_key(key),
            Value::Table(entries) => {
                *entries = std::mem::take(entries).into_iter().map(|(of, it)| (new_entry(of), it)).collect()
            }
            _ => {}
        });
        new.set_item(key.clone(), None);
        new.set_item(new_key(key), Some(Item::new(new_scope(&item.scope), item.rank, kind)));
    }
    for (spot, at) in old.positions() {
        let moved = match spot {
            Spot::Item(key) => Spot::Item(new_key(key)),
            Spot::Box(scope) => Spot::Box(new_scope(scope)),
        };
        if moved != *spot {
            new.set_position(spot.clone(), None);
            new.set_position(moved, Some(at));
        }
    }
    new
}
