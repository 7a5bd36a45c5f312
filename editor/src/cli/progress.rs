//! A line on a terminal that says how far long work has got.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use limber_document::Key;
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

/// Compresses the clips of these datasets ahead of a build, if there is a terminal to show the progress on.
pub fn compress(project: &Project, datasets: &[Key]) {
    let progress = Progress::new();
    if let Some(assets) = project.assets().ok().filter(|_| !progress.0.is_hidden()) {
        let document = project.document();
        let inherited: BTreeSet<&Key> =
            datasets.iter().flat_map(|dataset| document.lineage(dataset)).collect();
        crate::checked::compress(document, assets, inherited.into_iter(), None, |what, done| {
            progress.report(what, done);
            Some(())
        });
    }
}
