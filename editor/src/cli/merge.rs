//! `limber merge`.

use std::path::PathBuf;

use limber_document::teams::{MarkupFile, merge};

use super::diff::Versions;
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
        let target = self.output.as_ref().unwrap_or(&self.ours);
        FileKind::among(target, &[FileKind::Graph])?;
        // Only the base may be absent: an empty side would read as having deleted everything.
        for side in [&self.ours, &self.theirs] {
            if side.metadata().is_ok_and(|file| file.len() == 0) {
                return Err(Error::in_file(
                    side,
                    "this file is empty. Choose a version of the graph or markup.",
                ));
            }
        }
        let (text, problems): (String, Vec<String>) =
            match Versions::open([&self.base, &self.ours, &self.theirs])? {
                Versions::Graphs([base, ours, theirs]) => {
                    let merged = merge(&base, &ours, &theirs);
                    if merged.moved_twice > 0 {
                        let boxes = counted(merged.moved_twice, "item");
                        output::warn(format_args!(
                            "both sides moved {boxes} on a canvas. Our positions are kept."
                        ));
                    }
                    let problems = merged.problems.iter();
                    let problems =
                        problems.map(|it| format!("{}: {}", merged.document.place_of(&it.key), it.message));
                    (merged.document.to_text(), problems.collect())
                }
                Versions::Markup([base, ours, theirs]) => {
                    let merged = MarkupFile::merge(&base, &ours, &theirs);
                    (merged.to_text(), merged.problems().into_iter().map(|problem| problem.message).collect())
                }
            };
        output::write(target, text.as_bytes())?;
        problems.iter().for_each(|problem| output::message(format_args!("error: {problem}")));
        if problems.is_empty() {
            return Ok(());
        }
        let problems = counted(problems.len(), "problem");
        output::message(format_args!("The merged file has {problems} to settle in the editor."));
        Err(Error::CheckFailed)
    }
}
