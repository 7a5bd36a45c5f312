//! Which clip a dataset puts into a slot.

use crate::kinds::{Dataset, Fill};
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
    /// The dataset that another inherits from.
    pub fn parent_dataset(&self, dataset: &Key) -> Option<&Key> {
        let parent =
            self.get::<Dataset>(dataset).filter(|_| *dataset != Key::default_dataset())?.parent.get();
        parent.or_else(|| {
            self.all::<Dataset>(&Scope::Datasets).map(|(key, _)| key).find(|key| key.as_str() == "default")
        })
    }

    /// A dataset and those that it inherits from, nearest first. A cycle is followed once.
    pub fn lineage<'a>(&'a self, dataset: &Key) -> Vec<&'a Key> {
        let mut next = self.all::<Dataset>(&Scope::Datasets).map(|(key, _)| key).find(|key| *key == dataset);
        let mut lineage = Vec::new();
        while let Some(dataset) = next.filter(|dataset| !lineage.contains(dataset)) {
            lineage.push(dataset);
            next = self.parent_dataset(dataset);
        }
        lineage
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
