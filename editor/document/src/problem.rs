//! What the checker finds.

use serde::Serialize;

use crate::Key;

/// Whether a problem stops an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The graph cannot be exported.
    Error,
    /// The graph plays, but probably not as meant.
    Warning,
}

/// The sort of a problem. Scripts depend on these names, so one never changes, though its messages may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A graph, its model, its markup, a subgraph's file or a prop cannot be read.
    UnreadableFile,
    /// Two edits clash, and wait for a choice.
    MergeConflict,
    /// The graph is past one of its limits.
    OverLimit,
    /// An item lies where its kind cannot.
    Misplaced,
    /// A wire or a reference leads nowhere, or to the wrong thing.
    BrokenLink,
    /// A setting is missing, out of range or at odds with another.
    BadSetting,
    /// Two things have the same name or the same place.
    Duplicate,
    /// An ID is empty or looks misspelt, or a name has space at an end.
    SuspectName,
    /// Something depends on itself, or transitions never rest.
    Cycle,
    /// Something has no pose to play.
    NoPose,
    /// Nothing uses a parameter, a slot, a conduit or a subgraph's dataset.
    Unused,
    /// A state or a transition is never reached.
    Unreachable,
    /// A state is never left, or waits for an end that never comes.
    DeadEnd,
    /// A transition has no condition, so its state is left as soon as it is entered.
    NoCondition,
    /// A clip that travels stops on its last frame, and nothing follows it.
    FrozenClip,
    /// A subgraph is given something that its file no longer has.
    LeftOver,
    /// The model lacks a joint that is named.
    MissingJoint,
    /// A joint does not suit its use.
    UnfitJoint,
    /// Nothing emits an event that is needed.
    MissingEvent,
    /// No clip has a curve that is read.
    MissingCurve,
    /// A slot's clip is missing, or cannot be compressed.
    UnusableClip,
    /// An additive pose stands where a full one belongs, or the reverse.
    AdditiveMismatch,
    /// The sync markers of two clips do not pair up, or a sync offset passes them all.
    SyncMismatch,
    /// A velocity blend cannot tell its inputs' speeds apart.
    NoSpeed,
    /// A dataset's clip stands still where its parent's travels.
    LostTravel,
    /// Logic or a ragdoll needs a pose that may not be there yet.
    PoseDependence,
    /// Something in a model or a file of clips was not imported as it is.
    Import,
    /// A clip's markup does not fit the clip.
    Markup,
}

/// What is wrong, before it is tied to an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its sort.
    pub code: Code,
    /// What is wrong, and the cure.
    pub message: String,
}

impl Code {
    /// A fault of this sort.
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { code: self, message: message.into() }
    }
}

/// What a problem or a change is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    /// Its item.
    Item,
    /// How the model and its files of clips are imported.
    Import,
    /// The markup of the clip with this name.
    Markup(String),
}

/// Something wrong with a graph, tied to an item.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops an export.
    pub severity: Severity,
    /// The item that it concerns; see [`Document::path`](crate::Document::path).
    pub key: Key,
    /// What is wrong, and the cure.
    pub message: String,
    /// Its sort.
    pub code: Code,
    /// The keys of the datasets in which it arises; none if it is in the graph's logic.
    pub datasets: Vec<Key>,
    /// Imports and markup are no items, so their problems are those of the graph itself.
    pub topic: Topic,
}

impl Problem {
    pub(crate) fn error(code: Code, key: &Key, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            key: key.clone(),
            message: message.into(),
            code,
            datasets: Vec::new(),
            topic: Topic::Item,
        }
    }

    pub(crate) fn warning(code: Code, key: &Key, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, key, message) }
    }

    /// Whether it stops this dataset from being exported.
    pub fn blocks(&self, dataset: &Key) -> bool {
        self.severity == Severity::Error && (self.datasets.is_empty() || self.datasets.contains(dataset))
    }
}
