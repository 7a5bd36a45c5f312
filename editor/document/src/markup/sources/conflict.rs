//! What a merge of a markup file has left to decide.

use serde::{Deserialize, Serialize};

use super::{ClipFile, ImportSettings, MadeClip};
use crate::markup::ClipMarkup;
use crate::{Code, Key, Problem, Topic};

/// Two edits of one entry of a markup file that a merge could not both make. The file shows ours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkupConflict {
    /// The two sides, in words.
    pub what: String,
    /// The entry as the merge left it, by which later edits are told from the conflict. Version 1 does not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ours: Option<MarkupEntry>,
    /// The entry as the other choice has it.
    pub theirs: MarkupEntry,
}

/// An entry of a markup file, or its absence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its section")]
pub enum MarkupEntry {
    Clip(String, Option<Box<ClipMarkup>>),
    Import(ImportSettings),
    File(String, Option<ClipFile>),
    Made(String, Option<MadeClip>),
}

impl MarkupEntry {
    /// Which entry it is, for people.
    pub fn place(&self) -> String {
        match self {
            Self::Clip(clip, _) => format!("Clip {clip}"),
            Self::Import(_) => "Import settings".to_owned(),
            Self::File(path, _) => format!("File {path}"),
            Self::Made(name, _) => format!("Made clip {name}"),
        }
    }

    /// The panel that it is edited in.
    pub fn topic(&self) -> Topic {
        match self {
            Self::Clip(clip, _) | Self::Made(clip, _) => Topic::Markup(clip.clone()),
            Self::Import(_) | Self::File(..) => Topic::Import,
        }
    }
}

impl MarkupConflict {
    /// The error that it is.
    pub fn problem(&self, place: &str) -> Problem {
        let message =
            format!("Merge conflict in {place}: {}. Choose a side in the Problems panel.", self.what);
        Problem { topic: self.theirs.topic(), ..Problem::error(Code::MergeConflict, &Key::root(), message) }
    }
}
