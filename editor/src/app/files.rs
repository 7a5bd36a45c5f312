//! Opening and saving. A failure says why, and leaves the open graphs as they were.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use limber_debug::Recording;
use limber_document::Scope;
use limber_files::FileError;
use limber_project::samples::Sample;
use limber_project::{ClipFiles, Incoming, LoadedModel, Project, Reporter};

use super::App;
use super::choosing::Purpose;
use super::closing::Closing;
use super::dialogs::Dialog;
use super::tabs::SessionId;
use crate::job::{Job, Progress};
use crate::tab::Tab;

const MAX_RECENT: usize = 10;

pub type Opened = Result<Project, FileError>;

/// What has been read in the background.
pub enum Read {
    Project(Box<Opened>),
    /// The last run's graphs.
    Tabs(Vec<Opened>),
    Model(Result<Box<LoadedModel>, FileError>),
    /// With its file's name, and perhaps a warning.
    Recording(String, Box<Result<(Recording, Option<String>), FileError>>),
    Clips(ClipFiles),
}

/// What the user has asked to open, to show or to close.
#[derive(Clone)]
pub enum Intent {
    Choose(Purpose),
    Open(PathBuf),
    Sample(&'static Sample),
    Show(SessionId),
    Close(SessionId),
}

/// Opens a graph file, or starts a new graph for a model file.
pub fn open(path: &Path, report: Reporter) -> Result<Project, FileError> {
    match limber_import::is_model_path(path) {
        true => Project::for_model_with(path, report),
        false => Project::open_with(path, report),
    }
}

/// Reads a project on another thread.
pub fn opening(open: impl FnOnce(Reporter) -> Opened + Send + 'static) -> Job<Read> {
    Job::spawn(|progress| {
        progress.report("Reading the files".into(), None)?;
        Some(Read::Project(Box::new(open(&reporter(progress)))))
    })
}

/// Passes on how far a file has been read.
pub fn reporter(progress: &Progress) -> impl Fn(&Path, f32) -> bool {
    |path, done| {
        let name = path.file_name().unwrap_or_default().display();
        progress.report(format!("Reading {name}"), Some(done)).is_some()
    }
}

/// A sample opens from a copy of its own, which keeps whatever the user has saved into it.
pub fn open_sample(sample: &Sample, samples: &Path) -> Result<Project, FileError> {
    let folder = samples.join(env!("CARGO_PKG_VERSION")).join(sample.name);
    let existing = Project::open(&folder.join(format!("{}.{}", sample.name, Project::EXTENSION)));
    existing.or_else(|_| Project::open(&sample.write(&folder)?))
}

impl App {
    /// A file dropped on the window is one to open. A folder or several files are clips to add.
    pub(super) fn dropped_files(&mut self, ui: &Ui) -> Option<Intent> {
        let dropped: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match &dropped[..] {
            [] => {}
            [file] if !file.is_dir() => return Some(Intent::Open(file.clone())),
            _ => self.start_adding_clips(dropped),
        }
        None
    }

    pub(super) fn proceed(&mut self, ui: &Ui, intent: Intent) {
        match intent {
            Intent::Choose(purpose) => self.choose_file(ui, purpose),
            Intent::Open(path) if Recording::is_path(&path) => self.open_recording(&path),
            Intent::Open(path) => self.open_file(path),
            Intent::Show(id) => self.switch_to(id),
            Intent::Close(id) => self.close_graph(ui, id),
            Intent::Sample(sample) => {
                let folder = self.surroundings.samples.clone();
                self.start_opening(move |_| open_sample(sample, &folder));
            }
        }
        ui.request_repaint();
    }

    /// Brings a graph in front, and first opens it if it is not open.
    pub(super) fn open_file(&mut self, path: PathBuf) {
        match self.session_on(&path) {
            Some(open) => self.switch_to(open),
            None => self.start_opening(move |report| open(&path, report)),
        }
    }

    /// Reads a project in the background, with a dialog that can cancel it.
    pub(super) fn start_opening(&mut self, open: impl FnOnce(Reporter) -> Opened + Send + 'static) {
        self.arrival = None;
        self.dialog = Some(Dialog::Opening(opening(open)));
    }

    pub(super) fn take_read(&mut self, read: Read) {
        match read {
            Read::Project(opened) => self.take_opened(*opened),
            Read::Tabs(opened) => self.take_reopened(opened),
            Read::Recording(name, read) => self.take_recording(name, *read),
            Read::Clips(files) => self.add_clips(files),
            Read::Model(Err(error)) => self.fail("The model was not loaded", &error),
            Read::Model(Ok(loaded)) => {
                self.session.project.change_model(*loaded);
                self.session.invalidate();
            }
        }
    }

    pub(super) fn take_opened(&mut self, opened: Opened) {
        let project = match opened {
            Ok(project) => project,
            Err(error) => return self.fail("The file was not opened", &error),
        };
        match project.path().filter(|_| !project.is_modified()).and_then(|path| self.session_on(path)) {
            Some(open) => self.switch_to(open),
            None => self.add_tab(project),
        }
        self.welcoming = false;
        self.arrive();
        self.remember_file();
        if self.project().path().is_none() {
            // A new graph starts from its clips, but an imported one is finished, unless something was left out.
            let is_empty = self.project().document().children(&Scope::Slots).next().is_none();
            let has_warnings =
                self.project().assets().is_ok_and(|assets| !assets.model().warnings.is_empty());
            if is_empty || has_warnings {
                self.show_tab(if is_empty { Tab::Clips } else { Tab::Problems });
            }
        }
        self.show_what_is_urgent();
    }

    /// A graph that has been merged starts at its conflicts, and a new one for a character of the wrong size or
    /// posture at its import settings.
    pub(super) fn show_what_is_urgent(&mut self) {
        let project = self.project();
        if project.document().has_conflicts() {
            self.show_tab(Tab::Problems);
        } else if project.path().is_none()
            && project.assets().is_ok_and(|assets| assets.misfits().next().is_some())
        {
            self.show_import_settings();
        }
    }

    pub(super) fn fail(&mut self, title: &'static str, error: &FileError) {
        self.dialog = Some(Dialog::Error { title, message: error.to_string() });
    }

    pub(super) fn remember_file(&mut self) {
        if let Some(path) = self.session.project.path() {
            self.recent.retain(|recent| recent != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
    }

    pub(super) fn save_then(&mut self, ui: &Ui, next: Option<Closing>) {
        match self.project().path().map(Path::to_owned) {
            Some(path) => self.save_to(ui, &path, next),
            None => self.choose_file(ui, Purpose::Save(next)),
        }
    }

    /// Says so if another tab has the file that is about to be written.
    pub(super) fn is_open_elsewhere(&mut self, path: &Path) -> bool {
        let is_open = !self.project().is_file(path) && self.session_on(path).is_some();
        if is_open {
            self.fail(
                "The file was not written",
                &FileError::new(path, "is open in another tab. Close that first, or choose another name."),
            );
        }
        is_open
    }

    pub(super) fn save_to(&mut self, ui: &Ui, path: &Path, next: Option<Closing>) {
        if self.is_open_elsewhere(path) {
            return;
        }
        let saved = self.session.change(|project| project.save(path));
        // Even after a failure, the graph may have been written before its markup.
        self.remember_file();
        let incoming = match saved {
            Ok(incoming) => incoming,
            Err(error) => return self.fail("The graph was not saved", &error),
        };
        self.session.naming = None;
        let name = path.file_name().unwrap_or_default().display();
        match incoming {
            Incoming::Conflicts => {
                self.notices
                    .warn(format!("Saved {name}, but some of your edits clash with changes on disk."));
                return self.show_tab(Tab::Problems);
            }
            Incoming::Merged | Incoming::Reloaded => {
                self.notices.tell(format!("Saved {name}, with the changes on disk"))
            }
            Incoming::Nothing | Incoming::Gone | Incoming::Waiting => {
                self.notices.tell(format!("Saved {name}"))
            }
        }
        if let Some(closing) = next {
            self.start_closing(ui, closing);
        }
    }
}
