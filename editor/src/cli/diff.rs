//! `limber diff`.

use std::path::{Path, PathBuf};

use limber_document::Document;
use limber_document::teams::{MarkupFile, diff, diff_markup};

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
        let changes = match Versions::open([&self.old, &self.new])? {
            Versions::Graphs([old, new]) => diff(&old, &new),
            Versions::Markup([old, new]) => diff_markup(&old.markup, &new.markup),
        };
        if changes.is_empty() {
            output::message("The files differ in nothing but their layout, if that.");
        }
        changes.iter().try_for_each(output::line)
    }
}

/// Versions of one file.
pub(super) enum Versions<const N: usize> {
    Graphs([Document; N]),
    Markup([MarkupFile; N]),
}

/// Git gives an empty file or the null device for a version that does not exist.
fn is_absent(path: &Path) -> bool {
    path == Path::new("/dev/null")
        || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul"))
        || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

impl<const N: usize> Versions<N> {
    pub fn open(paths: [&Path; N]) -> Result<Self, Error> {
        let mut graphs = paths.map(|_| Document::empty(""));
        let mut markups = paths.map(|_| MarkupFile::default());
        let (mut a_graph, mut a_markup) = (None, None);
        for (place, path) in paths.into_iter().enumerate().filter(|(_, path)| !is_absent(path)) {
            FileKind::among(path, &[FileKind::Graph])?;
            match MarkupFile::open(path)? {
                Some(markup) => (markups[place], a_markup) = (markup, Some(path)),
                None => (graphs[place], a_graph) = (Document::open(path)?, Some(path)),
            }
        }
        match (a_graph, a_markup) {
            (Some(graph), Some(markup)) => Err(Error::in_file(
                markup,
                format!(
                    "this is clip markup, and {} is a graph. Choose versions of one file.",
                    graph.display()
                ),
            )),
            (None, Some(_)) => Ok(Self::Markup(markups)),
            (_, None) => Ok(Self::Graphs(graphs)),
        }
    }
}
