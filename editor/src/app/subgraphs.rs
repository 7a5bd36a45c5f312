//! Making a subgraph, and editing one in a tab while the outer graph plays it.

use std::path::{Path, PathBuf};

use eframe::egui::Ui;
use limber_document::edit::Transaction;
use limber_document::{Key, Scope};

use super::App;
use super::choosing::Purpose;
use super::session::Session;
use super::tabs::SessionId;
use crate::context::{Action, Follow};
use crate::preview::Control;

/// Where to go in a subgraph's file once it has opened.
pub struct Arrival {
    path: PathBuf,
    /// Its key in the file itself.
    item: Key,
    host: (SessionId, Key),
}

impl App {
    pub(super) fn use_graph_file(&mut self, node: &Key, path: &Path) {
        if let Err(refusal) = self.session.change(|project| project.choose_graph_file(node, path)) {
            self.notices.warn(refusal.0);
        }
    }

    pub(super) fn ask_to_extract(&mut self, ui: &Ui) {
        let document = self.project().document();
        let chosen = self.session.focus.chosen(document);
        match document.extractable(&chosen) {
            Ok(node) => {
                let name = document.title(if chosen.len() == 1 { &chosen[0] } else { node });
                let name = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
                self.choose_file(ui, Purpose::Extract { node: node.clone(), name })
            }
            Err(refusal) => self.notices.warn(refusal.0),
        }
    }

    pub(super) fn extract(&mut self, node: &Key, path: &Path) {
        if self.is_open_elsewhere(path) {
            return;
        }
        match self.session.change(|project| project.extract_subgraph(node, path)) {
            Ok(subgraph) => {
                self.session.focus.reveal(self.session.project.document(), &subgraph);
                self.notices.tell(format!("Wrote {}", path.file_name().unwrap_or_default().display()));
            }
            Err(refusal) => self.notices.warn(refusal.0),
        }
    }

    /// Opens the file that an included item comes from, at that item.
    pub(super) fn edit_origin(&mut self, key: &Key) {
        let Some(origin) = self.project().document().origin(key) else { return };
        let host = match &self.session.host {
            Some((outermost, node)) => (*outermost, origin.node.within(node)),
            None => (self.session.id, origin.node.clone()),
        };
        let arrival = Arrival { path: self.project().resolve(origin.file), item: origin.key, host };
        self.open_file(arrival.path.clone());
        self.arrival = Some(arrival);
        self.arrive();
    }

    /// Called when another graph may have come in front.
    pub(super) fn arrive(&mut self) {
        let session = &mut self.session;
        let Some(Arrival { item, host, .. }) = self.arrival.take_if(|it| session.project.is_file(&it.path))
        else {
            return;
        };
        match session.project.document().entrance(&item) {
            Some(inside) => session.focus.open(inside),
            None => session.focus.reveal(session.project.document(), &item),
        }
        self.play_in(host);
    }

    /// Has an outer graph's node play the graph in front.
    pub(super) fn play_in(&mut self, host: (SessionId, Key)) {
        self.session.host = Some(host);
        self.session.old_parameters = parameters(&self.session).cloned().collect();
        self.take_host_s_dataset();
    }

    /// Wires the parameters that have just been added and named here, in the outer graph that plays this one.
    pub(super) fn wire_new_parameters(&mut self) {
        let Some((host, node)) = self.playing_host().zip(self.session.host.clone().map(|it| it.1)) else {
            return;
        };
        let is_new = |key: &&Key| !self.session.old_parameters.contains(key);
        let new: Vec<Key> = parameters(&self.session).filter(is_new).cloned().collect();
        if new.is_empty() {
            return;
        }
        self.session.old_parameters.extend(new.iter().cloned());
        let wire = move |edit: &mut Transaction<'_>| {
            edit.wire_some_parameters(&node, |key| new.contains(key)).map(|()| Follow::Nothing)
        };
        // It is refused if the node lies in a file between the two, which keeps its free pin.
        _ = self.with_session(host, |app| app.session.edit("Wire parameters", None, Box::new(wire)));
    }

    fn host_mut(&mut self) -> Option<(&mut Session, &mut Session)> {
        let id = self.playing_host()?;
        Some((self.others.iter_mut().find(|other| other.id == id)?, &mut self.session))
    }

    /// Chooses the subgraph's dataset that the outer graph plays.
    fn take_host_s_dataset(&mut self) {
        self.host_mut().into_iter().for_each(|(host, inner)| match_dataset(host, inner));
    }

    /// Has the outer graph play the subgraph's chosen dataset, or else the nearest that it descends from.
    pub(super) fn give_host_the_dataset(&mut self) {
        self.host_mut().into_iter().for_each(|(host, inner)| match_dataset(inner, host));
    }

    /// The outer graph, while the preview shows that. A clip or a soloed part of this one takes its place.
    pub(super) fn playing_host(&self) -> Option<SessionId> {
        let (id, node) = self.session.host.as_ref()?;
        let host = self.others.iter().find(|other| other.id == *id)?;
        let preview = &self.session.preview;
        let plays = host.project.document().included_graph(node).is_some();
        (plays && preview.clip.is_none() && preview.isolated.is_none()).then_some(*id)
    }

    pub(super) fn show_host(&mut self) {
        if let Some((host, _)) = self.session.host {
            self.switch_to(host);
        }
    }

    /// Carries out what a panel of the outer graph has asked for. Whatever leads somewhere brings that graph in front.
    pub(super) fn carry_out_in_host(&mut self, ui: &Ui, host: SessionId, action: Action) {
        match action {
            Action::Command(command) => self.run(ui, command),
            Action::Preview(_) | Action::Edit(..) | Action::ShowTab(_) | Action::Notice(_) => {
                self.with_session(host, |app| app.carry_out(ui, action))
            }
            _ => {
                self.switch_to(host);
                self.carry_out(ui, action);
            }
        }
    }
}

fn parameters(session: &Session) -> impl Iterator<Item = &Key> {
    session.project.document().own_children(&Scope::Parameters).map(|(key, _)| key)
}

fn match_dataset(leader: &Session, follower: &mut Session) {
    let (theirs, ours) = (leader.project.document(), follower.project.document());
    let namesake = |dataset: &Key| ours.named(&Scope::Datasets, theirs.name(dataset)?).cloned();
    if let Some(dataset) = theirs.lineage(&leader.preview.dataset).into_iter().find_map(namesake) {
        // A dataset that exists is not refused.
        _ = follower.control(Control::Dataset(dataset));
    }
}
