//! Flattens a dataset's chain into the clips that its export packs.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use limber_runtime::Graph;
use limber_runtime::parts::{Clip, SlotIx};

use super::Logic;
use crate::markup::Additive;
use crate::{Assets, Document, Key, Problem};

/// The clips that one dataset puts into the slots that the graph uses.
#[derive(Debug, Default)]
pub(crate) struct Filling {
    pub name: String,
    pub slots: Vec<Option<u32>>,
    pub clips: Vec<Clip>,
    pub additive: Vec<bool>,
    /// The text of the clips' IDs.
    pub names: Vec<String>,
    pub loaded: OnceLock<Option<Arc<Graph>>>,
}

impl Filling {
    pub fn new(
        document: &Document,
        assets: &Assets,
        logic: &Logic,
        dataset: &Key,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut filling = Self { name: document.title(dataset), ..Self::default() };
        let lineage = document.lineage(dataset);
        let mut packed: HashMap<&str, Result<u32, String>> = HashMap::default();
        for slot in &logic.slot_keys {
            let clip = document.cell_in(&lineage, slot).clip;
            let index = clip.map(|clip| {
                packed.entry(clip).or_insert_with(|| filling.pack(document, assets, clip)).clone()
            });
            filling.slots.push(
                index.and_then(|index| index.map_err(|why| problems.push(Problem::error(slot, why))).ok()),
            );
        }
        filling
    }

    fn pack(&mut self, document: &Document, assets: &Assets, name: &str) -> Result<u32, String> {
        let markup = document.markup_of(name);
        let clip = assets.clip(name, &markup)?;
        let reference = document.markup_of(&markup.reference_clip).curves;
        let (names, curves): (Vec<_>, _) = assets.curves(name, &markup, &reference)?.into_iter().unzip();
        self.clips.push(Clip { curves, ..clip });
        self.names.extend(names);
        self.additive.push(markup.additive != Additive::No);
        self.names.extend(markup.events.into_iter().map(|event| event.id.0));
        self.names.extend(markup.markers.into_iter().map(|marker| marker.id.0));
        Ok(self.clips.len() as u32 - 1)
    }

    /// A slot's clip, and whether it is additive.
    pub fn clip(&self, slot: SlotIx) -> Option<(&Clip, bool)> {
        self.slots[slot.0 as usize].map(|index| (&self.clips[index as usize], self.additive[index as usize]))
    }
}
