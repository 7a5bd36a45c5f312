//! What lies behind the selection: a table of transitions, the nodes of its conditions, a plot or a matrix.

mod condition_field;
mod table;

use eframe::egui::Ui;
use limber_document::kinds::{Conduit, Kind};
use limber_document::{Key, Part, Scope};

use self::table::Table;
use super::blend_space::BlendSpaceView;
use super::coverage::CoverageView;
use super::matrix::MatrixView;
use crate::context::Context;
use crate::focus::Pane;
use crate::graph::{self, GraphView};
use crate::widgets::{self};

/// What Logic has to show.
#[derive(Clone, PartialEq)]
pub enum Shown {
    Canvas(Scope),
    /// A node that has a view of its own.
    Node(Key),
}

impl Shown {
    pub fn of(cx: &Context<'_>) -> Option<Self> {
        let selected = cx.focus.selected(Pane::Primary);
        let node =
            selected.first().filter(|_| selected.len() == 1).and_then(|spot| spot.key()).filter(|key| {
                cx.document.item(key).is_some_and(|item| {
                    matches!(
                        item.kind,
                        Kind::BehaviourMatrix(_) | Kind::BlendSpace(_) | Kind::MotionMatching(_)
                    )
                })
            });
        cx.focus.secondary.clone().map(Self::Canvas).or(node.cloned().map(Self::Node))
    }
}

pub struct Logic {
    pub nodes: GraphView,
    /// The user has chosen the nodes in place of the table.
    pub shows_nodes: bool,
    table: Table,
    matrix: MatrixView,
    blend_space: BlendSpaceView,
    coverage: CoverageView,
}

impl Default for Logic {
    fn default() -> Self {
        Self {
            nodes: GraphView::new(Pane::Secondary),
            shows_nodes: false,
            table: Table::default(),
            matrix: MatrixView::default(),
            blend_space: BlendSpaceView::default(),
            coverage: CoverageView::default(),
        }
    }
}

/// Whether a canvas holds transitions or entry overrides.
fn has_table(cx: &Context<'_>, scope: &Scope) -> bool {
    matches!(scope, Scope::In(owner, part) if matches!(part, Part::Entry | Part::Global) || cx.document.get::<Conduit>(owner).is_some())
}

impl Logic {
    /// How much room it has a use for.
    pub fn height(&self, cx: &Context<'_>, shown: &Shown) -> f32 {
        match shown {
            Shown::Canvas(scope) if !self.shows_nodes && has_table(cx, scope) => Table::height(cx, scope),
            _ => f32::INFINITY,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        match Shown::of(cx) {
            None => widgets::hint(
                ui,
                ui.max_rect(),
                "Select a conduit, Entry, Global, a blend space or motion matching to edit it here.",
            ),
            Some(Shown::Canvas(scope)) => self.canvas(ui, cx, &scope),
            Some(Shown::Node(key)) => match cx.document.item(&key).map(|item| &item.kind) {
                Some(Kind::BehaviourMatrix(matrix)) => self.matrix.show(ui, cx, &key, matrix),
                Some(Kind::BlendSpace(space)) => self.blend_space.show(ui, cx, &key, space),
                Some(Kind::MotionMatching(_)) => self.coverage.show(ui, cx, &key),
                _ => {}
            },
        }
    }

    /// Blocks until the coverage that is being measured is known.
    pub fn wait_for_measurements(&mut self) {
        self.coverage.wait(std::time::Duration::MAX);
    }

    fn canvas(&mut self, ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
        let has_table = has_table(cx, scope);
        // A problem or a use can lead to a node that the table does not list.
        let sought = cx.focus.sought.as_ref().and_then(|spot| cx.document.item(spot.key()?));
        self.shows_nodes |=
            has_table && sought.is_some_and(|item| item.scope == *scope && !item.kind.is_ordered());
        graph::header::show(ui, cx, Pane::Secondary, scope, has_table.then_some(&mut self.shows_nodes));
        if has_table && !self.shows_nodes {
            self.table.show(ui, cx, scope);
        } else {
            self.nodes.show(ui, cx);
        }
    }
}
