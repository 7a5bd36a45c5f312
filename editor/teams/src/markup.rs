//! A markup file as version control hands it over, and what has changed in one.

use std::path::Path;

use limber_document::markup::Markup;
use limber_document::reflect::Reflect;
use limber_document::sources::MarkupEntry;
use limber_document::{Key, Problem};
use limber_files::remarks::Remark;
use limber_files::{FileError, remarks};

use super::differences::Difference;
use super::merge::{merge_markup, merge_remarks};
use super::{Change, differences, names};

/// A markup file with its typed comments.
#[derive(Clone, Debug, Default)]
pub struct MarkupFile {
    /// What it holds.
    pub markup: Markup,
    remarks: Vec<Remark>,
}

impl MarkupFile {
    /// Reads a file.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::from_text(path, &limber_files::read_text(path, "Limber clip markup")?)
    }

    /// Reads a file's text. `path` is for errors.
    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        Ok(Self {
            markup: Markup::from_text(path, text)?,
            remarks: remarks::read(&limber_files::text::plain(text)),
        })
    }

    /// Its canonical text.
    pub fn to_text(&self) -> String {
        remarks::woven(self.markup.to_text(), &self.remarks)
    }

    /// The conflicts that it holds.
    pub fn problems(&self) -> Vec<Problem> {
        self.markup.sources.conflicts.iter().map(|(place, conflict)| conflict.problem(place)).collect()
    }

    /// Merges the edits that led from `base` to `ours` with those that led to `theirs`. Where they clash the result
    /// has ours, and a conflict that holds theirs.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Self {
        let files = [base, ours, theirs];
        Self {
            markup: merge_markup(files.map(|file| &file.markup)),
            remarks: merge_remarks(files.map(|file| &*file.remarks)),
        }
    }
}

/// The changes from one markup to another.
pub fn diff_markup(old: &Markup, new: &Markup) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut report = |entry: MarkupEntry, words: Vec<String>| {
        let (place, topic) = (entry.place(), entry.topic());
        let change = |what| Change {
            place: place.clone(),
            what,
            key: Key::root(),
            is_addition: false,
            topic: topic.clone(),
        };
        changes.extend(words.into_iter().map(change));
    };
    let [was, now] = [&old.sources, &new.sources];
    report(MarkupEntry::Import(now.import.clone()), words([Some(&was.import), Some(&now.import)]));
    for path in names([&was.files, &now.files]) {
        report(MarkupEntry::File(path.clone(), None), words([was, now].map(|it| it.files.get(path))));
    }
    for name in names([&was.made, &now.made]) {
        report(MarkupEntry::Made(name.clone(), None), words([was, now].map(|it| it.made.get(name))));
    }
    for clip in names([&old.clips, &new.clips]) {
        let markups = [old, new].map(|it| it.of_clip(clip));
        report(MarkupEntry::Clip(clip.clone(), None), words(markups.each_ref().map(Some)));
    }
    for (place, conflict) in now.conflicts.iter().filter(|(place, it)| was.conflicts.get(*place) != Some(it))
    {
        report(conflict.theirs.clone(), vec![format!("added conflict in {place}, where {}", conflict.what)]);
    }
    for (place, conflict) in was.conflicts.iter().filter(|(place, it)| now.conflicts.get(*place) != Some(it))
    {
        report(
            conflict.theirs.clone(),
            vec![format!("removed conflict in {place}, where {}", conflict.what)],
        );
    }
    changes
}

fn words<T: Reflect>(versions: [Option<&T>; 2]) -> Vec<String> {
    match versions {
        [Some(old), Some(new)] => {
            differences::of_entry([old, new]).iter().map(Difference::as_change).collect()
        }
        [None, _] => vec!["added".to_owned()],
        [_, None] => vec!["removed".to_owned()],
    }
}
