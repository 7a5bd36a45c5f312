//! Graphs from text to pose: files, edits, the checker, and playback of the exported bytes.

mod files;
mod play;
mod reference;
mod samples;
mod support;
