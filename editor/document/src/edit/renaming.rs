//! Renamings, which the other files of the model have to follow.

use std::collections::BTreeMap;

use super::{Refusal, Transaction};
use crate::kinds::Fill;
use crate::reflect::{Reflect, Value};
use crate::{Document, Key, Kind, Name};

/// What kind of thing has been renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Renamed {
    /// An event, a tag, a marker or a value of an ID parameter.
    Id,
    /// One of the model's clips.
    Clip,
}

/// Old names with their new ones. They all change at once, so one can take another's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renamings(BTreeMap<(Renamed, String), String>);

impl Renamings {
    pub(super) fn new(of: Renamed, names: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(names.into_iter().map(|(from, to)| ((of, from), to)).collect())
    }

    /// Each old name with its new one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|((_, from), to)| (from.as_str(), to.as_str()))
    }

    /// Whether nothing has been renamed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Changes a name if it is an old one, and returns whether it was.
    pub fn follow(&self, of: Renamed, name: &mut String) -> bool {
        self.0.get(&(of, name.clone())).map(|to| name.clone_from(to)).is_some()
    }

    pub(super) fn inverse(&self) -> Self {
        Self(self.0.iter().map(|((of, from), to)| ((*of, to.clone()), from.clone())).collect())
    }

    /// Adds later ones. A name that changes again, as while it is typed, has one entry.
    pub(super) fn extend(&mut self, mut later: Self) {
        for ((of, _), to) in &mut self.0 {
            if let Some(next) = later.0.remove(&(*of, to.clone())) {
                *to = next;
            }
        }
        self.0.append(&mut later.0);
        self.0.retain(|(_, from), to| from != to);
    }

    fn follow_id(&self, value: &mut Value) {
        if let Value::Id(name) = value {
            self.follow(Renamed::Id, &mut name.0);
        }
    }
}

impl Document {
    /// The graph's own items that have an old name, each as it would be with the new.
    pub fn following<'a>(&'a self, renamings: &'a Renamings) -> impl Iterator<Item = (&'a Key, Kind)> {
        self.own_items().filter_map(|(key, item)| {
            let has_id = item.ids().iter().any(|id| renamings.follow(Renamed::Id, &mut id.0.clone()));
            let mut kind = match item.kind {
                _ if has_id => item.kind.mapped(|value| renamings.follow_id(value)),
                Kind::Dataset(_) | Kind::PoseSlot(_) => item.kind.clone(),
                _ => return None,
            };
            match &mut kind {
                Kind::PoseSlot(slot) => _ = renamings.follow(Renamed::Clip, &mut slot.preview),
                Kind::Dataset(dataset) => {
                    for fill in dataset.slots.values_mut() {
                        if let Fill::Clip(clip) = fill {
                            renamings.follow(Renamed::Clip, clip);
                        }
                    }
                }
                _ => {}
            }
            (kind != item.kind).then_some((key, kind))
        })
    }
}

impl Transaction<'_> {
    /// Renames an ID wherever the graph or the clips' markup uses it.
    pub fn rename_id(&mut self, from: &Name, to: &Name) -> Result<(), Refusal> {
        let renamings = Renamings::new(Renamed::Id, [(from.0.clone(), to.0.clone())]);
        for (clip, markup) in self.markup().clone() {
            self.set_markup(&clip, markup.mapped(|value| renamings.follow_id(value)));
        }
        self.rename(renamings)
    }

    /// Renames things in this graph, and notes that others have to follow.
    pub(super) fn rename(&mut self, renamings: Renamings) -> Result<(), Refusal> {
        self.follow(&renamings)?;
        self.renamings.extend(renamings);
        Ok(())
    }

    /// Makes the graph's items follow renamings. The markup is left alone.
    pub fn follow(&mut self, renamings: &Renamings) -> Result<(), Refusal> {
        let changed: Vec<(Key, Kind)> =
            self.following(renamings).map(|(key, kind)| (key.clone(), kind)).collect();
        changed.into_iter().try_for_each(|(key, kind)| self.set(&key, kind))
    }
}
