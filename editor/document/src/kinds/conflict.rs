//! What a merge could not decide.

use serde::{Deserialize, Serialize};

use super::{Describe, Kind};
use crate::reflect::{Access, Setting, kind};
use crate::{Document, Key, Problem};

kind! {
    /// Two edits that `limber merge` could not both make. It is an error until one is chosen in the Problems panel.
    Conflict("Merge conflict", Asset, Comment) {
        /// The two sides, in words.
        what: String => [hidden()];
        /// What the other choice would do.
        clash: Option<Clash> => [hidden()];
    }
}

impl Describe for Conflict {}

/// One of the two graphs in a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// The one that was merged into.
    Ours,
    /// The one that was merged in.
    Theirs,
}

/// The side of a conflict that the graph does not show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Clash {
    /// Their value of an item's field, or of all its settings if `field` is empty.
    Setting { item: Key, field: String, theirs: Box<Kind> },
    /// The canvas on which they have an item.
    Place { item: Key, canvas: String },
    /// The items that one side deleted, which the graph still has.
    Deletion { by: Side, items: Vec<Key> },
    /// Their order of some items.
    Order(Vec<Key>),
}

impl Setting for Option<Clash> {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

impl Conflict {
    /// The error that it is, at the item that it concerns.
    pub fn problem(&self, document: &Document) -> Problem {
        let item = self.clash.as_ref().and_then(|clash| match clash {
            Clash::Setting { item, .. } | Clash::Place { item, .. } => Some(item),
            Clash::Deletion { items, .. } | Clash::Order(items) => items.first(),
        });
        let message = format!("Merge conflict: {}. Choose a side in the Problems panel.", self.what);
        Problem::error(item.filter(|item| document.item(item).is_some()).unwrap_or(&Key::root()), message)
    }
}
