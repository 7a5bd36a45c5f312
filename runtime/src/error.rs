//! What the runtime refuses, and why.

use std::fmt;
use std::path::PathBuf;

use limber_format::{FORMAT_VERSION, ParameterKind};

/// An export could not be loaded.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    Io(std::io::Error),
    /// The bytes are not an export.
    NotAnExport,
    /// The export comes from a later version of Limber, and has this format version.
    Newer(u32),
    /// The export is shorter than its header says.
    Truncated,
    /// The checksum or the content is wrong.
    Damaged(String),
    /// Another of these errors, with the file that it concerns.
    File(PathBuf, Box<LoadError>),
    /// The export holds this, such as a kind of node or a section, which only a later version of Limber knows.
    Unsupported(String),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "cannot be read: {error}. Check the path."),
            Self::NotAnExport => write!(f, "this is not a Limber export. Make one with `limber export`."),
            Self::Newer(version) => write!(
                f,
                "the export has format version {version}, and this runtime reads up to {FORMAT_VERSION}. Update Limber."
            ),
            Self::Unsupported(what) => write!(
                f,
                "the export needs a later Limber: it has {what} that this runtime does not know. Update Limber."
            ),
            Self::Truncated => write!(f, "the export is cut short. Copy or export it again."),
            Self::Damaged(what) => write!(f, "the export is damaged ({what}). Export it again."),
            Self::File(path, error) => write!(f, "{}: {error}", path.display()),
        }
    }
}

/// A name does not resolve to a handle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameError {
    /// The graph has nothing of this name.
    Unknown {
        /// The name asked for.
        name: String,
        /// The names that the graph has for that kind of thing.
        known: Vec<String>,
    },
    /// The parameter exists, with another type.
    WrongType {
        /// The name asked for.
        name: String,
        /// The type that the parameter has.
        actual: ParameterKind,
    },
}

impl fmt::Display for NameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { name, known } if known.is_empty() => {
                write!(f, "the graph has no `{name}`, nor anything else of that kind")
            }
            Self::Unknown { name, known } => {
                write!(f, "the graph has no `{name}`; it has {}", known.join(", "))
            }
            Self::WrongType { name, actual } => write!(f, "the parameter `{name}` has the type {actual}"),
        }
    }
}

/// An input was refused. The instance is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputError {
    /// The time step is negative, infinite or NaN.
    TimeStep,
    /// A number is infinite or NaN.
    NotFinite,
    /// The graph has no such parameter or slot, or it has another type.
    NoSuchInput,
    /// A pose or a target does not fit the graph's skeleton.
    WrongSkeleton,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeStep => "the time step must be finite and not negative",
            Self::NotFinite => "the value must be finite",
            Self::NoSuchInput => "the graph has no such input, or it has another type",
            Self::WrongSkeleton => "the value does not fit the graph's skeleton",
        })
    }
}

/// A dataset could not be changed, or a graph plugged in. The instance plays on as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SwapError {
    /// The export is not another dataset of the same graph.
    OtherGraph,
    /// The two graphs have different skeletons.
    OtherSkeleton,
    /// The slot handle belongs to another graph.
    NoSuchSlot,
    /// Graphs would be plugged into each other more than eight deep.
    TooDeep,
    /// The slot feeds a ragdoll, and the graph, or one plugged into it, has a ragdoll too.
    RagdollUnderRagdoll,
}

impl fmt::Display for SwapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherGraph => "the export is of another graph; export all datasets from the same save",
            Self::OtherSkeleton => "the graph is for another skeleton; export both from the same model",
            Self::NoSuchSlot => "the graph has no such graph slot",
            Self::TooDeep => "graphs can be plugged into each other at most eight deep",
            Self::RagdollUnderRagdoll => "the graph has a ragdoll, and the slot feeds another; move the slot out from under that ragdoll"
        })
    }
}

/// A snapshot could not be saved or restored. The instance is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The buffer is too small for the snapshot, which has this many bytes.
    NoRoom(usize),
    /// The bytes are not a snapshot, are cut short, or have been changed.
    Damaged,
    /// The snapshot comes from a later version of Limber, and has this format version.
    Newer(u32),
    /// The snapshot is of another export: another graph, another dataset, or an edit of either.
    OtherGraph,
    /// Other graphs were plugged in when the snapshot was saved.
    OtherGuests,
    /// The snapshot has a section that only a later version of Limber knows.
    Unsupported,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoom(bytes) => {
                write!(f, "the snapshot needs {bytes} bytes; size the buffer with `snapshot_size`")
            }
            Self::Damaged => write!(f, "the snapshot is damaged or cut short; start a new instance instead"),
            Self::Newer(version) => {
                write!(
                    f,
                    "the snapshot has format version {version}, and this runtime reads up to {FORMAT_VERSION}; update Limber"
                )
            }
            Self::Unsupported => write!(f, "the snapshot needs a later Limber; update Limber"),
            Self::OtherGraph => {
                write!(f, "the snapshot is of another export; restore it on that one, then `reload`")
            }
            Self::OtherGuests => {
                write!(f, "other graphs were plugged in when the snapshot was saved; plug those in first")
            }
        }
    }
}

impl std::error::Error for LoadError {}
impl std::error::Error for SnapshotError {}
impl std::error::Error for NameError {}
impl std::error::Error for InputError {}
impl std::error::Error for SwapError {}
