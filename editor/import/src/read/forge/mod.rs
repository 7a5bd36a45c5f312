//! Minecraft Forge 1.12 animations: a state machine, with the armatures and block models that it names.
//!
//! The armatures and models become an ordinary [`Model`], whose clips last one second each. The state
//! machine is checked, and handed on as a [`Machine`] for a graph to be built from.

mod armature;
mod boxes;
mod json;
mod keys;
mod library;
mod machine;
mod mesh;
mod references;
mod rig;
mod syntax;

use std::path::{Path, PathBuf};

use self::library::Library;
pub use self::machine::{Clip, Machine, Operator, STATE_PARAMETER, Signal, State, Time};
use crate::{ImportError, Model};

/// The extension of Forge's files.
pub const EXTENSION: &str = "json";

type Result<T> = std::result::Result<T, ImportError>;

/// An animated block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its state machine.
    pub machine: Machine,
    /// Its joints, clips and boxes. The warnings are those of all its files.
    pub model: Model,
}

impl Block {
    /// Reads a state machine, and the files that it names in the `assets` folder around it.
    ///
    /// # Errors
    /// The first fault that keeps the block from playing, with its file, its key and its cure.
    pub fn load(path: &Path) -> Result<Self> {
        let mut library = Library::around(path);
        let machine = syntax::read(path, &mut library)?;
        Ok(Self { machine, model: rig::model(path, library)? })
    }

    /// The model's clip that holds the rest pose.
    pub fn rest_clip(&self) -> usize {
        self.model.clips.len() - 1
    }
}

/// Whether a file is to be read as a Forge state machine: a `.json` file, unless it holds glTF.
pub fn is_state_machine(path: &Path) -> bool {
    let is_gltf = |bytes: Vec<u8>| {
        let (text, _) = crate::decode(&bytes);
        text.contains("\"asset\"") && !text.contains("\"start_state\"")
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && !json::bytes(path).is_ok_and(is_gltf)
}

/// The files that reading a state machine looks for, as far as it gets.
pub(crate) fn referenced_files(path: &Path) -> Vec<PathBuf> {
    let mut library = Library::around(path);
    syntax::read(path, &mut library).ok();
    library.sought
}
