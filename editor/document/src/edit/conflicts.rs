//! Choosing a side of a merge conflict.

use super::{Refusal, Transaction};
use crate::Key;
use crate::kinds::{Clash, Conflict, Side};
use crate::sources::{MarkupEntry, SourceEntry};

impl Transaction<'_> {
    /// Makes the markup as one side of its conflict about `place` has it, and deletes the conflict.
    pub fn resolve_in_markup(&mut self, place: &str, side: Side) -> Result<(), Refusal> {
        match self.sources().conflicts.get(place).ok_or_else(Refusal::gone)?.theirs.clone() {
            _ if side == Side::Ours => {}
            MarkupEntry::Clip(clip, markup) => self.set_markup(&clip, *markup.unwrap_or_default()),
            MarkupEntry::Import(import) => self.set_source_entry(SourceEntry::Import(import)),
            MarkupEntry::File(path, file) => self.set_source_entry(SourceEntry::File(path, file)),
            MarkupEntry::Made(name, made) => self.set_source_entry(SourceEntry::Made(name, made)),
        }
        self.set_source_entry(SourceEntry::Conflict(place.to_owned(), None));
        Ok(())
    }

    /// Makes the graph as one side of a conflict has it, and deletes the conflict.
    pub fn resolve(&mut self, conflict: &Key, side: Side) -> Result<(), Refusal> {
        let clash = self.get::<Conflict>(conflict).ok_or_else(Refusal::gone)?.clash.clone();
        match (clash, side) {
            (Some(Clash::Deletion { by, items }), _) if by == side => self.remove(&items)?,
            (None | Some(Clash::Deletion { .. }), _) | (_, Side::Ours) => {}
            (Some(Clash::Setting { item, field, theirs }), _) => {
                if let Some(mut kind) = self.item(&item).map(|item| item.kind.clone()) {
                    kind.copy_field(&theirs, &field);
                    self.set(&item, if field.is_empty() { *theirs } else { kind })?;
                }
            }
            (Some(Clash::Place { item, canvas }), _) => {
                if let Some(kind) = self.item(&item).map(|item| item.kind.clone()) {
                    let canvas = canvas.parse().map_err(Refusal)?;
                    self.put(&item, Clone::clone(&canvas), self.next_rank(&canvas), kind);
                }
            }
            (Some(Clash::Order(keys)), _) => {
                let items: Vec<_> =
                    keys.iter().filter_map(|key| Some((key, self.item(key)?.clone()))).collect();
                let mut ranks: Vec<u32> = items.iter().map(|(_, item)| item.rank).collect();
                ranks.sort();
                items
                    .into_iter()
                    .zip(ranks)
                    .for_each(|((key, item), rank)| self.put(key, item.scope, rank, item.kind));
            }
        }
        self.remove(std::slice::from_ref(conflict))
    }
}
