//! What the base of a merge does not settle.
//!
//! When two branches have merged each other, Git first merges their common ancestors and takes the result as the
//! base, conflicts and all. Such a base shows one of two values, and the side that kept that value has not left it
//! alone: it chose it. So where the base has a conflict that both sides have settled, they must agree.

use foldhash::{HashMap, HashSet};
use limber_document::kinds::{Clash, Conflict};
use limber_document::reflect::{Reflect, Value};
use limber_document::{Document, Key, Kind, Scope};

use crate::{only_in, with_field};

/// The items that the base's conflicts are about.
#[derive(Default)]
pub(super) struct Disputes {
    /// With the settings that the other choices would have given them.
    pub settings: HashMap<Key, Kind>,
    pub places: HashSet<Key>,
    pub deletions: HashSet<Key>,
    pub orders: HashSet<Key>,
}

/// A graph's conflicts by what they say, since each merge numbers its own from 1.
pub(super) fn conflicts_of(document: &Document) -> HashSet<Value> {
    document.all::<Conflict>(&Scope::Conflicts).map(|(_, conflict)| conflict.to_value()).collect()
}

impl Disputes {
    pub fn of([base, ours, theirs]: [&Document; 3]) -> Self {
        let open = [ours, theirs].map(conflicts_of);
        let conflicts = base.all::<Conflict>(&Scope::Conflicts).map(|(_, conflict)| conflict);
        let settled =
            conflicts.filter(|conflict| open.iter().all(|side| !side.contains(&conflict.to_value())));
        let mut disputes = Self::default();
        for clash in settled.filter_map(|conflict| conflict.clash.as_ref()) {
            match clash {
                Clash::Setting { item, field, theirs, .. } => {
                    if let Some(shown) = base.item(item) {
                        let kind =
                            disputes.settings.entry(item.clone()).or_insert_with(|| shown.kind.clone());
                        *kind = with_field(kind, theirs, field);
                    }
                }
                Clash::Place { item, .. } => disputes.places.extend([item.clone()]),
                Clash::Deletion { items, .. } => disputes.deletions.extend(items.iter().cloned()),
                Clash::Order(items) => disputes.orders.extend(items.iter().cloned()),
            }
        }
        disputes.deletions.extend(kept_namesakes([base, ours, theirs]));
        disputes
    }
}

/// Two items of one name are an error that a merge leaves to be settled, too. These are the ones of which each side
/// kept the one that the other deleted.
fn kept_namesakes([base, ours, theirs]: [&Document; 3]) -> Vec<Key> {
    let mut groups = HashMap::<(&Scope, &str), [Vec<&Key>; 2]>::default();
    for (side, [keeper, deleter]) in [[ours, theirs], [theirs, ours]].into_iter().enumerate() {
        for (key, item) in only_in(base, deleter).filter(|(key, _)| keeper.item(key).is_some()) {
            if let Some(name) = base.name(key) {
                groups.entry((&item.scope, name)).or_default()[side].push(key);
            }
        }
    }
    let disputed = groups.into_values().filter(|kept| kept.iter().all(|keys| !keys.is_empty()));
    disputed.flatten().flatten().cloned().collect()
}
