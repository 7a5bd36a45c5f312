//! A line on a terminal that says how far long work has got.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use limber_document::Key;
use limber_project::Project;

/// Work that ends sooner shows nothing.
const QUIET: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
/// A longer line could wrap, and then not be written over.
const WIDTH: usize = 72;

/// The line is wiped when this is dropped.
pub struct Progress {
    /// When to write next. `None` if standard error is no terminal.
    due: Cell<Option<Instant>>,
    has_shown: Cell<bool>,
}

impl Progress {
    pub fn new() -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + QUIET);
        Self { due: due.into(), has_shown: false.into() }
    }

    pub fn report(&self, what: impl Display, done: f32) {
        if self.due.get().is_some_and(|due| Instant::now() >= due) {
            self.due.set(Some(Instant::now() + INTERVAL));
            self.has_shown.set(true);
            let line = format!("{:3.0}% {what}", done * 100.0).replace(char::is_control, " ");
            write!(io::stderr(), "\r{line:WIDTH$.WIDTH$}").ok();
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
    if let Some(assets) = project.assets().ok().filter(|_| progress.due.get().is_some()) {
        let document = project.document();
        let inherited: BTreeSet<&Key> =
            datasets.iter().flat_map(|dataset| document.lineage(dataset)).collect();
        crate::checked::compress(document, assets, inherited.into_iter(), None, |what, done| {
            progress.report(what, done);
            Some(())
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.has_shown.get() {
            write!(io::stderr(), "\r{:WIDTH$}\r", "").ok();
        }
    }
}
