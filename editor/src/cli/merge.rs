//! `limber merge`.

use std::path::PathBuf;

use limber_document::Document;
use limber_document::teams::merge;

use super::diff::version;
use super::input::FileKind;
use super::{Error, output};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Merge {
    /// The graph file that both sides started from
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
        let target = self.output.as_ref().unwrap_or(&self.ours);
        for file in [&self.ours, &self.theirs, target] {
            FileKind::among(file, &[FileKind::Graph])?;
        }
        let merged =
            merge(&version(&self.base)?, &Document::open(&self.ours)?, &Document::open(&self.theirs)?);
        output::write(target, merged.document.to_text().as_bytes())?;
        if merged.moved_twice > 0 {
            let boxes = counted(merged.moved_twice, "item");
            output::warn(format_args!("both sides moved {boxes} on a canvas. Our positions are kept."));
        }
        for problem in &merged.problems {
            output::message(format_args!(
                "error: {}: {}",
                merged.document.place_of(&problem.key),
                problem.message
            ));
        }
        if merged.problems.is_empty() {
            return Ok(());
        }
        let problems = counted(merged.problems.len(), "problem");
        output::message(format_args!(
            "The merged graph has {problems}. Open it in the editor to settle them."
        ));
        Err(Error::CheckFailed)
    }
}
