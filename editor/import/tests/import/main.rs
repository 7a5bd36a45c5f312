//! Tests of the importer and the compressor through their public API.

mod bad_files;
mod bodies;
mod bvh;
mod compression;
mod contacts;
mod corpus;
mod families;
mod fbx;
mod fbx_materials;
mod fbx_takes;
mod file;
mod footsteps;
mod gltf_extras;
mod materials;
mod meshes;
mod mirroring;
mod morphs;
mod nodes;
mod people;
mod placement;
mod rigs;
mod root_motion;
mod scene;
mod support;
mod transfer;
mod writing;
