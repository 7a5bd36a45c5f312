//! Work that the user waits for. It runs on another thread, behind a dialog that can cancel it.

use std::path::Path;
use std::time::Duration;

use super::App;
use super::dialogs::Dialog;
use super::renaming::RenamingPlan;
use crate::job::{Job, Poll, Progress};
use crate::notice::Notice;
use crate::panels::Explored;

/// Work that takes less than this shows no dialog.
const PATIENCE: Duration = Duration::from_millis(10);

pub struct Work {
    pub title: &'static str,
    /// The heading of its error.
    failure: &'static str,
    pub job: Job<Result<Done, String>>,
}

pub enum Done {
    Notice(Notice),
    /// Something that must not be missed, under a heading.
    Report(&'static str, String),
    Renaming(RenamingPlan),
    Explored(Explored),
}

impl Done {
    pub fn tell(text: String) -> Self {
        Self::Notice(Notice::Tell(text))
    }
}

pub fn name_of(file: &Path) -> std::ffi::os_str::Display<'_> {
    file.file_name().unwrap_or_default().display()
}

impl App {
    /// `work` gives `None` once it has been cancelled.
    pub(super) fn start_work(
        &mut self,
        [title, failure]: [&'static str; 2],
        work: impl FnOnce(&Progress) -> Option<Result<Done, String>> + Send + 'static,
    ) {
        self.dialog = Some(Dialog::Working(Work { title, failure, job: Job::spawn(work) }));
        self.poll_work();
    }

    pub(super) fn poll_work(&mut self) {
        let Some(Dialog::Working(Work { failure, job, .. })) = &self.dialog else { return };
        self.dialog = match job.poll(PATIENCE) {
            Poll::Working => return,
            Poll::Done(Ok(Done::Notice(notice))) => {
                self.notices.post(notice);
                None
            }
            Poll::Done(Ok(Done::Report(title, message))) => Some(Dialog::Error { title, message }),
            Poll::Done(Ok(Done::Renaming(plan))) => self.question_about(plan),
            Poll::Done(Ok(Done::Explored(explored))) => {
                self.show_findings(explored);
                None
            }
            Poll::Done(Err(message)) => Some(Dialog::Error { title: failure, message }),
            Poll::Failed => {
                Some(Dialog::Error { title: failure, message: "It stopped unexpectedly.".into() })
            }
        };
    }
}
