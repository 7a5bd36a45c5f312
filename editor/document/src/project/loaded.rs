//! Reading a model with everything that lies beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_import::{Model, Reading};

use super::{ClipFiles, absolute};
use crate::Assets;
use crate::file::{self, FileError};
use crate::markup::{ClipMarkup, Markup};

/// Is told which file is being read and what share of the work is done, and answers whether to go on.
pub type Reporter<'a> = &'a dyn Fn(&Path, f32) -> bool;

/// The markup that clips have until the markup file says otherwise: the events that their model names.
pub(super) fn own_markup(assets: &Assets) -> impl Iterator<Item = (String, ClipMarkup)> {
    let marked = assets.original().clips.iter().filter(|clip| !clip.events.is_empty());
    marked.map(|clip| (clip.name.clone(), ClipMarkup::with_events(&clip.events)))
}

pub(super) fn read_markup(model: &Path) -> Result<Markup, FileError> {
    let path = file::markup_path(model);
    if !path.exists() {
        return Ok(Markup::default());
    }
    file::markup_from_text(&path, &file::read_text(&path, "Limber clip markup")?)
}

/// A model file with its markup and its other files of clips, read apart from any project, and so on any
/// thread.
#[derive(Debug)]
pub struct LoadedModel {
    pub(super) path: PathBuf,
    pub(super) assets: Arc<Assets>,
    pub(super) markup: Markup,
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
        let (assets, mut markup, path) = (Assets::new(model), read_markup(path)?, absolute(path));
        markup.clips = own_markup(&assets).chain(markup.clips).collect();
        let mut clip_files = ClipFiles::read(&ClipFiles::paths(&path, markup.sources.files.keys()), report);
        let assets =
            assets.arranged(&Arc::new(markup.sources.clone()), |stored| clip_files.get(&path, stored));
        Ok(Self { assets: Arc::new(assets), markup, path, clip_files })
    }

    /// The model and its clips.
    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }
}
