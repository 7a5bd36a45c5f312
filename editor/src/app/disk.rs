//! What happens to the open graph's files behind the user's back: reloads, autosaves and recovery.

use std::path::Path;

use eframe::egui::Ui;
use limber_files::FileError;
use limber_project::{Incoming, Project, Take};

use super::dialogs::Dialog;
use super::recovery::{Autosave, Recovered};
use super::watch::{Change, Watcher};
use super::{App, recovery};
use crate::tab::Tab;

impl App {
    /// Offers the edits that a crash has left, if there are any.
    pub(super) fn offer_recovery(&mut self) {
        if self.dialog.is_some() || !self.offers_recovery {
            return;
        }
        let mut offered: Vec<Recovered> = Vec::new();
        for claim in self.surroundings.recovery.as_deref().into_iter().flat_map(recovery::abandoned) {
            let is_offered = |graph: &Path| offered.iter().any(|other| other.project.is_file(graph));
            match Project::recover(&claim.path) {
                // Older edits to the same graph are a question of their own, which comes next.
                Ok(project) if project.path().is_some_and(is_offered) => {}
                Ok(project) => offered.push(Recovered { project, claim }),
                Err(error) => {
                    // It is set aside, so that it is neither lost nor offered again.
                    let kept = claim.path.with_extension("damaged");
                    std::fs::rename(&claim.path, &kept).ok();
                    return self.dialog = Some(Dialog::Error {
                        title: "Unsaved edits could not be restored",
                        message: format!("{error}\nThe file is kept as {}.", kept.display()),
                    });
                }
            }
        }
        self.offers_recovery = !offered.is_empty();
        self.dialog = self.offers_recovery.then_some(Dialog::Recover(offered));
    }

    /// The tabs that were open beside these graphs come back with them.
    pub(super) fn restore_all(&mut self, recovered: Vec<Recovered>) {
        if recovered.iter().any(|it| self.remembered_tabs.place_of(&it.project).is_some()) {
            self.reopen_tabs();
        }
        recovered.into_iter().for_each(|recovered| self.restore(recovered));
    }

    fn restore(&mut self, Recovered { mut project, claim }: Recovered) {
        let graph = project.refresh_graph(Take::All);
        let markup = project.refresh_markup(Take::All);
        if let Some(twin) = project.path().and_then(|path| self.session_on(path)) {
            self.switch_to(twin);
        }
        let stand_in = self.stand_in_for(&project);
        self.take_opened(Ok(project));
        stand_in.into_iter().for_each(|stand_in| self.drop_tab(stand_in));
        (self.session.autosave, self.welcoming) = (Autosave::resuming(claim), false);
        if let Some(path) = self.project().path().map(Path::to_owned) {
            self.report_incoming(&path, graph);
        }
        self.report_incoming(&self.project().markup_path(), markup);
    }

    pub(super) fn attend_to_disk(&mut self, ui: &Ui) {
        self.share();
        if let Some(folder) = self.surroundings.recovery.as_ref().filter(|_| !self.quitting) {
            let is_due = self.sessions().iter().any(|open| open.autosave.is_due(ui, &open.project));
            for open in self.others.iter_mut().chain([&mut self.session]) {
                if let Err(error) = open.autosave.keep(ui, folder, &open.project, is_due) {
                    self.notices.warn(format!("Autosave failed. {error}"));
                }
            }
        }
        for id in self.sessions().iter().map(|open| open.id).collect::<Vec<_>>() {
            self.with_session(id, |app| app.take_changes(ui));
        }
    }

    fn take_changes(&mut self, ui: &Ui) {
        let project = &self.session.project;
        self.session.watcher.get_or_insert_with(|| Watcher::new(project, ui.ctx().clone())).follow(project);
        if self.session.changes_wait && !self.project().is_modified() {
            self.session.changes_wait = false;
            self.refresh_graph(Take::Harmless);
            self.refresh_markup(Take::Harmless);
        }
        // A change waits while the user is answering something else.
        while let Some(change) =
            self.session.watcher.as_ref().filter(|_| self.dialog.is_none()).and_then(Watcher::next)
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
            Change::Markup(files) => {
                project.expect_clip_files(files);
                self.refresh_markup(Take::Harmless);
            }
            Change::Subgraphs => {
                self.session.change(Project::refresh_subgraphs);
                self.notices.tell("Reloaded subgraphs".into());
            }
            Change::Graph => self.refresh_graph(Take::Harmless),
        }
    }

    pub(super) fn refresh_graph(&mut self, take: Take) {
        let Some(path) = self.project().path().map(Path::to_owned) else { return };
        let incoming = self.session.change(|project| project.refresh_graph(take));
        self.report_incoming(&path, incoming);
    }

    pub(super) fn refresh_markup(&mut self, take: Take) {
        let incoming = self.session.change(|project| project.refresh_markup(take));
        self.report_incoming(&self.project().markup_path(), incoming);
    }

    fn report_incoming(&mut self, path: &Path, incoming: Result<Incoming, FileError>) {
        let name = path.file_name().unwrap_or_default().display();
        match incoming {
            Ok(Incoming::Nothing) => {}
            Ok(Incoming::Gone) => {
                self.notices.warn(format!("{} is gone. Save to write it again.", path.display()))
            }
            Ok(Incoming::Waiting) => {
                self.session.changes_wait = true;
                self.notices.warn(format!(
                    "{name} has changed on disk where you have unsaved edits. Saving merges the two."
                ));
            }
            Ok(Incoming::Reloaded | Incoming::Merged) if !path.exists() => {
                self.notices.warn(format!("{name} is gone."))
            }
            Ok(Incoming::Reloaded) => {
                self.notices.tell(format!("Reloaded {name}"));
                self.show_conflicts();
            }
            Ok(Incoming::Merged) => {
                self.notices.tell(format!("{name} has changed on disk. Your edits are merged with it."));
                self.show_conflicts();
            }
            Ok(Incoming::Conflicts) => {
                self.notices
                    .warn(format!("{name} has changed on disk, and some of your edits clash with it."));
                self.show_conflicts();
            }
            Err(error) => self.notices.warn(format!("{error} The last good version stays in use.")),
        }
    }

    fn show_conflicts(&mut self) {
        if self.project().document().has_conflicts() {
            self.show_tab(Tab::Problems);
        }
    }
}
