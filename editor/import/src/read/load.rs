//! Finding out what a file is, and handing it to its format's reader.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use limber_pose::Skeleton;

use crate::read::fbx::Splits;
use crate::read::reading::{LFS_PROBLEM, Reading, read_file};
use crate::read::{bvh, fbx, forge, gltf};
use crate::{ImportError, Model, conflict_marker, decode};

/// The extensions of the model files that can be read, in lower case.
pub const MODEL_EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "vrma", "fbx", "bvh", forge::EXTENSION];

/// Whether the path has the extension of a model file, in any letter case.
pub fn is_model_path(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The files that a `.gltf` or `.fbx` keeps its buffers and images in, or a Forge state machine its
/// armatures and models, whether or not they exist. Other files, and one that cannot be read, have none.
pub fn referenced_files(path: &Path) -> Vec<PathBuf> {
    if forge::is_state_machine(path) {
        return forge::referenced_files(path);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let files = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf") => {
            read_file(path).and_then(|json| gltf::referenced_files(decode(&json).0.as_bytes(), folder))
        }
        Some("fbx") => read_file(path).map(|bytes| fbx::referenced_files(&content(&bytes), path)),
        _ => return Vec::new(),
    };
    files.unwrap_or_default()
}

impl Model {
    /// Reads a model file, and the local files that it refers to. It never uses the network. The model of
    /// a Forge state machine is the block that it moves.
    ///
    /// # Errors
    /// If the file is missing, is not a model, or its skeleton or clips are damaged. A mesh or texture
    /// that cannot be read only adds to [`Model::warnings`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        Self::load_with(path.as_ref(), Reading::default())
    }

    /// As [`Model::load`], with progress.
    ///
    /// # Errors
    /// Also if the reading is cancelled.
    pub fn load_with(path: &Path, reading: Reading) -> Result<Self, ImportError> {
        if forge::is_state_machine(path) {
            return forge::Block::load(path).map(|block| block.model);
        }
        let bytes = read_file(path)
            .map_err(|problem| ImportError { path: path.into(), problem: format!("the file {problem}") })?;
        Self::read(path, &bytes, reading)
    }

    /// Reads a model that is already in memory. `path` names it in errors, and files that it refers to
    /// are looked for beside it. The content decides the format, not the extension.
    ///
    /// # Errors
    /// As [`Model::load`].
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, ImportError> {
        Self::read(path, bytes, Reading::default())
    }

    /// Reads this file of clips again from `path`, if it must be read in another way to play on `character`.
    ///
    /// That is so for an FBX file whose rig has gained joints in the character's file, to undo uneven scales.
    pub fn reload_for(&self, path: &Path, character: &Skeleton) -> Option<Result<Self, ImportError>> {
        let is_fbx = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fbx"));
        (is_fbx && fbx::splits_differ(&self.skeleton, character)).then(|| {
            let reading = Reading { meshes: false, ..Reading::default() };
            read_file(path)
                .map_err(|problem| format!("the file {problem}"))
                .and_then(|bytes| {
                    Ok(fbx::read(&content(&bytes), path, reading, Splits::Like(character))?.read_from(&bytes))
                })
                .map_err(|problem| ImportError { path: path.into(), problem })
        })
    }

    fn read(path: &Path, bytes: &[u8], reading: Reading) -> Result<Self, ImportError> {
        let bytes = &*content(bytes);
        let text = bytes.trim_ascii_start();
        let folder = path.parent().unwrap_or(Path::new(""));
        let result = if bytes.starts_with(b"glTF") {
            gltf::read_binary(bytes, folder, reading)
        } else if text.starts_with(b"{") {
            gltf::read_text(bytes, folder, reading)
        } else if fbx::is_fbx(text) {
            fbx::read(
                bytes,
                path,
                reading,
                if reading.meshes { Splits::WhereSheared } else { Splits::Nowhere },
            )
        } else if bvh::is_bvh(text) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            bvh::read(&decode(bytes).0, &name, reading)
        } else {
            Err(format!("the file {}", describe_other(text)))
        };
        result
            .map(|model| model.read_from(bytes))
            .map_err(|problem| ImportError { path: path.into(), problem })
    }

    fn read_from(mut self, bytes: &[u8]) -> Self {
        self.provenance.add(bytes);
        self
    }
}

/// A binary model as it is, and any other as UTF-8.
fn content(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.starts_with(b"glTF") || bytes.starts_with(b"Kaydara FBX") {
        return bytes.into();
    }
    match decode(bytes).0 {
        Cow::Borrowed(text) => text.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    }
}

fn describe_other(bytes: &[u8]) -> &'static str {
    if bytes.is_empty() {
        "is empty; copy or export it again"
    } else if crate::is_lfs_pointer(bytes) {
        LFS_PROBLEM
    } else if conflict_marker(bytes).is_some() {
        "has merge conflict markers; resolve the conflict"
    } else {
        "is not a glTF, VRM, FBX or BVH model; choose a .glb, .gltf, .vrm, .vrma, .fbx or .bvh file"
    }
}
