//! Which dataset to export, and under what name.

use std::path::{Path, PathBuf};

use super::Project;
use crate::{FileError, Key, Scope};

/// Of a dataset's name, a file name keeps this many letters, so that it fits any file system.
const MAX_LETTERS: usize = 32;

impl Project {
    /// `GRAPH.DATASET.limber` for each dataset. The names stay in the folder, and differ even where letter
    /// case does not count.
    pub fn export_paths(&self, datasets: &[Key], folder: &Path) -> Vec<PathBuf> {
        let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let mut taken = std::collections::HashSet::new();
        let path = |dataset: &Key| {
            let stem: String = self.document.title(dataset).chars().map(safe).take(MAX_LETTERS).collect();
            let name = crate::free_name(&stem, '-', |name| taken.insert(name.to_lowercase()));
            folder.join(format!("{}.{name}.limber", self.name()))
        };
        datasets.iter().map(path).collect()
    }

    /// The dataset of this name. The error lists the names that there are.
    pub fn dataset(&self, name: &str) -> Result<Key, FileError> {
        self.document.dataset_named(name).cloned().ok_or_else(|| {
            let names: Vec<String> =
                self.document.children(&Scope::Datasets).map(|(key, _)| self.document.title(key)).collect();
            let message = format!("there is no dataset `{name}`. Choose one of {}.", names.join(", "));
            FileError::new(self.path().unwrap_or(&self.loaded), message)
        })
    }
}
