//! `limber fmt`.

use std::path::{Path, PathBuf};

use limber_document::teams::{format_file, is_formatted};

use super::{Error, output};

#[derive(clap::Args)]
pub struct Fmt {
    /// Graph, clip markup and test files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if a file is not in its canonical form
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn execute(self) -> Result<(), Error> {
        let mut failed = false;
        for file in &self.files {
            match self.format(file) {
                Ok(false) => {}
                Ok(true) => {
                    // Neither the other files nor the verdict must depend on whether anything reads this.
                    output::line(file.display()).ok();
                    failed |= self.check;
                }
                Err(error) => {
                    output::message(format_args!("error: {error}"));
                    failed = true;
                }
            }
        }
        if failed { Err(Error::CheckFailed) } else { Ok(()) }
    }

    /// Returns whether the file was not in its canonical form.
    fn format(&self, file: &Path) -> Result<bool, Error> {
        Ok(if self.check { !is_formatted(file)? } else { format_file(file)? })
    }
}
