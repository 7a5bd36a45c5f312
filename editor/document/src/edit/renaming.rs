//! Renamings that other files of the model have to follow.

use super::{Refusal, Transaction};
use crate::kinds::{Dataset, Fill, PoseSlot};
use crate::reflect::{Reflect, Value};
use crate::{Document, Key, Kind, Name};

/// What kind of thing has been renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renamed {
    /// An event, a tag, a marker or a value of an ID parameter.
    Id,
    /// One of the model's clips.
    Clip,
}

/// A change of name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renaming {
    /// What it is the name of.
    pub of: Renamed,
    /// The old name.
    pub from: String,
    /// The new one.
    pub to: String,
}

impl Renaming {
    pub(super) fn inverse(&self) -> Self {
        Self { of: self.of, from: self.to.clone(), to: self.from.clone() }
    }

    /// Adds it to a list. A name that changes again, as while it is typed, has one entry.
    pub(super) fn join(self, list: &mut Vec<Self>) {
        match list.iter_mut().find(|earlier| earlier.of == self.of && earlier.to == self.from) {
            Some(earlier) => earlier.to = self.to,
            None => list.push(self),
        }
        list.retain(|renaming| renaming.from != renaming.to);
    }
}

impl Document {
    /// The graph's own items that have the old name.
    pub fn affected_by<'a>(
        &'a self,
        Renaming { of, from, .. }: &'a Renaming,
    ) -> impl Iterator<Item = &'a Key> {
        let affected = self.own_items().filter(move |(_, item)| match (of, &item.kind) {
            (Renamed::Id, _) => item.ids().iter().any(|id| id.0 == *from),
            (Renamed::Clip, Kind::Dataset(it)) => {
                it.slots.values().any(|fill| matches!(fill, Fill::Clip(clip) if clip == from))
            }
            (Renamed::Clip, Kind::PoseSlot(slot)) => slot.preview == *from,
            (Renamed::Clip, _) => false,
        });
        affected.map(|(key, _)| key)
    }
}

impl Transaction<'_> {
    /// Renames an ID wherever the graph or the clips' markup uses it.
    pub fn rename_id(&mut self, from: &Name, to: &Name) -> Result<(), Refusal> {
        for (clip, markup) in self.markup().clone() {
            self.set_markup(&clip, markup.mapped(renamer(&from.0, &to.0)));
        }
        self.rename(Renaming { of: Renamed::Id, from: from.0.clone(), to: to.0.clone() })
    }

    /// Renames something in this graph, and notes that others have to follow.
    pub(super) fn rename(&mut self, renaming: Renaming) -> Result<(), Refusal> {
        self.follow_renaming(&renaming)?;
        self.renamings.push(renaming);
        Ok(())
    }

    /// Makes the graph's items follow a renaming. The markup is left alone.
    pub fn follow_renaming(&mut self, renaming: &Renaming) -> Result<(), Refusal> {
        let Renaming { of, from, to } = renaming;
        for key in self.affected_by(renaming).cloned().collect::<Vec<_>>() {
            match (of, &self.item(&key).ok_or_else(Refusal::gone)?.kind) {
                (Renamed::Id, kind) => self.set(&key, kind.mapped(renamer(from, to)))?,
                (Renamed::Clip, Kind::PoseSlot(_)) => {
                    self.update(&key, |slot: &mut PoseSlot| slot.preview = to.clone())?
                }
                (Renamed::Clip, _) => self.update(&key, |dataset: &mut Dataset| {
                    for fill in dataset.slots.values_mut().filter(|fill| **fill == Fill::Clip(from.clone())) {
                        *fill = Fill::Clip(to.clone());
                    }
                })?,
            }
        }
        Ok(())
    }
}

fn renamer(from: &str, to: &str) -> impl Fn(&mut Value) + Copy {
    move |value| match value {
        Value::Id(name) if name.0 == from => to.clone_into(&mut name.0),
        _ => {}
    }
}
