//! Reading a model with everything that lies beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_document::Assets;
use limber_files::FileError;
use limber_files::paths::absolute;
use limber_import::{Model, Reading};

use super::ClipFiles;
use super::markup::StoredMarkup;

/// Is told which file is being read and what share of the work is done, and answers whether to go on.
pub type Reporter<'a> = &'a (dyn Fn(&Path, f32) -> bool + Sync);

/// A model file with its markup and its other files of clips, read apart from any project, and so on any
/// thread.
#[derive(Debug)]
pub struct LoadedModel {
    pub(super) path: PathBuf,
    pub(super) assets: Arc<Assets>,
    pub(super) markup: StoredMarkup,
    pub(super) clip_files: ClipFiles,
}

impl LoadedModel {
    /// Reads a model, the markup beside it, and the files that the markup names.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::read_with(path, &|_, _| true)
    }

    /// The same, with progress.
    pub fn read_with(path: &Path, report: Reporter) -> Result<Self, FileError> {
        let reading = Reading { meshes: true, progress: &|done| report(path, done) };
        Self::of(Model::load_with(path, reading)?, path, report)
    }

    pub(super) fn of(model: Model, path: &Path, report: Reporter) -> Result<Self, FileError> {
        let assets = Assets::new(model);
        let markup = StoredMarkup::read(path, Some(&assets))?;
        let (sources, path) = (Arc::new(markup.markup.sources.clone()), absolute(path));
        let mut clip_files = ClipFiles::read(&ClipFiles::paths(&path, sources.files.keys()), report);
        let assets = assets.arranged(&sources, |stored| clip_files.get(&path, assets.original(), stored));
        Ok(Self { assets: Arc::new(assets), markup, path, clip_files })
    }

    /// The model and its clips.
    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }
}
