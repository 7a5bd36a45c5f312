//! Graphs from text to pose: files, edits, the checker, and playback of the exported bytes.

mod authoring;
mod builds;
mod checker;
mod debugging;
mod edits;
mod files;
mod forge;
mod limits;
mod manual;
mod play;
mod procedural;
mod projects;
mod random;
mod samples;
mod saving;
mod sources;
mod subgraphs;
mod support;
mod teams;
mod text;
mod versions;
