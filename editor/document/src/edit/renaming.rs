//! Renamings, which the other files of the model have to follow.

use std::collections::BTreeMap;

use super::{Refusal, Transaction};
use crate::kinds::{Clip, Fill, OneShot};
use crate::reflect::{Reflect, Value};
use crate::{Content, Document, Item, Key, Kind, Name};

/// What kind of thing has been renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Renamed {
    /// An event, a tag, a marker or a value of an ID parameter.
    Id,
    /// One of the model's clips.
    Clip,
    /// A dataset, which a subgraph and a test know by its name.
    Dataset,
    /// A state that was named after its clip, which a test knows by its name.
    State,
}

/// Old names with their new ones. They all change at once, so one can take another's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renamings(BTreeMap<(Renamed, String), String>);

impl Renamings {
    pub(super) fn new(of: Renamed, names: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(names.into_iter().map(|(from, to)| ((of, from), to)).collect())
    }

    /// What a change to an item's settings renames for other files.
    pub(super) fn between(before: &Kind, after: &Kind) -> Self {
        match (before, after) {
            (Kind::Dataset(before), Kind::Dataset(after)) if before.name != after.name => {
                Self::new(Renamed::Dataset, [(before.name.clone(), after.name.clone())])
            }
            _ => Self::default(),
        }
    }

    /// These, and those of the states that follow their clips in graphs which have yet to follow.
    pub fn with_states_of(&self, graphs: Vec<&Document>) -> Self {
        let mut all = self.clone();
        for graph in graphs {
            for (key, kind) in graph.following(self) {
                if let Kind::State(state) = kind
                    && graph.name(key) != Some(&state.name)
                {
                    all.0.insert((Renamed::State, graph.title(key)), state.name);
                }
            }
        }
        all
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

    /// A subgraph's dataset matches the outer graph's in any letter case.
    fn new_name_of_dataset(&self, name: &str) -> Option<&String> {
        let mut datasets = self.0.iter().filter(|((of, _), _)| *of == Renamed::Dataset);
        datasets.find(|((_, from), _)| from.to_lowercase() == name.to_lowercase()).map(|(_, to)| to)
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
            let name = self.name_following(key, item, renamings);
            let mut kind = match item.kind {
                _ if has_id => item.kind.mapped(|value| renamings.follow_id(value)),
                Kind::Dataset(_) | Kind::PoseSlot(_) => item.kind.clone(),
                _ if name.is_some() => item.kind.clone(),
                _ => return None,
            };
            if let Some(name) = name {
                kind.rename(name);
            }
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

    /// The new name of a dataset, or of a slot or a state that is named after its clip, unless that is taken.
    fn name_following<'a>(&self, key: &Key, item: &Item, renamings: &'a Renamings) -> Option<&'a String> {
        let name = item.kind.name()?;
        let of_clip = || renamings.0.get(&(Renamed::Clip, name.to_owned()));
        let has_clip = |slot: &Key| self.cell(&Key::default_dataset(), slot).clip == Some(name);
        let new = match item.kind {
            Kind::Dataset(_) => renamings.new_name_of_dataset(name),
            // A game asks for a one-shot's slot by its name.
            Kind::Slot(_) => of_clip().filter(|_| {
                has_clip(key) && self.referrers(key).all(|user| self.get::<OneShot>(user).is_none())
            }),
            Kind::State(_) => of_clip().filter(|_| match self.content(key) {
                Content::Clip(node) => {
                    self.get::<Clip>(node).and_then(|it| it.slot.get()).is_some_and(has_clip)
                }
                _ => false,
            }),
            _ => None,
        };
        new.filter(|new| !new.is_empty() && self.named(&item.scope, new).is_none())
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
