//! Which dataset to export, and under what name.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use limber_document::kinds::Dataset;
use limber_document::{Build, Key, Scope};
use limber_files::paths::real;
use limber_files::{FileError, Output};

use super::Project;

/// Of a dataset's name, a file name keeps this many letters, so that it fits any file system.
const MAX_LETTERS: usize = 32;

/// What exporting every dataset has done.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// Each dataset with its file, and that file's size in bytes.
    pub written: Vec<(Key, PathBuf, usize)>,
    /// The folder's other exports of this graph. No dataset has their names any more, so a game that loads one
    /// plays an old graph.
    pub left_over: Vec<PathBuf>,
}

impl Project {
    /// The ending of an export's name.
    pub const EXPORT_EXTENSION: &str = "limber";

    /// `GRAPH.DATASET.limber` for each dataset, in their order. The names stay in the folder, and differ even where
    /// letter case does not count. Those that would not differ each get a tail from the dataset's whole name, so
    /// that no order of the datasets decides which is which.
    pub fn export_names(&self) -> Vec<(&Key, String)> {
        let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let stem = |dataset: &Dataset| String::from_iter(dataset.name.chars().map(safe).take(MAX_LETTERS));
        let mut uses = HashMap::<String, usize>::default();
        for (_, dataset) in self.document.all(&Scope::Datasets) {
            *uses.entry(stem(dataset).to_lowercase()).or_default() += 1;
        }
        let name = |dataset: &Dataset| match stem(dataset) {
            stem if uses[&stem.to_lowercase()] == 1 => stem,
            stem => format!("{stem}~{:08x}", crc32fast::hash(dataset.name.as_bytes())),
        };
        let (graph, datasets) = (self.name(), self.document.all(&Scope::Datasets));
        datasets.map(|(key, it)| (key, format!("{graph}.{}.{}", name(it), Self::EXPORT_EXTENSION))).collect()
    }

    /// Writes the export of each dataset into a folder that exists. Whatever can be refused is refused before the
    /// first file is written, so that a failure leaves no mix of old and new ones.
    pub fn export_all(&self, build: &Build, folder: &Path) -> Result<Exported, FileError> {
        let has_errors = || self.error("the graph does not compile. Correct its errors.".into());
        if build.has_errors() {
            return Err(has_errors());
        }
        let names = self.export_names();
        for (dataset, name) in &names {
            self.check_export_target(dataset, &folder.join(name))?;
        }
        let mut exported = Exported::default();
        for (dataset, name) in names {
            let bytes = build.export(dataset).ok_or_else(has_errors)?;
            Output::Export.write(&folder.join(&name), &bytes)?;
            exported.written.push((dataset.clone(), folder.join(name), bytes.len()));
        }
        exported.left_over = self.left_over_exports(folder, &exported);
        Ok(exported)
    }

    /// A game that loads a file by its name must never get another dataset than it did.
    fn check_export_target(&self, dataset: &Key, path: &Path) -> Result<(), FileError> {
        Output::Export.check_target(path)?;
        let Some(Ok(earlier)) = path.is_file().then(|| limber_runtime::Graph::open(path)) else {
            return Ok(());
        };
        let (held, name) = (earlier.dataset(), self.document.title(dataset));
        if held.to_lowercase() == name.to_lowercase() {
            return Ok(());
        }
        let message = format!(
            "holds the dataset `{held}`, and would now get `{name}`. If that is meant, delete the file. If not, \
             rename the dataset."
        );
        Err(FileError::new(path, message))
    }

    fn left_over_exports(&self, folder: &Path, exported: &Exported) -> Vec<PathBuf> {
        // Where letter case does not count, a file can be listed under another name than it was written by.
        let written: HashSet<PathBuf> = exported.written.iter().map(|(_, path, _)| real(path)).collect();
        let is_of_this_graph = |name: &str| {
            let stem = name.strip_suffix(Self::EXPORT_EXTENSION).and_then(|it| it.strip_suffix('.'));
            stem.and_then(|it| it.rsplit_once('.')).is_some_and(|(graph, _)| graph == self.name())
        };
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let named = entries.filter(|entry| is_of_this_graph(&entry.file_name().to_string_lossy()));
        let mut paths: Vec<PathBuf> = named.map(|entry| entry.path()).collect();
        paths.retain(|path| !written.contains(&real(path)) && Output::Export.is_kind_of(path));
        paths.sort();
        paths
    }

    /// The dataset of this name. The error lists the names that there are.
    pub fn dataset(&self, name: &str) -> Result<Key, FileError> {
        self.document.dataset_named(name).cloned().ok_or_else(|| {
            let names: Vec<String> =
                self.document.children(&Scope::Datasets).map(|(key, _)| self.document.title(key)).collect();
            self.error(format!("there is no dataset `{name}`. Choose one of {}.", names.join(", ")))
        })
    }

    fn error(&self, message: String) -> FileError {
        FileError::new(self.path().unwrap_or(&self.loaded), message)
    }
}
