//! Short messages that need no answer.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Ui, vec2};

use crate::theme;

/// The latest message, its colour, and when it goes.
#[derive(Default)]
pub struct Notices(Option<(String, Color32, f64)>);

impl Notices {
    pub fn tell(&mut self, ui: &Ui, text: String) {
        self.0 = Some((text, theme::colors().text, ui.time() + 2.5));
    }

    /// Says why something was not done.
    pub fn warn(&mut self, ui: &Ui, text: String) {
        self.0 = Some((text, theme::colors().warning, ui.time() + 5.0));
    }

    pub fn show(&mut self, ui: &Ui) {
        self.0.take_if(|notice| notice.2 <= ui.time());
        let Some((text, color, until)) = &self.0 else { return };
        let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -16.0));
        bubble(ui, area, text, *color);
        ui.request_repaint_after(Duration::from_secs_f64(until - ui.time()));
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
