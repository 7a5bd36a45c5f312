use std::path::PathBuf;

/// Why a model file could not be read. The message names the file, the place in it and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct ImportError {
    /// The model file.
    pub path: PathBuf,
    /// What is wrong and what to do about it, without the model file's name.
    pub problem: String,
}

/// Why tracks do not make a clip, or a clip does not fit a skeleton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("clip `{clip}` {problem}")]
#[non_exhaustive]
pub struct InvalidClip {
    /// The clip's name.
    pub clip: String,
    /// What is wrong with it.
    pub problem: String,
}
