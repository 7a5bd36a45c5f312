//! `limber export`.

use std::path::{Path, PathBuf};

use limber_document::Key;
use limber_files::Output;
use limber_project::Project;

use super::{Error, input, output};
use crate::words::left_over_export;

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
        if self.all_datasets { self.export_all(&project) } else { self.export_one(&project) }
    }

    fn export_one(&self, project: &Project) -> Result<(), Error> {
        let dataset = input::dataset(project, self.dataset.as_deref())?;
        if self.output.is_dir() {
            let message = "this is a folder. Give -o a file's name, or add --all-datasets.";
            return Err(Error::in_file(&self.output, message));
        }
        Output::Export.check_target(&self.output)?;
        let bytes = input::compile(&self.graph, project, &dataset)?;
        output::write(Output::Export, &self.output, &bytes)?;
        report(project, &dataset, &self.output, bytes.len());
        Ok(())
    }

    fn export_all(&self, project: &Project) -> Result<(), Error> {
        let build = input::checked_build(&self.graph, project, &project.document().datasets());
        if build.has_errors() {
            return Err(input::does_not_compile(&self.graph));
        }
        output::make_folder(&self.output)?;
        let exported = project.export_all(&build, &self.output)?;
        exported.written.iter().for_each(|(dataset, file, size)| report(project, dataset, file, *size));
        exported.left_over.iter().for_each(|file| output::warn(left_over_export(file)));
        Ok(())
    }
}

fn report(project: &Project, dataset: &Key, file: &Path, size: usize) {
    let dataset = project.document().title(dataset);
    output::message(format_args!("Wrote {}: dataset {dataset}, {size} bytes", file.display()));
}
