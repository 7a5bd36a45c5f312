//! What including a file would cost, worked out before anything is copied.

use std::ops::Add;

use limber_files::paths::file_name;
use limber_files::text::inline;

use super::include::scope_within;
use crate::kinds::Subgraph;
use crate::{Document, Key};

// The estimate is made of constants, and not of the sizes of types, so that every machine accepts the same graphs.
// The `large` benchmark shows how near it comes.

/// An item with its place in the document's indices and in a build.
const ITEM_BYTES: u64 = 700;
/// A pin, a link, an ID or a fault in an item's survey.
const ENTRY_BYTES: u64 = 100;
/// For each byte of an item's settings as its file has them.
const TEXT_FACTOR: u64 = 4;
/// How often an item's own key or its owner's is stored, and how often one that it links to.
const OWN_KEYS: u64 = 5;
const LINKED_KEYS: u64 = 3;

/// The numbers stop at their greatest value, which a few small files can reach.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub items: u64,
    /// An estimate of their memory.
    pub bytes: u64,
    /// How many keys they store, each of which grows with every subgraph node around it.
    keys: u64,
}

impl Size {
    /// That of one copy of a file's own items.
    pub fn of(graph: &Document) -> Self {
        let mut size = Self::default();
        for (key, item) in
            graph.own_items().filter(|(_, item)| scope_within(&item.scope, &Key::root()).is_some())
        {
            let survey = &item.survey;
            let entries = survey.pins.len()
                + survey.links.len()
                + survey.names.len()
                + survey.faults.len()
                + survey.warnings.len();
            let text = key.as_str().len()
                + item.scope.owner().map_or(0, |owner| owner.as_str().len())
                + inline(&item.kind).len();
            size.items += 1;
            size.bytes += ITEM_BYTES + ENTRY_BYTES * entries as u64 + TEXT_FACTOR * text as u64;
            size.keys += OWN_KEYS + LINKED_KEYS * survey.links.len() as u64;
        }
        size
    }

    /// That of the same items in the graph that has this node. Its label and its folder lengthen names and paths
    /// as its key does keys.
    pub fn within(self, key: &Key, node: &Subgraph) -> Self {
        let folder = node.file.len() - file_name(&node.file).len();
        let prefix = key.as_str().len().max(node.label().len()).max(folder) as u64 + 1;
        Self { bytes: self.bytes.saturating_add(self.keys.saturating_mul(prefix)), ..self }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            items: self.items.saturating_add(other.items),
            bytes: self.bytes.saturating_add(other.bytes),
            keys: self.keys.saturating_add(other.keys),
        }
    }
}
