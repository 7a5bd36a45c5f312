//! Undo after others' changes have come in.
//!
//! A step holds each thing that it touched whole, so undoing it would also take back whatever others have done to
//! that thing since, and the next save would lose their work. Their changes are therefore merged into the steps.

use std::sync::Arc;

use foldhash::HashSet;
use limber_document::edit::{Change, History};
use limber_document::{Document, Item, Key};
use limber_teams::{is_same, merge_unless_clashing, needs};

/// Carries the changes from `old` to `new` into every step. One that contradicts them can no longer be undone or
/// redone, and nor can those beyond it.
pub(super) fn rebase(history: &mut History, old: &Document, new: &Document) {
    let touched = new.items().filter(|(key, item)| old.item(key).is_none_or(|was| !is_same(was, item)));
    let needed: HashSet<&Key> = touched.flat_map(|(key, item)| needs(new, item).chain([key])).collect();
    let sources: HashSet<_> = new.sources().changes_from(old.sources()).iter().map(|it| it.place()).collect();
    history.rewrite(|change| match change {
        Change::Item(key, None) => !needed.contains(key),
        Change::Item(key, Some(held)) => rebased(key, held, old, new).map(|item| *held = item).is_some(),
        Change::Position(spot, held) => {
            if old.position(spot) != new.position(spot) {
                *held = new.position(spot);
            }
            true
        }
        Change::Markup(clip, _) if old.markup().get(clip) == new.markup().get(clip) => true,
        Change::Markup(clip, held) => {
            let [was, now] =
                [old, new].map(|document| document.markup().get(clip).cloned().unwrap_or_default());
            let merged = merge_unless_clashing([&was, &held.as_deref().cloned().unwrap_or_default(), &now]);
            merged.map(|markup| *held = Some(Box::new(markup))).is_some()
        }
        Change::Source(entry) => !sources.contains(&entry.place()),
    });
}

fn rebased(key: &Key, held: &Arc<Item>, old: &Document, new: &Document) -> Option<Arc<Item>> {
    let item = match (old.item(key), new.item(key)) {
        (None, None) => held.clone(),
        (Some(was), Some(now)) if is_same(was, now) && was.rank == now.rank => held.clone(),
        (Some(was), Some(now)) => {
            let [was_at, held_at, now_at] = [was, held, now].map(|item| (&item.scope, item.rank));
            let (scope, rank) =
                if held_at == was_at { now_at } else { (now_at == was_at).then_some(held_at)? };
            Item::new(scope.clone(), rank, merge_unless_clashing([&was.kind, &held.kind, &now.kind])?)
        }
        _ => return None,
    };
    let needs_deleted =
        needs(old, &item).any(|needed| old.item(needed).is_some() && new.item(needed).is_none());
    (!needs_deleted).then_some(item)
}
