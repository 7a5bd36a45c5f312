//! Keeps unsaved edits in a folder of the editor's own, and finds those that a crash left there.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use eframe::egui::Ui;
use limber_files::{FileError, Output};
use limber_project::Project;

use crate::job;
use crate::job::{Job, Poll};

/// The most seconds that an edit waits before it is written.
const INTERVAL: f64 = 3.0;
/// The same for a large graph, whose writing keeps a core busy for a good part of a second.
const LARGE_INTERVAL: f64 = 8.0;

/// A recovery file, with the lock that tells other editors that it is spoken for. The system releases
/// the lock however its process ends.
pub struct Claim {
    pub path: PathBuf,
    lock: File,
}

impl Claim {
    fn take(path: PathBuf) -> Option<Self> {
        let lock = File::create(path.with_extension("lock")).ok()?;
        lock.try_lock().ok()?;
        Some(Self { path, lock })
    }

    pub fn discard(self) {
        let path = self.path.clone();
        std::fs::remove_file(&path).ok();
        drop(self);
        std::fs::remove_file(path.with_extension("lock")).ok();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is starting shares the handle.
        self.lock.unlock().ok();
    }
}

/// The edits that no running editor holds, the newest first.
pub fn abandoned(folder: &Path) -> impl Iterator<Item = Claim> + use<> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "ron")).collect();
    files.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    files.into_iter().rev().filter_map(Claim::take)
}

/// A graph with the edits that a crash has left.
pub struct Recovered {
    pub project: Project,
    pub claim: Claim,
}

impl Recovered {
    /// Whether the graph's file has been written since the edits.
    pub fn is_behind(&self) -> bool {
        let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        self.project.path().is_some_and(|graph| written(&self.claim.path) < written(graph))
    }
}

#[derive(Default)]
pub struct Autosave {
    claim: Option<Claim>,
    /// The revision that was last written, and when.
    written: Option<(u64, f64)>,
    writing: Option<Job<Result<(), FileError>>>,
}

impl Autosave {
    /// Goes on writing to a file that has just been recovered.
    pub fn resuming(claim: Claim) -> Self {
        Self { claim: Some(claim), ..Self::default() }
    }

    pub fn discard(&mut self) {
        // A write that ended later would bring the file back.
        self.await_write(Duration::MAX).ok();
        std::mem::take(self).claim.into_iter().for_each(Claim::discard);
    }

    fn await_write(&mut self, patience: Duration) -> Result<(), FileError> {
        let Some(job) = self.writing.take() else { return Ok(()) };
        match job.poll(patience) {
            Poll::Working => self.writing = Some(job),
            Poll::Done(result) => result?,
            Poll::Failed => {}
        }
        Ok(())
    }

    /// Whether edits have waited long enough to be written.
    pub fn is_due(&self, ui: &Ui, project: &Project) -> bool {
        let is_old =
            |(written, at)| written != project.history().revision() && ui.time() >= at + interval(project);
        project.is_modified() && self.written.is_none_or(is_old)
    }

    /// Call it every frame. All open graphs are written when one [is due](Self::is_due), so that their copies of
    /// a markup agree.
    pub fn keep(&mut self, ui: &Ui, folder: &Path, project: &Project, is_due: bool) -> Result<(), FileError> {
        self.await_write(Duration::ZERO)?;
        let revision = project.history().revision();
        match self.written {
            _ if !project.is_modified() => self.discard(),
            _ if self.writing.is_some() => ui.request_repaint_after(Duration::from_millis(100)),
            Some((written, _)) if written == revision => {}
            Some((_, at)) if !is_due => ui.request_repaint_after(Duration::from_secs_f64(
                (at + interval(project) - ui.time()).max(0.0),
            )),
            _ => {
                self.written = Some((revision, ui.time()));
                self.start_writing(folder, project);
                if !job::is_large(project.document()) {
                    self.await_write(Duration::MAX)?;
                }
            }
        }
        Ok(())
    }

    /// Brings the file up to date, and waits until it is.
    pub fn keep_now(&mut self, folder: &Path, project: &Project) -> Result<(), FileError> {
        let revision = project.history().revision();
        let has_failed = self.await_write(Duration::MAX).is_err();
        if !project.is_modified() {
            self.discard();
        } else if has_failed || self.written.is_none_or(|(written, _)| written != revision) {
            self.written = Some((revision, self.written.map_or(0.0, |(_, at)| at)));
            self.start_writing(folder, project);
        }
        self.await_write(Duration::MAX)
    }

    fn start_writing(&mut self, folder: &Path, project: &Project) {
        let path = self.claim.as_ref().map_or_else(|| fresh_path(folder), |claim| claim.path.clone());
        std::fs::create_dir_all(folder).ok();
        self.claim = self.claim.take().or_else(|| Claim::take(path.clone()));
        let edits = project.unsaved_edits();
        self.writing =
            Some(Job::spawn(move |_| Some(Output::Recovery.write(&path, edits.to_text().as_bytes()))));
    }
}

fn interval(project: &Project) -> f64 {
    if job::is_large(project.document()) { LARGE_INTERVAL } else { INTERVAL }
}

fn fresh_path(folder: &Path) -> PathBuf {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    folder.join(format!("{}-{}.ron", now.as_nanos(), std::process::id()))
}
