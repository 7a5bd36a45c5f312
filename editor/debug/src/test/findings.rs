//! The findings of exploring, as tests that fail until they are mended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use limber_document::kinds::FindingKind;
use limber_document::{Document, Key, free_name};
use limber_files::paths::relative;
use limber_project::Project;

use super::{GraphTest, Step};
use crate::explore::Finding;
use crate::naming::WayTitles;

/// A test plays so many frames beyond its finding, so that a small change of timing does not make it pass.
const MARGIN: u32 = 10;
/// File names are cut to so many bytes of the place's key.
const LONGEST_KEY: usize = 80;

/// A finding's inputs, from the choice of its dataset on.
pub fn finding_script(document: &Document, finding: &Finding) -> Vec<Step> {
    let is_default = finding.dataset == Key::default_dataset();
    let dataset = (!is_default).then(|| Step::Dataset(document.title(&finding.dataset)));
    dataset.into_iter().chain(finding.trail.steps.iter().cloned()).collect()
}

/// A test for each finding of the graph that is saved at `graph`, with its file in `folder`. A finding's file keeps
/// its name from one exploration to the next. If that holds anything else, as after an edit, the test gets a number.
pub fn finding_tests(
    project: &Project,
    graph: &Path,
    findings: &[&Finding],
    folder: &Path,
) -> Vec<(PathBuf, GraphTest)> {
    let (document, mut taken) = (project.document(), BTreeSet::new());
    let mut titles = WayTitles::new(document);
    let test = |finding: &&Finding| {
        let mut script = finding_script(document, finding);
        for step in &mut script {
            if let Step::Plug(_, file) = step {
                *file = relative(&project.resolve(file), folder);
            }
        }
        if let Some(Step::Play(frames)) = script.last_mut() {
            *frames += MARGIN;
        }
        script.push(match finding.kind {
            FindingKind::Pop => Step::NoPop,
            FindingKind::Slide => Step::NoSlide,
            FindingKind::Flicker => Step::NoFlicker,
            FindingKind::NoPose => Step::NoRestPose,
            FindingKind::Stuck => Step::NotStuck(titles.in_full(&finding.place)),
            FindingKind::Unreached => Step::Reachable(titles.in_full(&finding.place)),
        });
        let test = GraphTest { seed: finding.trail.seed, script, ..GraphTest::new(relative(graph, folder)) };
        let file = |name: &str| folder.join(format!("{name}.{}", GraphTest::EXTENSION));
        let is_free =
            |name: &str| std::fs::read(file(name)).map_or(true, |found| found == test.to_text().as_bytes());
        let name = free_name(&file_stem(project, finding), '-', |name| {
            is_free(name) && taken.insert(name.to_lowercase())
        });
        (file(&name), test)
    };
    findings.iter().map(test).collect()
}

/// Keys are safe in a file's name but for the `>` of a subgraph's, which names of datasets and states are not.
fn file_stem(project: &Project, finding: &Finding) -> String {
    let safe = |key: &Key| -> String {
        let letters = key.as_str().chars().take(LONGEST_KEY);
        letters.map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' }).collect()
    };
    let dataset = (finding.dataset != Key::default_dataset()).then(|| safe(&finding.dataset));
    let parts = [Some(project.name()), dataset, Some(finding.kind.code().into()), Some(safe(&finding.place))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("-")
}
