//! Carrying a new name to the model's other graphs and tests, after showing what will change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use limber_debug::test::GraphTest;
use limber_document::edit::{Renamed, Renamings};
use limber_document::kinds::Dataset;
use limber_document::{Document, Key, Scope};
use limber_files::FileError;
use limber_files::paths::{folder_of, real, relative, resolved};
use limber_project::{Project, Relatives};
use limber_runtime::{Id, Value};

use super::App;
use super::dialogs::Dialog;
use super::session::Session;
use super::tabs::SessionId;
use super::work::Done;
use crate::focus::{Focus, Subject};
use crate::job::Progress;
use crate::preview::Control;
use crate::theme;
use crate::words::counted;

const MOST_LISTED: usize = 6;

pub struct RenamingPlan {
    renamings: Renamings,
    changes: Vec<Change>,
    /// Why files that may use the name were left out.
    left_out: Vec<String>,
}

struct Change {
    file: File,
    title: String,
    places: Vec<String>,
}

enum File {
    Open(SessionId),
    Graph(PathBuf),
    /// With what its graph renames, states included.
    Test(PathBuf, Renamings),
}

impl RenamingPlan {
    /// `open` are the other tabs, whose graphs count in place of their files.
    fn new(
        renamings: Renamings,
        project: &Project,
        open: &[(SessionId, Project)],
        progress: &Progress,
    ) -> Option<Self> {
        let go_on = || progress.report("Looking through the project's folder".into(), None);
        let Relatives { graphs, tests, unreadable } = project.relatives(|_| go_on().is_some());
        go_on()?;
        let title = |path: &Path| relative(path, &project.root_folder());
        let places = |graph: &Document| -> Vec<String> {
            graph.following(&renamings).map(|(key, _)| graph.place_of(graph.served_by(key))).collect()
        };
        let mut changes = Vec::new();
        for (id, other) in open
            .iter()
            .filter(|(_, other)| other.has_model_of(project) || graphs.keys().any(|path| other.is_file(path)))
        {
            let title = format!("{} (open)", other.name());
            changes.push(Change { file: File::Open(*id), title, places: places(other.document()) });
        }
        let is_open =
            |path: &Path| project.is_file(path) || open.iter().any(|(_, other)| other.is_file(path));
        for (path, graph) in graphs.iter().filter(|(path, _)| !is_open(path)) {
            changes.push(Change {
                file: File::Graph(path.clone()),
                title: title(path),
                places: places(graph),
            });
        }
        let mut left_out: Vec<String> = unreadable.iter().map(FileError::to_string).collect();
        for path in tests {
            match GraphTest::open(&path) {
                Ok(mut test) => {
                    let played = played_by(&graphs, &resolved(&folder_of(&path), &test.graph));
                    if !played.is_empty() {
                        let renamings = renamings.with_states_of(played);
                        let (title, places) = (title(&path), test.follow(&renamings));
                        changes.push(Change { title, file: File::Test(path, renamings), places });
                    }
                }
                Err(error) => left_out.push(error.to_string()),
            }
        }
        changes.retain(|change| !change.places.is_empty());
        Some(Self { renamings, changes, left_out })
    }

    fn what(&self) -> String {
        match &Vec::from_iter(self.renamings.iter())[..] {
            [(from, to)] => format!("{from} to {to}"),
            all => counted(all.len(), "name"),
        }
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.heading(format!("Rename {} in {}?", self.what(), counted(self.changes.len(), "other file")));
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for Change { title, places, .. } in &self.changes {
                ui.label(title);
                ui.indent(title, |ui| {
                    places.iter().take(MOST_LISTED).for_each(|place| drop(ui.weak(place)));
                    if places.len() > MOST_LISTED {
                        ui.weak(format!("And {} more.", places.len() - MOST_LISTED));
                    }
                });
            }
            for why in &self.left_out {
                ui.colored_label(theme::colors().warning, format!("Left out: {why}"));
            }
        });
        ui.add_space(4.0);
        ui.label(
            "These files and this graph are saved, so that they agree. Undo here offers to change them back.",
        );
    }
}

/// The graph in a file, and its subgraphs at any depth, as far as they are among `graphs`.
fn played_by<'a>(graphs: &'a BTreeMap<PathBuf, Document>, file: &Path) -> Vec<&'a Document> {
    let (mut played, mut waiting) = (BTreeMap::new(), vec![file.to_owned()]);
    while let Some(file) = waiting.pop() {
        if let Some((path, graph)) = graphs.get_key_value(&real(&file))
            && played.insert(path, graph).is_none()
        {
            waiting.extend(graph.own_subgraphs().map(|(_, node)| resolved(&folder_of(path), &node.file)));
        }
    }
    played.into_values().collect()
}

/// Gives the chosen clips their new names, and the preview's parameters that are set to an old ID the new one.
fn follow_in_view(session: &mut Session, renamings: &Renamings) {
    let Focus { clips, subject, .. } = &mut session.focus;
    let inspected = if let Some(Subject::Clip(clip)) = subject { Some(clip) } else { None };
    let is_gone = |clip: &&mut String| session.project.assets().is_ok_and(|it| it.clip_index(clip).is_none());
    for clip in clips.iter_mut().chain(inspected).filter(is_gone) {
        renamings.follow(Renamed::Clip, clip);
    }
    let parameters = session.project.document().own_children(&Scope::Parameters);
    let renamed = |(key, _): (&Key, _)| {
        let Value::Id(id) = session.preview.value(key)? else { return None };
        let mut name = renamings.iter().find(|(from, _)| Id::new(from) == id)?.0.to_owned();
        renamings.follow(Renamed::Id, &mut name).then(|| Control::Set(key.clone(), Value::Id(Id::new(&name))))
    };
    for control in parameters.filter_map(renamed).collect::<Vec<_>>() {
        // An attached game keeps its own values.
        _ = session.control(control);
    }
}

impl App {
    /// What has been renamed since the last call. The preview and the choice of clips have followed it.
    fn take_renamings(&mut self) -> Renamings {
        let renamings = self.session.project.take_renamings();
        if !renamings.is_empty() {
            let host = self.playing_host();
            let playing = self.others.iter_mut().filter(|other| Some(other.id) == host);
            playing.chain([&mut self.session]).for_each(|session| follow_in_view(session, &renamings));
        }
        renamings
    }

    /// Takes back the edit, the undo or the redo that has renamed something.
    pub(super) fn cancel_renaming(&mut self) {
        let steps = self.project().history().steps_since_renaming();
        for _ in 0..steps.unsigned_abs() {
            self.session.change(if steps < 0 { Project::redo } else { Project::undo });
        }
        self.take_renamings();
        self.notices.tell("Nothing was renamed".into());
    }

    /// There is none unless another file has the old name.
    pub(super) fn question_about(&mut self, plan: RenamingPlan) -> Option<Dialog> {
        if plan.changes.is_empty() {
            self.rename_only_here(&plan);
            return None;
        }
        Some(Dialog::Renaming(plan))
    }

    pub(super) fn rename_only_here(&mut self, plan: &RenamingPlan) {
        self.notices.tell(format!("Renamed {}", plan.what()));
    }

    /// Looks for the other files that have a name which has just been changed.
    pub(super) fn follow_renamings(&mut self) {
        let renamings = self.take_renamings();
        // No other file can mean a new dataset by the name that it was made with.
        let is_first_name = |new: &Key| self.project().document().get::<Dataset>(new).is_some();
        if renamings.is_empty() || self.session.naming.as_ref().is_some_and(is_first_name) {
            return;
        }
        let project = self.project().clone();
        let open: Vec<_> = self.others.iter().map(|other| (other.id, other.project.clone())).collect();
        self.start_work(["Renaming", "Other files were not looked through"], move |progress| {
            Some(Ok(Done::Renaming(RenamingPlan::new(renamings, &project, &open, progress)?)))
        });
    }

    pub(super) fn rename_everywhere(&mut self, RenamingPlan { renamings, changes, .. }: RenamingPlan) {
        // If the new name cannot be saved, no other file must come to need it.
        if let Err(error) = self.save_in_place() {
            return self.fail("No other file was changed", &error);
        }
        let mut failures = Vec::new();
        for Change { file, .. } in &changes {
            let renamed = match file {
                File::Graph(path) => Relatives::rename_in(path, &renamings),
                File::Test(path, renamings) => GraphTest::rename_in(path, renamings),
                File::Open(id) => self.with_session(*id, |app| {
                    let renamed = app.session.change(|project| project.follow(&renamings));
                    follow_in_view(&mut app.session, &renamings);
                    renamed.map_err(|refusal| FileError::new(app.project().folder(), refusal.0))?;
                    app.save_in_place()
                }),
            };
            failures.extend(renamed.err().map(|error| error.to_string()));
        }
        self.session.change(Project::refresh_subgraphs);
        if failures.is_empty() {
            self.notices.tell(format!("Renamed in {}", counted(changes.len(), "other file")));
        } else {
            self.dialog = Some(Dialog::Error {
                title: "Some files still have the old name",
                message: failures.join("\n"),
            });
        }
    }

    /// Of a graph that has no file yet, only the markup is saved.
    fn save_in_place(&mut self) -> Result<(), FileError> {
        let path = self.project().path().map(Path::to_owned);
        self.session.change(|project| match path {
            Some(path) => project.save(&path).map(drop),
            None => project.save_markup().map(drop),
        })
    }
}
