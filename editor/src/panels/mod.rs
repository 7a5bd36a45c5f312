//! The dockable panels. Each reads the [`Context`], owns its view state, and asks for changes by actions.

mod blend_space;
mod body;
mod changes;
mod clips;
mod coverage;
mod datasets;
mod dual_view;
mod findings;
mod inspector;
mod logic;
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

pub use self::findings::Explored;
use crate::command::Command;
use crate::context::{Action, Context, Dragged};
use crate::focus::Pane;
use crate::graph::GraphView;
use crate::tab::Tab;

/// The view state of every panel, for one open graph.
pub struct Panels {
    pub dual_view: dual_view::DualView,
    pub outline: outline::Outline,
    inspector: inspector::Inspector,
    parameters: parameters::Parameters,
    pub stage: stage::Stage,
    ragdolls: ragdolls::Ragdolls,
    datasets: datasets::Datasets,
    pub clips: clips::Clips,
    pub findings: findings::Findings,
    masks: masks::Masks,
    body: body::Body,
    timeline: timeline::Timeline,
}

impl Panels {
    pub fn new(render_state: Option<&RenderState>) -> Self {
        Self {
            dual_view: Default::default(),
            outline: Default::default(),
            inspector: Default::default(),
            parameters: Default::default(),
            stage: stage::Stage::new(render_state),
            datasets: Default::default(),
            clips: Default::default(),
            findings: Default::default(),
            masks: Default::default(),
            body: Default::default(),
            timeline: Default::default(),
            ragdolls: Default::default(),
        }
    }

    pub fn view(&mut self, pane: Pane) -> &mut GraphView {
        self.dual_view.view(pane)
    }

    pub fn open_palette(&mut self, pane: Pane) {
        self.dual_view.open_palette(pane);
    }
}

/// Draws the panels for the dock.
pub struct Viewer<'a, 'b> {
    pub panels: &'a mut Panels,
    pub cx: &'a mut Context<'b>,
    /// The outer graph's, while the preview shows that.
    pub host: Option<(&'a mut Panels, &'a mut Context<'b>)>,
    /// The panel under the pointer.
    pub pointed: Option<Tab>,
}

impl egui_dock::TabViewer for Viewer<'_, '_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(*tab)
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        match (*tab == Tab::Problems).then(|| self.cx.problems().count()) {
            Some(count @ 1..) => format!("Problems ({count})").into(),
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
        if response.double_clicked() {
            self.pointed = Some(*tab);
            self.cx.act(Action::Command(Command::FillWindow));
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
        if ui.rect_contains_pointer(ui.max_rect()) {
            let is_logic = *tab == Tab::Graph && self.panels.dual_view.is_pointing_at_logic(ui);
            self.pointed = Some(if is_logic { Tab::Logic } else { *tab });
        }
        let (panels, cx) = match (&mut self.host, *tab) {
            (Some((panels, cx)), Tab::Preview | Tab::Scene | Tab::Timeline | Tab::Tasks) => {
                (&mut **panels, &mut **cx)
            }
            (Some((panels, cx)), Tab::Parameters) => {
                if let Some(host) = self.cx.host {
                    panels.parameters.show_as_host(ui, cx, host.node);
                }
                (&mut *self.panels, &mut *self.cx)
            }
            (Some((_, host)), Tab::Problems) => return problems::show(ui, self.cx, Some(host)),
            _ => (&mut *self.panels, &mut *self.cx),
        };
        match tab {
            Tab::Graph => panels.dual_view.show(ui, cx),
            Tab::Logic => panels.dual_view.show_logic(ui, cx),
            Tab::Ragdolls => panels.ragdolls.show(ui, cx),
            Tab::Body => panels.body.show(ui, cx),
            Tab::Changes => changes::show(ui, cx),
            Tab::Scene => scene::show(ui, cx),
            Tab::Outline => panels.outline.show(ui, cx),
            Tab::Parameters => panels.parameters.show(ui, cx),
            Tab::Preview => panels.stage.show(ui, cx),
            Tab::Inspector => panels.inspector.show(ui, cx),
            Tab::Problems => problems::show(ui, cx, None),
            Tab::Findings => panels.findings.show(ui, cx),
            Tab::Datasets => panels.datasets.show(ui, cx),
            Tab::Clips => panels.clips.show(ui, cx),
            Tab::Masks => panels.masks.show(ui, cx),
            Tab::Tasks => tasks::show(ui, cx),
            Tab::Timeline => panels.timeline.show(ui, cx),
        }
    }
}
