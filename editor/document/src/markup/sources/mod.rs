//! Where a model's clips come from, besides its own file, and how that file is taken.
//!
//! Like markup, this is kept beside the model and shared by all its graphs.

mod clip_file;
mod conflict;
mod import;

use std::collections::BTreeMap;

use limber_import::BodyPart;
use serde::{Deserialize, Serialize};

use crate::reflect::reflect_struct;

pub(crate) use self::clip_file::own_names;
pub use self::clip_file::{ClipFile, prefixes};
pub use self::conflict::{MarkupConflict, MarkupEntry};
pub use self::import::{FarChoices, ImportSettings};

/// A chain of clips made from each other is followed this far, which also ends a cycle.
const LONGEST_CHAIN: usize = 64;

/// How a model is imported, and the clips that are added to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The units and axes of the model's file.
    pub import: ImportSettings,
    /// Other files of clips, by their paths from the model's folder, with forward slashes.
    pub files: BTreeMap<String, ClipFile>,
    /// Clips made from other clips, by name.
    pub made: BTreeMap<String, MadeClip>,
    /// What a merge of the markup file has left to decide, by what it concerns.
    pub conflicts: BTreeMap<String, MarkupConflict>,
}

/// The parts of a body whose joint is not the guessed one, each with that joint, or "" for none.
pub type BodyJoints = BTreeMap<BodyPart, String>;

/// Clips by the names that their file gives them, each with the name that it has in the model.
pub type NewNames = BTreeMap<String, String>;

/// A clip with another's motion and markup of its own. A cut is one whose markup trims it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MadeClip {
    /// The clip that it is made from.
    pub of: String,
    /// Whether left and right are exchanged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
}

reflect_struct!(MadeClip { of, mirrored });

/// One entry of [`Sources`], which is the unit of undoing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceEntry {
    /// The model's settings.
    Import(ImportSettings),
    /// A file, or its absence.
    File(String, Option<ClipFile>),
    /// A made clip, or its absence.
    Made(String, Option<MadeClip>),
    /// A conflict, or its absence.
    Conflict(String, Option<MarkupConflict>),
}

impl SourceEntry {
    /// Equal for two versions of one entry.
    pub fn place(&self) -> (std::mem::Discriminant<Self>, String) {
        let name = if let Self::File(name, _) | Self::Made(name, _) | Self::Conflict(name, _) = self {
            name.clone()
        } else {
            String::new()
        };
        (std::mem::discriminant(self), name)
    }
}

impl Sources {
    /// Returns what was there.
    pub(crate) fn set(&mut self, entry: SourceEntry) -> SourceEntry {
        fn swap<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) -> Option<T> {
            match value {
                Some(value) => map.insert(key.to_owned(), value),
                None => map.remove(key),
            }
        }
        match entry {
            SourceEntry::Import(import) => SourceEntry::Import(std::mem::replace(&mut self.import, import)),
            SourceEntry::File(path, file) => {
                SourceEntry::File(path.clone(), swap(&mut self.files, &path, file))
            }
            SourceEntry::Conflict(place, conflict) => {
                SourceEntry::Conflict(place.clone(), swap(&mut self.conflicts, &place, conflict))
            }
            SourceEntry::Made(name, made) => {
                SourceEntry::Made(name.clone(), swap(&mut self.made, &name, made))
            }
        }
    }

    /// Whether setting an entry would change nothing.
    pub(crate) fn has(&self, entry: &SourceEntry) -> bool {
        match entry {
            SourceEntry::Import(import) => self.import == *import,
            SourceEntry::File(path, file) => self.files.get(path) == file.as_ref(),
            SourceEntry::Made(name, made) => self.made.get(name) == made.as_ref(),
            SourceEntry::Conflict(place, conflict) => self.conflicts.get(place) == conflict.as_ref(),
        }
    }

    /// The entries to set in `base` to get these sources.
    pub fn changes_from(&self, base: &Self) -> Vec<SourceEntry> {
        fn changed<'a, T: Clone + PartialEq>(
            new: &'a BTreeMap<String, T>,
            old: &'a BTreeMap<String, T>,
        ) -> impl Iterator<Item = (String, Option<T>)> {
            let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
            keys.filter(|key| new.get(*key) != old.get(*key)).map(|key| (key.clone(), new.get(key).cloned()))
        }
        let import = (self.import != base.import).then_some(SourceEntry::Import(self.import.clone()));
        let files = changed(&self.files, &base.files).map(|(path, file)| SourceEntry::File(path, file));
        let made = changed(&self.made, &base.made).map(|(name, made)| SourceEntry::Made(name, made));
        let conflicts =
            changed(&self.conflicts, &base.conflicts).map(|(place, it)| SourceEntry::Conflict(place, it));
        import.into_iter().chain(files).chain(made).chain(conflicts).collect()
    }

    /// The made clip of this name, or the path of the file whose only clip or renamed clip would have it.
    pub fn source_of(&self, clip: &str) -> Option<&String> {
        let has_it = |(path, file): &(&String, &ClipFile)| {
            file.clip_name(path) == clip || file.names.values().any(|name| name == clip)
        };
        let file = self.files.iter().find(has_it);
        file.map(|(path, _)| path).or_else(|| self.made.get_key_value(clip).map(|(name, _)| name))
    }

    /// What a clip of the model or of a file would be called, had it not been renamed.
    pub(crate) fn name_before_renaming(&self, clip: &str) -> String {
        let of_files = self.files.values().map(|file| (file.prefix.as_str(), &file.names));
        let mut all = [("", &self.import.names)].into_iter().chain(of_files);
        let renamed = all.find_map(|(prefix, names)| Some((prefix, names.iter().find(|it| it.1 == clip)?.0)));
        renamed.map_or_else(|| clip.to_owned(), |(prefix, own)| format!("{prefix}{own}"))
    }

    /// The clip of a file that a clip is made from, at any remove; or else the clip itself.
    pub fn take_of<'a>(&'a self, clip: &'a str) -> &'a str {
        self.making(clip).last().map_or(clip, |made| &made.of)
    }

    /// How a clip is made, then how the clip that it is made from is, and so on.
    pub(crate) fn making<'a>(&'a self, clip: &str) -> impl Iterator<Item = &'a MadeClip> + use<'a> {
        std::iter::successors(self.made.get(clip), |made| self.made.get(&made.of)).take(LONGEST_CHAIN)
    }

    /// A clip that is made by mirroring this one.
    pub(crate) fn mirror_of(&self, clip: &str) -> Option<&String> {
        self.made.iter().find(|(_, made)| made.mirrored && made.of == clip).map(|(name, _)| name)
    }
}
