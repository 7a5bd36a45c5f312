//! The hierarchy of states, and finding things by name.

use std::collections::HashSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui::{self, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::{BehaviourMatrix, Kind};
use limber_document::{Build, Document, Icon, Key, Part, Spot};

use crate::context::{Action, Context};
use crate::graph::machine::content_of;
use crate::job::{self, Job, Poll};
use crate::theme;
use crate::widgets::{self, ListRow, named};

const MAX_RESULTS: usize = 200;

#[derive(Default)]
pub struct Outline {
    search: String,
    folded: HashSet<Key>,
    wants_keyboard: bool,
    /// The whole tree, and the revision and the build that it was last listed at.
    branches: Vec<Branch>,
    listed: Option<(u64, Weak<Build>)>,
    listing: Option<Job<Vec<Branch>>>,
    /// With the revision and the search that it is for.
    found: Option<((u64, String), Found)>,
}

impl Outline {
    pub fn find(&mut self) {
        self.wants_keyboard = true;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let field = widgets::toolbar(ui, |ui| widgets::search(ui, &mut self.search, "Find by name"));
        if std::mem::take(&mut self.wants_keyboard) {
            widgets::focus_and_select(&field, &self.search);
        }
        widgets::body(ui, "outline", |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            if self.search.trim().is_empty() { self.tree(ui, cx) } else { self.results(ui, cx) }
        });
    }

    fn tree(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        self.follow_edits(ui, cx);
        let document = cx.document;
        if self.branches.is_empty() {
            ui.weak("The graph's states will be listed here.");
        }
        let mut folded_at = usize::MAX;
        let unfolded = self.branches.iter().filter(|branch| {
            let shown = branch.depth <= folded_at;
            if shown {
                folded_at = if self.folded.contains(&branch.key) && !branch.is_leaf {
                    branch.depth
                } else {
                    usize::MAX
                };
            }
            shown
        });
        let rows: Vec<_> = unfolded.enumerate().collect();
        widgets::even_rows(ui, &rows, |ui, (place, Branch { key, behaviour, depth, is_leaf })| {
            let title = document.item(key).map(|_| document.title(key)).unwrap_or_default();
            ui.horizontal(|ui| {
                // However deep a state lies, its name keeps most of the row.
                ui.add_space((*depth as f32 * 12.0).min(ui.available_width() * 0.35));
                if let Some(index) = behaviour {
                    ui.add_space(14.0);
                    return behaviour_row(ui, cx, key, *index, "");
                }
                let (caret, sense) = match (is_leaf, self.folded.contains(key)) {
                    (true, _) => ("", egui::Sense::hover()),
                    (false, true) => (glyph::CARET_RIGHT, egui::Sense::click()),
                    (false, false) => (glyph::CARET_DOWN, egui::Sense::click()),
                };
                let label =
                    egui::Label::new(egui::RichText::new(caret).weak()).selectable(false).sense(sense);
                let fold = ui.add_sized([14.0, theme::ROW_HEIGHT], label);
                if !is_leaf && named(fold, &format!("Fold {title}")).clicked() && !self.folded.remove(key) {
                    self.folded.insert(key.clone());
                }
                let icon = match document.item(key).map(|item| &item.kind) {
                    Some(Kind::State(_)) | None => content_of(document, key).0,
                    Some(kind) => kind.info().icon,
                };
                let near = widgets::text::around(&rows, *place).iter();
                row(ui, cx, key, icon, &title, || near.map(|(_, it)| document.title(&it.key)).collect());
            });
        });
    }

    /// A large graph is listed in the background, once the preview has the edit.
    fn follow_edits(&mut self, ui: &Ui, cx: &Context<'_>) {
        let (revision, build) = (cx.project.history().logic_revision(), Arc::downgrade(&cx.checked.build));
        match &self.listed {
            Some(listed) if listed.0 == revision => {}
            Some(listed) if job::is_large(cx.document) => {
                if !listed.1.ptr_eq(&build) {
                    let document = cx.document.clone();
                    self.listing = Some(Job::spawn(move |_| Some(branches(&document))));
                    self.listed = Some((revision, build));
                }
            }
            _ => {
                (self.branches, self.listed, self.listing) =
                    (branches(cx.document), Some((revision, build)), None)
            }
        }
        match self.listing.as_ref().map(|job| job.poll(Duration::ZERO)) {
            Some(Poll::Working) => ui.request_repaint(),
            Some(Poll::Done(branches)) => (self.branches, self.listing) = (branches, None),
            Some(Poll::Failed) | None => self.listing = None,
        }
    }

    fn results(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let question = (cx.project.history().revision(), self.search.clone());
        self.found.take_if(|kept| kept.0 != question);
        let (_, found) = self.found.get_or_insert_with(|| (question, Found::new(cx.document, &self.search)));
        if found.first.is_empty() && found.behaviours.is_empty() {
            ui.weak("Nothing has that name.");
        }
        widgets::even_rows(ui, &found.behaviours, |ui, (path, key, index)| {
            behaviour_row(ui, cx, key, *index, path)
        });
        let paths = || found.first.iter().map(|(path, ..)| path).collect();
        widgets::even_rows(ui, &found.first, |ui, (path, key, icon)| row(ui, cx, key, *icon, path, paths));
        if found.more > 0 {
            ui.weak(format!("And {} more. Type more of the name.", found.more));
        }
    }
}

/// A line of the tree.
struct Branch {
    key: Key,
    /// For a state of the behaviour matrix `key`, its index.
    behaviour: Option<usize>,
    depth: usize,
    is_leaf: bool,
}

/// What an item holds: its states, machines and subgraphs, and then its behaviour matrices.
fn inside<'a>(document: &'a Document, owner: &Key) -> Vec<&'a Key> {
    let mut keys = document.outline(owner);
    if let Some(canvas) = document.entrance(owner).filter(|canvas| canvas.part() == Some(Part::Pose)) {
        keys.extend(document.all::<BehaviourMatrix>(&canvas).map(|(key, _)| key));
    }
    keys
}

fn branches(document: &Document) -> Vec<Branch> {
    let mut waiting: Vec<(&Key, usize)> =
        inside(document, &Key::root()).into_iter().rev().map(|key| (key, 0)).collect();
    let mut branches = Vec::new();
    while let Some((key, depth)) = waiting.pop() {
        let inside = inside(document, key);
        let states = document.get::<BehaviourMatrix>(key).map_or(0, |matrix| matrix.states.len());
        branches.push(Branch {
            key: key.clone(),
            behaviour: None,
            depth,
            is_leaf: inside.is_empty() && states == 0,
        });
        let state =
            |index| Branch { key: key.clone(), behaviour: Some(index), depth: depth + 1, is_leaf: true };
        branches.extend((0..states).map(state));
        waiting.extend(inside.into_iter().rev().map(|key| (key, depth + 1)));
    }
    branches
}

/// The items that match a search, each with its path: states first, and the least deep first.
struct Found {
    first: Vec<(String, Key, Icon)>,
    /// The states of behaviour matrices, each with its matrix's path and key.
    behaviours: Vec<(String, Key, usize)>,
    more: usize,
}

impl Found {
    fn new(document: &Document, search: &str) -> Self {
        let matching = document.items().filter(|(key, item)| {
            widgets::matches(search, &document.title(key))
                || item.survey.names.iter().any(|name| widgets::matches(search, &name.0))
        });
        let mut all: Vec<(&Key, Icon)> = matching.map(|(key, item)| (key, item.kind.info().icon)).collect();
        // Paths are slow to make, so only those that are listed get one.
        all.sort_by_cached_key(|&(key, icon)| (icon != Icon::State, document.ancestors(key).count(), key));
        let more = all.drain(all.len().min(MAX_RESULTS)..).len();
        let mut first: Vec<_> =
            all.into_iter().map(|(key, icon)| (document.path(key), key.clone(), icon)).collect();
        first.sort_by_cached_key(|(path, _, icon)| (*icon != Icon::State, path.len(), path.clone()));
        let mut behaviours = Vec::new();
        for (key, item) in document.items() {
            let Kind::BehaviourMatrix(matrix) = &item.kind else { continue };
            let matching =
                matrix.states.iter().enumerate().filter(|(_, state)| widgets::matches(search, &state.name));
            behaviours
                .extend(matching.map(|(index, _)| (format!("{}/", document.path(key)), key.clone(), index)));
        }
        behaviours.sort();
        Self { first, behaviours, more }
    }
}

/// A state of a behaviour matrix, after `path`. A click shows the matrix, and a double click the state's pose.
fn behaviour_row(ui: &mut Ui, cx: &mut Context<'_>, matrix: &Key, index: usize, path: &str) {
    let state = cx.document.get::<BehaviourMatrix>(matrix).and_then(|matrix| matrix.states.get(index));
    let Some(state) = state else { return ui.add_space(theme::ROW_HEIGHT) };
    let id = BehaviourMatrix::state_id(&cx.live_key(matrix), &state.name, false);
    let instance = cx.running(matrix).and(cx.live().character.instance.as_ref());
    let is_current =
        instance.is_some_and(|it| it.running_states().iter().any(|it| it.current && it.key == id));
    let color = match state.pose.get() {
        _ if is_current => theme::colors().live,
        Some(_) => theme::colors().text,
        None => theme::colors().weak,
    };
    let response =
        ListRow { color, ..ListRow::new("Outline", Icon::State, &format!("{path}{}", state.name)) }.show(ui);
    if response.clicked() {
        cx.act(Action::Reveal(
            state.pose.get().filter(|_| response.double_clicked()).unwrap_or(matrix).clone(),
        ));
    }
}

fn row<T: AsRef<str>>(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    key: &Key,
    icon: Icon,
    text: &str,
    neighbours: impl FnOnce() -> Vec<T>,
) {
    let mark = cx.checked.mark(&Spot::Item(key.clone()));
    let current = cx.running(key).is_some_and(|running| running.current);
    let detail = mark.map(widgets::severity_glyph).unwrap_or_default();
    let response = ListRow {
        selected: cx.focus.inspected() == Some(key),
        color: if current { theme::colors().live } else { theme::colors().text },
        detail: detail.text(),
        ..ListRow::new("Outline", icon, text)
    }
    .show_among(ui, neighbours);
    match cx.document.entrance(key).filter(|_| response.double_clicked()) {
        Some(inside) => cx.act(Action::Open(inside)),
        None if response.clicked() => cx.act(Action::Reveal(key.clone())),
        None => {}
    }
}
