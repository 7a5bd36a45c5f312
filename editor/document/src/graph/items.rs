//! A document's items, with the indices that keep work on a large graph from looking through all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::map::Entry;

use crate::{Item, Key, Kind, Scope};

/// It keeps the order of the file, which is that of memory, so a pass over a large graph misses the cache less.
type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    by_key: IndexMap<Key, Numbered>,
    /// Each scope's items in canonical order: by key, and then the ordered kinds by rank.
    by_scope: IndexMap<Scope, BTreeMap<(u32, Key), Numbered>>,
    /// For each key that is referred to, the items that do so. Wires are not listed: they stay in one canvas.
    referrers: IndexMap<Key, HashSet<Key>>,
    subgraphs: BTreeSet<Key>,
    /// The datasets in their stated order, by their names in lower case.
    datasets: HashMap<String, BTreeSet<(u32, Key)>>,
    /// The numbers that removed items had.
    free: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Numbered {
    item: Arc<Item>,
    number: usize,
}

impl Numbered {
    fn found<'a>(&'a self, key: &'a Key) -> Found<'a> {
        Found { key, item: &self.item, number: self.number }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub key: &'a Key,
    pub item: &'a Item,
    /// Its own number below [`Items::numbers`], so that notes on items can be kept in an array.
    pub number: usize,
}

/// The items of one scope.
#[derive(Clone, Copy)]
pub(crate) struct Siblings<'a>(Option<&'a BTreeMap<(u32, Key), Numbered>>);

impl<'a> Siblings<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Found<'a>> {
        self.0.into_iter().flatten().map(|((_, key), numbered)| numbered.found(key))
    }

    /// Finds an item of a kind that has no rank, as all nodes are. Unlike the index of the whole graph, the
    /// canvas at hand is in the processor's cache.
    pub fn node(self, key: &Key) -> Option<Found<'a>> {
        self.0?.get_key_value(&(0, key.clone())).map(|((_, key), numbered)| numbered.found(key))
    }
}

/// What a dataset is indexed under.
fn dataset_name(item: &Item) -> Option<String> {
    match (&item.scope, &item.kind) {
        (Scope::Datasets, Kind::Dataset(dataset)) => Some(dataset.name.to_lowercase()),
        _ => None,
    }
}

impl Items {
    pub fn find(&self, key: &Key) -> Option<Found<'_>> {
        self.by_key.get_key_value(key).map(|(key, numbered)| numbered.found(key))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Found<'_>> {
        self.by_key.iter().map(|(key, numbered)| numbered.found(key))
    }

    /// Each item, with the one of the same key in `other`. Two versions of a file have mostly the same order, so the
    /// place after the last match is tried before the hash table.
    pub fn paired<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Found<'a>, Option<&'a Item>)> {
        let mut next = 0;
        self.iter().map(move |found| {
            let is_next = other.by_key.get_index(next).is_some_and(|(key, _)| key == found.key);
            let place = if is_next { Some(next) } else { other.by_key.get_index_of(found.key) };
            next = place.map_or(next, |place| place + 1);
            (found, place.map(|place| &*other.by_key[place].item))
        })
    }

    pub fn reserve(&mut self, items: usize, scopes: usize) {
        self.by_key.reserve(items);
        self.by_scope.reserve(scopes);
    }

    pub fn in_scope(&self, scope: &Scope) -> Siblings<'_> {
        Siblings(self.by_scope.get(scope))
    }

    pub fn scopes(&self) -> impl Iterator<Item = (&Scope, Siblings<'_>)> {
        self.by_scope.iter().map(|(scope, siblings)| (scope, Siblings(Some(siblings))))
    }

    pub fn referrers<'a>(&'a self, key: &Key) -> impl Iterator<Item = &'a Key> + use<'a> {
        self.referrers.get(key).into_iter().flatten()
    }

    pub fn subgraphs(&self) -> impl Iterator<Item = &Key> {
        self.subgraphs.iter()
    }

    /// The datasets that have this name in any letter case.
    pub fn datasets_called<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Key> + Clone + use<'a> {
        self.datasets.get(&name.to_lowercase()).into_iter().flatten().map(|(_, key)| key)
    }

    pub fn numbers(&self) -> usize {
        self.by_key.len() + self.free.len()
    }

    pub fn remove(&mut self, key: &Key) -> Option<Arc<Item>> {
        let Numbered { item, number } = self.by_key.swap_remove(key)?;
        self.free.push(number);
        self.subgraphs.remove(key);
        if let Some(alike) = dataset_name(&item).and_then(|name| self.datasets.get_mut(&name)) {
            alike.remove(&(item.rank, key.clone()));
        }
        if let Entry::Occupied(mut siblings) = self.by_scope.entry(item.scope.clone()) {
            siblings.get_mut().remove(&(item.rank, key.clone()));
            if siblings.get().is_empty() {
                siblings.swap_remove();
            }
        }
        for target in item.references() {
            self.referrers.get_mut(target).map(|referrers| referrers.remove(key));
        }
        Some(item)
    }

    /// No item may have the key yet.
    pub fn insert(&mut self, key: Key, item: Arc<Item>) {
        for target in item.references() {
            self.referrers.entry(target.clone()).or_default().insert(key.clone());
        }
        if matches!(item.kind, Kind::Subgraph(_)) {
            self.subgraphs.insert(key.clone());
        }
        if let Some(name) = dataset_name(&item) {
            self.datasets.entry(name).or_default().insert((item.rank, key.clone()));
        }
        let numbered = Numbered { number: self.free.pop().unwrap_or(self.by_key.len()), item };
        let siblings = self.by_scope.entry(numbered.item.scope.clone()).or_default();
        siblings.insert((numbered.item.rank, key.clone()), numbered.clone());
        self.by_key.insert(key, numbered);
    }
}
