//! Slots, datasets and their sockets.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{Refusal, Transaction};
use crate::kinds::{Dataset, Fill, JointSocket, Slot};
use crate::markup::words;
use crate::{Document, Key, Scope};

impl Document {
    /// The clips that `default` puts into the graph's own slots, each with its slot.
    fn default_slots(&self) -> impl DoubleEndedIterator<Item = (&str, &Key)> {
        let fills = self.get::<Dataset>(&Key::default_dataset()).into_iter().flat_map(|it| &it.slots);
        fills.filter_map(|(slot, fill)| match fill {
            Fill::Clip(clip) if !slot.is_included() && self.item(slot).is_some() => {
                Some((clip.as_str(), slot))
            }
            _ => None,
        })
    }
}

impl Transaction<'_> {
    /// The slot that `default` fills with this clip. One named after the clip is made if there is none.
    pub fn slot_for(&mut self, clip: &str) -> Result<Key, Refusal> {
        let known = self.default_slots().find(|(filling, _)| *filling == clip).map(|(_, slot)| slot.clone());
        known.map_or_else(|| Ok(self.slots_for(&[clip])?.remove(0)), Ok)
    }

    /// The same for many clips at once.
    pub fn slots_for(&mut self, clips: &[impl AsRef<str>]) -> Result<Vec<Key>, Refusal> {
        let default = Key::default_dataset();
        let mut dataset = self.get::<Dataset>(&default).ok_or_else(Refusal::gone)?.clone();
        let filled = self.default_slots().rev().map(|(clip, slot)| (clip.to_owned(), slot.clone()));
        let (mut slots, mut names): (HashMap<String, Key>, _) =
            (filled.collect(), self.names_in(&Scope::Slots));
        let before = dataset.slots.len();
        let mut slot_for = |clip: &str| {
            let slot = slots.entry(clip.to_owned()).or_insert_with(|| {
                let slot = self.add(&Scope::Slots, Slot { name: names.claim(clip) });
                dataset.slots.insert(slot.clone(), Fill::Clip(clip.to_owned()));
                slot
            });
            slot.clone()
        };
        let slots = clips.iter().map(|clip| slot_for(clip.as_ref())).collect();
        if dataset.slots.len() > before {
            self.set(&default, dataset)?;
        }
        Ok(slots)
    }

    /// Makes an edit, and then deletes the slots that it has left unused, unless a derived dataset says
    /// something about them. So a slot that came with a clip node also goes with it.
    pub fn freeing_slots<T>(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let used = |document: &Document| -> BTreeSet<Key> {
            let slots = document.children(&Scope::Slots).map(|(key, _)| key);
            slots.filter(|slot| document.referrers(slot).next().is_some()).cloned().collect()
        };
        let before = used(self);
        let result = edit(self)?;
        let derived =
            || self.all::<Dataset>(&Scope::Datasets).filter(|(key, _)| **key != Key::default_dataset());
        let is_free = |slot: &&Key| {
            self.get::<Slot>(slot).is_some() && derived().all(|(_, it)| !it.slots.contains_key(slot))
        };
        let free: Vec<Key> = before.difference(&used(self)).filter(is_free).cloned().collect();
        self.remove(&free).map(|()| result)
    }

    /// Overrides or clears a slot in a dataset; `None` resets it to inherit.
    pub fn fill(&mut self, dataset: &Key, slot: &Key, fill: Option<Fill>) -> Result<(), Refusal> {
        self.get::<Slot>(slot).ok_or_else(Refusal::gone)?;
        // `default` inherits only from subgraphs, so for any other slot clearing and resetting are the same there.
        let inherits = *dataset != Key::default_dataset() || slot.is_included();
        let fill = fill.filter(|fill| *fill != Fill::Cleared || inherits);
        self.update(dataset, |dataset: &mut Dataset| match fill {
            Some(fill) => drop(dataset.slots.insert(slot.clone(), fill)),
            None => drop(dataset.slots.remove(slot)),
        })
    }

    /// Adds a socket to a dataset, with a number after its name if that is taken. Returns its place among
    /// [`Document::joint_sockets`].
    pub fn add_socket(&mut self, dataset: &Key, mut socket: JointSocket) -> Result<usize, Refusal> {
        let present = self.joint_sockets(dataset);
        socket.name = crate::free_name(&socket.name, '_', |name| present.iter().all(|it| it.1.name != name));
        let place = present.len();
        self.update(dataset, |dataset: &mut Dataset| dataset.sockets.push(socket)).map(|()| place)
    }

    /// Changes the socket at a place among [`Document::joint_sockets`], or with `None` deletes it. One that the dataset inherits
    /// is overridden, and one that it overrides is inherited again. A new name reaches the datasets that override it.
    pub fn set_socket(
        &mut self,
        dataset: &Key,
        place: usize,
        new: Option<JointSocket>,
    ) -> Result<(), Refusal> {
        let sockets = self.joint_sockets(dataset);
        let &(_, old) = sockets.get(place).ok_or_else(Refusal::gone)?;
        let own = &self.get::<Dataset>(dataset).ok_or_else(Refusal::gone)?.sockets;
        let (row, old_name) =
            (own.iter().position(|socket| std::ptr::eq::<JointSocket>(socket, old)), old.name.clone());
        let is_only = sockets.iter().filter(|it| it.1.name == old_name).count() == 1;
        if let Some(name) = new.as_ref().map(|new| &new.name).filter(|name| **name != old_name) {
            if name.trim().is_empty() || sockets.iter().any(|it| it.1.name == *name) {
                return Err(Refusal("A socket needs a name that no other has.".into()));
            }
            let heirs = self.children(&Scope::Datasets).map(|(key, _)| key);
            let heirs =
                heirs.filter(|key| is_only && *key != dataset && self.lineage(key).contains(&dataset));
            for heir in heirs.cloned().collect::<Vec<_>>() {
                self.update(&heir, |heir: &mut Dataset| {
                    let overrides = heir.sockets.iter_mut().filter(|socket| socket.name == old_name);
                    overrides.for_each(|socket| socket.name.clone_from(name));
                })?;
            }
        }
        self.update(dataset, |dataset: &mut Dataset| match (row, new) {
            (Some(row), Some(new)) => dataset.sockets[row] = new,
            (Some(row), None) => drop(dataset.sockets.remove(row)),
            (None, new) => dataset.sockets.extend(new),
        })
    }

    /// Adds a dataset that inherits everything from `parent`.
    pub fn derive_dataset(&mut self, parent: &Key, name: &str) -> Result<Key, Refusal> {
        let name = self.unused_name(&Scope::Datasets, name);
        let dataset = self.add(&Scope::Datasets, Dataset { name, ..Dataset::default() });
        self.set_parent(&dataset, parent).map(|()| dataset)
    }

    /// Makes a dataset inherit from another.
    pub fn set_parent(&mut self, dataset: &Key, parent: &Key) -> Result<(), Refusal> {
        self.get::<Dataset>(parent).ok_or_else(Refusal::gone)?;
        if self.lineage(parent).contains(&dataset) {
            return Err(Refusal(format!("{} cannot inherit from itself.", self.title(dataset))));
        }
        let parent = Some(parent.clone()).filter(|parent| *parent != Key::default_dataset());
        self.update(dataset, |dataset: &mut Dataset| dataset.parent = parent.into())
    }
}

impl Document {
    /// For each slot, the clip whose name best matches it, where that differs from what the dataset has.
    ///
    /// A clip matches when each word of the slot's name starts one of its words. Clips that also have
    /// the dataset's name win, and are the only ones proposed for a slot that is filled already.
    pub fn match_by_name(&self, dataset: &Key, clips: &[&str]) -> Vec<(Key, String)> {
        let has_all = |clip: &[String], wanted: &[String]| {
            wanted.iter().all(|word| clip.iter().any(|have| have.starts_with(word)))
        };
        let flavour = words(&self.title(dataset));
        let clips: Vec<(&str, Vec<String>)> = clips.iter().map(|&clip| (clip, words(clip))).collect();
        let propose = |(key, slot): (&Key, &Slot)| {
            // A subgraph's slot goes by the name that it has in its own file.
            let own_name = slot.name.rsplit('/').next().filter(|_| key.is_included()).unwrap_or(&slot.name);
            let (wanted, present) = (words(own_name), self.cell(dataset, key).clip);
            let flavoured = |clip: &[String]| !flavour.is_empty() && has_all(clip, &flavour);
            let fits = |(name, clip): &&(&str, Vec<String>)| {
                (*name == own_name || (!wanted.is_empty() && has_all(clip, &wanted)))
                    && (present.is_none() || flavoured(clip))
            };
            let best = clips
                .iter()
                .filter(fits)
                .min_by_key(|(name, clip)| (!flavoured(clip), *name != own_name, name.len()))?;
            (Some(best.0) != present).then(|| (key.clone(), best.0.to_owned()))
        };
        self.all::<Slot>(&Scope::Slots).filter_map(propose).collect()
    }
}
