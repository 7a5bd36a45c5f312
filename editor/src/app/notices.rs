//! Showing notices, and what is being dragged.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Ui, vec2};

use crate::notice::Notice;
use crate::theme;

/// Shows the latest message.
pub struct Notices {
    window: egui::Context,
    latest: Option<Shown>,
}

struct Shown {
    text: String,
    color: Color32,
    seconds: f64,
    /// The frame that it came in. That frame's clock is not to be trusted, since a file dialog may have held it up.
    frame: u64,
    until: Option<f64>,
}

impl Notices {
    pub fn new(window: egui::Context) -> Self {
        Self { window, latest: None }
    }

    pub fn tell(&mut self, text: String) {
        self.post(Notice::Tell(text));
    }

    pub fn warn(&mut self, text: String) {
        self.post(Notice::Warn(text));
    }

    pub fn post(&mut self, notice: Notice) {
        let (text, color, seconds) = match notice {
            Notice::Tell(text) => (text, theme::colors().text, 2.5),
            Notice::Warn(text) => (text, theme::colors().warning, 5.0),
        };
        self.latest =
            Some(Shown { text, color, seconds, frame: self.window.cumulative_frame_nr(), until: None });
        self.window.request_repaint();
    }

    pub fn show(&mut self, ui: &Ui) {
        self.latest.take_if(|notice| notice.until.is_some_and(|until| until <= ui.time()));
        let Some(notice) = &mut self.latest else { return };
        let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -16.0));
        bubble(ui, area, &notice.text, notice.color);
        if ui.cumulative_frame_nr() > notice.frame {
            let until = *notice.until.get_or_insert(ui.time() + notice.seconds);
            ui.request_repaint_after(Duration::from_secs_f64(until - ui.time()));
        }
    }
}

/// Names what is being dragged.
pub fn at_pointer(ui: &Ui, text: &str) {
    if let Some(pointer) = ui.pointer_latest_pos() {
        bubble(
            ui,
            egui::Area::new("dragged".into()).fixed_pos(pointer + vec2(14.0, 10.0)),
            text,
            theme::colors().strong,
        );
    }
}

fn bubble(ui: &Ui, area: egui::Area, text: &str, color: Color32) {
    area.order(egui::Order::Tooltip).interactable(false).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).fill(theme::colors().raised).show(ui, |ui| {
            ui.set_max_width(640.0);
            ui.colored_label(color, text);
        });
    });
}
