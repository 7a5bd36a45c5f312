//! `limber new`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use limber_project::samples::Sample;
use limber_project::{Project, samples};

use super::input::FileKind;
use super::progress::Progress;
use super::{Error, output};

#[derive(clap::Args)]
pub struct New {
    /// The folder to write into; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write this sample, with its character
    #[arg(long, value_name = "NAME", default_value = samples::ALL[0].name, value_parser = sample_parser())]
    sample: &'static Sample,
    /// Write a graph with one state for each clip of this model, which stays where it is
    #[arg(long, value_name = "FILE", conflicts_with = "sample")]
    model: Option<PathBuf>,
    /// Play all of the model's clips by motion matching, after the vector parameter `velocity`
    #[arg(long, requires = "model")]
    matching: bool,
}

fn sample_parser() -> impl TypedValueParser<Value = &'static Sample> {
    let names = samples::ALL.iter().map(|sample| PossibleValue::new(sample.name).help(sample.summary));
    PossibleValuesParser::new(names).try_map(|name| samples::find(&name).ok_or("there is no such sample"))
}

impl New {
    pub fn execute(self) -> Result<(), Error> {
        let graph = match &self.model {
            Some(model) => write_for_model(model, &self.folder, self.matching)?,
            None => self.sample.write(&self.folder)?,
        };
        output::line(graph.display())
    }
}

fn write_for_model(file: &Path, folder: &Path, matching: bool) -> Result<PathBuf, Error> {
    FileKind::among(file, &[FileKind::Model])?;
    let mut project = Project::for_model_with(file, &Progress::new().reading())?;
    let graph = folder.join(format!("{}.{}", project.name(), Project::EXTENSION));
    let assets = project.assets().map_err(|why| Error::in_file(file, why))?.clone();
    let model = assets.model();
    for warning in model.warnings.iter().chain(assets.warnings()) {
        output::warn(format_args!("{}: {warning}", file.display()));
    }
    if model.clips.is_empty() && !matching {
        output::warn(format_args!("{}: the model has no clips, so the graph has no states.", file.display()));
    }

    // A Forge state machine has brought its own states.
    if matching || !limber_import::forge::is_state_machine(file) {
        let clips: Vec<String> = model.clips.iter().map(|clip| clip.name.clone()).collect();
        project
            .edit("Play the model's clips", None, |edit| {
                match matching {
                    true => edit.start_with_matching(&assets, &clips)?,
                    false => edit.start_with_clips(&clips)?,
                }
                edit.add_model_springs(model)
            })
            .map_err(|refusal| Error::in_file(file, refusal))?;
    }
    output::make_folder(folder)?;
    project.save_new(&graph)?;
    Ok(graph)
}
