//! Tests of the importer and the compressor through their public API.

mod bad_files;
mod bvh;
mod compression;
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
