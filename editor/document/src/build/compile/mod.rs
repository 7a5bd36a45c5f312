//! From a document to the program that an export holds, and to each dataset's clips.

mod compiler;
mod dataset;
mod for_kinds;
mod machine;
mod matching;
mod matrix;
mod rewind;
mod subgraph;
mod tables;

use foldhash::{HashMap, HashSet};
use limber_runtime::Id;
use limber_runtime::parts::{Program, SlotIx, TransitionDef};

pub(super) use self::compiler::Compiler;
pub use self::dataset::{ClipProgress, PackedClip};
pub(super) use self::dataset::{Filling, Packer};
use crate::{Document, Key, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Alteration {
    Looped,
    Take { is_mirrored: bool },
}

/// The compiled logic, with the way back to the document.
#[derive(Debug, Default)]
pub(crate) struct Logic {
    pub program: Program,
    pub pose_keys: Vec<Key>,
    pub state_keys: Vec<Key>,
    pub slot_keys: Vec<Key>,
    /// The slots that a node loops or matches. Such a use has an index of its own, for another form of the clip.
    pub altered_slots: HashMap<(Key, Alteration), SlotIx>,
    /// For each value node, the item that it comes from or is typed into.
    pub value_keys: Vec<Key>,
    /// The text of every ID in the program.
    pub names: Vec<String>,
    /// The items that the result does not depend on.
    pub unused: HashSet<Key>,
    /// Nodes that only pass another's value on, such as a parameter's, each with the key that has it.
    pub aliases: Vec<(Id, Id)>,
    /// The subgraph nodes, each with the pose node at its result.
    pub subgraphs: Vec<(Id, Id)>,
}

impl Logic {
    /// The item that a transition comes from.
    pub fn transition_key<'a>(&self, document: &'a Document, way: &TransitionDef) -> Option<&'a Key> {
        // A global transition refers to its target, and so does the conduit that holds any other.
        let users = document.referrers(&self.state_keys[way.target.at()]);
        let with_contents =
            |user: &'a Key| document.children(&user.scope(Part::Logic)).map(|it| it.0).chain([user]);
        users.flat_map(with_contents).find(|key| key.id() == way.key)
    }
}
