//! Versions of one graph or of one model's markup, as version control hands them over: under any name, and as an
//! empty file where there is none.

use std::path::Path;

use limber_document::{Document, Problem};
use limber_files::{FileError, Output, Write, read_text, write_if_unchanged};

use super::{MarkupFile, merge};

/// Versions of one file.
#[derive(Debug)]
pub enum FileVersions<const N: usize> {
    /// They are graphs.
    Graphs([Document; N]),
    /// They are markup.
    Markup([MarkupFile; N]),
}

/// What merging files has to say.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct MergeReport {
    /// The conflicts, and the errors that neither side had, each with its place.
    pub errors: Vec<String>,
    /// The same for warnings.
    pub warnings: Vec<String>,
    /// How many boxes both sides moved to different places.
    pub moved_twice: usize,
}

/// Git gives an empty file or the null device for a version that does not exist.
fn read_version(path: &Path) -> Result<Option<String>, FileError> {
    if path == Path::new("/dev/null") || (cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul")) {
        return Ok(None);
    }
    Ok(Some(read_text(path, "a Limber graph or clip markup")?).filter(|text| !text.is_empty()))
}

fn read_versions<const N: usize>(paths: [&Path; N]) -> Result<Vec<Option<String>>, FileError> {
    paths.into_iter().map(read_version).collect()
}

impl<const N: usize> FileVersions<N> {
    /// Reads the files. What they hold says which kind they are.
    pub fn open(paths: [&Path; N]) -> Result<Self, FileError> {
        Self::from_texts(paths, &read_versions(paths)?)
    }

    fn from_texts(paths: [&Path; N], texts: &[Option<String>]) -> Result<Self, FileError> {
        let mut graphs = paths.map(|_| Document::empty(""));
        let mut markups = paths.map(|_| MarkupFile::default());
        let mut a_graph = None;
        let mut a_markup = None;
        for (version, (path, text)) in paths.into_iter().zip(texts).enumerate() {
            let Some(text) = text else { continue };
            if Output::of_text(text) == Some(Output::Markup) {
                markups[version] = MarkupFile::from_text(path, text)?;
                a_markup = Some(path);
            } else {
                graphs[version] = Document::from_text(path, text)?;
                a_graph = Some(path);
            }
        }
        match (a_graph, a_markup) {
            (Some(graph), Some(markup)) => {
                let graph = graph.display();
                let message =
                    format!("this is clip markup, and {graph} is a graph. Choose versions of one file.");
                Err(FileError::new(markup, message))
            }
            (None, Some(_)) => Ok(Self::Markup(markups)),
            (_, None) => Ok(Self::Graphs(graphs)),
        }
    }
}

/// Merges the base, our and their version of a graph or of markup, and writes the result to `target`.
pub fn merge_files(paths: [&Path; 3], target: &Path) -> Result<MergeReport, FileError> {
    loop {
        let texts = read_versions(paths)?;
        // Only the base may be absent: an empty side would read as having deleted everything.
        if let Some(side) = (1..3).find(|&side| texts[side].is_none()) {
            return Err(FileError::new(
                paths[side],
                "this file is empty. Choose a version of the graph or markup.",
            ));
        }
        let (kind, text, report) = merged(FileVersions::from_texts(paths, &texts)?);
        let is_target = |version: &usize| same_file::is_same_file(paths[*version], target).unwrap_or(false);
        let Some(read) = (0..3).find(is_target).and_then(|version| texts[version].as_deref()) else {
            return kind.write(target, text.as_bytes()).map(|()| report);
        };
        if write_if_unchanged(target, Some(read), text.as_bytes())? == Write::Done {
            return Ok(report);
        }
    }
}

fn merged(versions: FileVersions<3>) -> (Output, String, MergeReport) {
    match versions {
        FileVersions::Graphs([base, ours, theirs]) => {
            let merged = merge(&base, &ours, &theirs);
            let line = |it: &Problem| format!("{}: {}", merged.document.place_of(&it.key), it.message);
            let [errors, warnings] =
                [&merged.problems, &merged.warnings].map(|all| all.iter().map(line).collect());
            (
                Output::Graph,
                merged.document.to_text(),
                MergeReport { errors, warnings, moved_twice: merged.moved_twice },
            )
        }
        FileVersions::Markup([base, ours, theirs]) => {
            let merged = MarkupFile::merge(&base, &ours, &theirs);
            let errors = merged.problems().into_iter().map(|problem| problem.message).collect();
            (Output::Markup, merged.to_text(), MergeReport { errors, ..MergeReport::default() })
        }
    }
}
