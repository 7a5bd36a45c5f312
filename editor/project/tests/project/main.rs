//! Graphs with their files: opening and saving, added clips, the samples and the Forge import.

mod extraction;
mod forge;
mod projects;
mod samples;
mod saving;
mod sources;
