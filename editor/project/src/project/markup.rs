//! The model's markup, which a project shares with every other graph of that model.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_document::markup::{ClipMarkup, Markup};
use limber_document::{Assets, Document};
use limber_files::{FileError, Write, write_if_unchanged};
use limber_teams::merge_markup;

use super::{Incoming, Project, Take};

/// A markup file as it was read or last written.
#[derive(Clone, Debug, Default)]
pub(super) struct StoredMarkup {
    /// `None` if there was no file.
    pub text: Option<Arc<str>>,
    /// What the text means for its model.
    pub markup: Markup,
}

impl StoredMarkup {
    /// Reads the markup beside a model's file.
    pub fn read(model: &Path, assets: Option<&Assets>) -> Result<Self, FileError> {
        let path = limber_document::markup::markup_path(model);
        Self::from_text(&path, limber_files::read_if_present(&path, "Limber clip markup")?.as_deref(), assets)
    }

    pub fn from_text(path: &Path, text: Option<&str>, assets: Option<&Assets>) -> Result<Self, FileError> {
        let mut markup = text.map(|text| Markup::from_text(path, text)).transpose()?.unwrap_or_default();
        markup.clips = assets.into_iter().flat_map(own_markup).chain(markup.clips).collect();
        Ok(Self { text: text.map(Arc::from), markup })
    }
}

/// The markup that clips have until the markup file says otherwise: the events that their model names.
fn own_markup(assets: &Assets) -> impl Iterator<Item = (String, ClipMarkup)> {
    let marked = assets.original().clips.iter().filter(|clip| !clip.events.is_empty());
    marked.map(|clip| (clip.name.clone(), ClipMarkup::with_events(&clip.events)))
}

impl Project {
    /// The file that holds the model's markup.
    pub fn markup_path(&self) -> PathBuf {
        limber_document::markup::markup_path(&self.loaded)
    }

    /// Takes what others have written into the markup file. An error leaves the document as it was.
    pub fn refresh_markup(&mut self, take: Take) -> Result<Incoming, FileError> {
        let stored = StoredMarkup::read(&self.loaded, self.assets().ok().map(Arc::as_ref))?;
        let theirs = stored.markup.clone();
        let incoming = self.take_markup(stored, &theirs, take);
        self.follow_sources();
        self.compare_markup();
        Ok(incoming)
    }

    /// If `other` is a graph of the same model, shares its model, its clips and its markup, saved or not. They
    /// replace this project's, so call it after each change to `other`. Returns whether the graph may play differently.
    pub fn share_model_of(&mut self, other: &Self) -> bool {
        let (Ok(ours), Ok(theirs)) = (&self.assets, &other.assets) else { return false };
        if !self.has_model_of(other) {
            return false;
        }
        let has_other_clips = !Arc::ptr_eq(ours, theirs);
        self.assets = other.assets.clone();
        self.clip_files = other.clip_files.clone();
        self.stored_markup = other.stored_markup.clone();
        let before = self.document.clone();
        let has_other_markup = self.document.share_markup_of(&other.document);
        if has_other_markup {
            super::rebase::rebase(&mut self.history, &before.own(), &self.document.own());
        }
        self.has_unsaved_markup = other.has_unsaved_markup;
        has_other_clips || has_other_markup
    }

    /// Whether two graphs have one model, under whatever name.
    pub fn has_model_of(&self, other: &Self) -> bool {
        self.loaded == other.loaded || same_file::is_same_file(&self.loaded, &other.loaded).unwrap_or(false)
    }

    /// If `other` is a graph of the same model, merges its unsaved markup into this one's.
    pub fn merge_markup_of(&mut self, other: &Self) {
        let (ours, theirs) = (self.document.whole_markup(), other.document.whole_markup());
        if self.has_model_of(other) && ours != theirs {
            let mut merged = self.document.clone();
            merged.replace_markup(&merge_markup([&other.stored_markup.markup, &ours, &theirs]));
            self.take_merged(merged, &other.document);
            self.follow_sources();
            self.compare_markup();
        }
    }

    /// Whether the graph or the model's markup differs from its file. Another graph may have changed the markup.
    pub fn is_modified(&self) -> bool {
        self.history.is_modified() || self.has_unsaved_markup
    }

    /// Whether the graph itself differs from its file, whatever the markup does.
    pub fn has_unsaved_graph(&self) -> bool {
        let is_stored = || {
            let stored =
                self.stored_graph.as_deref().and_then(|text| Document::from_text(&self.folder, text).ok());
            stored.is_some_and(|stored| stored.to_text() == self.document.to_text())
        };
        self.history.is_modified() && !is_stored()
    }

    pub(super) fn compare_markup(&mut self) {
        let (stored, blank) = (&self.stored_markup.markup, ClipMarkup::default());
        let is_set = |(_, markup): &(&String, &ClipMarkup)| **markup != blank;
        self.has_unsaved_markup = **self.document.sources() != stored.sources
            || !self.document.markup().iter().filter(is_set).eq(stored.clips.iter().filter(is_set));
    }

    /// Takes the markup of another model. Unsaved markup stays in the document, and is saved beside that model.
    pub(super) fn adopt_markup(&mut self, stored: StoredMarkup) {
        let (base, ours) = (&self.stored_markup.markup, self.document.whole_markup());
        // That the other model lacks an entry is no deletion that could clash with an edit of it.
        let mut theirs = stored.markup.clone();
        keep_edited([&base.clips, &ours.clips], &mut theirs.clips);
        keep_edited([&base.sources.files, &ours.sources.files], &mut theirs.sources.files);
        keep_edited([&base.sources.made, &ours.sources.made], &mut theirs.sources.made);
        self.take_markup(stored, &theirs, Take::All);
    }

    fn take_markup(&mut self, stored: StoredMarkup, theirs: &Markup, take: Take) -> Incoming {
        let (base, ours) = (&self.stored_markup.markup, &self.document.whole_markup());
        if base == theirs {
            self.stored_markup = stored;
            return Incoming::Nothing;
        }
        let markup = if ours == base { theirs.clone() } else { merge_markup([base, ours, theirs]) };
        if take == Take::Harmless && ours != base && merge_markup([theirs, &markup, base]) != *ours {
            return Incoming::Waiting;
        }
        self.stored_markup = stored;
        let mut merged = self.document.clone();
        merged.replace_markup(&markup);
        let mut their_document = Document::empty("");
        their_document.replace_markup(theirs);
        self.take_merged(merged, &their_document)
    }

    /// Writes any changed markup beside the model, merged with what others have written there since it was read.
    pub fn save_markup(&mut self) -> Result<Incoming, FileError> {
        let mut incoming = Incoming::Nothing;
        while self.save_markup_if_unchanged()? == Write::Stale {
            incoming = incoming.max(self.refresh_markup(Take::All)?);
        }
        Ok(incoming)
    }

    /// Writes any changed markup, unless others have written the file since it was read.
    pub fn save_markup_if_unchanged(&mut self) -> Result<Write, FileError> {
        let markup = self.document.whole_markup();
        if markup == self.stored_markup.markup {
            return Ok(Write::Done);
        }
        let read = self.stored_markup.text.as_deref();
        let text = limber_files::remarks::with_comments_of(
            read.unwrap_or_default(),
            self.to_store(&markup).to_text(),
        );
        let write = write_if_unchanged(&self.markup_path(), read, text.as_bytes())?;
        if write == Write::Done {
            self.stored_markup = StoredMarkup { text: Some(text.into()), markup };
            self.has_unsaved_markup = false;
        }
        Ok(write)
    }

    /// What the file has to hold for the model's clips to have this markup.
    fn to_store(&self, markup: &Markup) -> Markup {
        let mut stored = markup.clone();
        let Ok(assets) = self.assets() else { return stored };
        for (clip, own) in own_markup(assets) {
            match markup.clips.get(&clip) {
                Some(markup) if *markup == own => stored.clips.remove(&clip),
                Some(_) => continue,
                // Without an entry, the model's events would come back.
                None => {
                    let looping = Some(assets.loops(&clip, &ClipMarkup::default()));
                    stored.clips.insert(clip, ClipMarkup { looping, ..ClipMarkup::default() })
                }
            };
        }
        stored
    }
}

/// Gives `theirs` the base's version of each entry that it lacks and that we have edited.
fn keep_edited<T: Clone + PartialEq>(
    [base, ours]: [&BTreeMap<String, T>; 2],
    theirs: &mut BTreeMap<String, T>,
) {
    for (name, was) in base.iter().filter(|(name, was)| ours.get(*name) != Some(was)) {
        theirs.entry(name.clone()).or_insert_with(|| was.clone());
    }
}
