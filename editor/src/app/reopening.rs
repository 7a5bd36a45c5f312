//! Remembers which graphs are open, and opens them again at the next start.

use std::path::{Path, PathBuf};

use limber_document::Key;
use limber_document::kinds::Dataset;
use limber_files::{FileError, paths};
use limber_project::Project;
use serde::{Deserialize, Serialize};

use super::dialogs::Dialog;
use super::files::{self, Opened, Read, reporter};
use super::tabs::SessionId;
use super::{App, Session};
use crate::job::Job;
use crate::preview::Control;

const VERSION: u32 = 1;
const WHAT: &str = "a list of Limber's tabs";

/// The open graphs. It is written at each change, so that it outlives a crash.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenTabs {
    version: u32,
    /// From left to right.
    tabs: Vec<OpenTab>,
    pub front: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct OpenTab {
    /// Its file, or its model's if it was never saved.
    graph: PathBuf,
    /// The outer graph that plays it, and the node there.
    host: Option<(PathBuf, Key)>,
    /// The one that is previewed.
    dataset: Key,
}

impl OpenTabs {
    /// A list that cannot be read is empty: nothing in it is worth an error at the start.
    pub fn read(file: Option<&Path>) -> Self {
        let read = |file: &Path| -> Result<Self, FileError> {
            limber_files::text::parse(file, &limber_files::read_text(file, WHAT)?, WHAT, VERSION)
        };
        file.and_then(|file| read(file).ok()).unwrap_or_default()
    }

    pub fn are_several(&self) -> bool {
        self.tabs.len() > 1
    }

    pub fn place_of(&self, project: &Project) -> Option<usize> {
        self.tabs.iter().position(|tab| is_listed_as(project, &tab.graph))
    }
}

fn listed_file(project: &Project) -> Option<PathBuf> {
    let model = || (!project.document().model().is_empty()).then(|| paths::absolute(&project.model_path()));
    project.path().map(Path::to_owned).or_else(model)
}

fn is_listed_as(project: &Project, file: &Path) -> bool {
    project.is_file(file) || listed_file(project).is_some_and(|listed| listed == file)
}

impl App {
    fn listed_session(&self, file: &Path) -> Option<SessionId> {
        self.sessions().into_iter().find(|open| is_listed_as(&open.project, file)).map(|open| open.id)
    }

    /// The untouched graph that a never-saved one has been opened again as, until its edits are restored.
    pub(super) fn stand_in_for(&self, restored: &Project) -> Option<SessionId> {
        let model = listed_file(restored).filter(|_| restored.path().is_none())?;
        let stands_in =
            |open: &&Session| !open.project.has_unsaved_graph() && is_listed_as(&open.project, &model);
        self.sessions().into_iter().find(stands_in).map(|open| open.id)
    }

    fn open_tabs(&self) -> OpenTabs {
        // A path that is not Unicode cannot be written.
        let file = |open: &Session| Some(PathBuf::from(listed_file(&open.project)?.to_str()?));
        let all = self.sessions();
        let host = |open: &Session| {
            let (id, node) = open.host.as_ref()?;
            Some((file(all.iter().find(|other| other.id == *id)?)?, node.clone()))
        };
        let tabs = all.iter().filter_map(|open| {
            Some(OpenTab { graph: file(open)?, host: host(open), dataset: open.preview.dataset.clone() })
        });
        OpenTabs { version: VERSION, tabs: tabs.collect(), front: file(&self.session) }
    }

    /// Call it every frame. Quitting closes the tabs whose edits are given up, and those must still come back.
    pub(super) fn remember_tabs(&mut self) {
        let is_settled = self.dialog.is_none() && !self.offers_recovery && !self.quitting;
        let Some(file) = self.surroundings.tabs.as_ref().filter(|_| is_settled) else { return };
        let tabs = self.open_tabs();
        if tabs != self.remembered_tabs {
            // A failure costs only the tabs at the next start.
            _ = std::fs::create_dir_all(paths::folder_of(file));
            _ = std::fs::write(file, limber_files::text::inline(&tabs));
            self.remembered_tabs = tabs;
        }
    }

    /// Opens the graphs that were open when the editor last ran, once no dialog is in the way.
    pub fn reopen_tabs(&mut self) {
        self.reopens_tabs = true;
    }

    pub(super) fn start_reopening(&mut self) {
        if self.dialog.is_some() || !std::mem::take(&mut self.reopens_tabs) {
            return;
        }
        let mut closed: Vec<PathBuf> =
            self.remembered_tabs.tabs.iter().map(|tab| tab.graph.clone()).collect();
        // A model can be listed for several graphs, and each open one accounts for only one of them.
        for open in self.sessions() {
            if let Some(place) = closed.iter().position(|graph| is_listed_as(&open.project, graph)) {
                closed.remove(place);
            }
        }
        if closed.is_empty() {
            return self.take_reopened(Vec::new());
        }
        self.dialog = Some(Dialog::Opening(Job::spawn(move |progress| {
            let open = |graph: &PathBuf| {
                progress.report("Reading the files".into(), None)?;
                Some(files::open(graph, &reporter(progress)))
            };
            closed.iter().map(open).collect::<Option<_>>().map(Read::Tabs)
        })));
    }

    pub(super) fn take_reopened(&mut self, opened: Vec<Opened>) {
        for opened in opened {
            match opened {
                Ok(project) => self.add_tab(project),
                Err(error) => self.notices.warn(format!("A tab was not opened again. {error}")),
            }
        }
        let last = self.remembered_tabs.clone();
        self.sort_tabs(|project| last.place_of(project).unwrap_or(usize::MAX));
        for OpenTab { graph, host, dataset } in last.tabs {
            if let Some(id) = self.listed_session(&graph) {
                self.with_session(id, |app| {
                    let is_other = dataset != app.session.preview.dataset;
                    if is_other && app.project().document().get::<Dataset>(&dataset).is_some() {
                        app.session.control(Control::Dataset(dataset)).ok();
                    }
                });
            }
            let host = host.and_then(|(outer, node)| Some((self.listed_session(&outer)?, node)));
            if let Some((id, host)) = self.listed_session(&graph).zip(host) {
                self.with_session(id, |app| app.play_in(host));
            }
        }
        if let Some(front) = last.front.and_then(|front| self.listed_session(&front)) {
            self.switch_to(front);
        }
    }
}
