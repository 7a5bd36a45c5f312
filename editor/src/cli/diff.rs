//! `limber diff`.

use std::path::{Path, PathBuf};

use limber_document::Document;
use limber_document::teams::diff;

use super::input::FileKind;
use super::{Error, output};

#[derive(clap::Args)]
pub struct Diff {
    /// The earlier graph file
    old: PathBuf,
    /// The later one
    new: PathBuf,
}

impl Diff {
    pub fn execute(self) -> Result<(), Error> {
        let changes = diff(&version(&self.old)?, &version(&self.new)?);
        if changes.is_empty() {
            output::message("The graphs differ in nothing but their layout, if that.");
        }
        changes.iter().try_for_each(output::line)
    }
}

/// A version of a graph. Git gives an empty file or the null device for one that does not exist.
pub(super) fn version(path: &Path) -> Result<Document, Error> {
    let is_null =
        path == Path::new("/dev/null") || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul"));
    if is_null || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(Document::empty(""));
    }
    FileKind::among(path, &[FileKind::Graph])?;
    Ok(Document::open(path)?)
}
