//! A line on a terminal that says how far long work has got.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use limber_document::{Build, Key};
use limber_project::Project;

/// Work that ends sooner shows nothing.
const QUIET: Duration = Duration::from_millis(500);

/// The line is wiped when this is dropped. Nothing is shown if standard error is no terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{bar:20} {percent:>3}% {wide_msg}").expect("the template is fixed");
        Self(ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn report(&self, what: impl Display, done: f32) {
        if !self.0.is_hidden() && self.0.elapsed() >= QUIET {
            self.0.set_message(what.to_string().replace(char::is_control, " "));
            self.0.set_position((done * 100.0) as u64);
        }
    }

    /// For the readers of models.
    pub fn reading(&self) -> impl Fn(&Path, f32) -> bool {
        |path, done| {
            self.report(format_args!("Reading {}", path.file_name().unwrap_or_default().display()), done);
            true
        }
    }
}

/// Checks and compiles these datasets.
pub fn build(project: &Project, datasets: &[Key]) -> Build {
    let progress = Progress::new();
    let report = |clip: &str, done| {
        progress.report(format_args!("Compressing {clip}"), done);
        true
    };
    crate::checked::build(project.document(), project.folder(), project.assets(), datasets, &report)
        .expect("nothing stops it")
}
