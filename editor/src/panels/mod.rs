//! The dockable panels. Each reads the [`Context`], owns its view state, and asks for changes by actions.

mod blend_space;
mod body;
mod changes;
mod clips;
mod datasets;
mod inspector;
mod masks;
mod matrix;
mod outline;
mod parameters;
mod parts;
mod problems;
mod ragdolls;
mod scene;
mod springs;
mod stage;
mod tasks;
mod timeline;

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;
use egui_dock::{DockState, NodeIndex};
use limber_document::Key;
use limber_document::kinds::Kind;

use crate::context::{Action, Context, Dragged};
use crate::focus::Pane;
use crate::graph::GraphView;
use crate::tab::Tab;

pub fn default_layout() -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Graph]);
    let tree = dock.main_surface_mut();
    let [rest, right] = tree.split_right(NodeIndex::root(), 0.745, vec![Tab::Preview]);
    tree.split_below(right, 0.5, vec![Tab::Inspector, Tab::Scene, Tab::Body]);
    let [upper, _] = tree.split_below(
        rest,
        0.765,
        vec![Tab::Clips, Tab::Datasets, Tab::Masks, Tab::Ragdolls, Tab::Timeline, Tab::Tasks, Tab::Problems],
    );
    let [graph, left] = tree.split_left(upper, 0.215, vec![Tab::Outline, Tab::Changes]);
    tree.split_below(left, 0.42, vec![Tab::Parameters]);
    tree.split_below(graph, 0.61, vec![Tab::Logic]);
    dock
}

/// Adds the panels that a stored layout lacks, behind the inspector.
pub fn completed(mut dock: DockState<Tab>) -> Option<DockState<Tab>> {
    let inspector = dock.find_tab(&Tab::Inspector)?;
    let missing: Vec<Tab> = Tab::all().filter(|tab| dock.find_tab(tab).is_none()).collect();
    dock[inspector.surface][inspector.node].get_leaf_mut()?.tabs.extend(missing);
    Some(dock)
}

/// The view state of every panel, for one open graph.
pub struct Panels {
    primary: GraphView,
    secondary: GraphView,
    pub outline: outline::Outline,
    inspector: inspector::Inspector,
    parameters: parameters::Parameters,
    pub stage: stage::Stage,
    matrix: matrix::MatrixView,
    blend_space: blend_space::BlendSpaceView,
    ragdolls: ragdolls::Ragdolls,
    datasets: datasets::Datasets,
    pub clips: clips::Clips,
    masks: masks::Masks,
    body: body::Body,
    timeline: timeline::Timeline,
}

impl Panels {
    pub fn new(render_state: Option<&RenderState>) -> Self {
        Self {
            primary: GraphView::new(Pane::Primary),
            secondary: GraphView::new(Pane::Secondary),
            outline: Default::default(),
            inspector: Default::default(),
            parameters: Default::default(),
            stage: stage::Stage::new(render_state),
            datasets: Default::default(),
            clips: Default::default(),
            masks: Default::default(),
            body: Default::default(),
            timeline: Default::default(),
            matrix: Default::default(),
            blend_space: Default::default(),
            ragdolls: Default::default(),
        }
    }

    pub fn view(&mut self, pane: Pane) -> &mut GraphView {
        if pane == Pane::Primary { &mut self.primary } else { &mut self.secondary }
    }
}

/// The one selected node, which the secondary view may show in place of a canvas.
fn selected_node<'a>(cx: &Context<'a>) -> Option<(&'a Key, &'a Kind)> {
    let selected = cx.focus.selected(Pane::Primary);
    let key = selected.first().filter(|_| selected.len() == 1 && cx.focus.secondary.is_none())?.key()?;
    Some((key, &cx.document.item(key)?.kind))
}

/// Draws the panels for the dock.
pub struct Viewer<'a, 'b> {
    pub panels: &'a mut Panels,
    pub cx: &'a mut Context<'b>,
}

impl egui_dock::TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        match (*tab, self.cx.checked.build.problems.len()) {
            (Tab::Problems, count @ 1..) => format!("Problems ({count})").into(),
            _ => tab.title().into(),
        }
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        // A clip can then be dragged to a panel that lies behind the Clips panel. One that only passes over
        // the tab is on its way elsewhere.
        if response.dnd_hover_payload::<Dragged>().is_some() {
            const REST_SECONDS: f32 = 0.3;
            if response.ctx.input(|input| input.pointer.time_since_last_movement()) >= REST_SECONDS {
                self.cx.act(Action::ShowTab(*tab));
            } else {
                response.ctx.request_repaint_after_secs(REST_SECONDS);
            }
        }
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{} tab", tab.title()))
        });
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }

    fn is_closeable(&self, _: &Tab) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (panels, cx) = (&mut *self.panels, &mut *self.cx);
        match tab {
            Tab::Graph => panels.primary.show(ui, cx),
            Tab::Logic => match selected_node(cx) {
                Some((key, Kind::BehaviourMatrix(matrix))) => panels.matrix.show(ui, cx, key, matrix),
                Some((key, Kind::BlendSpace(space))) => panels.blend_space.show(ui, cx, key, space),
                _ => panels.secondary.show(ui, cx),
            },
            Tab::Ragdolls => panels.ragdolls.show(ui, cx),
            Tab::Body => panels.body.show(ui, cx),
            Tab::Changes => changes::show(ui, cx),
            Tab::Scene => scene::show(ui, cx),
            Tab::Outline => panels.outline.show(ui, cx),
            Tab::Parameters => panels.parameters.show(ui, cx),
            Tab::Preview => panels.stage.show(ui, cx),
            Tab::Inspector => panels.inspector.show(ui, cx),
            Tab::Problems => problems::show(ui, cx),
            Tab::Datasets => panels.datasets.show(ui, cx),
            Tab::Clips => panels.clips.show(ui, cx),
            Tab::Masks => panels.masks.show(ui, cx),
            Tab::Tasks => tasks::show(ui, cx),
            Tab::Timeline => panels.timeline.show(ui, cx),
        }
    }
}
