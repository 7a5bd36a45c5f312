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
mod exploring;
mod export;
mod file_picker;
mod files;
mod input_queue;
mod launch;
mod layouts;
mod menu;
mod notices;
mod probes;
mod props;
mod recovery;
mod renaming;
mod reopening;
mod session;
mod shortcuts;
mod subgraphs;
mod tabs;
mod watch;
mod welcome;
mod work;
#[cfg(target_os = "linux")]
mod xwayland;

use std::path::{Path, PathBuf};

use eframe::egui;
use eframe::egui::Ui;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::rwh::{HasDisplayHandle, RawDisplayHandle};
use limber_document::Scope;
use limber_files::FileError;
use limber_project::Project;

use self::dialogs::Dialog;
use self::layouts::Layouts;
use self::notices::Notices;
use self::reopening::OpenTabs;
use self::tabs::SessionId;
use crate::context::{Action, Dragged, Host};
use crate::job::Job;
use crate::panels::Viewer;
use crate::preview::Control;
use crate::tab::Tab;
use crate::theme;

pub(crate) use self::launch::{FirstGraph, launch};
pub(crate) use self::session::Session;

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
    /// The file that lists the open graphs for the next start, if there is to be one.
    pub tabs: Option<PathBuf>,
    /// Try the system's file dialog before the one drawn in the window.
    pub native_dialogs: bool,
}

/// The editor. Whatever belongs to one open graph is in its session.
pub struct App {
    /// The graph in front.
    pub(crate) session: Session,
    others: Vec<Session>,
    last_id: SessionId,
    layouts: Layouts,
    /// A crash may have left edits that have not been offered yet.
    offers_recovery: bool,
    /// The list of tabs as its file has it. Until the start is over, those are the last run's.
    remembered_tabs: OpenTabs,
    reopens_tabs: bool,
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
    /// Whether files can be dropped on the window, as they can everywhere but on Wayland itself.
    takes_drops: bool,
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
        creation.egui_ctx.add_plugin(input_queue::InputQueue::default());
        let mut app = Self {
            session: Session::new(project, SessionId::default(), creation.wgpu_render_state.as_ref()),
            others: Vec::new(),
            last_id: SessionId::default(),
            layouts: Layouts::load(creation.storage),
            offers_recovery: true,
            remembered_tabs: OpenTabs::read(surroundings.tabs.as_deref()),
            reopens_tabs: false,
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
            takes_drops: !creation
                .display_handle()
                .is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_))),
            arrival: None,
            termination: Default::default(),
            game_address: Default::default(),
            scale,
        };
        app.remember_file();
        app.show_what_is_urgent();
        app.session.rebuild_if_changed();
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
        let is_playing = |open: &&Session| Some(open.id) == self.playing_host();
        let mut shown = self.others.iter().filter(is_playing).chain([&self.session]);
        shown.any(|open| !open.is_built())
            || matches!(self.dialog, Some(Dialog::Opening(_) | Dialog::Working(_)))
            || matches!(&self.dialog, Some(Dialog::Builder(builder)) if builder.is_measuring())
    }

    /// Keeps the builds of the graphs on show up to date.
    fn rebuild(&mut self) {
        self.share();
        let host = self.playing_host();
        self.session.rebuild_if_changed();
        self.others.iter_mut().filter(|other| Some(other.id) == host).for_each(Session::rebuild_if_changed);
    }

    /// The graph whose preview is on show.
    fn playing(&self) -> &Session {
        self.others.iter().find(|other| Some(other.id) == self.playing_host()).unwrap_or(&self.session)
    }

    /// Moves the preview on.
    fn advance(&mut self, ui: &Ui) {
        let (dt, playing) = (ui.input(|input| input.stable_dt).min(LONGEST_FRAME), self.playing_host());
        match self.others.iter_mut().find(|other| Some(other.id) == playing).zip(self.session.host.as_ref()) {
            Some((host, (_, node))) => {
                host.advance_for(dt, &self.session, node);
                host.panels.stage.keep_walking_keys(ui);
            }
            None => {
                self.session.advance(dt);
                self.session.panels.stage.keep_walking_keys(ui);
            }
        }
    }

    /// The graph that is in front.
    pub fn project(&self) -> &Project {
        &self.session.project
    }

    pub(crate) fn show_tab(&mut self, tab: Tab) {
        self.layouts.show_tab(tab);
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

    /// Returns what the user asked to open. The second list of actions is the outer graph's.
    fn draw(&mut self, ui: &mut Ui, [actions, host_actions]: [&mut Vec<Action>; 2]) -> Option<files::Intent> {
        let playing = self.playing_host();
        let tabs = self.tabs();
        let building = self.session.building.as_ref().map(Job::stage);
        let node = self.session.host.as_ref().map(|(_, node)| node.clone());
        let mut host = self
            .others
            .iter_mut()
            .find(|other| Some(other.id) == playing)
            .map(|host| host.lend(host_actions));
        let (panels, mut cx) = self.session.lend(actions);
        cx.host = host.as_ref().zip(node.as_ref()).map(|((_, host), node)| Host {
            project: host.project,
            preview: host.preview,
            checked: host.checked,
            node,
        });

        let bar = egui::Frame::new().fill(theme::colors().frame).inner_margin(theme::MENU_MARGIN);
        let menu = |ui: &mut Ui| {
            menu::show(
                ui,
                &mut cx,
                host.as_mut().map(|(_, cx)| cx),
                &mut self.layouts,
                &self.recent,
                building,
            )
        };
        let request = egui::Panel::top("menu").frame(bar).show_separator_line(false).show(ui, menu).inner;
        let request = request.or(tabs::show(ui, &tabs));
        let request = self
            .welcoming
            .then(|| welcome::show(ui, &self.recent, self.takes_drops, &mut self.welcoming))
            .flatten()
            .or(request);
        let host = host.as_mut().map(|(panels, cx)| (&mut **panels, cx));
        self.layouts.show(ui, &mut Viewer { panels, cx: &mut cx, host, pointed: None });
        panels.clips.attend(ui, &mut cx);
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
        let title = format!("{}{} - Limber", project.name(), if project.is_modified() { " *" } else { "" });
        if title != self.title {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// While the window is minimised, only this is called.
    fn logic(&mut self, window: &egui::Context, _: &mut eframe::Frame) {
        if window.cumulative_frame_nr() == 0 {
            launch::fit_screen(window);
        }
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
        self.advance(ui);

        let mut pressed = if self.dialog.is_none() { self.pressed_commands(ui) } else { Vec::new() };
        let (was_typing, mut actions) = (ui.egui_wants_keyboard_input(), Vec::new());
        let (host, mut host_actions) = (self.playing_host(), Vec::new());
        let intent = self.draw(ui, [&mut actions, &mut host_actions]);
        // A field that takes the keyboard in this frame also gets this frame's keys.
        if !was_typing && ui.egui_wants_keyboard_input() {
            pressed.retain(|command| !command.yields_to_text());
        }
        actions.splice(..0, pressed.into_iter().map(Action::Command));
        let naming = self.session.focus.renaming || ui.egui_wants_keyboard_input();
        self.others.iter_mut().chain([&mut self.session]).for_each(Session::end_frame);
        if actions
            .iter()
            .chain(&host_actions)
            .any(|action| !matches!(action, Action::Preview(Control::HighlightJoint(_))))
        {
            ui.request_repaint();
        }
        actions.into_iter().for_each(|action| self.carry_out(ui, action));
        for (action, host) in host_actions.into_iter().zip(host.into_iter().cycle()) {
            self.carry_out_in_host(ui, host, action);
        }
        if !naming && self.dialog.is_none() {
            self.follow_renamings();
        }
        if !naming && !self.session.focus.renaming && self.session.naming.is_some() {
            self.session.end_naming();
            ui.request_repaint();
        }
        if !naming && !self.session.focus.renaming && self.session.naming.is_none() {
            self.wire_new_parameters();
        }
        if let Some(intent) = intent.or_else(|| self.dropped_files(ui)) {
            self.proceed(ui, intent);
        }
        self.attend_to_disk(ui);
        let was_opening = self.is_busy();
        self.poll_opening();
        self.poll_work();
        self.start_reopening();
        self.offer_recovery();
        self.show_dialog(ui);
        self.remember_tabs();
        let was_busy = was_opening || self.is_busy();
        self.rebuild();
        if was_busy {
            ui.request_repaint_after(std::time::Duration::from_millis(8));
        }
        self.scale = ui.zoom_factor();
        for open in self.others.iter_mut().chain([&mut self.session]) {
            open.preview.debugger.notices.drain(..).for_each(|notice| self.notices.post(notice));
        }
        self.notices.show(ui);
        self.update_title(ui);
        if self.playing().preview.is_moving() {
            ui.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.layouts.save(storage);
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
