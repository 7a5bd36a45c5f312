//! glTF 2.0, as text and as GLB, which VRM is too.
//!
//! The `gltf` crate parses the JSON. Its higher layer trusts indices and sizes and can panic, so this
//! module follows every reference itself. Errors are plain sentences, to which the caller adds the
//! file's name.

mod accessor;
mod animation;
mod container;
mod draco;
mod extensions;
mod hierarchy;
mod material;
mod mesh;
mod meshopt;
mod morphs;
mod pointer;
mod source;
mod springs;
mod texture;
mod vrm;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use ::gltf::json::Index;

use crate::{Model, Reading};
use source::Source;

type Result<T> = std::result::Result<T, String>;

/// The share of the progress that is given to reading the clips.
const CLIPS_SHARE: f32 = 0.5;

pub(crate) fn read_binary(bytes: &[u8], folder: &Path, reading: Reading) -> Result<Model> {
    let (json, binary) = container::split(bytes)?;
    read(json, binary, folder, reading)
}

pub(crate) fn read_text(bytes: &[u8], folder: &Path, reading: Reading) -> Result<Model> {
    read(bytes, None, folder, reading)
}

/// The files that hold a text file's buffers and images.
pub(crate) fn referenced_files(json: &[u8], folder: &Path) -> Result<Vec<PathBuf>> {
    let root = container::parse(json)?;
    let buffers = root.buffers.iter().map(|buffer| &buffer.uri);
    let uris = buffers.chain(root.images.iter().map(|image| &image.uri)).flatten();
    Ok(uris
        .filter(|uri| !uri.starts_with("data:"))
        .filter_map(|uri| source::file_of(folder, uri).ok())
        .collect())
}

fn read(json: &[u8], binary: Option<&[u8]>, folder: &Path, reading: Reading) -> Result<Model> {
    let root = container::parse(json)?;
    let source = Source::new(&root, json.len(), binary, folder);
    let mut warnings = extensions::warnings(&root).collect();
    let (hierarchy, parts) = hierarchy::read(&root, &mut warnings)?;
    let clips = animation::read_clips(&source, &hierarchy, reading, &mut warnings)?;
    let mut model = Model::new(hierarchy.skeleton.clone(), clips).map_err(damaged)?;
    model.warnings = warnings;
    model.declared_parts = vrm::body_parts(&root, &hierarchy);
    model.springs = springs::read(&root, &hierarchy, &mut model.warnings);
    let mut materials = material::Materials::default();
    for (done, &part) in parts.iter().enumerate().filter(|_| reading.meshes) {
        reading.report(CLIPS_SHARE + (1.0 - CLIPS_SHARE) * done as f32 / parts.len() as f32)?;
        mesh::read_mesh(&source, &hierarchy, part, &mut materials, &mut model);
    }
    morphs::read_curves(&source, &mut model);
    source.fetched().for_each(|buffer| model.provenance.add(buffer));
    Ok(model)
}

/// Adds the cure for a file that breaks the rules of the format.
fn damaged(problem: impl Display) -> String {
    format!("{problem}; export the model again")
}

/// Follows a reference into the file's list of things of one `kind`.
fn lookup<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| damaged(format!("{kind} {index} is used but does not exist")))
}

/// Names a thing for a message, by position if it has no name.
fn label(kind: &str, name: Option<&str>, index: usize) -> String {
    match name {
        Some(name) if !name.is_empty() => format!("{kind} `{name}`"),
        _ => format!("{kind} {index}"),
    }
}
