//! `limber test`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use limber_debug::test::{Bench, Case, Coverage, GraphTest, junit};
use limber_files::Output;
use limber_files::paths::{real, resolved};

use super::{Error, input, output};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Test {
    /// Test files (NAME.test.ron), or folders to look through for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Test {
    pub fn execute(self) -> Result<(), Error> {
        self.junit.iter().try_for_each(|path| Output::TestResults.check_target(path))?;
        let mut files = BTreeSet::new();
        for path in &self.paths {
            let found = if path.is_dir() { tests_under(path)? } else { vec![path.clone()] };
            if found.is_empty() {
                return Err(Error::in_file(
                    path,
                    "there is no NAME.test.ron in this folder. Make one with Save as test.",
                ));
            }
            files.extend(found);
        }
        let (mut cases, mut suites) = (Vec::new(), BTreeMap::<PathBuf, Vec<_>>::new());
        for file in files {
            match GraphTest::open(&file) {
                Ok(test) => suites
                    .entry(tidy(resolved(folder_of(&file), &test.graph)))
                    .or_default()
                    .push((file, test)),
                Err(error) => cases.push(report(
                    Path::new("unreadable"),
                    &file,
                    Duration::ZERO,
                    vec![error.to_string()],
                )),
            }
        }
        for (graph, tests) in &suites {
            run_suite(graph, tests, &mut cases);
        }

        if let Some(path) = &self.junit {
            output::write(Output::TestResults, path, junit(&cases).as_bytes())?;
        }
        let failed = cases.iter().filter(|case| !case.failures.is_empty()).count();
        say(format!("{}: {} passed, {failed} failed.", counted(cases.len(), "test"), cases.len() - failed));
        if failed == 0 { Ok(()) } else { Err(Error::CheckFailed) }
    }
}

/// The exit code has to tell the result even if nobody reads the output.
fn say(line: String) {
    output::line(line).ok();
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The same path however tests in different folders spell it, and from the present folder if it lies there.
fn tidy(path: PathBuf) -> PathBuf {
    let whole = real(&path);
    whole.strip_prefix(real(Path::new("."))).unwrap_or(&whole).to_owned()
}

/// Hidden folders and links to folders are passed over, so no link can lead in a circle.
fn tests_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        let unreadable = |error: std::io::Error| {
            Error::in_file(&folder, format!("cannot be read: {}. Check the path.", error.kind()))
        };
        for entry in std::fs::read_dir(&folder).map_err(unreadable)?.flatten() {
            match entry.path() {
                _ if entry.file_name().to_string_lossy().starts_with('.') => {}
                path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => waiting.push(path),
                path => found.extend(GraphTest::is_path(&path).then_some(path)),
            }
        }
    }
    Ok(found)
}

fn report(graph: &Path, file: &Path, time: Duration, failures: Vec<String>) -> Case {
    say(format!("{} {}", if failures.is_empty() { "ok    " } else { "FAILED" }, file.display()));
    failures.iter().for_each(|failure| say(format!("  {}", failure.replace('\n', "\n    "))));
    Case { suite: graph.display().to_string(), name: file.display().to_string(), time, failures }
}

fn run_suite(graph: &Path, tests: &[(PathBuf, GraphTest)], cases: &mut Vec<Case>) {
    let project = match input::project(graph) {
        Ok(project) => project,
        Err(error) => {
            return cases.extend(
                tests.iter().map(|(file, _)| report(graph, file, Duration::ZERO, vec![error.to_string()])),
            );
        }
    };
    let build = input::whole_build(graph, &project, &[]);
    let bench = Bench { project: &project, build: &build, physics: &crate::physics::on_flat_ground };
    let mut coverage = Coverage::new(project.document(), &build);
    for (file, test) in tests {
        let start = Instant::now();
        let outcome = bench.run(test, folder_of(file));
        coverage.add(outcome.replay.lanes());
        let failures =
            outcome.failures.iter().map(|failure| format!("step {}, {}", failure.step, failure.message));
        cases.push(report(graph, file, start.elapsed(), failures.collect()));
    }
    let unreached = coverage.unreached(project.document());
    if !unreached.is_empty() {
        say(format!(
            "{}: no test reaches {} of its {} states and transitions:",
            graph.display(),
            unreached.len(),
            coverage.total
        ));
        unreached.into_iter().for_each(|line| say(format!("  {line}")));
    }
}
