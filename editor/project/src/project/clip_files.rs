//! The other files whose clips play on a project's model.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use limber_document::sources::{ClipFile, SourceEntry};
use limber_document::{ReadFile, sources};
use limber_files::paths::{absolute, folder_of, relative};
use limber_import::{Model, Reading, forge, is_model_path, local_file};
use rayon::prelude::*;

use super::{Project, Reporter};

/// How many levels of folders are searched below one that is added.
const DEEPEST_FOLDER: usize = 4;

/// Files of clips that have been read, on any thread.
#[derive(Clone, Debug, Default)]
pub struct ClipFiles(BTreeMap<PathBuf, ReadFile>);

/// What adding files did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Addition {
    /// The stored paths of the files that were added, or were there already.
    pub files: Vec<String>,
    /// Why each of the others was not.
    pub refusals: Vec<String>,
}

impl ClipFiles {
    /// The file at `path`, or the model files in that folder and those below it.
    pub fn find(path: &Path) -> Vec<PathBuf> {
        if !path.is_dir() {
            return vec![path.to_owned()];
        }
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries =
            walkdir::WalkDir::new(path).max_depth(DEEPEST_FOLDER + 1).into_iter().filter_entry(is_shown);
        let is_json =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(forge::EXTENSION));
        let paths = entries.flatten().map(walkdir::DirEntry::into_path);
        paths.filter(|path| is_model_path(path) && !is_json(path) && path.is_file()).collect()
    }

    /// The files that paths stored with `model` mean.
    pub fn paths<'a>(model: &Path, stored: impl IntoIterator<Item = &'a String>) -> Vec<PathBuf> {
        stored.into_iter().filter_map(|stored| resolve(model, stored).ok()).collect()
    }

    /// Reads skeletons and clips, and no meshes, on all cores.
    pub fn read(paths: &[PathBuf], report: Reporter) -> Self {
        let finished = AtomicUsize::new(0);
        let file = |path: &PathBuf| {
            let progress = &|done: f32| {
                report(path, (finished.load(Ordering::Relaxed) as f32 + done) / paths.len() as f32)
            };
            let file = progress(0.0).then(|| read(path, Reading { meshes: false, progress }))?;
            finished.fetch_add(1, Ordering::Relaxed);
            Some((absolute(path), file))
        };
        Self(paths.par_iter().filter_map(file).collect())
    }

    /// The files that were read, and those that could not be.
    pub fn partition(self) -> (Self, Self) {
        let (read, failed) = self.0.into_iter().partition(|(_, file)| file.is_ok());
        (Self(read), Self(failed))
    }

    /// Why each file that could not be read was not.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .filter_map(|(path, file)| Some(format!("{}: {}.", path.display(), file.as_ref().err()?)))
    }

    /// Whether there are no files.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds files, in place of older versions.
    pub fn extend(&mut self, newer: Self) {
        self.0.extend(newer.0);
    }

    /// The file at a path that is stored with `model`. It is read now if it has not been, or not as
    /// `character` needs it.
    pub(super) fn get(&mut self, model: &Path, character: &Model, stored: &str) -> ReadFile {
        let reading = Reading { meshes: false, ..Reading::default() };
        let path = resolve(model, stored)?;
        let file = self.0.entry(path.clone()).or_insert_with(|| read(&path, reading));
        if let Some(again) = file.as_ref().ok().and_then(|clips| clips.reload_for(&path, &character.skeleton))
        {
            *file = again.map(Arc::new).map_err(|error| error.problem);
        }
        file.clone()
    }
}

fn resolve(model: &Path, stored: &str) -> Result<PathBuf, String> {
    local_file(&folder_of(model), stored).map(|path| absolute(&path))
}

fn read(path: &Path, reading: Reading) -> ReadFile {
    Model::load_with(path, reading).map(Arc::new).map_err(|error| error.problem)
}

impl Project {
    /// Adds the clips of these files to the model, as one undoable step. A file whose clips' names are taken
    /// gets a prefix. The files of one folder that hold one clip each get theirs alike.
    pub fn add_clip_files(&mut self, files: ClipFiles) -> Addition {
        let (files, failed) = files.partition();
        let mut addition = Addition { refusals: failed.failures().collect(), ..Addition::default() };
        let clips = self.assets().into_iter().flat_map(|assets| &assets.model().clips);
        let made = self.document.sources().made.keys();
        let mut taken: HashSet<String> = clips.map(|clip| &clip.name).chain(made).cloned().collect();
        let mut batches: BTreeMap<&Path, Vec<(String, &Model)>> = BTreeMap::new();
        for (path, file) in files.0.iter().filter(|(path, _)| **path != self.loaded) {
            let Some(model) = file.as_ref().ok().filter(|model| !model.clips.is_empty()) else {
                addition
                    .refusals
                    .push(format!("{}: it has no clips; export it with its animation.", path.display()));
                continue;
            };
            let stored = relative(path, &folder_of(&self.loaded));
            if !self.document.sources().files.contains_key(&stored) {
                let batch = path.parent().filter(|_| model.clips.len() == 1).unwrap_or(path);
                batches.entry(batch).or_default().push((stored.clone(), model));
            }
            addition.files.push(stored);
        }
        let mut entries = Vec::new();
        let places: Vec<&Path> = batches.keys().copied().collect();
        for (place, batch) in batches {
            let prefixes = |place| prefixes(place, &places);
            let names = |(stored, model): &(String, &Model), prefix: &str| {
                with_prefix(prefix).clip_names(stored, &model.clips)
            };
            let is_free = |file: &_, prefix: &str, taken: &HashSet<String>| {
                names(file, prefix).iter().all(|name| !taken.contains(name))
            };
            let usual = (batch[0].1.clips.len() == 1).then(|| self.prefix_beside(&batch[0].0)).flatten();
            let candidates = || [usual.clone().unwrap_or_default()].into_iter().chain(prefixes(place));
            let shared = candidates().find(|prefix| batch.iter().all(|file| is_free(file, prefix, &taken)));
            for file in &batch {
                // Two files of one folder can differ only in their endings.
                let mut own = shared.iter().cloned().chain(prefixes(place));
                let prefix = own.find(|prefix| is_free(file, prefix, &taken)).unwrap_or_default();
                taken.extend(names(file, &prefix));
                entries.push(SourceEntry::File(file.0.clone(), Some(with_prefix(&prefix))));
            }
        }
        self.refresh_clip_files(files);
        self.edit("Add clips", None, |edit| {
            entries.into_iter().for_each(|entry| edit.set_source_entry(entry));
            Ok(())
        })
        .ok();
        addition
    }

    /// The prefix that all the added files of one clip share in the folder of this stored path.
    fn prefix_beside(&self, stored: &str) -> Option<String> {
        let (added, folder) = (self.assets().ok()?.files(), Path::new(stored).parent());
        let beside = self.document.sources().files.iter().filter(|(path, _)| {
            Path::new(path).parent() == folder && added.get(*path).is_some_and(|file| file.clips.len() == 1)
        });
        let mut prefixes = beside.map(|(_, file)| &file.prefix);
        prefixes.next().filter(|first| prefixes.all(|other| other == *first)).cloned()
    }

    /// Takes files of clips that the markup is about to name, so that they need not be read then.
    pub fn expect_clip_files(&mut self, files: ClipFiles) {
        self.clip_files.extend(files);
    }

    /// Takes newer versions of files of clips.
    pub fn refresh_clip_files(&mut self, files: ClipFiles) {
        self.clip_files.extend(files);
        self.arrange();
    }

    /// Puts the model together again if an edit, an undo or the markup file has changed its sources.
    pub(super) fn follow_sources(&mut self) {
        let wanted = self.document.sources();
        if self
            .assets()
            .is_ok_and(|assets| !Arc::ptr_eq(assets.sources(), wanted) && assets.sources() != wanted)
        {
            self.arrange();
        }
    }

    fn arrange(&mut self) {
        if let Ok(assets) = &mut self.assets {
            let read = |stored: &str| self.clip_files.get(&self.loaded, assets.original(), stored);
            *assets = Arc::new(assets.arranged(self.document.sources(), read));
        }
    }
}

fn with_prefix(prefix: &str) -> ClipFile {
    ClipFile { prefix: prefix.to_owned(), ..ClipFile::default() }
}

/// The first word in the name of a file or a folder, then that with a number. Where another of `added` starts with that
/// word, the whole name comes first.
fn prefixes(path: &Path, added: &[&Path]) -> impl Iterator<Item = String> + use<> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let first = |path: &Path| sources::prefixes(&stem(path)).next();
    let (name, word) = (stem(path), first(path));
    let is_shared = added.iter().any(|other| *other != path && first(other) == word);
    is_shared
        .then(|| format!("{}_", name.to_lowercase().replace(' ', "_")))
        .into_iter()
        .chain(sources::prefixes(&name))
}
