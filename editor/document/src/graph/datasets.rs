//! Which clip a dataset puts into a slot, and which mesh and sockets it has.

use foldhash::{HashMap, HashSet};

use crate::kinds::{Dataset, Fill, JointSocket, Kind};
use crate::{Document, Key, Scope};

/// A slot's clip in a dataset, and where that was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell<'a> {
    /// The clip's name; `None` if the slot is empty.
    pub clip: Option<&'a str>,
    /// The nearest dataset that overrides or clears the slot, if any does.
    pub set_by: Option<&'a Key>,
    /// That dataset does so in the file of the subgraph that has the slot.
    pub by_subgraph: bool,
}

impl Document {
    /// The keys of all its datasets, in their order.
    pub fn datasets(&self) -> Vec<Key> {
        self.children(&Scope::Datasets).map(|(key, _)| key.clone()).collect()
    }

    /// The dataset that another file or a command means by a name: the one spelt just so, or else the first that
    /// differs only in letter case.
    pub fn dataset_named(&self, name: &str) -> Option<&Key> {
        let mut alike = self.items.datasets_called(name);
        alike.clone().find(|key| self.name(key) == Some(name)).or_else(|| alike.next())
    }

    /// The document's own copy of a key, if it is a dataset's.
    fn dataset_key(&self, key: &Key) -> Option<&Key> {
        let found = self.items.find(key).filter(|found| found.item.scope == Scope::Datasets)?;
        matches!(found.item.kind, Kind::Dataset(_)).then_some(found.key)
    }

    /// The dataset that another inherits from.
    pub fn parent_dataset(&self, dataset: &Key) -> Option<&Key> {
        let parent =
            self.get::<Dataset>(dataset).filter(|_| *dataset != Key::default_dataset())?.parent.get();
        parent.or_else(|| self.dataset_key(&Key::default_dataset()))
    }

    /// A dataset and those that it inherits from, nearest first. A cycle is followed once.
    pub fn lineage<'a>(&'a self, dataset: &Key) -> Vec<&'a Key> {
        let mut next = self.dataset_key(dataset);
        let mut seen = HashSet::default();
        let mut lineage = Vec::new();
        while let Some(dataset) = next.filter(|&dataset| seen.insert(dataset)) {
            lineage.push(dataset);
            next = self.parent_dataset(dataset);
        }
        lineage
    }

    /// The file of a dataset's preview mesh, with the nearest dataset that sets it.
    pub fn mesh(&self, dataset: &Key) -> Option<(&Key, &str)> {
        let own = |key| Some((key, self.get::<Dataset>(key)?.mesh.as_str())).filter(|it| !it.1.is_empty());
        self.lineage(dataset).into_iter().find_map(own)
    }

    /// A dataset's sockets, the inherited ones first, each with the nearest dataset that sets it.
    pub fn joint_sockets(&self, dataset: &Key) -> Vec<(&Key, &JointSocket)> {
        let mut sockets: Vec<(&Key, &JointSocket)> = Vec::new();
        let mut places = HashMap::default();
        for key in self.lineage(dataset).into_iter().rev() {
            for socket in self.get::<Dataset>(key).into_iter().flat_map(|dataset| &dataset.sockets) {
                match places.insert(&socket.name, sockets.len()) {
                    // Two of one name in one dataset are both listed, so that either can be renamed.
                    Some(place) if sockets[place].0 != key => {
                        sockets[place] = (key, socket);
                        places.insert(&socket.name, place);
                    }
                    _ => sockets.push((key, socket)),
                }
            }
        }
        sockets
    }

    /// How many nodes play each clip, in any dataset. A clip that none plays is left out.
    pub fn clip_uses(&self) -> std::collections::HashMap<&str, usize> {
        let mut filled = HashSet::default();
        for (_, dataset) in self.all::<Dataset>(&Scope::Datasets) {
            for (slot, fill) in &dataset.slots {
                if let Fill::Clip(clip) = fill {
                    filled.insert((slot, clip.as_str()));
                }
            }
        }
        let default = self.lineage(&Key::default_dataset());
        let included = self.children(&Scope::Slots).filter(|(slot, _)| slot.is_included());
        filled.extend(included.filter_map(|(slot, _)| Some((slot, self.cell_in(&default, slot).clip?))));
        let mut uses = std::collections::HashMap::new();
        for (slot, clip) in filled {
            *uses.entry(clip).or_default() += self.referrers(slot).count();
        }
        uses.retain(|_, count| *count > 0);
        uses
    }

    /// A slot's clip in a dataset.
    pub fn cell(&self, dataset: &Key, slot: &Key) -> Cell<'_> {
        self.cell_in(&self.lineage(dataset), slot)
    }

    pub(crate) fn cell_in<'a>(&'a self, lineage: &[&'a Key], slot: &Key) -> Cell<'a> {
        let decided = |(place, &key): (usize, &&'a Key)| {
            let cell = |clip, by_subgraph| Cell { clip, set_by: Some(key), by_subgraph };
            match self.get::<Dataset>(key)?.slots.get(slot) {
                Some(Fill::Clip(clip)) => Some(cell(Some(clip.as_str()), false)),
                Some(Fill::Cleared) => Some(cell(None, false)),
                None => self.included_clip(&lineage[place..], slot).map(|clip| cell(clip, true)),
            }
        };
        lineage.iter().enumerate().find_map(decided).unwrap_or(Cell {
            clip: None,
            set_by: None,
            by_subgraph: false,
        })
    }
}
