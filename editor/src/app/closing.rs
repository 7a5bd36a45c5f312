//! The ways out of the editor. Each first brings the recovery file up to date.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eframe::egui::{self, ViewportCommand};

use super::App;
use super::dialogs::Dialog;
use super::files::Intent;

/// How long a window that has been told to end may take, before it counts as hung.
const GRACE: Duration = Duration::from_secs(10);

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
        if is_requested && !self.quitting && self.project().history().is_modified() {
            for command in
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
            {
                window.send_viewport_cmd(command);
            }
            self.ask_about_edits(Intent::Quit);
            window.request_repaint();
        }
    }

    /// The system may not wait for the answer.
    pub(super) fn ask_about_edits(&mut self, intent: Intent) {
        self.keep_edits_now();
        self.dialog = Some(Dialog::Unsaved(intent));
    }

    /// Brings the recovery file up to date, and waits until it is.
    pub(super) fn keep_edits_now(&mut self) {
        if let Some(folder) = self.surroundings.recovery.as_ref().filter(|_| !self.quitting)
            && let Err(error) = self.session.autosave.keep_now(folder, &self.session.project)
        {
            self.notices.warn(format!("Autosave failed. {error}"));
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
