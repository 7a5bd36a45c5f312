//! A document with its files: the graph, the model and the model's markup.

mod clip_files;
mod exports;
mod loaded;
mod markup;
mod rebase;
mod recovery;
mod relatives;
mod saving;
mod subgraphs;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_document::edit::{History, Outcome, Refusal, Renamings, Transaction};
use limber_document::kinds::Graph;
use limber_document::{Assets, Build, Document, Key, SubgraphFiles, compile};
use limber_files::paths::{absolute, folder_of, graph_name, relative, resolved};
use limber_files::{FileError, read_text};
use limber_import::forge;

use self::markup::StoredMarkup;

pub use self::clip_files::{Addition, ClipFiles};
pub use self::exports::Exported;
pub use self::loaded::{LoadedModel, Reporter};
pub use self::recovery::UnsavedEdits;
pub use self::relatives::Relatives;
pub use self::saving::{Incoming, Take};

/// An open graph: its document, its undo history, its model, and where they are saved.
#[derive(Clone, Debug)]
pub struct Project {
    document: Document,
    history: History,
    /// The graph's file, once it has one.
    path: Option<PathBuf>,
    /// The folder that the document's paths are relative to.
    folder: PathBuf,
    /// The model that is loaded, which an edit or an undo can leave behind.
    loaded: PathBuf,
    assets: Result<Arc<Assets>, String>,
    /// The text of the graph's file as it was read or last written: the base for a merge with others' changes.
    stored_graph: Option<Arc<str>>,
    stored_markup: StoredMarkup,
    has_unsaved_markup: bool,
    clip_files: ClipFiles,
    subgraphs: SubgraphFiles,
}

impl Project {
    /// The ending of a graph file's name.
    pub const EXTENSION: &str = "graph.ron";

    /// Opens a graph file. A model that cannot be loaded is a problem in the graph, and no error here.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::open_with(path, &|_, _| true)
    }

    /// As [`Project::open`], with progress.
    pub fn open_with(path: &Path, report: Reporter) -> Result<Self, FileError> {
        let text = read_text(path, "a Limber graph")?;
        let mut project = Self::with(Document::from_text(path, &text)?, folder_of(path));
        project.stored_graph = Some(text.into());
        project.path = Some(absolute(path));
        project.load_model(report);
        project.follow_subgraphs();
        Ok(project)
    }

    /// A new, unsaved graph for a model file, with one empty state machine. A Forge state machine brings
    /// its own.
    pub fn for_model(model: &Path) -> Result<Self, FileError> {
        Self::for_model_with(model, &|_, _| true)
    }

    /// As [`Project::for_model`], with progress.
    pub fn for_model_with(model: &Path, report: Reporter) -> Result<Self, FileError> {
        if forge::is_state_machine(model) {
            return Self::import(model);
        }
        let loaded = LoadedModel::read_with(model, report)?;
        let folder = folder_of(model);
        let mut project = Self::with(Document::empty(&relative(model, &folder)), folder);
        project.adopt(loaded);
        Transaction::apply(&mut project.document, |edit| Ok(edit.start_with_machine())).ok();
        Ok(project)
    }

    /// A new, unsaved graph that plays like a Forge state machine, whose file becomes its model.
    pub fn import(machine: &Path) -> Result<Self, FileError> {
        if machine.is_file() && !forge::is_state_machine(machine) {
            let message =
                "this is not a Forge state machine. Choose a .json file, usually under `asms/block`.";
            return Err(FileError::new(machine, message));
        }
        let (block, folder) = (forge::Block::load(machine)?, folder_of(machine));
        let document = crate::forge::graph(&block, &relative(machine, &folder));
        let mut project = Self::with(document.map_err(|why| FileError::new(machine, why))?, folder);
        project.adopt(LoadedModel::of(block.model, machine, &|_, _| true)?);
        Ok(project)
    }

    /// A graph with nothing in it and no model, to show while a file is read.
    pub fn blank() -> Self {
        Self::with(Document::empty(""), PathBuf::new())
    }

    fn with(document: Document, folder: PathBuf) -> Self {
        let (history, assets) = (History::default(), Err(String::new()));
        Self {
            document,
            history,
            path: None,
            folder,
            loaded: PathBuf::new(),
            assets,
            stored_graph: None,
            stored_markup: StoredMarkup::default(),
            has_unsaved_markup: false,
            clip_files: ClipFiles::default(),
            subgraphs: SubgraphFiles::default(),
        }
    }

    fn load_model(&mut self, report: Reporter) {
        let path = self.model_path();
        let loaded = match self.document.model() {
            "" => Err("The graph has no model. Choose one with File > Locate model.".to_owned()),
            _ => LoadedModel::read_with(&path, report).map_err(|error| error.to_string()),
        };
        match loaded {
            Ok(loaded) => self.adopt(loaded),
            Err(why) => {
                self.adopt_markup(StoredMarkup::default());
                (self.loaded, self.assets) = (path, Err(why));
            }
        }
    }

    fn adopt(&mut self, loaded: LoadedModel) {
        self.adopt_markup(loaded.markup);
        (self.loaded, self.assets) = (loaded.path, Ok(loaded.assets));
        self.clip_files.extend(loaded.clip_files);
        self.follow_sources();
    }

    /// Takes a newer version of the graph's model. Returns false, and does nothing, for any other file.
    pub fn refresh_model(&mut self, loaded: LoadedModel) -> bool {
        if loaded.path != self.loaded {
            return false;
        }
        self.assets = Ok(loaded.assets);
        self.clip_files.extend(loaded.clip_files);
        // The markup that came with it may be older than our last save. If it cannot be read now, the last stays.
        self.refresh_markup(Take::Harmless).ok();
        self.follow_sources();
        true
    }

    /// The graph as it stands.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// What can be undone and redone.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The model and its clips, or why they could not be loaded.
    pub fn assets(&self) -> Result<&Arc<Assets>, &str> {
        self.assets.as_ref().map_err(String::as_str)
    }

    /// The graph's file, once it has been saved.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether this is the graph's file, under whatever name.
    pub fn is_file(&self, file: &Path) -> bool {
        self.path()
            .is_some_and(|own| own == absolute(file) || same_file::is_same_file(own, file).unwrap_or(false))
    }

    /// The folder that the document's paths are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The model's file.
    pub fn model_path(&self) -> PathBuf {
        self.resolve(self.document.model())
    }

    /// The file that a path in the document means.
    pub fn resolve(&self, path: &str) -> PathBuf {
        resolved(&self.folder, path)
    }

    /// How the document would write a file's path.
    pub fn relative(&self, file: &Path) -> String {
        relative(file, &self.folder)
    }

    /// The graph's name: its file's without the ending, or the model's before it has a file.
    pub fn name(&self) -> String {
        let file = self.path.clone().unwrap_or_else(|| self.model_path());
        graph_name(&file.file_name().unwrap_or_default().to_string_lossy()).to_owned()
    }

    /// Checks and compiles the graph.
    pub fn build(&self) -> Build {
        compile(&self.document, self.assets().map(|assets| &**assets))
            .with_files_checked(&self.document, &self.folder)
    }

    /// Makes one undoable step. Consecutive edits with the same `gesture`, as in a drag, join into one.
    pub fn edit<T>(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let result = self.history.edit(&mut self.document, label, gesture, edit);
        self.follow_files();
        result
    }

    /// Follows another graph's renamings. That is no step here, since only that graph can take all of it back.
    pub fn follow(&mut self, renamings: &Renamings) -> Result<(), Refusal> {
        let before = self.document.clone();
        Transaction::apply(&mut self.document, |edit| edit.follow(renamings))?;
        rebase::rebase(&mut self.history, &before.own(), &self.document.own());
        self.history.count_outside_change();
        self.follow_files();
        Ok(())
    }

    /// Gives an item that has just been made and named a key to match, as part of the last step.
    pub fn rekey(&mut self, key: &Key) -> Result<Key, Refusal> {
        let new = self.history.amend(&mut self.document, |edit| edit.rekey(key));
        self.follow_subgraphs();
        new
    }

    /// Takes back the last step.
    pub fn undo(&mut self) -> Option<Outcome> {
        let outcome = self.history.undo(&mut self.document);
        self.follow_files();
        outcome
    }

    /// Makes the last undone step again.
    pub fn redo(&mut self) -> Option<Outcome> {
        let outcome = self.history.redo(&mut self.document);
        self.follow_files();
        outcome
    }

    fn follow_files(&mut self) {
        if self.model_path() != self.loaded {
            self.load_model(&|_, _| true);
        }
        self.follow_sources();
        self.follow_subgraphs();
        self.compare_markup();
    }

    /// What edits, undos and redos have renamed since this was last called.
    pub fn take_renamings(&mut self) -> Renamings {
        self.history.take_renamings()
    }

    /// Points the graph at another model, as an undoable step.
    pub fn change_model(&mut self, loaded: LoadedModel) {
        let path = self.relative(&loaded.path);
        self.adopt(loaded);
        self.edit("Locate model", None, |edit| {
            edit.update(&Key::root(), |graph: &mut Graph| graph.model = path)
        })
        .ok();
    }
}
