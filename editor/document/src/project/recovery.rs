//! Unsaved edits as one text, to bring them back after a crash.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Project;
use crate::Document;
use crate::file::{self, FileError};
use crate::markup::Markup;
use crate::sources::SourceEntry;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct RecoveryFile {
    version: u32,
    path: Option<PathBuf>,
    folder: PathBuf,
    graph: String,
    markup: String,
    /// The clips whose markup is unsaved. Other graphs share the rest, and may save it in the meantime.
    edited_clips: BTreeSet<String>,
    /// The same for the sources.
    #[serde(default)]
    edited_sources: Vec<SourceEntry>,
}

/// A graph and its markup as they stood, with where they belong. Any thread can write them out.
pub struct UnsavedEdits {
    document: Document,
    path: Option<PathBuf>,
    folder: PathBuf,
    edited_clips: BTreeSet<String>,
    edited_sources: Vec<SourceEntry>,
}

impl UnsavedEdits {
    /// The text that [`Project::recover`] reads.
    pub fn to_text(&self) -> String {
        // A path that is not Unicode cannot be written; the edits then come back without it.
        let writable = |path: &Path| PathBuf::from(&*path.to_string_lossy());
        file::inline(&RecoveryFile {
            version: VERSION,
            path: self.path.as_deref().map(writable),
            folder: writable(&self.folder),
            graph: self.document.to_text(),
            markup: file::markup_to_text(&Markup {
                clips: self.document.markup().clone(),
                ..Markup::default()
            }),
            edited_sources: self.edited_sources.clone(),
            edited_clips: self.edited_clips.clone(),
        })
    }
}

impl Project {
    /// What a crash would lose.
    pub fn unsaved_edits(&self) -> UnsavedEdits {
        UnsavedEdits {
            document: self.document.clone(),
            path: self.path.clone(),
            folder: self.folder.clone(),
            edited_clips: self.edited_clips().cloned().collect(),
            edited_sources: self.edited_sources(),
        }
    }

    /// Opens a file that holds the text of [`UnsavedEdits`]. The result counts as modified.
    pub fn recover(path: &Path) -> Result<Self, FileError> {
        let what = "a Limber recovery file";
        let stored: RecoveryFile = file::parse(path, &file::read_text(path, what)?, what, VERSION)?;
        let mut project = Self::with(Document::from_text(path, &stored.graph)?, stored.folder);
        project.path = stored.path;
        project.load_model(&|_, _| true);
        let markup = file::markup_from_text(path, &stored.markup)?.clips;
        for clip in &stored.edited_clips {
            project.document.set_markup(clip.clone(), markup.get(clip).cloned());
        }
        stored.edited_sources.into_iter().for_each(|entry| drop(project.document.set_source_entry(entry)));
        project.follow_sources();
        project.follow_subgraphs();
        project.history.mark_unsaved();
        Ok(project)
    }
}
