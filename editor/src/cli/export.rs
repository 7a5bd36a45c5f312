//! `limber export`.

use std::path::PathBuf;

use limber_document::Key;

use super::{Error, input, output};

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
            let datasets = input::all_datasets(&project);
            let files = project.export_paths(&datasets, &self.output);
            (datasets, files)
        } else {
            (vec![input::dataset(&project, self.dataset.as_deref())?], vec![self.output.clone()])
        };

        // Everything that can be refused comes first, so that a failure leaves no mix of old and new files.
        let exports = input::compile(&self.graph, &project, &datasets)?;
        if let Some(folder) = files.iter().find(|file| file.is_dir()) {
            return Err(Error::in_file(
                folder,
                "this is a folder. Give -o a file's name, or add --all-datasets.",
            ));
        }
        files.iter().try_for_each(|file| output::check_replaceable(file, "limber"))?;
        for ((file, bytes), dataset) in files.iter().zip(&exports).zip(&datasets) {
            output::write(file, bytes)?;
            let (file, dataset) = (file.display(), document.title(dataset));
            output::message(format_args!("Wrote {file}: dataset {dataset}, {} bytes", bytes.len()));
        }
        Ok(())
    }
}
