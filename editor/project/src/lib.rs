//! A graph with its files: opening, saving and exporting it, and all that uses a document from outside.

pub mod bindings;
mod forge;
mod project;
pub mod samples;

pub use project::{
    Addition, ClipFiles, Exported, Incoming, LoadedModel, Project, Relatives, Reporter, Take, UnsavedEdits,
};
