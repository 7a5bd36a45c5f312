//! Tests of the importer and the baker through their public API.

mod bad_files;
mod baking;
mod bvh;
mod corpus;
mod fbx;
mod file;
mod footsteps;
mod meshes;
mod mirroring;
mod morphs;
mod nodes;
mod people;
mod placement;
mod rigs;
mod root_motion;
mod support;
mod transfer;
mod writing;
