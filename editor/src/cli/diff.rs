//! `limber diff`.

use std::path::PathBuf;

use limber_teams::{FileVersions, diff, diff_markup};

use super::input::FileKind;
use super::{Error, output};

#[derive(clap::Args)]
pub struct Diff {
    /// The earlier graph or markup file
    old: PathBuf,
    /// The later one
    new: PathBuf,
}

impl Diff {
    pub fn execute(self) -> Result<(), Error> {
        let files = [&*self.old, &self.new];
        for file in files {
            FileKind::among(file, &[FileKind::Graph])?;
        }
        let changes = match FileVersions::open(files)? {
            FileVersions::Graphs([old, new]) => diff(&old, &new),
            FileVersions::Markup([old, new]) => diff_markup(&old.markup, &new.markup),
        };
        if changes.is_empty() {
            output::message("The files differ in nothing but their layout, if that.");
        }
        changes.iter().try_for_each(output::line)
    }
}
