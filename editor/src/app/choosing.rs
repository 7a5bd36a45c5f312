//! Asking for a file, and what is then done with it.

use std::path::Path;

use eframe::egui::Ui;
use limber_document::Key;
use limber_import::forge;
use limber_project::{LoadedModel, Project};

use super::App;
use super::closing::Closing;
use super::debugging::DebugFile;
use super::delivery::Delivery;
use super::dialogs::Dialog;
use super::file_picker::{Mode, Native, Picker, Request};
use super::files::{Intent, Read, reporter};
use crate::comparison::Comparison;
use crate::context::{FileEdit, PropEdit};
use crate::job::Job;

/// What a file is being chosen for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    NewFromModel,
    Import,
    Locate,
    AddClips,
    AddClipFolder,
    /// With what to close once it is saved.
    Save(Option<Closing>),
    /// The file for a new subgraph, with the name to propose.
    Extract {
        node: Key,
        name: String,
    },
    Export,
    ExportAll,
    GraphFile(Key),
    ModelFile(&'static str, FileEdit),
    Prop(&'static str, PropEdit),
    Debug(DebugFile),
    Deliver(Delivery),
    Compare,
}

impl App {
    fn request(&self, purpose: &Purpose) -> Request {
        let project = self.project();
        let model = project.model_path();
        // A graph does not belong in a mod's `assets`, which all end up in its jar.
        let assets =
            model.ancestors().find(|folder| folder.ends_with("assets") && forge::is_state_machine(&model));
        let home = project.path().or(assets).unwrap_or(&model);
        let folder =
            home.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned).unwrap_or_default();
        let models = limber_import::MODEL_EXTENSIONS.to_vec();
        let clips = models.iter().copied().filter(|&ending| ending != forge::EXTENSION).collect();
        let (title, mode, endings) = match purpose {
            Purpose::Open => {
                ("Open a graph or a model", Mode::Open, [vec![Project::EXTENSION], models].concat())
            }
            Purpose::NewFromModel | Purpose::ModelFile(..) | Purpose::Prop(..) => {
                ("Choose a model", Mode::Open, models)
            }
            Purpose::Import => ("Import a Forge state machine", Mode::Open, vec![forge::EXTENSION]),
            Purpose::Locate => ("Locate the model", Mode::Open, models),
            Purpose::AddClips => ("Add clips from files", Mode::OpenSeveral, clips),
            Purpose::AddClipFolder => ("Add the clips in a folder", Mode::Folder, clips),
            Purpose::Debug(file) => file.request(project.name()),
            Purpose::Deliver(delivery) => delivery.request(project.name()),
            Purpose::GraphFile(_) => ("Choose a graph file", Mode::Open, vec![Project::EXTENSION]),
            Purpose::Compare => ("Choose the graph to compare with", Mode::Open, vec![Project::EXTENSION]),
            Purpose::Save(_) => ("Save the graph", Mode::Save(project.name()), vec![Project::EXTENSION]),
            Purpose::Extract { name, .. } => {
                ("Save the subgraph", Mode::Save(name.clone()), vec![Project::EXTENSION])
            }
            Purpose::Export => (
                "Export the dataset in the preview",
                Mode::Save(self.export_name()),
                vec![Project::EXPORT_EXTENSION],
            ),
            Purpose::ExportAll => {
                ("Export all datasets into a folder", Mode::Folder, vec![Project::EXPORT_EXTENSION])
            }
        };
        Request { title, mode, endings, folder }
    }

    pub(super) fn choose_file(&mut self, ui: &Ui, purpose: Purpose) {
        let request = self.request(&purpose);
        // The system's dialog stops the window, and with it the autosave.
        self.keep_edits_now();
        match if self.surroundings.native_dialogs { request.ask_the_system() } else { Native::Missing } {
            Native::Chose(path) => self.use_file(ui, purpose, &path),
            Native::ChoseSeveral(paths) => self.start_adding_clips(paths),
            Native::WouldReplace(path) => {
                self.dialog = Some(Dialog::Picker(Picker::confirming(request, path), purpose));
            }
            Native::Cancelled => {}
            Native::Missing => self.dialog = Some(Dialog::Picker(Picker::new(request), purpose)),
        }
    }

    pub(super) fn use_file(&mut self, ui: &Ui, purpose: Purpose, path: &Path) {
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
                    Some(Read::Model(LoadedModel::read_with(&path, &reporter(progress)).map(Box::new)))
                })));
            }
            Purpose::AddClips | Purpose::AddClipFolder => self.start_adding_clips(vec![path.to_owned()]),
            Purpose::Debug(file) => self.use_debug_file(file, path),
            Purpose::Deliver(delivery) => self.deliver(delivery, path),
            Purpose::Compare => self.compare(Comparison::with_file(path)),
            Purpose::GraphFile(node) => self.use_graph_file(&node, path),
            Purpose::ModelFile(label, edit) => {
                let path = self.project().relative(path);
                self.edit_with(ui, label, move |transaction| edit(transaction, path));
            }
            Purpose::Prop(label, edit) => self.ask_for_part(ui, label, edit, path),
            Purpose::Save(next) => self.save_to(ui, path, next),
            Purpose::Extract { node, .. } => self.extract(&node, path),
            Purpose::Export => self.export_previewed(path.to_owned()),
            Purpose::ExportAll => self.export_all(path.to_owned()),
        }
    }
}
