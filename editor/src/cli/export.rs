//! `limber export`.

use std::path::{Path, PathBuf};

use limber_document::{Key, Scope, write_atomically};

use super::input::{self, FileKind};
use super::{Error, output};

#[derive(clap::Args)]
pub struct Export {
    /// The graph file
    graph: PathBuf,
    /// The dataset whose clips are packed [default: default]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// Write GRAPH.DATASET.limber for each dataset, into the folder given with -o
    #[arg(long, conflicts_with = "dataset")]
    all_datasets: bool,
    /// The file to write, or the folder with --all-datasets
    #[arg(short, long, value_name = "FILE|DIR")]
    output: PathBuf,
}

impl Export {
    pub fn execute(self) -> Result<(), Error> {
        let project = input::project(&self.graph)?;
        let document = project.document();
        let (datasets, files): (Vec<Key>, Vec<PathBuf>) = if self.all_datasets {
            let datasets: Vec<Key> =
                document.children(&Scope::Datasets).map(|(key, _)| key.clone()).collect();
            let files = project.export_paths(&datasets, &self.output);
            (datasets, files)
        } else {
            (vec![input::dataset(&project, self.dataset.as_deref())?], vec![self.output.clone()])
        };

        // Everything that can be refused comes first, so that a failure leaves no mix of old and new files.
        let exports = input::compile(&self.graph, &project, &datasets)?;
        files.iter().try_for_each(|file| check_replaceable(file))?;
        for ((file, bytes), dataset) in files.iter().zip(&exports).zip(&datasets) {
            file.parent().map_or(Ok(()), output::make_folder)?;
            write_atomically(file, bytes)?;
            let (file, dataset) = (file.display(), document.title(dataset));
            output::message(format_args!("Wrote {file}: dataset {dataset}, {} bytes", bytes.len()));
        }
        Ok(())
    }
}

/// Guards against a slip in `-o`, which would otherwise destroy a source file.
fn check_replaceable(file: &Path) -> Result<(), Error> {
    let is_source = matches!(FileKind::of(file), Some(FileKind::Graph | FileKind::Model))
        || file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    if file.is_dir() {
        Err(Error::in_file(file, "this is a folder. Give -o a file's name, or add --all-datasets."))
    } else if is_source && file.exists() {
        Err(Error::in_file(
            file,
            "an export would replace this source file. Give -o a name ending in .limber.",
        ))
    } else {
        Ok(())
    }
}
