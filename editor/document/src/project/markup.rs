//! The model's markup, which a project shares with every other graph of that model.

use std::path::PathBuf;

use super::Project;
use super::loaded::{own_markup, read_markup};
use crate::file::{self, FileError, write_atomically};
use crate::markup::Markup;
use crate::sources::SourceEntry;

impl Project {
    /// Takes what others have saved into the markup file. Returns whether that was anything new.
    pub fn refresh_markup(&mut self) -> Result<bool, FileError> {
        let mut markup = read_markup(&self.loaded)?;
        markup.clips =
            self.assets().into_iter().flat_map(|assets| own_markup(assets)).chain(markup.clips).collect();
        let changed = markup != self.stored_markup;
        self.adopt_markup(markup);
        self.follow_sources();
        Ok(changed)
    }

    /// The file that holds the model's markup.
    pub fn markup_path(&self) -> PathBuf {
        file::markup_path(&self.loaded)
    }

    pub(super) fn adopt_markup(&mut self, markup: Markup) {
        // Unsaved markup stays in the document, and is saved beside the new model.
        let sources = markup.sources.clone().with(self.edited_sources());
        let entries = sources.changes_from(self.document.sources());
        entries.into_iter().for_each(|entry| drop(self.document.set_source_entry(entry)));

        let stored = std::mem::replace(&mut self.stored_markup, markup).clips;
        let clips: Vec<String> = stored.keys().chain(self.stored_markup.clips.keys()).cloned().collect();
        let untouched: Vec<String> =
            clips.into_iter().filter(|clip| self.document.markup().get(clip) == stored.get(clip)).collect();
        for clip in untouched {
            self.document.set_markup(clip.clone(), self.stored_markup.clips.get(&clip).cloned());
        }
    }

    /// The clips whose markup differs from what was read or last saved, perhaps twice each.
    pub(super) fn edited_clips(&self) -> impl Iterator<Item = &String> {
        let (ours, stored) = (self.document.markup(), &self.stored_markup.clips);
        ours.keys().chain(stored.keys()).filter(|clip| ours.get(*clip) != stored.get(*clip))
    }

    pub(super) fn edited_sources(&self) -> Vec<SourceEntry> {
        self.document.sources().changes_from(&self.stored_markup.sources)
    }

    /// Writes any changed markup beside the model. Other graphs share that file, so only the entries that
    /// were edited here replace what it holds.
    pub fn save_markup(&mut self) -> Result<(), FileError> {
        let ours = self.document.whole_markup();
        if ours == self.stored_markup {
            return Ok(());
        }
        let mut merged = read_markup(&self.loaded)?;
        merged.sources = merged.sources.with(self.edited_sources());
        for clip in self.edited_clips() {
            match ours.clips.get(clip) {
                Some(markup) => merged.clips.insert(clip.clone(), markup.clone()),
                None => merged.clips.remove(clip),
            };
        }
        let earlier = file::read_text(&self.markup_path(), "").unwrap_or_default();
        let text = file::with_comments_of(&earlier, file::markup_to_text(&merged));
        write_atomically(&self.markup_path(), text.as_bytes())?;
        self.stored_markup = ours;
        Ok(())
    }
}
