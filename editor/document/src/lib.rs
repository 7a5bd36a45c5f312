//! A Limber graph as authored: its model, undoable edits, files, checker and compiler. No GUI.
//!
//! Everything in a [`Document`] is an item: a node, a state, a conduit, a parameter, a dataset. An item
//! has a stable [`Key`], lies in one [`Scope`], and is one of the [`kinds`]. Each kind describes its own
//! fields, so the palette, canvases, inspector, checker and node reference need no list of their own.

pub mod arrange;
mod assets;
pub mod bindings;
mod check;
mod compile;
mod curves;
mod datasets;
pub mod debug;
mod document;
pub mod edit;
mod file;
mod forge;
mod items;
mod key;
pub mod kinds;
mod likeness;
pub mod markup;
mod navigate;
mod phrase;
mod problem;
mod project;
mod query;
pub mod reference;
pub mod reflect;
pub mod rigging;
pub mod samples;
mod scope;
pub mod sources;
mod subgraphs;
pub mod teams;

pub use assets::{AddedFile, Assets};
pub use compile::{Build, Rehearsal, compile};
pub use datasets::Cell;
pub use document::{Document, Item};
pub use file::{FileError, Output, Write, paths};
pub use key::{Key, Name, free_name};
pub use kinds::Kind;
pub use navigate::Crumb;
pub use problem::{Problem, Severity, Topic};
pub use project::{Addition, ClipFiles, Exported, Incoming, LoadedModel, Project, Reporter, UnsavedEdits};
pub use query::{Content, Override};
pub use reflect::{Category, Icon, PinType};
pub use scope::{Part, Scope, Spot};
pub use subgraphs::Origin;
