//! Choosing a side of a merge conflict.

use std::collections::HashSet;

use super::{Refusal, Transaction};
use crate::assets::clip_names;
use crate::kinds::{Clash, Conflict, Side};
use crate::markup::Markup;
use crate::sources::{ClipFile, MarkupEntry};
use crate::{Assets, Key, Scope};

/// Where a merge conflict is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConflictId {
    /// It is the item with this key.
    InGraph(Key),
    /// It is in the model's markup, under this name.
    InMarkup(String),
}

impl Transaction<'_> {
    /// Makes things as one side of a conflict has them, and deletes the conflict. The model, if it has loaded, says
    /// which clips each file has.
    pub fn resolve(
        &mut self,
        conflict: &ConflictId,
        side: Side,
        assets: Option<&Assets>,
    ) -> Result<(), Refusal> {
        match conflict {
            ConflictId::InGraph(key) => self.resolve_in_graph(key, side),
            ConflictId::InMarkup(place) => {
                let mut markup = self.whole_markup();
                let theirs = markup.sources.conflicts.remove(place).ok_or_else(Refusal::gone)?.theirs;
                if side == Side::Theirs {
                    if let (MarkupEntry::File(path, Some(file)), Some(assets)) = (&theirs, assets) {
                        free_names_for(path, file, assets, &mut markup);
                    }
                    markup.set(theirs);
                }
                self.set_whole_markup(&markup);
                Ok(())
            }
        }
    }

    fn resolve_in_graph(&mut self, conflict: &Key, side: Side) -> Result<(), Refusal> {
        let clash = self.get::<Conflict>(conflict).ok_or_else(Refusal::gone)?.clash.clone();
        match (clash, side) {
            (Some(Clash::Deletion { by, items }), _) if by == side => self.remove(&items)?,
            (None | Some(Clash::Deletion { .. }), _) | (_, Side::Ours) => {}
            (Some(Clash::Setting { item, field, theirs }), _) => {
                if let Some(mut kind) = self.item(&item).map(|item| item.kind.clone()) {
                    kind.take_side(&theirs, &field);
                    self.set(&item, kind)?;
                }
            }
            (Some(Clash::Place { item, canvas }), _) => {
                if let Some(kind) = self.item(&item).map(|item| item.kind.clone()) {
                    let canvas: Scope = canvas.parse().map_err(Refusal)?;
                    self.put(&item, canvas.clone(), self.next_rank(&canvas), kind);
                }
            }
            (Some(Clash::Order(keys)), _) => {
                let items: Vec<_> =
                    keys.iter().filter_map(|key| Some((key, self.item(key)?.clone()))).collect();
                let mut ranks: Vec<u32> = items.iter().map(|(_, item)| item.rank).collect();
                ranks.sort();
                for ((key, item), rank) in items.into_iter().zip(ranks) {
                    self.put(key, item.scope, rank, item.kind);
                }
            }
        }
        self.remove(std::slice::from_ref(conflict))
    }
}

/// Renames whatever has the names that a file's clips get with these settings. Each clip's markup goes with it.
fn free_names_for(path: &str, settings: &ClipFile, assets: &Assets, markup: &mut Markup) {
    let names = |path: &str, file: &ClipFile| {
        let transfer = assets.files().get(path).and_then(|added| added.transfer.as_ref().ok());
        transfer.map_or_else(Vec::new, |transfer| clip_names(path, &file.prefix, &transfer.source().clips))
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
            let new = crate::free_name(name, '_', |it| taken.insert(it.to_owned()));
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
