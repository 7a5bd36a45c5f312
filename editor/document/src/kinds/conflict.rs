//! What a merge could not decide.

use serde::{Deserialize, Serialize};

use super::{Describe, Kind};
use crate::Key;
use crate::reflect::{Access, Setting, kind, reflect_enum};

kind! {
    /// Two edits that a merge could not both make. It is an error until one is chosen in the Problems panel.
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
    /// Their value of an item's field, or of all its settings if `field` is empty. `ours` is what the merge left in the
    /// graph, by which later edits are told from the conflict. Version 1 does not have it.
    Setting {
        item: Key,
        field: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        ours: Option<Box<Kind>>,
        theirs: Box<Kind>,
    },
    /// The canvas on which they have an item.
    Place { item: Key, canvas: String },
    /// The items that one side deleted, which the graph still has.
    Deletion { by: Side, items: Vec<Key> },
    /// Their order of some items.
    Order(Vec<Key>),
}

reflect_enum!(Side { Ours, Theirs });
reflect_enum!(Clash {
    Setting { item, field, ours, theirs },
    Place { item, canvas },
    Deletion { by, items },
    Order(items),
});

impl Side {
    /// The opposite side.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }

    /// `ours` or `theirs`.
    pub fn name(self) -> &'static str {
        if self == Self::Ours { "ours" } else { "theirs" }
    }
}

impl Setting for Option<Clash> {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

impl Conflict {
    /// The item that it concerns, or the first of them.
    pub fn item(&self) -> Option<&Key> {
        match self.clash.as_ref()? {
            Clash::Setting { item, .. } | Clash::Place { item, .. } => Some(item),
            Clash::Deletion { items, .. } | Clash::Order(items) => items.first(),
        }
    }
}
