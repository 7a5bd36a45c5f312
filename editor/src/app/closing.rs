//! The ways out of the editor. Each first brings the recovery file up to date.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eframe::egui::{self, ViewportCommand};

use super::dialogs::Dialog;
use super::{App, Session};

/// How long a window that has been told to end may take, before it counts as hung.
const GRACE: Duration = Duration::from_secs(10);

/// What is being closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// The one in front.
    Graph,
    Window,
}

/// Whether the system has told the editor to end: at a logout, or by Ctrl+C in its terminal.
#[derive(Clone, Default)]
pub struct Termination(Arc<AtomicBool>);

impl Termination {
    /// Takes over the process's signals, which would otherwise end it at once.
    pub fn listen(&self, window: egui::Context) {
        let requested = self.0.clone();
        let handler = move || {
            requested.store(true, Ordering::Relaxed);
            window.request_repaint();
            std::thread::sleep(GRACE);
            std::process::exit(1);
        };
        ctrlc::set_handler(handler).ok();
    }
}

impl App {
    /// Answers a request to close the window. It can come while the window is minimised, and so draws nothing.
    pub(super) fn attend_to_closing(&mut self, window: &egui::Context) {
        if self.termination.0.load(Ordering::Relaxed) {
            // Nobody is there to be asked, so the edits are offered at the next start.
            self.keep_edits_now();
            return window.send_viewport_cmd(ViewportCommand::Close);
        }
        let is_requested = window.input(|input| input.viewport().close_requested());
        if is_requested && !self.quitting && self.sessions().iter().any(|open| open.project.is_modified()) {
            for command in
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
            {
                window.send_viewport_cmd(command);
            }
            self.start_closing(window, Closing::Window);
            window.request_repaint();
        }
    }

    /// Asks about the next graph with edits that would be lost, or else closes.
    pub(super) fn start_closing(&mut self, window: &egui::Context, closing: Closing) {
        self.share();
        let has_edits = |open: &&Session| open.project.has_unsaved_graph();
        let unsaved = match closing {
            Closing::Graph if self.others.is_empty() => {
                return self.notices.tell("This is the only open graph.".into());
            }
            // Unsaved markup lives on in the model's other graphs.
            Closing::Graph if self.shares_model() => Some(&self.session).filter(has_edits),
            Closing::Graph => Some(&self.session).filter(|open| open.project.is_modified()),
            Closing::Window => {
                let all = || [&self.session].into_iter().chain(&self.others);
                all().find(has_edits).or_else(|| all().find(|open| open.project.is_modified()))
            }
        };
        match unsaved.map(|session| session.id) {
            Some(id) => {
                self.switch_to(id);
                // The system may not wait for the answer.
                self.keep_edits_now();
                self.dialog = Some(Dialog::Unsaved(closing));
            }
            None if closing == Closing::Window => self.quit(window),
            None => self.close_tab(),
        }
    }

    pub(super) fn shares_model(&self) -> bool {
        self.others.iter().any(|other| other.project.has_model_of(self.project()))
    }

    /// Gives up the edits of the graph in front, and goes on.
    pub(super) fn close_unsaved(&mut self, window: &egui::Context, closing: Closing) {
        if self.others.is_empty() {
            return self.quit(window);
        }
        self.close_tab();
        if closing == Closing::Window {
            self.start_closing(window, closing);
        }
    }

    fn quit(&mut self, window: &egui::Context) {
        self.quitting = true;
        self.others.iter_mut().chain([&mut self.session]).for_each(|open| open.autosave.discard());
        window.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Brings the recovery files up to date, and waits until they are.
    pub(super) fn keep_edits_now(&mut self) {
        let Some(folder) = self.surroundings.recovery.as_ref().filter(|_| !self.quitting) else { return };
        for open in self.others.iter_mut().chain([&mut self.session]) {
            if let Err(error) = open.autosave.keep_now(folder, &open.project) {
                self.notices.warn(format!("Autosave failed. {error}"));
            }
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.keep_edits_now();
        }
    }
}
