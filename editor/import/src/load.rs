//! Finding out what a file is, and handing it to its format's reader.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{ImportError, Model, forge, gltf};

/// The extensions of the model files that can be read, in lower case.
pub const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", forge::EXTENSION];

/// Whether the path has the extension of a model file, in any letter case.
pub fn is_model_path(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The files that a `.gltf` keeps its buffers and images in, or a Forge state machine its armatures and
/// models, whether or not they exist. A `.glb`, or a file that cannot be read, has none.
pub fn referenced_files(path: &Path) -> Vec<PathBuf> {
    if forge::is_state_machine(path) {
        return forge::referenced_files(path);
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf")) {
        return Vec::new();
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    read_file(path).and_then(|json| gltf::referenced_files(&json, folder)).unwrap_or_default()
}

impl Model {
    /// Reads a model file, and the local files that it refers to. It never uses the network. The model of
    /// a Forge state machine is the block that it moves.
    ///
    /// # Errors
    /// If the file is missing, is not a model, or its skeleton or clips are damaged. A mesh or texture
    /// that cannot be read only adds to [`Model::warnings`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        let path = path.as_ref();
        if forge::is_state_machine(path) {
            return forge::Block::load(path).map(|block| block.model);
        }
        let bytes = read_file(path)
            .map_err(|problem| ImportError { path: path.into(), problem: format!("the file {problem}") })?;
        Self::from_bytes(path, &bytes)
    }

    /// Reads a glTF model that is already in memory. `path` names it in errors, and files that it refers to
    /// are looked for beside it. The content decides the format, not the extension.
    ///
    /// # Errors
    /// As [`Model::load`].
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, ImportError> {
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start();
        let folder = path.parent().unwrap_or(Path::new(""));
        let result = if bytes.starts_with(b"glTF") {
            gltf::read_binary(bytes, folder)
        } else if text.starts_with(b"{") {
            gltf::read_text(bytes, folder)
        } else {
            Err(format!("the file {}", describe_other(text)))
        };
        result.map_err(|problem| ImportError { path: path.into(), problem })
    }
}

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
const LFS_SIGNATURE: &[u8] = b"version https://git-lfs";
const LFS_PROBLEM: &str = "is a Git LFS pointer, not the data itself; run `git lfs pull` to fetch it";

/// Reads a whole file. An error is a predicate for the caller to put after the file's name.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let describe = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "does not exist; check the path, or restore the file".to_owned(),
        _ => format!("cannot be read ({error}); check its path and permissions"),
    };
    // A pipe or a device could block forever, or never end.
    if !fs::metadata(path).map_err(describe)?.is_file() {
        return Err("is a folder or a device; choose an ordinary file".to_owned());
    }
    let bytes = fs::read(path).map_err(describe)?;
    if bytes.starts_with(LFS_SIGNATURE) { Err(LFS_PROBLEM.to_owned()) } else { Ok(bytes) }
}

fn describe_other(bytes: &[u8]) -> &'static str {
    if bytes.is_empty() {
        "is empty; copy or export it again"
    } else if bytes.starts_with(LFS_SIGNATURE) {
        LFS_PROBLEM
    } else if bytes.starts_with(b"Kaydara FBX") || bytes.starts_with(b"; FBX") {
        "is FBX, which cannot be read; export the model as glTF 2.0 (.glb or .gltf)"
    } else if bytes.starts_with(b"HIERARCHY") {
        "is BVH, which cannot be read; export the motion as glTF 2.0 (.glb or .gltf)"
    } else {
        "is not a glTF model; choose a .glb or .gltf file, or export the model as glTF 2.0"
    }
}
