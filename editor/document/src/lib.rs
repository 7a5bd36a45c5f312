//! A Limber graph as authored: its model, undoable edits, files, checker and compiler. No GUI.
//!
//! Everything in a [`Document`] is an item: a node, a state, a conduit, a parameter, a dataset. An item
//! has a stable [`Key`], lies in one [`Scope`], and is one of the [`kinds`]. Each kind describes its own
//! fields, so the palette, canvases, inspector, checker and node reference need no list of their own.

pub mod arrange;
mod assets;
mod build;
pub mod edit;
pub mod far;
mod formula;
mod graph;
mod key;
pub mod kinds;
pub mod markup;
mod problem;
pub mod reference;
pub mod reflect;
mod rig;
mod scope;

pub use assets::{AddedFile, Assets, ClipCost, ClipMotion, ClipPace, ReadFile, StoredClip};
pub use build::{
    Build, ClipProgress, Isolated, IsolatedMatching, Isolation, MatchingInputs, PackedClip, check_logic,
    compile, compile_datasets,
};
pub use formula::{Completions, Mistake};
pub use graph::{Cell, Content, Crumb, Document, Item, Origin, Override, SubgraphFiles};
pub use key::{Key, Name, free_name};
pub use kinds::Kind;
pub use markup::sources;
pub use problem::{Code, Fault, Problem, Severity, Topic};
pub use reflect::{Category, Icon, PinType};
pub use scope::{Part, Scope, Spot};
