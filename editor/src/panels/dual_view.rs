//! The graph, and the drawer in which Logic opens while the selection has any.

use eframe::egui::{self, Rect, Sense, Ui, UiBuilder};
use limber_document::{Part, Scope};

use super::logic::{Logic, Shown};
use crate::context::Context;
use crate::focus::Pane;
use crate::graph::{self, GraphView};
use crate::theme;
use crate::widgets::named;

const SPLITTER: f32 = 5.0;
/// The drawer keeps this far from the pointer, so that the thing which was clicked stays in sight.
const CLEARANCE: f32 = 30.0;
/// The least height of a panel that keeps room for the closed drawer, and the largest share of it that is kept.
const LOWEST_TO_RESERVE: f32 = 400.0;
const MOST_RESERVED: f32 = 0.3;

pub struct DualView {
    graph: GraphView,
    pub logic: Logic,
    drawer: Option<Drawer>,
    /// The most of the panel's height that the drawer takes.
    share: f32,
    /// The last press was on a menu that lay over the panel, so nothing was clicked where the pointer is.
    was_in_menu: bool,
}

struct Drawer {
    shown: Shown,
    is_on_top: bool,
    area: Rect,
}

impl Default for DualView {
    fn default() -> Self {
        Self {
            graph: GraphView::new(Pane::Primary),
            logic: Logic::default(),
            drawer: None,
            share: 0.45,
            was_in_menu: false,
        }
    }
}

impl DualView {
    pub fn view(&mut self, pane: Pane) -> &mut GraphView {
        if pane == Pane::Primary { &mut self.graph } else { &mut self.logic.nodes }
    }

    pub fn open_palette(&mut self, pane: Pane) {
        self.logic.shows_nodes |= pane == Pane::Secondary;
        self.view(pane).open_palette();
    }

    pub fn is_pointing_at_logic(&self, ui: &Ui) -> bool {
        self.drawer.as_ref().is_some_and(|drawer| ui.rect_contains_pointer(drawer.area))
    }

    pub fn show_logic(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        self.logic.show(ui, cx);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        graph::header::show(ui, cx, Pane::Primary, &cx.focus.primary, None);
        let whole = ui.available_rect_before_wrap();
        self.place_drawer(ui, cx, whole);
        self.graph.reserve(self.room_to_open(cx, whole));
        self.graph.make_way(matches!(self.drawer, Some(Drawer { shown: Shown::Node(_), .. })));
        let mut part = |name: &str, area: Rect| {
            let mut part = ui.new_child(UiBuilder::new().id(egui::Id::new(name)).max_rect(area));
            part.shrink_clip_rect(area);
            part
        };
        let Some(Drawer { is_on_top, area, .. }) = self.drawer else {
            return self.graph.show(&mut part("graph", whole), cx);
        };
        let (edge, canvas) = match is_on_top {
            true => (area.bottom() + SPLITTER / 2.0, whole.with_min_y(area.bottom() + SPLITTER)),
            false => (area.top() - SPLITTER / 2.0, whole.with_max_y(area.top() - SPLITTER)),
        };
        self.graph.show(&mut part("graph", canvas), cx);
        self.logic.show(&mut part("logic", area), cx);

        let bar = Rect::from_x_y_ranges(whole.x_range(), egui::Rangef::point(edge).expand(SPLITTER / 2.0));
        let splitter = named(ui.interact(bar, ui.id().with("splitter"), Sense::drag()), "Logic splitter");
        let splitter = splitter.on_hover_cursor(egui::CursorIcon::ResizeVertical);
        let colors = theme::colors();
        ui.painter().rect_filled(bar, 0.0, if splitter.hovered() { colors.selected } else { colors.frame });
        if let Some(at) = splitter.interact_pointer_pos().filter(|_| splitter.dragged()) {
            let height = if is_on_top { at.y - whole.top() } else { whole.bottom() - at.y };
            self.share = (height / whole.height()).clamp(0.15, 0.85);
        }
    }

    /// What the closed drawer would take from a machine for its global transitions, which is no less than for a new
    /// conduit. A low panel has none to spare.
    fn room_to_open(&self, cx: &Context<'_>, whole: Rect) -> f32 {
        match &cx.focus.primary {
            Scope::In(machine, Part::States)
                if self.drawer.is_none() && whole.height() >= LOWEST_TO_RESERVE =>
            {
                let globals = Shown::Canvas(machine.scope(Part::Global));
                self.drawer_height(cx, &globals, whole).min(MOST_RESERVED * whole.height()) + SPLITTER
            }
            _ => 0.0,
        }
    }

    fn drawer_height(&self, cx: &Context<'_>, shown: &Shown, whole: Rect) -> f32 {
        self.logic.height(cx, shown).min(self.share * whole.height()).round()
    }

    /// The drawer opens below, unless it would cover the pointer or what was clicked.
    fn place_drawer(&mut self, ui: &Ui, cx: &Context<'_>, whole: Rect) {
        let (pointer, is_dragging) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.any_down()));
        if ui.input(|input| input.pointer.any_pressed()) {
            self.was_in_menu =
                pointer.is_some_and(|at| whole.contains(at)) && !ui.rect_contains_pointer(whole);
        }
        let before = self.drawer.take();
        let Some(shown) = Shown::of(cx).filter(|_| before.is_some() || !is_dragging) else { return };
        let height = self.drawer_height(cx, &shown, whole);
        let area = |is_on_top| match is_on_top {
            true => whole.with_max_y(whole.top() + height),
            false => whole.with_min_y(whole.bottom() - height),
        };
        let on_canvas = pointer
            .filter(|&at| whole.contains(at) && before.as_ref().is_none_or(|it| !it.area.contains(at)));
        let pointed = on_canvas.filter(|_| !self.was_in_menu);
        let covers = |is_on_top| pointed.is_some_and(|at| area(is_on_top).expand(CLEARANCE).contains(at));
        let was_on_top = before.as_ref().is_some_and(|before| before.is_on_top);
        let is_new = before.as_ref().is_none_or(|before| before.shown != shown);
        let clicked = on_canvas.filter(|_| is_new).and_then(|_| self.graph.selection_on_screen(cx));
        let harm = |is_on_top| (covers(is_on_top), clicked.is_some_and(|it| area(is_on_top).intersects(it)));
        let is_on_top = was_on_top != (is_new && harm(!was_on_top) < harm(was_on_top));
        self.drawer = Some(Drawer { shown, is_on_top, area: area(is_on_top) });
    }
}
