//! `limber check`.

use std::path::{Path, PathBuf};

use limber_document::{Code, Problem, Topic};
use limber_project::Project;
use serde::Serialize;

use super::{Error, input, output};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Check {
    /// The graph files
    #[arg(value_name = "GRAPH", required = true)]
    graphs: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    errors: usize,
    warnings: usize,
    problems: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    file: String,
    severity: &'static str,
    code: Code,
    /// The clip, for a problem with its markup.
    #[serde(skip_serializing_if = "Option::is_none")]
    clip: Option<String>,
    /// The path in the graph and the item's key. Both are empty for a file that cannot be read.
    path: String,
    key: String,
    datasets: Vec<String>,
    message: String,
}

impl Finding {
    fn of(file: &Path, project: &Project, problem: &Problem) -> Self {
        let document = project.document();
        Self {
            file: file.display().to_string(),
            severity: input::severity(problem),
            code: problem.code,
            clip: if let Topic::Markup(clip) = &problem.topic { Some(clip.clone()) } else { None },
            path: document.path(&problem.key),
            key: problem.key.to_string(),
            datasets: problem.datasets.iter().map(|dataset| document.title(dataset)).collect(),
            message: problem.message.clone(),
        }
    }

    fn unreadable(file: &Path, error: &Error) -> Self {
        Self {
            file: file.display().to_string(),
            severity: "error",
            code: Code::UnreadableFile,
            clip: None,
            path: String::new(),
            key: String::new(),
            datasets: Vec::new(),
            message: error.to_string(),
        }
    }
}

impl Check {
    pub fn execute(self) -> Result<(), Error> {
        let mut report = Report::default();
        // The verdict must not depend on whether anything still reads the output.
        let mut printed = Ok(());
        for file in &self.graphs {
            let project = match input::project(file) {
                Ok(project) => project,
                Err(error) => {
                    output::message(format_args!("error: {error}"));
                    report.errors += 1;
                    report.problems.push(Finding::unreadable(file, &error));
                    continue;
                }
            };
            let build = super::progress::build(&project, &project.document().datasets());
            let problems = build.problems_as_subgraph().unwrap_or(build.problems);
            for problem in problems.iter().filter(|_| !self.json) {
                printed = printed.and_then(|()| output::line(input::problem_line(file, &project, problem)));
            }
            let errors = problems.iter().filter(|it| it.severity == limber_document::Severity::Error).count();
            let warnings = problems.len() - errors;
            output::message(summary(file, &project, errors, warnings));
            report.errors += errors;
            report.warnings += warnings;
            report.problems.extend(problems.iter().map(|problem| Finding::of(file, &project, problem)));
        }
        if self.json {
            printed = output::json(&report);
        }
        if report.errors > 0 { Err(Error::CheckFailed) } else { printed }
    }
}

fn summary(file: &Path, project: &Project, errors: usize, warnings: usize) -> String {
    let counts =
        format!("{}: {}, {}", file.display(), counted(errors, "error"), counted(warnings, "warning"));
    match (project.assets(), project.document().model()) {
        (Ok(_), _) | (_, "") => counts,
        (Err(_), model) => {
            format!("{counts}. Datasets were not checked, as {model} or its markup did not load.")
        }
    }
}
