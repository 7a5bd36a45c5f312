//! `limber explore`.

use std::path::{Path, PathBuf};

use limber_debug::explore::{Finding, Options};
use limber_debug::test::{Step, finding_script, finding_tests};
use limber_debug::{Bench, place_title};
use limber_files::Output;
use limber_project::Project;
use serde::Serialize;

use super::progress::Progress;
use super::{Error, input, output};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Explore {
    /// The graph file
    graph: PathBuf,
    /// The dataset to play [default: the default one]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// How many frames to search [default: 4,000 for each state and transition, at least 60,000, and no more
    /// than 250,000 after the last new thing]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// The same seed gives the same findings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write each finding into this folder, as a graph test that fails until it is mended
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    findings: Vec<Entry>,
    accepted: Vec<Entry>,
    frames: usize,
    reached: usize,
    total: usize,
}

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    path: String,
    #[serde(skip)]
    title: String,
    key: String,
    message: String,
    size: f32,
    frame: usize,
    seed: u64,
    inputs: Vec<String>,
    related: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<String>,
}

impl Entry {
    fn of(project: &Project, finding: &Finding, test: Option<&PathBuf>) -> Self {
        let document = project.document();
        Self {
            kind: finding.kind.code(),
            path: document.path(&finding.place),
            title: place_title(document, &finding.place),
            key: finding.place.to_string(),
            message: finding.message.clone(),
            size: finding.size,
            frame: finding.frame,
            seed: finding.trail.seed,
            inputs: finding_script(document, finding).iter().map(Step::text).collect(),
            related: finding.related.iter().map(|key| document.path(key)).collect(),
            test: test.map(|file| file.display().to_string()),
        }
    }

    fn text(&self, graph: &Path) -> String {
        let Self { kind, title, message, frame, .. } = self;
        let seed = if self.seed == 0 { String::new() } else { format!(", with the seed {}", self.seed) };
        let test = self.test.as_ref().map(|file| format!("\n  Wrote {file}")).unwrap_or_default();
        let inputs = self.inputs.join(", ");
        format!("{kind}: {}: {title}: {message}\n  Frame {frame} of {inputs}{seed}{test}", graph.display())
    }
}

impl Explore {
    pub fn execute(self) -> Result<(), Error> {
        let project = input::project(&self.graph)?;
        let dataset = input::dataset(&project, self.dataset.as_deref())?;
        let build = input::checked_build(&self.graph, &project, std::slice::from_ref(&dataset));
        let bench = Bench { project: &project, build: &build, physics: &crate::physics::on_flat_ground };
        let options = Options { dataset, frames: self.frames.map(|frames| frames as usize), seed: self.seed };
        let progress = Progress::new();
        let exploration = bench.explore(&options, &|done| {
            progress.report("Exploring", done);
            true
        });
        drop(progress);
        let exploration = exploration.map_err(|_| input::does_not_compile(&self.graph))?;

        let (accepted, open): (Vec<&Finding>, Vec<&Finding>) =
            exploration.findings.iter().partition(|finding| finding.is_accepted(project.document()));
        let tests = self.write_tests(&project, &open)?;
        let report = Report {
            findings: (0..open.len()).map(|at| Entry::of(&project, open[at], tests.get(at))).collect(),
            accepted: accepted.iter().map(|finding| Entry::of(&project, finding, None)).collect(),
            frames: exploration.frames,
            reached: exploration.reached,
            total: exploration.total,
        };
        // The verdict must not depend on whether anything still reads the output.
        let printed = match self.json {
            true => output::json(&report),
            false => report.findings.iter().try_for_each(|entry| output::line(entry.text(&self.graph))),
        };
        output::message(format_args!(
            "{}: {}, {} accepted. {}",
            self.graph.display(),
            counted(open.len(), "finding"),
            accepted.len(),
            crate::words::explored(&exploration)
        ));
        if open.is_empty() { printed } else { Err(Error::CheckFailed) }
    }

    /// Returns the files, in the order of the findings.
    fn write_tests(&self, project: &Project, findings: &[&Finding]) -> Result<Vec<PathBuf>, Error> {
        let Some(folder) = &self.output else { return Ok(Vec::new()) };
        let tests = finding_tests(project, &self.graph, findings, folder);
        tests.iter().try_for_each(|(file, _)| Output::Test.check_target(file))?;
        for (file, test) in &tests {
            output::write(Output::Test, file, test.to_text().as_bytes())?;
        }
        Ok(tests.into_iter().map(|(file, _)| file).collect())
    }
}
