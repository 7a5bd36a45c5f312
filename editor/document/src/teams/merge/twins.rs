//! Both sides can add the same slot, parameter or conduit, each under a key of its own.

use crate::edit::Transaction;
use crate::kinds::PreviewSettings;
use crate::teams::is_same;
use crate::{Document, Item, Key, Kind, Scope};

/// The base and theirs, with each such twin under our key.
pub(super) fn joined(base: &Document, ours: &Document, theirs: &Document) -> (Document, Document) {
    let only_in = |side: &Document, other: &Document, key: &Key| {
        side.item(key).is_some() && base.item(key).is_none() && other.item(key).is_none()
    };
    let mut twins: Vec<(Key, Key)> = Vec::new();
    let single = theirs
        .items()
        .filter(|(_, item)| item.scope.owner().is_none() || matches!(item.kind, Kind::Conduit(_)));
    let mut single: Vec<(&Key, &Item)> = single.filter(|(key, _)| only_in(theirs, ours, key)).collect();
    single.sort_by_key(|(key, _)| *key);
    for (key, item) in single {
        // A graph has one item of preview settings, and a virtual parameter is more than its name.
        let is_twin = |other: &Item| {
            item.scope == Scope::Preview || (is_same(item, other) && !matches!(item.kind, Kind::Virtual(_)))
        };
        let is_free = |other: &Key| only_in(ours, theirs, other) && twins.iter().all(|twin| twin.1 != *other);
        let twin = ours.children(&item.scope).find(|(other, twin)| is_free(other) && is_twin(twin));
        twins.extend(twin.map(|(other, _)| (key.clone(), other.clone())));
    }

    let (mut base, mut theirs) = (base.clone(), theirs.clone());
    for (from, to) in twins {
        Transaction::apply(&mut theirs, |edit| edit.change_key(&from, &to)).ok();
        if theirs.get::<PreviewSettings>(&to).is_some() {
            base.set_item(to, Some(Item::new(Scope::Preview, 0, PreviewSettings::default().into())));
        }
    }
    (base, theirs)
}
