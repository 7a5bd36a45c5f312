//! Remembers which graphs are open, and opens them again at the next start.

use std::path::{Path, PathBuf};

use limber_document::Key;
use limber_files::FileError;
use limber_project::Project;
use serde::{Deserialize, Serialize};

use super::dialogs::Dialog;
use super::files::{Opened, Read, reporter};
use super::{App, Session};
use crate::job::Job;

const VERSION: u32 = 1;
const WHAT: &str = "a list of Limber's tabs";

/// The open graphs that have files. It is written at each change, so that it outlives a crash.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenTabs {
    version: u32,
    /// From left to right.
    tabs: Vec<OpenTab>,
    pub front: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct OpenTab {
    graph: PathBuf,
    /// The outer graph that plays it, and the node there.
    host: Option<(PathBuf, Key)>,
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
        self.tabs.iter().position(|tab| project.is_file(&tab.graph))
    }
}

impl App {
    fn open_tabs(&self) -> OpenTabs {
        // A path that is not Unicode cannot be written.
        let file = |open: &Session| Some(PathBuf::from(open.project.path()?.to_str()?));
        let all = self.sessions();
        let host = |open: &Session| {
            let (id, node) = open.host.as_ref()?;
            Some((file(all.iter().find(|other| other.id == *id)?)?, node.clone()))
        };
        let tabs = all.iter().filter_map(|open| Some(OpenTab { graph: file(open)?, host: host(open) }));
        OpenTabs { version: VERSION, tabs: tabs.collect(), front: file(&self.session) }
    }

    /// Call it every frame. Quitting closes the tabs whose edits are given up, and those must still come back.
    pub(super) fn remember_tabs(&mut self) {
        let is_settled = self.dialog.is_none() && !self.offers_recovery && !self.quitting;
        let Some(file) = self.surroundings.tabs.as_ref().filter(|_| is_settled) else { return };
        let tabs = self.open_tabs();
        if tabs != self.remembered_tabs {
            // A failure costs only the tabs at the next start.
            _ = std::fs::create_dir_all(limber_files::paths::folder_of(file));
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
        let graphs = self.remembered_tabs.tabs.iter().map(|tab| &tab.graph);
        let closed: Vec<PathBuf> = graphs.filter(|graph| self.session_on(graph).is_none()).cloned().collect();
        if closed.is_empty() {
            return self.take_reopened(Vec::new());
        }
        self.dialog = Some(Dialog::Opening(Job::spawn(move |progress| {
            let open = |graph: &PathBuf| {
                progress.report("Reading the files".into(), None)?;
                Some(Project::open_with(graph, &reporter(progress)))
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
        for OpenTab { graph, host } in last.tabs {
            let host = host.and_then(|(outer, node)| Some((self.session_on(&outer)?, node)));
            if let Some((id, host)) = self.session_on(&graph).zip(host) {
                self.with_session(id, |app| app.play_in(host));
            }
        }
        if let Some(front) = last.front.and_then(|front| self.session_on(&front)) {
            self.switch_to(front);
        }
    }
}
