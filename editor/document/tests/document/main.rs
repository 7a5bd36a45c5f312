//! The document: its text, its edits, the checker and the compiler.

mod authoring;
mod builds;
mod checker;
mod edits;
mod far;
mod files;
mod formulas;
mod limits;
mod manual;
mod random;
mod restructuring;
mod shelf;
mod slips;
mod subgraphs;
mod text;
mod versions;
