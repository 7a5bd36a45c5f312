//! `limber merge`.

use std::path::PathBuf;

use limber_teams::merge_files;

use super::input::FileKind;
use super::{Error, output};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Merge {
    /// The graph or markup file that both sides started from
    base: PathBuf,
    /// Our version
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// Where to write the result [default: OURS]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Merge {
    pub fn execute(self) -> Result<(), Error> {
        let versions = [&*self.base, &self.ours, &self.theirs];
        let target = self.output.as_deref().unwrap_or(&self.ours);
        for file in versions.into_iter().chain([target]) {
            FileKind::among(file, &[FileKind::Graph])?;
        }
        output::make_folder_for(target)?;
        let report = merge_files(versions, target)?;
        if report.moved_twice > 0 {
            let boxes = counted(report.moved_twice, "item");
            output::warn(format_args!("both sides moved {boxes} on a canvas. Our positions are kept."));
        }
        report.warnings.iter().for_each(output::warn);
        report.errors.iter().for_each(|error| output::message(format_args!("error: {error}")));
        if report.errors.is_empty() {
            return Ok(());
        }
        let problems = counted(report.errors.len(), "problem");
        output::message(format_args!("The merged file has {problems} to settle in the editor."));
        Err(Error::CheckFailed)
    }
}
