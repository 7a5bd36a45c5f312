//! What happens to the open graph's files behind the user's back: reloads, autosaves and recovery.

use std::path::Path;

use eframe::egui::Ui;
use limber_document::Project;

use super::App;
use super::dialogs::Dialog;
use super::recovery;
use super::watch::{Change, Files, Watcher};

/// The bytes of a graph file. A link to a device or a pipe is not read, since that might never end.
pub(super) fn read_graph(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| std::fs::read(path).ok())?
}

impl App {
    /// Offers the edits that a crash has left, if there are any.
    pub(super) fn offer_recovery(&mut self) {
        let Some(claim) = self.surroundings.recovery.as_deref().and_then(recovery::abandoned) else { return };
        self.dialog = Some(match Project::recover(&claim.path) {
            Ok(project) => Dialog::Recover(Box::new(project), claim),
            Err(error) => {
                // It is set aside, so that it is neither lost nor offered again.
                let kept = claim.path.with_extension("damaged");
                std::fs::rename(&claim.path, &kept).ok();
                Dialog::Error {
                    title: "Unsaved edits could not be restored",
                    message: format!("{error}\nThe file is kept as {}.", kept.display()),
                }
            }
        });
    }

    pub(super) fn attend_to_disk(&mut self, ui: &Ui) {
        if let Some(folder) = self.surroundings.recovery.as_ref().filter(|_| !self.quitting)
            && let Err(error) = self.autosave.keep(ui, folder, &self.session.project)
        {
            self.notices.warn(format!("Autosave failed. {error}"));
        }
        let files = Files::of(self.project());
        if self.watcher.as_ref().is_none_or(|watcher| watcher.files != files) {
            self.watcher = Some(Watcher::new(files, ui.ctx().clone()));
        }
        // A change waits while the user is answering something else.
        while let Some(change) =
            self.watcher.as_ref().filter(|_| self.dialog.is_none()).and_then(Watcher::next)
        {
            self.take_change(change);
        }
    }

    fn take_change(&mut self, change: Change) {
        let project = &mut self.session.project;
        match change {
            Change::Model(loaded) => {
                if project.refresh_model(loaded) {
                    let name =
                        project.model_path().file_name().unwrap_or_default().to_string_lossy().into_owned();
                    self.session.invalidate();
                    self.notices.tell(format!("Reloaded {name}"));
                }
            }
            Change::BrokenModel(error) => {
                self.notices.warn(format!("{error} The last good clips stay in use."))
            }
            Change::Clips(files) => {
                let (read, failed) = files.partition();
                if !read.is_empty() {
                    project.refresh_clip_files(read);
                    self.session.invalidate();
                    self.notices.tell("Reloaded clips".into());
                }
                for failure in failed.failures() {
                    self.notices.warn(format!("{failure} The last good clips stay in use."));
                }
            }
            Change::Markup => match project.refresh_markup() {
                Ok(true) => self.session.invalidate(),
                Ok(false) => {}
                Err(error) => self.notices.warn(format!("{error} The last good markup stays in use.")),
            },
            Change::Subgraphs => {
                self.session.change(Project::refresh_subgraphs);
                self.notices.tell("Reloaded subgraphs".into());
            }
            Change::Graph => match project.path().map(|path| (path.to_owned(), read_graph(path))) {
                Some((path, Some(bytes))) if bytes != self.on_disk => {
                    (self.on_disk, self.dialog) = (bytes, Some(Dialog::ChangedOnDisk(path)));
                }
                Some((path, None)) => {
                    self.notices.warn(format!("{} is gone. Save to write it again.", path.display()))
                }
                _ => {}
            },
        }
    }
}
