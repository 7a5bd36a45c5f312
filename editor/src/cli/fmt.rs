//! `limber fmt`.

use std::path::{Path, PathBuf};

use limber_debug::test::GraphTest;
use limber_document::Document;
use limber_files::remarks::with_comments_of;
use limber_files::text::with_version_of;
use limber_files::{FileError, Output, Write, read_text, write_if_unchanged};
use limber_teams::MarkupFile;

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

/// A file's text, and its canonical text in the same version, if that differs.
fn formatted(path: &Path) -> Result<(String, Option<String>), FileError> {
    let text = read_text(path, "a Limber graph, test or clip markup")?;
    let canonical = match Output::of_text(&text) {
        kind if kind == Some(Output::Test) || GraphTest::is_path(path) => {
            with_comments_of(&text, GraphTest::from_text(path, &text)?.to_text())
        }
        Some(Output::Markup) => MarkupFile::from_text(path, &text)?.to_text(),
        _ => Document::from_text(path, &text)?.to_text(),
    };
    let canonical = with_version_of(&text, canonical);
    // The same text takes more bytes in UTF-16.
    let is_canonical = text == canonical && path.metadata().is_ok_and(|file| file.len() == text.len() as u64);
    Ok((text, (!is_canonical).then_some(canonical)))
}

/// Whether a graph, markup or test file is as saving would write it.
fn is_formatted(path: &Path) -> Result<bool, FileError> {
    Ok(formatted(path)?.1.is_none())
}

/// Rewrites such a file as saving would, with its comments. Returns whether that changed it.
fn format_file(path: &Path) -> Result<bool, FileError> {
    while let (read, Some(canonical)) = formatted(path)? {
        if write_if_unchanged(path, Some(&read), canonical.as_bytes())? == Write::Done {
            return Ok(true);
        }
    }
    Ok(false)
}
