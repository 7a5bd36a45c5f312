//! The open graphs. Those of one model share it and its markup, and an outer graph plays a subgraph's unsaved edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;
use limber_project::Project;

use super::closing::Closing;
use super::files::Intent;
use super::{App, Session};
use crate::theme;
use crate::widgets::{named, tool};

/// A later one is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SessionId(u64);

/// It differs after any change that other graphs have to hear of.
#[derive(PartialEq)]
pub struct Shared {
    revision: u64,
    is_modified: bool,
    assets: Option<usize>,
    path: Option<PathBuf>,
}

impl Shared {
    fn of(project: &Project) -> Self {
        Self {
            revision: project.history().logic_revision(),
            is_modified: project.is_modified(),
            assets: project.assets().ok().map(|assets| Arc::as_ptr(assets).addr()),
            path: project.path().map(Path::to_owned),
        }
    }
}

impl Session {
    fn hear_of(&mut self, other: &Project) {
        let is_changed = self.change(|project| {
            if let Some(path) = other.path() {
                project.use_draft(path, Some(other.document()));
            }
            project.share_model_of(other)
        });
        if is_changed {
            self.invalidate();
        }
    }
}

impl App {
    /// From left to right.
    pub(super) fn sessions(&self) -> Vec<&Session> {
        let mut all: Vec<&Session> = self.others.iter().chain([&self.session]).collect();
        all.sort_by_key(|session| session.id);
        all
    }

    pub(super) fn session_on(&self, file: &Path) -> Option<SessionId> {
        let has_file = |session: &&Session| session.project.is_file(file);
        self.sessions().into_iter().find(has_file).map(|session| session.id)
    }

    pub(super) fn switch_to(&mut self, id: SessionId) {
        self.share();
        if let Some(other) = self.others.iter_mut().find(|other| other.id == id) {
            std::mem::swap(&mut self.session, other);
            self.session.come_in_front();
        }
    }

    /// Does something as if another graph were in front.
    pub(super) fn with_session<T>(&mut self, id: SessionId, work: impl FnOnce(&mut Self) -> T) -> T {
        let front = self.session.id;
        self.switch_to(id);
        let result = work(self);
        self.switch_to(front);
        result
    }

    pub(super) fn show_next_graph(&mut self, forward: bool) {
        let all = self.sessions();
        let at = all.iter().position(|session| session.id == self.session.id).unwrap_or(0);
        self.switch_to(all[(at + if forward { 1 } else { all.len() - 1 }) % all.len()].id);
    }

    /// Puts the tabs in another order. The outer graphs that play them are forgotten.
    pub(super) fn sort_tabs(&mut self, place: impl Fn(&Project) -> usize) {
        let mut all: Vec<&mut Session> = self.others.iter_mut().chain([&mut self.session]).collect();
        all.sort_by_cached_key(|open| (place(&open.project), open.id));
        for open in all {
            self.last_id.0 += 1;
            (open.id, open.host) = (self.last_id, None);
        }
    }

    /// Tells the other graphs of any change to the one in front.
    pub(super) fn share(&mut self) {
        let now = Shared::of(&self.session.project);
        if self.session.shared.as_ref() == Some(&now) {
            return;
        }
        let former = self
            .session
            .shared
            .take()
            .and_then(|shared| shared.path)
            .filter(|path| Some(path) != now.path.as_ref());
        self.session.shared = Some(now);
        for other in &mut self.others {
            if let Some(path) = &former {
                other.change(|project| project.use_draft(path, None));
            }
            other.hear_of(&self.session.project);
        }
    }

    /// Puts a graph in front, in a tab of its own. If its model is open, it takes that with its unsaved markup.
    pub(super) fn add_tab(&mut self, mut project: Project) {
        self.share();
        if project.is_modified() {
            self.sessions().into_iter().for_each(|open| project.merge_markup_of(&open.project));
        }
        let has_own_markup = project.is_modified();
        for open in self.sessions() {
            if let Some(path) = open.project.path() {
                project.use_draft(path, Some(open.project.document()));
            }
            if !has_own_markup {
                project.share_model_of(&open.project);
            }
        }
        self.last_id.0 += 1;
        let new = Session::new(project, self.last_id, self.render_state.as_ref());
        let old = std::mem::replace(&mut self.session, new);
        let is_blank = old.project.path().is_none() && old.project.document().model().is_empty();
        let is_twin = old.project.path().is_some_and(|path| self.project().is_file(path));
        let was_stand_in = is_blank
            || (self.welcoming && !old.project.is_modified())
            || (is_twin && !old.project.has_unsaved_graph());
        let id = old.id;
        self.others.push(old);
        if was_stand_in {
            self.drop_tab(id);
        }
        self.welcoming = false;
        self.share();
        self.session.rebuild_if_changed();
    }

    /// Closes a graph that is not in front, without asking.
    pub(super) fn drop_tab(&mut self, id: SessionId) {
        let Some(mut closed) = self.others.extract_if(.., |other| other.id == id).next() else { return };
        closed.autosave.discard();
        for open in self.others.iter_mut().chain([&mut self.session]) {
            open.host.take_if(|(host, _)| *host == id);
            if let Some(path) = closed.project.path() {
                open.change(|project| project.use_draft(path, None));
            }
        }
    }

    /// Closes the graph in front, for its outer graph or else a neighbour. It is not the only one.
    pub(super) fn close_tab(&mut self) {
        let closed = self.session.id;
        match self.session.host.clone() {
            Some((host, _)) => self.switch_to(host),
            None => self.show_next_graph(self.others.iter().all(|other| other.id > closed)),
        }
        self.drop_tab(closed);
    }

    pub(super) fn tabs(&self) -> Vec<GraphTab> {
        let tab = |open: &Session| GraphTab {
            id: open.id,
            name: open.project.name(),
            file: open.project.path().map(Path::to_owned),
            is_modified: open.project.is_modified(),
            is_in_front: open.id == self.session.id,
        };
        self.sessions().into_iter().map(tab).collect()
    }

    /// Closes any graph. It comes in front only if it has something to ask.
    pub(super) fn close_graph(&mut self, ui: &Ui, id: SessionId) {
        let front = self.session.id;
        self.switch_to(id);
        self.start_closing(ui, Closing::Graph);
        if self.dialog.is_none() {
            self.switch_to(front);
        }
    }
}

pub struct GraphTab {
    id: SessionId,
    name: String,
    file: Option<PathBuf>,
    is_modified: bool,
    is_in_front: bool,
}

/// The row of tabs, which one graph alone does not need.
pub fn show(ui: &mut Ui, tabs: &[GraphTab]) -> Option<Intent> {
    let show = |ui: &mut Ui, GraphTab { id, name, file, is_modified, is_in_front }: &GraphTab| {
        let text = RichText::new(format!("{name}{}", if *is_modified { " *" } else { "" }));
        let text = text.color(if *is_in_front { theme::colors().strong } else { theme::colors().text });
        let file = file.as_deref().map_or("Not saved yet".into(), Path::to_string_lossy);
        let button =
            named(ui.selectable_label(*is_in_front, text), &format!("Graph {name}")).on_hover_text(file);
        let closes = tool(ui, glyph::X, &format!("Close {name}")).clicked() || button.middle_clicked();
        ui.add_space(10.0);
        closes.then_some(Intent::Close(*id)).or(button.clicked().then_some(Intent::Show(*id)))
    };
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        tabs.iter().fold(None, |intent, tab| show(ui, tab).or(intent))
    };
    let frame = egui::Frame::new().fill(theme::colors().frame).inner_margin(theme::TOOLBAR_MARGIN);
    let bar = egui::Panel::top("graphs").frame(frame).show_separator_line(false);
    (tabs.len() > 1).then(|| bar.show(ui, |ui| ui.horizontal_wrapped(row).inner).inner)?
}
