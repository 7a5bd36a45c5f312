//! Opening the files that commands are given, and saying so when one is of the wrong kind.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use limber_document::{Assets, Build, Key, Problem, Severity};
use limber_import::is_model_path;
use limber_project::{LoadedModel, Project};
use limber_runtime::Graph;

use super::progress::Progress;
use super::{Error, output, progress};

/// The kinds of file that commands take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Graph,
    Export,
    Model,
}

impl FileKind {
    /// What a file is by its first bytes, or else by its name.
    pub fn of(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        // Reading a pipe or a device could block. A file that cannot be read is its reader's to report.
        if path.is_file() {
            std::fs::File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).ok();
        }
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        match start.as_slice() {
            [0x89, b'L', b'I', b'M', ..] => Some(Self::Export),
            [b'g', b'l', b'T', b'F', ..] => Some(Self::Model),
            _ if name.ends_with(".limber") => Some(Self::Export),
            _ if name.ends_with(Project::EXTENSION) => Some(Self::Graph),
            _ => is_model_path(path).then_some(Self::Model),
        }
    }

    /// Which of the `accepted` kinds to read a file as. One that shows no kind is tried as the first.
    pub fn among(path: &Path, accepted: &[Self]) -> Result<Self, Error> {
        match Self::of(path) {
            Some(kind) if accepted.contains(&kind) => Ok(kind),
            Some(kind) if path.is_file() => {
                let wanted: Vec<&str> = accepted.iter().map(|kind| kind.description()).collect();
                let message = format!("this is {}. Choose {}.", kind.description(), wanted.join(" or "));
                Err(Error::in_file(path, message))
            }
            _ => Ok(accepted[0]),
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Graph => "a graph (.graph.ron)",
            Self::Export => "an export (.limber)",
            Self::Model => "a model (.glb, .gltf, .vrm, .vrma, .fbx, .bvh, or a Forge .json)",
        }
    }
}

/// Opens a graph file. A model that does not load is one of the graph's problems.
pub fn project(path: &Path) -> Result<Project, Error> {
    FileKind::among(path, &[FileKind::Graph])?;
    Ok(Project::open_with(path, &Progress::new().reading())?)
}

/// Loads a model file, with the settings and the other clips that its markup gives it.
pub fn model(path: &Path) -> Result<Arc<Assets>, Error> {
    FileKind::among(path, &[FileKind::Model])?;
    Ok(LoadedModel::read_with(path, &Progress::new().reading())?.assets().clone())
}

/// Loads an export file.
pub fn export(path: &Path) -> Result<Graph, Error> {
    if path.exists() && !path.is_file() {
        return Err(Error::in_file(path, "this is a folder or a device. Choose an export (.limber)."));
    }
    Ok(Graph::open(path)?)
}

/// The dataset of this name, or the default one.
pub fn dataset(project: &Project, name: Option<&str>) -> Result<Key, Error> {
    Ok(name.map_or(Ok(Key::default_dataset()), |name| project.dataset(name))?)
}

/// The build of just these datasets. Its problems are printed on standard error.
pub fn checked_build(path: &Path, project: &Project, datasets: &[Key]) -> Build {
    let build = progress::build(project, datasets);
    for problem in &build.problems {
        output::message(problem_line(path, project, problem));
    }
    build
}

/// The build of every dataset, since a test or a recording can change to any. The problems in `datasets`, and those
/// common to all, are printed on standard error.
pub fn whole_build(path: &Path, project: &Project, datasets: &[Key]) -> Build {
    let build = progress::build(project, &project.document().datasets());
    let concerns = |problem: &&Problem| {
        problem.datasets.is_empty() || problem.datasets.iter().any(|dataset| datasets.contains(dataset))
    };
    for problem in build.problems.iter().filter(concerns) {
        output::message(problem_line(path, project, problem));
    }
    build
}

/// For after `checked_build`.
pub fn does_not_compile(path: &Path) -> Error {
    Error::in_file(path, "the graph does not compile. Correct the errors above.")
}

/// The export of a dataset, with its problems printed.
pub fn compile(path: &Path, project: &Project, dataset: &Key) -> Result<Vec<u8>, Error> {
    let build = checked_build(path, project, std::slice::from_ref(dataset));
    build.export(dataset).ok_or_else(|| does_not_compile(path))
}

/// `error` or `warning`.
pub fn severity(problem: &Problem) -> &'static str {
    match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// A problem with its file and its path in the graph.
pub fn problem_line(path: &Path, project: &Project, problem: &Problem) -> String {
    let document = project.document();
    let (place, text) = (document.path(&problem.key), problem.text(document));
    format!("{}: {}: {place}: {text}", severity(problem), path.display())
}
