//! Comparing and merging a model's markup, entry by entry.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::merge::fields;
use super::settings::{Difference, between_markups, between_values};
use super::{Change, Settings, changed, merge_remarks};
use crate::file::{self, FileError, Remark, remarks};
use crate::markup::{ClipMarkup, Markup};
use crate::sources::{ClipFile, MadeClip, MarkupConflict, MarkupEntry, Sources};
use crate::{Key, Problem, Topic};

const IMPORT: &str = "Import settings";

/// A markup file with its typed comments.
#[derive(Clone, Debug, Default)]
pub struct MarkupFile {
    /// What it holds.
    pub markup: Markup,
    remarks: Vec<Remark>,
}

/// One of the file's maps.
struct Table<T> {
    /// What stands before an entry's name in a list of changes.
    noun: &'static str,
    differences: fn([&T; 2]) -> Vec<Difference>,
    /// What an entry that does not exist yet counts as, if that can be said.
    blank: fn() -> Option<T>,
    entry: fn(String, Option<T>) -> MarkupEntry,
    topic: fn(String) -> Topic,
}

const CLIPS: Table<ClipMarkup> = Table {
    noun: "Clip",
    differences: between_markups,
    blank: || Some(ClipMarkup::default()),
    entry: |clip, markup| MarkupEntry::Clip(clip, markup.map(Box::new)),
    topic: Topic::Markup,
};
const FILES: Table<ClipFile> = Table {
    noun: "File",
    differences: between_values,
    blank: || Some(ClipFile::default()),
    entry: MarkupEntry::File,
    topic: |_| Topic::Import,
};
const MADE: Table<MadeClip> = Table {
    noun: "Made clip",
    differences: between_values,
    blank: || None,
    entry: MarkupEntry::Made,
    topic: Topic::Markup,
};

fn names<T, const N: usize>(maps: [&BTreeMap<String, T>; N]) -> BTreeSet<&String> {
    maps.into_iter().flat_map(BTreeMap::keys).collect()
}

fn change(place: String, what: String, topic: Topic) -> Change {
    Change { place, what, key: Key::root(), is_addition: false, topic }
}

fn clashes(differences: Vec<Difference>) -> String {
    differences.iter().map(Difference::as_clash).collect::<Vec<_>>().join("; ")
}

impl<T: Settings> Table<T> {
    /// With `lists_all`, an entry that only one side has is compared with a blank one.
    fn diff(&self, maps: [&BTreeMap<String, T>; 2], lists_all: bool, changes: &mut Vec<Change>) {
        let blank = (self.blank)().filter(|_| lists_all);
        for name in names(maps) {
            let words = match maps.map(|map| map.get(name).or(blank.as_ref())) {
                [Some(old), Some(new)] => {
                    (self.differences)([old, new]).iter().map(Difference::as_change).collect()
                }
                [None, _] => vec!["added".to_owned()],
                [_, None] => vec!["removed".to_owned()],
            };
            let change = |what| change(format!("{} {name}", self.noun), what, (self.topic)(name.clone()));
            changes.extend(words.into_iter().map(change));
        }
    }

    fn merge(
        &self,
        maps: [&BTreeMap<String, T>; 3],
        conflicts: &mut BTreeMap<String, MarkupConflict>,
    ) -> BTreeMap<String, T> {
        let entry = |name: &String| {
            let versions @ [base, ours, theirs] = maps.map(|map| map.get(name));
            let (ours, theirs, what) = match (changed(versions, PartialEq::eq), ours, theirs) {
                (Some(entry), ..) => return Some((name.clone(), entry?.clone())),
                (None, Some(ours), Some(theirs)) => {
                    let [ours, theirs] = fields::merge(base.or((self.blank)().as_ref()), ours, theirs);
                    let what = clashes((self.differences)([&ours, &theirs]));
                    (Some(ours), Some(theirs), what)
                }
                (None, None, _) => {
                    (None, theirs.cloned(), "ours deleted it, and theirs changed it".to_owned())
                }
                (None, _, None) => (ours.cloned(), None, "theirs deleted it, and ours changed it".to_owned()),
            };
            if ours != theirs {
                let conflict = MarkupConflict { what, theirs: (self.entry)(name.clone(), theirs) };
                add_conflict(conflicts, &format!("{} {name}", self.noun), conflict);
            }
            Some((name.clone(), ours?))
        };
        names(maps).into_iter().filter_map(entry).collect()
    }
}

/// An earlier merge may have left a conflict at the same place, which must not be lost.
fn add_conflict(conflicts: &mut BTreeMap<String, MarkupConflict>, place: &str, conflict: MarkupConflict) {
    conflicts.insert(crate::free_name(place, ' ', |place| !conflicts.contains_key(place)), conflict);
}

/// The changes from one markup to another.
pub fn diff_markup(old: &Markup, new: &Markup) -> Vec<Change> {
    let [was, now] = [&old.sources, &new.sources];
    let import = between_values([&was.import, &now.import]);
    let mut changes: Vec<Change> =
        import.iter().map(|it| change(IMPORT.into(), it.as_change(), Topic::Import)).collect();
    FILES.diff([&was.files, &now.files], false, &mut changes);
    MADE.diff([&was.made, &now.made], false, &mut changes);
    CLIPS.diff([&old.clips, &new.clips], true, &mut changes);
    changes
}

impl MarkupFile {
    /// Reads a file, if it is markup by what it holds. Version control hands over copies with other names.
    pub fn open(path: &Path) -> Result<Option<Self>, FileError> {
        let text = file::read_text(path, "a Limber graph or clip markup")?;
        file::is_markup(&text).then(|| Self::from_text(path, &text)).transpose()
    }

    /// Reads a file's text. `path` is for errors.
    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        Ok(Self { markup: file::markup_from_text(path, text)?, remarks: remarks::read(&file::plain(text)) })
    }

    /// Its canonical text.
    pub fn to_text(&self) -> String {
        remarks::woven(file::markup_to_text(&self.markup), &self.remarks)
    }

    /// The conflicts that it holds.
    pub fn problems(&self) -> Vec<Problem> {
        self.markup.sources.conflicts.iter().map(|(place, conflict)| conflict.problem(place)).collect()
    }

    /// Merges the edits that led from `base` to `ours` with those that led to `theirs`. Where they clash the result
    /// has ours, and a conflict that holds theirs.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self {
        let files = [base, ours, theirs];
        let sources @ [was, our_sources, their_sources] = files.map(|file| &file.markup.sources);
        let mut conflicts = our_sources.conflicts.clone();
        conflicts.retain(|place, _| {
            !was.conflicts.contains_key(place) || their_sources.conflicts.contains_key(place)
        });
        for (place, conflict) in &their_sources.conflicts {
            if [was, our_sources].iter().all(|side| side.conflicts.get(place) != Some(conflict)) {
                add_conflict(&mut conflicts, place, conflict.clone());
            }
        }

        let [import, their_import] =
            fields::merge(Some(&was.import), &our_sources.import, &their_sources.import);
        if import != their_import {
            let what = clashes(between_values([&import, &their_import]));
            add_conflict(
                &mut conflicts,
                IMPORT,
                MarkupConflict { what, theirs: MarkupEntry::Import(their_import) },
            );
        }
        let mut clips = CLIPS.merge(files.map(|file| &file.markup.clips), &mut conflicts);
        clips.retain(|_, markup| *markup != ClipMarkup::default());
        let sources = Sources {
            import,
            files: FILES.merge(sources.map(|it| &it.files), &mut conflicts),
            made: MADE.merge(sources.map(|it| &it.made), &mut conflicts),
            conflicts,
        };
        Self { markup: Markup { sources, clips }, remarks: merge_remarks(files.map(|file| &*file.remarks)) }
    }
}
