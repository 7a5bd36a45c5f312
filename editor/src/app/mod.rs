//! The window: it draws the panels, and then carries out what they asked for.

mod commands;
mod dialogs;
mod file_picker;
mod files;
mod menu;
mod notices;
mod session;
mod shortcuts;

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::RenderState;
use egui_dock::{DockArea, DockState};
use limber_document::{FileError, Project};

use self::dialogs::Dialog;
use self::notices::Notices;
pub(crate) use self::session::Session;
use crate::context::{Action, Context, Dragged};
use crate::panels::{self, Panels, Tab, Viewer};
use crate::theme;

const LAYOUT_KEY: &str = "panels";
const RECENT_KEY: &str = "recent";
/// A longer frame, as after a file dialog, advances the preview by only this many seconds.
const LONGEST_FRAME: f32 = 0.25;

/// What the editor needs from its surroundings.
#[derive(Clone, Debug)]
pub struct Surroundings {
    /// Where the built-in samples are written when they are opened.
    pub samples: PathBuf,
    /// Try the system's file dialog before the one drawn in the window.
    pub native_dialogs: bool,
}

/// The editor.
pub struct App {
    pub(crate) session: Session,
    panels: Panels,
    dock: DockState<Tab>,
    dialog: Option<Dialog>,
    notices: Notices,
    /// Graph files, the latest first.
    recent: Vec<PathBuf>,
    surroundings: Surroundings,
    render_state: Option<RenderState>,
    /// Numbers each press and each change of keyboard focus, so that a drag or a typed name is one undo step.
    gesture: (u64, Option<egui::Id>),
    /// The last copy, for the Paste menu entry: only a key press can read the system's clipboard.
    clipboard: Option<String>,
    title: String,
    quitting: bool,
}

impl App {
    /// An editor on this project.
    pub fn new(creation: &eframe::CreationContext<'_>, project: Project, surroundings: Surroundings) -> Self {
        theme::install(&creation.egui_ctx);
        theme::apply(&creation.egui_ctx, false);
        let stored =
            creation.storage.and_then(|storage| eframe::get_value::<DockState<Tab>>(storage, LAYOUT_KEY));
        let whole = |dock: &DockState<Tab>| Tab::all().all(|tab| dock.find_tab(&tab).is_some());
        let mut app = Self {
            session: Session::new(project),
            panels: Panels::new(creation.wgpu_render_state.as_ref()),
            dock: stored.filter(whole).unwrap_or_else(panels::default_layout),
            dialog: None,
            notices: Notices::default(),
            recent: recent(creation.storage),
            surroundings,
            render_state: creation.wgpu_render_state.clone(),
            gesture: (0, None),
            clipboard: None,
            title: String::new(),
            quitting: false,
        };
        app.remember_file();
        app
    }

    /// The graph that is open.
    pub fn project(&self) -> &Project {
        &self.session.project
    }

    /// The character in the preview, while the graph has compiled.
    pub fn instance(&self) -> Option<&limber_runtime::Instance> {
        self.session.preview.instance.as_ref()
    }

    /// The model-space matrices of the joints, as the preview shows them.
    pub fn shown_joints(&self) -> &[glam::Mat4] {
        &self.session.preview.joints
    }

    pub(crate) fn show_tab(&mut self, tab: Tab) {
        self.dock.find_tab(&tab).map(|path| self.dock.set_active_tab(path));
    }

    fn count_gestures(&mut self, ui: &Ui) {
        let focused = ui.memory(|memory| memory.focused());
        if ui.input(|input| input.pointer.any_pressed()) || focused != self.gesture.1 {
            self.gesture = (self.gesture.0 + 1, focused);
        }
    }

    fn present_gesture(&self, ui: &Ui) -> Option<u64> {
        let pointing = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        (pointing || self.gesture.1.is_some()).then_some(self.gesture.0)
    }

    fn draw(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> Option<files::Intent> {
        let Session { project, checked, preview, focus, .. } = &self.session;
        let mut cx = Context { project, document: project.document(), checked, preview, focus, actions };
        let bar = egui::Frame::new().fill(theme::colors().frame).inner_margin(egui::Margin::symmetric(6, 4));
        let request = egui::Panel::top("menu")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| menu::show(ui, &mut cx, &self.recent))
            .inner;
        DockArea::new(&mut self.dock)
            .style(theme::dock(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut Viewer { panels: &mut self.panels, cx: &mut cx });
        if let Some(dragged) = egui::DragAndDrop::payload::<Dragged>(ui.ctx()) {
            let name = match &*dragged {
                Dragged::Clip(clip) => clip.clone(),
                Dragged::Item(key) => cx.document.title(key),
            };
            notices::at_pointer(ui, &name);
        }
        request
    }

    fn update_title(&mut self, ui: &Ui) {
        let project = self.project();
        let title =
            format!("{}{} - Limber", project.name(), if project.history().is_modified() { " *" } else { "" });
        if title != self.title {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.count_gestures(ui);
        self.session.advance(ui.input(|input| input.stable_dt).min(LONGEST_FRAME));

        let mut actions = if self.dialog.is_none() { self.pressed_commands(ui) } else { Vec::new() };
        let intent = self.draw(ui, &mut actions);
        self.session.end_frame();
        if actions
            .iter()
            .any(|action| !matches!(action, Action::Preview(crate::preview::Control::HighlightJoint(_))))
        {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.carry_out(ui, action));
        if let Some(intent) = intent.or_else(|| self.window_events(ui)) {
            self.guard_edits(ui, intent);
        }
        self.show_dialog(ui);
        self.session.rebuild_if_changed();
        self.notices.show(ui);
        self.update_title(ui);
        if self.session.preview.is_moving() {
            ui.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, LAYOUT_KEY, &self.dock);
        eframe::set_value(storage, RECENT_KEY, &self.recent);
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

fn recent(storage: Option<&dyn eframe::Storage>) -> Vec<PathBuf> {
    storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default()
}

/// Opens a graph file, or starts a new graph for a model file.
pub fn open(path: &Path) -> Result<Project, FileError> {
    if limber_import::is_model_path(path) { Project::for_model(path) } else { Project::open(path) }
}

/// Runs the editor on a project; without one, on the last graph, or else on the `hero` sample.
pub(crate) fn launch(project: Option<Project>) -> Result<(), eframe::Error> {
    let data = eframe::storage_dir("limber").unwrap_or_else(|| std::env::temp_dir().join("limber"));
    let surroundings = Surroundings { samples: data.join("samples"), native_dialogs: true };
    let window = egui::ViewportBuilder::default()
        .with_app_id("limber")
        .with_icon(crate::icons::app_icon())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport: window, ..Default::default() };
    eframe::run_native(
        "limber",
        options,
        Box::new(|creation| {
            let last = || Project::open(recent(creation.storage).first()?).ok();
            let project = project.or_else(last).map_or_else(
                || files::open_sample(&limber_document::samples::ALL[0], &surroundings.samples),
                Ok,
            )?;
            Ok(Box::new(App::new(creation, project, surroundings)))
        }),
    )
}
