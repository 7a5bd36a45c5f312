//! Unsaved edits as one text, to bring them back after a crash.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_document::Document;
use limber_document::markup::Markup;
use limber_document::sources::SourceEntry;
use limber_files::FileError;
use serde::{Deserialize, Serialize};

use super::Project;
use super::markup::StoredMarkup;

const VERSION: u32 = 2;
const WHAT: &str = "a Limber recovery file";

#[derive(Serialize, Deserialize)]
struct RecoveryFile {
    version: u32,
    path: Option<PathBuf>,
    folder: PathBuf,
    graph: String,
    markup: String,
    /// The two files as they were before these edits, so that the edits can be merged with what others write there.
    graph_base: Option<Arc<str>>,
    markup_base: Option<Arc<str>>,
}

/// It has no bases, and says which entries of the markup were edited.
#[derive(Deserialize)]
struct Version1 {
    path: Option<PathBuf>,
    folder: PathBuf,
    graph: String,
    markup: String,
    edited_clips: BTreeSet<String>,
    #[serde(default)]
    edited_sources: Vec<SourceEntry>,
}

/// A graph and its markup as they stood, with where they belong. Any thread can write them out.
pub struct UnsavedEdits {
    document: Document,
    path: Option<PathBuf>,
    folder: PathBuf,
    graph_base: Option<Arc<str>>,
    markup_base: Option<Arc<str>>,
}

impl UnsavedEdits {
    /// The text that [`Project::recover`] reads.
    pub fn to_text(&self) -> String {
        // A path that is not Unicode cannot be written; the edits then come back without it.
        let writable = |path: &Path| PathBuf::from(&*path.to_string_lossy());
        limber_files::text::inline(&RecoveryFile {
            version: VERSION,
            path: self.path.as_deref().map(writable),
            folder: writable(&self.folder),
            graph: self.document.to_text(),
            markup: self.document.whole_markup().to_text(),
            graph_base: self.graph_base.clone(),
            markup_base: self.markup_base.clone(),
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
            graph_base: self.stored_graph.clone(),
            markup_base: self.stored_markup.text.clone(),
        }
    }

    /// Opens a file that holds the text of [`UnsavedEdits`]. The result counts as modified, and has yet to take
    /// what others have written since.
    pub fn recover(path: &Path) -> Result<Self, FileError> {
        let text = limber_files::read_text(path, WHAT)?;
        let mut project = match limber_files::text::declared_version(&text) {
            Some(1) => Self::recover_version_1(path, limber_files::text::parse(path, &text, WHAT, VERSION)?)?,
            _ => {
                let stored: RecoveryFile = limber_files::text::parse(path, &text, WHAT, VERSION)?;
                let mut project = Self::recovered(path, &stored.graph, stored.path, stored.folder)?;
                project.document.replace_markup(&Markup::from_text(path, &stored.markup)?);
                project.stored_graph = stored.graph_base;
                let assets = project.assets().ok().map(Arc::as_ref);
                project.stored_markup = StoredMarkup::from_text(path, stored.markup_base.as_deref(), assets)?;
                project
            }
        };
        project.follow_sources();
        project.follow_subgraphs();
        project.history.mark_unsaved();
        project.compare_markup();
        Ok(project)
    }

    fn recovered(
        recovery: &Path,
        graph: &str,
        path: Option<PathBuf>,
        folder: PathBuf,
    ) -> Result<Self, FileError> {
        let mut project = Self::with(Document::from_text(recovery, graph)?, folder);
        project.path = path;
        project.load_model(&|_, _| true);
        Ok(project)
    }

    /// A file that has not been written since the edits is their base. Otherwise that is unknown, and whatever the
    /// file and the edits disagree in becomes a conflict.
    fn recover_version_1(recovery: &Path, stored: Version1) -> Result<Self, FileError> {
        let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let is_base = |path: &Path| written(path) <= written(recovery);
        let mut project = Self::recovered(recovery, &stored.graph, stored.path, stored.folder)?;
        let base = project
            .path()
            .filter(|path| is_base(path))
            .and_then(|path| limber_files::read_text(path, "").ok());
        project.stored_graph = base.map(Arc::from);

        let markup = Markup::from_text(recovery, &stored.markup)?.clips;
        for clip in &stored.edited_clips {
            project.document.set_markup(clip.clone(), markup.get(clip).cloned());
        }
        for entry in stored.edited_sources {
            project.document.set_source_entry(entry);
        }
        if !is_base(&project.markup_path()) {
            let mut base = std::mem::take(&mut project.stored_markup.markup);
            let ours = project.document.sources();
            base.clips.retain(|clip, _| !stored.edited_clips.contains(clip));
            base.sources.files.retain(|path, file| ours.files.get(path) == Some(file));
            base.sources.made.retain(|name, made| ours.made.get(name) == Some(made));
            project.stored_markup = StoredMarkup { text: Some(base.to_text().into()), markup: base };
        }
        Ok(project)
    }
}
