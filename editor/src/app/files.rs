//! Opening, saving and exporting. A failure says why, and leaves the open graph as it was.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use limber_document::debug::Recording;
use limber_document::samples::Sample;
use limber_document::{ClipFiles, FileError, Key, LoadedModel, Project, Reporter, Scope, write_atomically};
use limber_import::forge;

use super::debugging::DebugFile;
use super::delivery::Delivery;
use super::dialogs::Dialog;
use super::file_picker::{Mode, Native, Picker, Request};
use super::{App, Session};
use crate::checked::Checked;
use crate::comparison::Comparison;
use crate::job::{Job, Progress};
use crate::panels::Panels;
use crate::tab::Tab;

const MAX_RECENT: usize = 10;
const EXPORT_EXTENSION: &str = "limber";

pub type Opened = Result<(Checked, Project), FileError>;

/// What has been read in the background.
pub enum Read {
    Project(Box<Opened>),
    Model(Result<LoadedModel, FileError>),
    /// With its file's name, and perhaps a warning.
    Recording(String, Box<Result<(Recording, Option<String>), FileError>>),
    Clips(ClipFiles),
}

/// Something that replaces the open graph, and so must wait for unsaved edits to be dealt with.
#[derive(Clone)]
pub enum Intent {
    Choose(Purpose),
    Open(PathBuf),
    Sample(&'static Sample),
    /// The subgraph's file that this item comes from.
    EditOrigin(Key),
    ReturnToCaller,
    Quit,
}

/// What a file is being chosen for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    NewFromModel,
    Import,
    Locate,
    AddClips,
    AddClipFolder,
    /// With what to do once it is saved.
    Save(Option<Box<Intent>>),
    Export,
    ExportAll,
    GraphFile(Key),
    Debug(DebugFile),
    Deliver(Delivery),
    Compare,
}

/// Opens a graph file, or starts a new graph for a model file.
pub fn open(path: &Path, report: Reporter) -> Result<Project, FileError> {
    match limber_import::is_model_path(path) {
        true => Project::for_model_with(path, report),
        false => Project::open_with(path, report),
    }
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
    /// A file dropped on the window, or a request to close it. A folder or several files are clips to add.
    pub(super) fn window_events(&mut self, ui: &Ui) -> Option<Intent> {
        if ui.input(|input| input.viewport().close_requested())
            && !self.quitting
            && self.project().history().is_modified()
        {
            ui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            return Some(Intent::Quit);
        }
        let dropped: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match &dropped[..] {
            [] => {}
            [file] if !file.is_dir() => return Some(Intent::Open(file.clone())),
            _ => self.start_adding_clips(dropped),
        }
        None
    }

    pub(super) fn guard_edits(&mut self, ui: &Ui, intent: Intent) {
        if let Intent::Open(path) = &intent
            && Recording::is_path(path)
        {
            // It is shown on the open graph, and replaces nothing.
            self.open_recording(path)
        } else if self.project().history().is_modified() {
            self.dialog = Some(Dialog::Unsaved(intent))
        } else {
            self.proceed(ui, intent)
        }
    }

    pub(super) fn proceed(&mut self, ui: &Ui, intent: Intent) {
        match intent {
            Intent::Choose(purpose) => self.choose_file(ui, purpose),
            Intent::Open(path) => self.start_opening(move |report| open(&path, report)),
            Intent::Sample(sample) => {
                let folder = self.surroundings.samples.clone();
                self.start_opening(move |_| open_sample(sample, &folder));
            }
            Intent::EditOrigin(key) => self.edit_origin(&key),
            Intent::ReturnToCaller => self.return_to_caller(),
            Intent::Quit => {
                self.quitting = true;
                self.autosave.discard();
                ui.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
        ui.request_repaint();
    }

    /// Reads and builds a project in the background, with a dialog that can cancel it.
    pub(super) fn start_opening(
        &mut self,
        open: impl FnOnce(Reporter) -> Result<Project, FileError> + Send + 'static,
    ) {
        self.arrival = None;
        self.dialog = Some(Dialog::Opening(Job::spawn(|progress| {
            progress.report("Reading the files".into(), None)?;
            Some(Read::Project(Box::new(match open(&reporter(progress)) {
                Ok(project) => {
                    Ok((Checked::new(project.document(), project.assets(), None, progress)?, project))
                }
                Err(error) => Err(error),
            })))
        })));
    }

    pub(super) fn take_read(&mut self, read: Read) {
        match read {
            Read::Project(opened) => self.replace(*opened),
            Read::Recording(name, read) => self.take_recording(name, *read),
            Read::Clips(files) => self.add_clips(files),
            Read::Model(Err(error)) => self.fail("The model was not loaded", &error),
            Read::Model(Ok(loaded)) => {
                self.session.project.change_model(loaded);
                self.session.invalidate();
            }
        }
    }

    pub(super) fn replace(&mut self, opened: Opened) {
        let (checked, project) = match opened {
            Ok(opened) => opened,
            Err(error) => return self.fail("The file was not opened", &error),
        };
        (self.session, self.panels) =
            (Session::new(project, checked), Panels::new(self.render_state.as_ref()));
        self.autosave.discard();
        (self.welcoming, self.watcher) = (false, None);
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
        self.point_out_misfits();
    }

    /// A new graph for a character of the wrong size or posture starts at its import settings.
    pub(super) fn point_out_misfits(&mut self) {
        let project = self.project();
        if project.path().is_none() && project.assets().is_ok_and(|assets| assets.misfits().next().is_some())
        {
            self.show_import_settings();
        }
    }

    fn fail(&mut self, title: &'static str, error: &FileError) {
        self.dialog = Some(Dialog::Error { title, message: error.to_string() });
    }

    pub(super) fn remember_file(&mut self) {
        if let Some(path) = self.session.project.path() {
            self.recent.retain(|recent| recent != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(MAX_RECENT);
            self.on_disk = super::disk::read_graph(path).unwrap_or_default();
        }
    }

    pub(super) fn save_then(&mut self, ui: &Ui, next: Option<Intent>) {
        let purpose = Purpose::Save(next.map(Box::new));
        match self.project().path().map(Path::to_owned) {
            Some(path) => self.use_file(ui, purpose, &path),
            None => self.choose_file(ui, purpose),
        }
    }

    pub(super) fn start_export(&mut self, ui: &Ui, all: bool) {
        // The build in hand may be an older document's, if a slow one is under way or was cancelled.
        self.session.checked = Checked::of(self.project());
        let (build, dataset) = (&self.session.checked.build, &self.session.preview.dataset);
        if if all { build.has_errors() } else { build.problems.iter().any(|problem| problem.blocks(dataset)) }
        {
            self.notices.warn(ui, "The graph has errors. Fix them, then export.".into());
            self.show_tab(Tab::Problems);
        } else {
            self.choose_file(ui, if all { Purpose::ExportAll } else { Purpose::Export });
        }
    }

    fn request(&self, purpose: &Purpose) -> Request {
        let project = self.project();
        let model = project.model_path();
        // A graph does not belong in a mod's `assets`, which all end up in its jar.
        let assets =
            model.ancestors().find(|folder| folder.ends_with("assets") && forge::is_state_machine(&model));
        let home = project.path().or(assets).unwrap_or(&model);
        let folder =
            home.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned).unwrap_or_default();
        let (models, dataset) = (limber_import::MODEL_EXTENSIONS.to_vec(), &self.session.preview.dataset);
        let clips = models.iter().copied().filter(|&ending| ending != forge::EXTENSION).collect();
        let export = match *dataset == Key::default_dataset() {
            true => project.name(),
            // A dataset's name can hold what a file's cannot.
            false => {
                let paths = project.export_paths(std::slice::from_ref(dataset), &folder);
                paths[0].file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }
        };
        let (title, mode, endings) = match purpose {
            Purpose::Open => {
                ("Open a graph or a model", Mode::Open, [vec![Project::EXTENSION], models].concat())
            }
            Purpose::NewFromModel => ("Choose a model", Mode::Open, models),
            Purpose::Import => ("Import a Forge state machine", Mode::Open, vec![forge::EXTENSION]),
            Purpose::Locate => ("Locate the model", Mode::Open, models),
            Purpose::AddClips => ("Add clips from files", Mode::OpenSeveral, clips),
            Purpose::AddClipFolder => ("Add the clips in a folder", Mode::Folder, clips),
            Purpose::Debug(file) => file.request(project.name()),
            Purpose::Deliver(delivery) => delivery.request(project.name()),
            Purpose::GraphFile(_) => ("Choose a graph file", Mode::Open, vec![Project::EXTENSION]),
            Purpose::Compare => ("Choose the graph to compare with", Mode::Open, vec![Project::EXTENSION]),
            Purpose::Save(_) => ("Save the graph", Mode::Save(project.name()), vec![Project::EXTENSION]),
            Purpose::Export => {
                ("Export the dataset in the preview", Mode::Save(export), vec![EXPORT_EXTENSION])
            }
            Purpose::ExportAll => ("Export all datasets into a folder", Mode::Folder, vec![EXPORT_EXTENSION]),
        };
        Request { title, mode, endings, folder }
    }

    pub(super) fn choose_file(&mut self, ui: &Ui, purpose: Purpose) {
        let request = self.request(&purpose);
        match if self.surroundings.native_dialogs { request.ask_the_system() } else { Native::Missing } {
            Native::Chose(path) => self.use_file(ui, purpose, &path),
            Native::ChoseSeveral(paths) => self.start_adding_clips(paths),
            Native::Cancelled => {}
            Native::Missing => self.dialog = Some(Dialog::Picker(Picker::new(request), purpose)),
        }
    }

    pub(super) fn use_file(&mut self, ui: &Ui, purpose: Purpose, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match purpose {
            Purpose::Open => self.proceed(ui, Intent::Open(path.to_owned())),
            Purpose::NewFromModel => {
                let path = path.to_owned();
                self.start_opening(move |report| Project::for_model_with(&path, report));
            }
            Purpose::Import => {
                let path = path.to_owned();
                self.start_opening(move |_| Project::import(&path));
            }
            Purpose::Locate => {
                let path = path.to_owned();
                self.dialog = Some(Dialog::Opening(Job::spawn(move |progress| {
                    progress.report("Reading the model".into(), None)?;
                    Some(Read::Model(LoadedModel::read_with(&path, &reporter(progress))))
                })));
            }
            Purpose::AddClips | Purpose::AddClipFolder => self.start_adding_clips(vec![path.to_owned()]),
            Purpose::Debug(file) => self.use_debug_file(ui, file, path),
            Purpose::Deliver(delivery) => self.deliver(ui, delivery, path),
            Purpose::Compare => self.compare(ui, Comparison::with_file(path)),
            Purpose::GraphFile(node) => self.use_graph_file(ui, &node, path),
            Purpose::Save(next) => match self.session.project.save(path) {
                Ok(()) => {
                    self.session.naming = None;
                    self.remember_file();
                    self.notices.tell(ui, format!("Saved {name}"));
                    next.into_iter().for_each(|next| self.proceed(ui, *next));
                }
                Err(error) => {
                    // The graph may have been written before its markup failed.
                    self.remember_file();
                    self.fail("The graph was not saved", &error);
                }
            },
            Purpose::Export => {
                self.export(ui, vec![(self.session.preview.dataset.clone(), path.to_owned())], &name)
            }
            Purpose::ExportAll => {
                let datasets: Vec<Key> = self
                    .project()
                    .document()
                    .children(&Scope::Datasets)
                    .map(|(key, _)| key.clone())
                    .collect();
                let files = self.project().export_paths(&datasets, path);
                let what = format!("{} datasets into {name}", datasets.len());
                self.export(ui, datasets.into_iter().zip(files).collect(), &what);
            }
        }
    }

    fn export(&mut self, ui: &Ui, files: Vec<(Key, PathBuf)>, what: &str) {
        let build = self.project().build();
        let exports: Vec<(Vec<u8>, PathBuf)> =
            files.into_iter().filter_map(|(dataset, path)| Some((build.export(&dataset)?, path))).collect();
        let kilobytes = exports.iter().map(|export| export.0.len()).sum::<usize>().div_ceil(1000);
        match exports.iter().try_for_each(|(bytes, path)| write_atomically(path, bytes)) {
            Ok(()) => self.notices.tell(ui, format!("Exported {what} ({kilobytes} kB)")),
            Err(error) => self.fail("The export was not written", &error),
        }
    }
}
