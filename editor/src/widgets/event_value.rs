//! The control for what an event carries: its sort, and beside that the number, the ID or the joint.

use eframe::egui::{self, Ui};
use limber_document::reflect::EventValue;

use super::fields::{Control, dropdown, options};
use crate::context::Context;

/// The share of the width that the list of sorts keeps beside a value.
const SORT_SHARE: f32 = 0.4;

/// Returns whether the value has changed.
pub(super) fn show(control: Control<'_>, ui: &mut Ui, cx: &mut Context<'_>, value: &mut EventValue) -> bool {
    let size = egui::vec2(control.width, ui.spacing().interact_size.y);
    let row = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let sort = value.label();
        let width = control.width * if *value == EventValue::Nothing { 1.0 } else { SORT_SHARE };
        let sorts = || EventValue::sorts().map(|it| (it.label().to_owned(), it.label() == sort, it)).into();
        let picked = dropdown(ui, &format!("{} type", control.label), sort, width, |ui| options(ui, sorts()));
        if let Some(picked) = picked.filter(|picked| picked.label() != sort) {
            *value = picked;
            return true;
        }
        let inner = Control { width: control.width - width - 2.0, ..control };
        value.content().is_some_and(|content| inner.show(ui, cx, content))
    });
    row.inner
}
