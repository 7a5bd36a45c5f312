//! What has changed between two versions of a graph, in an animator's words.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashSet;
use limber_document::kinds::{EntryOverride, Transition};
use limber_document::{Document, Item, Key, Kind, Part, Scope, Topic};

use super::{changed_stretch, differences, is_same, ordered};
use crate::only_in;

/// One difference between two graphs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Change {
    /// Where it is: `Combat: C to E`.
    pub place: String,
    /// What happened there: `length 0.2 → 0.1`.
    pub what: String,
    /// The item in the newer graph. For one that was removed, the nearest that held it.
    pub key: Key,
    /// The item is new.
    pub is_addition: bool,
    /// For a change to markup, whose key is the graph's.
    pub topic: Topic,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.what)
    }
}

/// The changes from one graph to another, in the order of their places. Positions do not count, and what lies
/// inside a new or a removed item is not listed.
pub fn diff(old: &Document, new: &Document) -> Vec<Change> {
    let mut report = Report { old, new, changes: Vec::new() };
    let mut edited = Vec::new();
    let mut added = Vec::new();
    let mut reranked = HashSet::default();
    for (key, item, was) in new.own_items_beside(old) {
        let Some(was) = was else {
            added.push((key, item));
            continue;
        };
        if was.rank != item.rank {
            reranked.insert(&item.scope);
        }
        if !is_same(was, item) {
            edited.push((key, was, item));
        }
    }
    let mut removed: Vec<_> = only_in(old, new).collect();
    let is_outermost = |item: &Item, own: &Document, other: &Document| {
        item.scope.owner().is_none_or(|it| other.item(it).is_some() || own.item(it).is_none())
    };
    added.retain(|(_, item)| is_outermost(item, new, old));
    removed.retain(|(_, item)| is_outermost(item, old, new));

    let touched =
        edited.iter().map(|it| &it.2.scope).chain(added.iter().chain(&removed).map(|it| &it.1.scope));
    let reworded: HashSet<&Key> =
        touched.collect::<BTreeSet<_>>().into_iter().flat_map(|scope| report.conditions(scope)).collect();
    // A condition's words say all that its nodes would.
    let is_told = |document: &Document, key: &Key, item: &Item| {
        item.kind.is_node() && document.served_by(key) != key && reworded.contains(document.served_by(key))
            || item.kind.is_node() && feeds_new_way(document, key, [old, new])
    };
    for (key, item) in added.into_iter().filter(|(key, item)| !is_told(new, key, item)) {
        report.add(new, key, format!("added {}", summary(new, key, item)));
    }
    for (key, item) in removed.into_iter().filter(|(key, item)| !is_told(old, key, item)) {
        report.add(old, key, format!("removed {}", summary(old, key, item)));
    }
    for (key, was, item) in edited {
        report.edit(key, was, item, reworded.contains(key));
    }
    for scope in reranked {
        report.order(scope);
    }
    report.changes.sort();
    report.changes
}

/// Whether a node serves a transition or an override that only one version has, and whose line has its words.
fn feeds_new_way(document: &Document, key: &Key, versions: [&Document; 2]) -> bool {
    let way = document.served_by(key);
    condition(document, way).is_some() && versions.iter().any(|version| version.item(way).is_none())
}

fn condition(document: &Document, key: &Key) -> Option<String> {
    let of_override = || document.get::<EntryOverride>(key).map(|way| &way.condition);
    let condition = document.get::<Transition>(key).map(|way| &way.condition).or_else(of_override)?;
    Some(document.condition_text(condition))
}

/// `state`, or `conduit, when speed > 1`.
fn summary(document: &Document, key: &Key, item: &Item) -> String {
    let inside = document.children(&key.scope(Part::Logic)).map(|(key, _)| key);
    let conditions: Vec<String> =
        [key].into_iter().chain(inside).filter_map(|it| condition(document, it)).collect();
    if let Kind::Conflict(conflict) = &item.kind {
        return format!("conflict, where {}", conflict.what);
    }
    let kind = item.kind.info().name.to_lowercase();
    if conditions.is_empty() { kind } else { format!("{kind}, when {}", conditions.join("; or when ")) }
}

struct Report<'a> {
    old: &'a Document,
    new: &'a Document,
    changes: Vec<Change>,
}

impl<'a> Report<'a> {
    fn add(&mut self, document: &Document, key: &Key, what: String) {
        let shown = document
            .ancestors(key)
            .find(|key| self.new.item(key).is_some())
            .cloned()
            .unwrap_or_else(Key::root);
        let is_addition = self.old.item(key).is_none();
        self.changes.push(Change {
            place: document.place_of(key),
            what,
            key: shown,
            is_addition,
            topic: Topic::Item,
        });
    }

    /// Reports the conditions on a canvas that read differently now, and returns their items.
    fn conditions(&mut self, scope: &Scope) -> Vec<&'a Key> {
        let (old, new) = (self.old, self.new);
        let both = new
            .children(scope)
            .filter_map(|(key, _)| Some((key, condition(old, key)?, condition(new, key)?)));
        let report = |(key, was, now): (&'a Key, String, String)| {
            self.add(new, key, format!("condition {was} → {now}"));
            key
        };
        both.filter(|(_, was, now)| was != now).map(report).collect()
    }

    fn edit(&mut self, key: &Key, was: &Item, item: &Item, has_new_condition: bool) {
        let (old, new) = (self.old, self.new);
        if was.scope != item.scope {
            let from = was.scope.owner().map_or_else(|| was.scope.to_string(), |owner| old.path(owner));
            self.add(new, key, format!("moved here from {from}"));
        }
        if was.kind.tag() != item.kind.tag() {
            return self.add(new, key, format!("{} → {}", was.kind.info().name, item.kind.info().name));
        }
        for (field, differences) in differences::of_item(key, [(old, &was.kind), (new, &item.kind)]) {
            if !(has_new_condition && field.hint.condition) {
                differences.iter().for_each(|difference| self.add(new, key, difference.as_change()));
            }
        }
    }

    fn order(&mut self, scope: &Scope) {
        let (mut was, mut now) = (ordered(self.old, scope), ordered(self.new, scope));
        let is_in = |document: &Document, key: &Key| document.item(key).is_some_and(|it| it.scope == *scope);
        was.retain(|key| is_in(self.new, key));
        now.retain(|key| is_in(self.old, key));
        let moved = changed_stretch(&was, &now);
        let (Some(was), Some(now)) = (was.get(moved.clone()), now.get(moved)) else { return };
        if let Some(&first) = now.first() {
            let name = |key: &&Key| condition(self.new, key).unwrap_or_else(|| self.new.title(key));
            let [was, now] = [was, now].map(|keys| keys.iter().map(name).collect::<Vec<_>>().join(", "));
            self.add(self.new, first, format!("order {was} → {now}"));
        }
    }
}
