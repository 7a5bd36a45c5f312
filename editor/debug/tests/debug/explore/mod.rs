//! Exploring the samples, as they are and with faults in them.

mod accepting;
mod findings;
mod planted;
mod real;

use std::fs;
use std::path::PathBuf;

use limber_debug::Bench;
use limber_debug::explore::{Exploration, Finding, Options};
use limber_debug::test::{Failure, GraphTest, finding_tests};
use limber_document::Build;
use limber_document::edit::{Refusal, Transaction};
use limber_project::{Project, samples};

use super::no_physics;

struct Sample {
    folder: tempfile::TempDir,
    graph: PathBuf,
    project: Project,
    build: Build,
}

impl Sample {
    /// Each edit is a text in one of its graphs or in its markup, and what takes its place.
    #[track_caller]
    fn edited(name: &str, edits: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let graph = samples::find(name).unwrap().write(folder.path()).unwrap();
        for (old, new) in edits {
            let files = [
                graph.clone(),
                folder.path().join("gait.graph.ron"),
                folder.path().join("mannequin.clips.ron"),
            ];
            let holds = |file: &&PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains(old));
            let file = files.iter().find(holds).unwrap_or_else(|| panic!("{name} lacks {old}"));
            fs::write(file, fs::read_to_string(file).unwrap().replacen(old, new, 1)).unwrap();
        }
        Self::open(folder, graph)
    }

    /// As its files stand.
    fn reopened(self) -> Self {
        Self::open(self.folder, self.graph)
    }

    #[track_caller]
    fn open(folder: tempfile::TempDir, graph: PathBuf) -> Self {
        let project = Project::open(&graph).unwrap();
        let build = project.build();
        assert!(!build.has_errors(), "{:?}", build.problems);
        Self { folder, graph, project, build }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Transaction<'_>) -> Result<(), Refusal>) {
        self.project.edit("Edit", None, change).unwrap();
        self.build = self.project.build();
    }

    fn bench(&self) -> Bench<'_> {
        Bench { project: &self.project, build: &self.build, physics: &no_physics }
    }

    fn explore(&self, options: &Options) -> Exploration {
        self.bench().explore(options, &|_| true).unwrap()
    }

    /// Those that the graph does not accept.
    fn open_findings(&self, seed: u64) -> Vec<Finding> {
        let mut findings = self.explore(&Options { seed, ..Options::default() }).findings;
        findings.retain(|finding| !finding.is_accepted(self.project.document()));
        findings
    }

    /// As it reads back from its text.
    fn test_of(&self, finding: &Finding) -> GraphTest {
        let (file, test) =
            finding_tests(&self.project, &self.graph, &[finding], self.folder.path()).remove(0);
        GraphTest::from_text(&file, &test.to_text()).unwrap()
    }

    fn failures(&self, test: &GraphTest) -> Vec<Failure> {
        self.bench().run(test, self.folder.path()).failures
    }
}

fn summary(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {}", finding.kind.code(), finding.place)).collect()
}
