//! The ways to begin, shown until the user takes one or closes them.

use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui};
use egui_phosphor::regular as glyph;

use super::choosing::Purpose;
use super::files::Intent;
use super::menu::open_menus;
use crate::theme;
use crate::widgets::{at_right, tool};

pub fn show(ui: &mut Ui, recent: &[PathBuf], takes_drops: bool, open: &mut bool) -> Option<Intent> {
    let frame =
        egui::Frame::new().fill(theme::colors().panel.lerp_to_gamma(theme::colors().selected_fill, 0.45));
    let strip =
        egui::Panel::top("welcome").frame(frame.inner_margin(theme::PANEL_MARGIN)).show_separator_line(false);
    let contents = |ui: &mut Ui| {
        ui.label(RichText::new("Welcome to Limber.").color(theme::colors().strong));
        ui.label("Drag a slider to drive the character, or open another:");
        let mut new = ui.button("New from model…");
        if takes_drops {
            new = new.on_hover_text("You can also drop a model or a graph file on the window.");
        }
        let intent =
            open_menus(ui, recent).or(new.clicked().then_some(Intent::Choose(Purpose::NewFromModel)));
        *open &= !at_right(ui, |ui| tool(ui, glyph::X, "Close the welcome").clicked());
        intent
    };
    strip.show(ui, |ui| ui.horizontal(contents).inner).inner
}
