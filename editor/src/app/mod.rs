//! The window: it draws the panels, and then carries out what they asked for.

mod builders;
mod choosing;
mod clip_sources;
mod closing;
mod command_palette;
mod commands;
mod debugging;
mod delivery;
mod dialogs;
mod disk;
mod editing;
mod export;
mod file_picker;
mod files;
mod launch;
mod menu;
mod notices;
mod probes;
mod recovery;
mod session;
mod shortcuts;
mod subgraphs;
mod watch;
mod welcome;

use std::path::{Path, PathBuf};

use eframe::egui;
use eframe::egui::Ui;
use eframe::egui_wgpu::RenderState;
use egui_dock::{DockArea, DockState};
use limber_document::Scope;
use limber_files::FileError;
use limber_project::Project;

use self::dialogs::Dialog;
use self::notices::Notices;
use crate::checked::Checked;
use crate::context::{Action, Context, Dragged};
use crate::job::Job;
use crate::panels::Viewer;
use crate::preview::Control;
use crate::tab::Tab;
use crate::{panels, theme};

pub(crate) use self::launch::launch;
pub(crate) use self::session::Session;

const LAYOUT_KEY: &str = "panels";
const RECENT_KEY: &str = "recent";
const LOOK_KEY: &str = "look";
/// A longer frame, as after a file dialog, advances the preview by only this many seconds.
const LONGEST_FRAME: f32 = 0.25;

/// What the editor needs from its surroundings.
#[derive(Clone, Debug)]
pub struct Surroundings {
    /// Where the built-in samples are written when they are opened.
    pub samples: PathBuf,
    /// Where unsaved edits are kept for recovery after a crash, if anywhere.
    pub recovery: Option<PathBuf>,
    /// Try the system's file dialog before the one drawn in the window.
    pub native_dialogs: bool,
}

/// The editor. Whatever belongs to one open graph is in its session.
pub struct App {
    pub(crate) session: Session,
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
    welcoming: bool,
    /// Where to go in the graph that is being opened.
    arrival: Option<subgraphs::Arrival>,
    termination: closing::Termination,
    /// Where the last game was attached to.
    game_address: debugging::GameAddress,
    /// The interface's scale, to be stored.
    scale: f32,
}

impl App {
    /// An editor on this project.
    pub fn new(creation: &eframe::CreationContext<'_>, project: Project, surroundings: Surroundings) -> Self {
        theme::install(&creation.egui_ctx);
        let (light, scale) = creation
            .storage
            .and_then(|storage| eframe::get_value(storage, LOOK_KEY))
            .unwrap_or((false, 1.0f32));
        theme::apply(&creation.egui_ctx, light);
        creation.egui_ctx.set_zoom_factor(if (0.2..=5.0).contains(&scale) { scale } else { 1.0 });
        creation.egui_ctx.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.input_options.max_double_click_delay = 0.45;
            // A drag on a canvas must take the keyboard from a text field, as a click does.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
        let checked = Checked::of(&project);
        let stored =
            creation.storage.and_then(|storage| eframe::get_value::<DockState<Tab>>(storage, LAYOUT_KEY));
        let mut app = Self {
            session: Session::new(project, checked, creation.wgpu_render_state.as_ref()),
            dock: stored.and_then(panels::completed).unwrap_or_else(panels::default_layout),
            dialog: None,
            notices: Notices::new(creation.egui_ctx.clone()),

            recent: recent(creation.storage),
            surroundings,
            render_state: creation.wgpu_render_state.clone(),
            gesture: (0, None),
            clipboard: None,
            title: String::new(),
            quitting: false,
            welcoming: false,
            arrival: None,
            termination: Default::default(),
            game_address: Default::default(),
            scale,
        };
        app.remember_file();
        app.show_what_is_urgent();
        app.offer_recovery();
        app
    }

    /// Shows the ways to begin. On a first run it also sets the `hero` sample walking.
    pub fn welcome(&mut self, first_run: bool) {
        self.welcoming = true;
        let document = self.session.project.document();
        let ground = document.find_path("Body").and_then(|body| document.entrance(&body));
        if let Some((speed, body)) =
            document.named(&Scope::Parameters, "speed").cloned().zip(ground).filter(|_| first_run)
        {
            self.session.focus.open(body);
            self.session.control(Control::Set(speed, limber_runtime::Value::Float(1.4))).ok();
        }
    }

    fn is_busy(&self) -> bool {
        !self.session.is_built() || matches!(self.dialog, Some(Dialog::Opening(_) | Dialog::Baking(_)))
    }

    /// The graph that is open.
    pub fn project(&self) -> &Project {
        &self.session.project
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
        let Session { project, checked, preview, focus, building, comparison, callers, panels, .. } =
            &mut self.session;
        let mut cx = Context {
            project,
            document: project.document(),
            checked,
            preview,
            focus,
            comparison: comparison.as_ref(),
            caller: callers.last().map(|caller| caller.name.as_str()),
            actions,
        };
        let bar = egui::Frame::new().fill(theme::colors().frame).inner_margin(theme::MENU_MARGIN);
        let request = egui::Panel::top("menu")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| menu::show(ui, &mut cx, &self.recent, building.as_ref().map(Job::stage)))
            .inner;
        let request = self
            .welcoming
            .then(|| welcome::show(ui, &self.recent, &mut self.welcoming))
            .flatten()
            .or(request);
        DockArea::new(&mut self.dock)
            .style(theme::dock(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(false)
            .show_inside(ui, &mut Viewer { panels, cx: &mut cx });
        if let Some(dragged) = egui::DragAndDrop::payload::<Dragged>(ui.ctx()) {
            let name = match &*dragged {
                Dragged::Clip(clip) => clip.clone(),
                Dragged::Clips(clips) => format!("{} clips", clips.len()),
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
    /// While the window is minimised, only this is called.
    fn logic(&mut self, window: &egui::Context, _: &mut eframe::Frame) {
        self.attend_to_closing(window);
        if window.input(|input| input.viewport().visible() == Some(false)) {
            self.keep_edits_now();
        }
    }

    /// Cmd+Q on macOS comes straight here.
    fn on_exit(&mut self) {
        self.keep_edits_now();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.count_gestures(ui);
        self.session.advance(ui.input(|input| input.stable_dt).min(LONGEST_FRAME));

        self.session.panels.stage.keep_walking_keys(ui);
        let mut actions = if self.dialog.is_none() { self.pressed_commands(ui) } else { Vec::new() };
        let intent = self.draw(ui, &mut actions);
        let naming = self.session.focus.renaming || ui.egui_wants_keyboard_input();
        self.session.end_frame();
        if actions.iter().any(|action| !matches!(action, Action::Preview(Control::HighlightJoint(_)))) {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.carry_out(ui, action));
        if !naming && !self.session.focus.renaming && self.session.naming.is_some() {
            self.session.end_naming();
            ui.request_repaint();
        }
        if let Some(intent) = intent.or_else(|| self.dropped_files(ui)) {
            self.guard_edits(ui, intent);
        }
        self.attend_to_disk(ui);
        let was_opening = self.is_busy();
        self.poll_opening();
        self.poll_baking();
        self.show_dialog(ui);
        let was_busy = was_opening || self.is_busy();
        self.session.rebuild_if_changed();
        if was_busy {
            ui.request_repaint_after(std::time::Duration::from_millis(8));
        }
        self.scale = ui.zoom_factor();
        self.session.preview.debugger.notices.drain(..).for_each(|notice| self.notices.post(notice));
        self.notices.show(ui);
        self.update_title(ui);
        if self.session.preview.is_moving() {
            ui.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, LAYOUT_KEY, &self.dock);
        eframe::set_value(storage, RECENT_KEY, &self.recent);
        eframe::set_value(storage, LOOK_KEY, &(theme::is_light(), self.scale));
    }

    /// It shows in the seams between panels at fractional scales.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::colors().frame.to_normalized_gamma_f32()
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
    files::open(path, &|_, _| true)
}
