//! What the checker finds.

use crate::Key;

/// Whether a problem stops an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The graph cannot be exported.
    Error,
    /// The graph plays, but probably not as meant.
    Warning,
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
    /// The keys of the datasets in which it arises; none if it is in the graph's logic.
    pub datasets: Vec<Key>,
    /// Imports and markup are no items, so their problems are those of the graph itself.
    pub topic: Topic,
}

impl Problem {
    pub(crate) fn error(key: &Key, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            key: key.clone(),
            message: message.into(),
            datasets: Vec::new(),
            topic: Topic::Item,
        }
    }

    pub(crate) fn warning(key: &Key, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(key, message) }
    }

    /// Whether it stops this dataset from being exported.
    pub fn blocks(&self, dataset: &Key) -> bool {
        self.severity == Severity::Error && (self.datasets.is_empty() || self.datasets.contains(dataset))
    }
}
