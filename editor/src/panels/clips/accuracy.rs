//! A clip's error bound, and what the clip costs at it.

use eframe::egui::{DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::ClipCost;
use limber_document::markup::ERROR_BOUNDS;

use crate::theme;
use crate::widgets::form::line;
use crate::widgets::{named, tool};

pub const HELP: &str =
    "How far a joint or its skin may be from the source after compression. A looser bound takes less memory.";

/// A field that shows `inherited` until it is set, and can go back to that. Returns whether it was edited.
pub fn bound(ui: &mut Ui, label: &str, setting: &mut Option<f32>, inherited: f32) -> bool {
    let mut bound = setting.unwrap_or(inherited);
    let speed = f64::from(bound) * 0.01;
    let drag = DragValue::new(&mut bound).range(ERROR_BOUNDS).speed(speed).max_decimals(2).suffix(" mm");
    if named(ui.add_sized([72.0, theme::ROW_HEIGHT], drag.update_while_editing(false)), label).changed() {
        *setting = Some(bound);
        return true;
    }
    let reset = format!("Reset {}", label.to_lowercase());
    setting.take_if(|_| tool(ui, glyph::ARROW_COUNTER_CLOCKWISE, &reset).clicked()).is_some()
}

/// `cost` is `None` while the clip is being compressed.
pub fn cost(ui: &mut Ui, cost: Option<ClipCost>) {
    let (size, error) = match cost {
        Some(cost) => {
            (size(cost.bytes as f32), format!("{} of {}", distance(cost.error), distance(cost.limit)))
        }
        None => ("…".to_owned(), "…".to_owned()),
    };
    line(ui, "Size", "The memory that its keys take in a game.", |ui, _| ui.label(size));
    let help = "The furthest that it is from its source, and the furthest allowed, which grows with a skeleton of over 2 m.";
    line(ui, "Error", help, |ui, _| ui.label(error));
}

pub fn size(bytes: f32) -> String {
    match bytes / 1000.0 {
        kilobytes @ ..100.0 => format!("{kilobytes:.1} kB"),
        kilobytes @ ..1000.0 => format!("{kilobytes:.0} kB"),
        kilobytes => format!("{:.1} MB", kilobytes / 1000.0),
    }
}

pub fn distance(millimetres: f32) -> String {
    format!("{millimetres:.0$} mm", if millimetres < 10.0 { 2 } else { 0 })
}
