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
use limber_runtime::parts::{Program, SlotIx};

pub(super) use self::compiler::Compiler;
pub use self::dataset::{ClipProgress, PackedClip};
pub(super) use self::dataset::{Filling, Packer};
use crate::Key;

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
