//! Choosing a side of a merge conflict.

use std::collections::HashSet;

use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::{Clash, Conflict, Side};
use limber_document::markup::Markup;
use limber_document::reflect::Reflect;
use limber_document::sources::{ClipFile, MarkupConflict, MarkupEntry};
use limber_document::{Assets, Document, Key, Kind, Scope};

use crate::merge::merge_preferring_theirs;
use crate::with_field;

/// Where a merge conflict is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConflictId {
    /// It is the item with this key.
    InGraph(Key),
    /// It is in the model's markup, under this name.
    InMarkup(String),
}

impl ConflictId {
    /// Makes things as one side of the conflict has them, and deletes the conflict. The model, if it has loaded, says
    /// which clips each file has.
    pub fn resolve(
        &self,
        edit: &mut Transaction<'_>,
        side: Side,
        assets: Option<&Assets>,
    ) -> Result<(), Refusal> {
        match self {
            Self::InGraph(key) => resolve_in_graph(edit, key, side),
            Self::InMarkup(place) => {
                let mut markup = edit.whole_markup();
                let conflict = markup.sources.conflicts.remove(place).ok_or_else(Refusal::gone)?;
                if side == Side::Theirs {
                    let theirs = their_entry(edit, &conflict);
                    if let (MarkupEntry::File(path, Some(file)), Some(assets)) = (&theirs, assets) {
                        free_names_for(path, file, assets, &mut markup);
                    }
                    markup.set(theirs);
                }
                edit.set_whole_markup(&markup);
                Ok(())
            }
        }
    }
}

/// What choosing theirs makes of an item's present settings. Edits since the merge stay, unless they are to what clashed.
pub(crate) fn their_kind(present: &Kind, field: &str, ours: Option<&Kind>, theirs: &Kind) -> Kind {
    let merged = merge_preferring_theirs([ours.unwrap_or(present), present, theirs]);
    with_field(present, &merged, field)
}

/// The same for an entry of the markup.
pub(crate) fn their_entry(document: &Document, conflict: &MarkupConflict) -> MarkupEntry {
    fn merged<T: Reflect + Clone>(ours: &T, present: Option<&T>, theirs: &T) -> T {
        merge_preferring_theirs([ours, present.unwrap_or(ours), theirs])
    }
    let sources = document.sources();
    match (&conflict.ours, &conflict.theirs) {
        (Some(MarkupEntry::Import(ours)), MarkupEntry::Import(theirs)) => {
            MarkupEntry::Import(merged(ours, Some(&sources.import), theirs))
        }
        (Some(MarkupEntry::Clip(_, Some(ours))), MarkupEntry::Clip(clip, Some(theirs))) => MarkupEntry::Clip(
            clip.clone(),
            Some(merged(ours, Some(&document.markup_of(clip).into()), theirs)),
        ),
        (Some(MarkupEntry::File(_, Some(ours))), MarkupEntry::File(path, Some(theirs))) => {
            MarkupEntry::File(path.clone(), Some(merged(ours, sources.files.get(path), theirs)))
        }
        (Some(MarkupEntry::Made(_, Some(ours))), MarkupEntry::Made(name, Some(theirs))) => {
            MarkupEntry::Made(name.clone(), Some(merged(ours, sources.made.get(name), theirs)))
        }
        (_, theirs) => theirs.clone(),
    }
}

fn resolve_in_graph(edit: &mut Transaction<'_>, conflict: &Key, side: Side) -> Result<(), Refusal> {
    let clash = edit.get::<Conflict>(conflict).ok_or_else(Refusal::gone)?.clash.clone();
    match (clash, side) {
        (Some(Clash::Deletion { by, items }), _) if by == side => edit.remove(&items)?,
        (None | Some(Clash::Deletion { .. }), _) | (_, Side::Ours) => {}
        (Some(Clash::Setting { item, field, ours, theirs }), _) => {
            if let Some(present) = edit.item(&item) {
                edit.set(&item, their_kind(&present.kind, &field, ours.as_deref(), &theirs))?;
            }
        }
        (Some(Clash::Place { item, canvas }), _) => {
            if let Some(kind) = edit.item(&item).map(|item| item.kind.clone()) {
                let canvas: Scope = canvas.parse().map_err(Refusal)?;
                edit.put(&item, canvas.clone(), edit.next_rank(&canvas), kind);
            }
        }
        (Some(Clash::Order(keys)), _) => {
            let items: Vec<_> = keys.iter().filter_map(|key| Some((key, edit.item(key)?.clone()))).collect();
            let mut ranks: Vec<u32> = items.iter().map(|(_, item)| item.rank).collect();
            ranks.sort();
            for ((key, item), rank) in items.into_iter().zip(ranks) {
                edit.put(key, item.scope, rank, item.kind);
            }
        }
    }
    edit.remove(std::slice::from_ref(conflict))
}

/// Renames whatever has the names that a file's clips get with these settings. Each clip's markup goes with it.
fn free_names_for(path: &str, settings: &ClipFile, assets: &Assets, markup: &mut Markup) {
    let names = |path: &str, file: &ClipFile| {
        let transfer = assets.files().get(path).and_then(|added| added.transfer.as_ref().ok());
        transfer.map_or_else(Vec::new, |transfer| file.clip_names(path, &transfer.source().clips))
    };
    let wanted = names(path, settings);
    let present = assets.model().clips.iter().map(|clip| &clip.name);
    let mut taken: HashSet<String> = present.chain(&wanted).cloned().collect();
    for (other, file) in markup.sources.files.clone() {
        let old = names(&other, &file);
        if other != path && old.iter().any(|name| wanted.contains(name)) {
            let moved =
                file.with_free_prefix(&other, |it| names(&other, it).iter().all(|it| !taken.contains(it)));
            for (old, new) in old.iter().zip(names(&other, &moved)) {
                markup.follow_clip(old, &new);
                taken.insert(new);
            }
            markup.sources.files.insert(other, moved);
        }
    }
    for name in &wanted {
        if let Some(made) = markup.sources.made.remove(name) {
            let new = limber_document::free_name(name, '_', |it| taken.insert(it.to_owned()));
            markup.follow_clip(name, &new);
            markup.sources.made.insert(new, made);
        }
    }
    let old = markup.sources.files.get(path).map_or_else(Vec::new, |file| names(path, file));
    for (old, new) in old.iter().zip(&wanted) {
        // Markup under the new name is the other side's own for this clip.
        if !markup.clips.contains_key(new) {
            markup.follow_clip(old, new);
        }
    }
}
