//! Properties that hold for seeded random edits and damage.

mod edits;
mod mutation;
mod readers;
mod subgraphs;
