//! The lane of the clips that have been cut from a take.

use eframe::egui::{self, Align2, Rect, Sense, Ui, pos2};

use super::ruler::{GUTTER, LANE, Scale, small};
use crate::context::{Action, Context};
use crate::theme;
use crate::widgets::{named, text};

/// Each cut of a take of this `duration`, with its start and its end.
pub fn of<'a>(cx: &Context<'a>, take: &str, duration: f32) -> Vec<(&'a String, [f32; 2])> {
    cx.document.cuts_of(take).map(|cut| (cut, cx.document.markup_of(cut).span(duration))).collect()
}

/// A click on one goes to it.
pub fn show(ui: &Ui, cx: &mut Context<'_>, scale: Scale, top: f32, cuts: &[(&String, [f32; 2])]) {
    let (colors, painter) = (theme::colors(), ui.painter_at(scale.area));
    if !cuts.is_empty() {
        let title = pos2(scale.area.left() - GUTTER + 8.0, top + LANE / 2.0);
        ui.painter().text(title, Align2::LEFT_CENTER, "Cuts", small(), colors.weak);
    }
    for &(cut, [start, end]) in cuts {
        let bar = Rect::from_x_y_ranges(scale.x(start)..=scale.x(end), top + 3.0..=top + LANE - 3.0);
        let bar = bar.intersect(scale.area);
        if !bar.is_positive() {
            continue;
        }
        painter.rect(bar, 3.0, colors.selected_fill, (1.0, colors.canvas), egui::StrokeKind::Inside);
        let name = text::fitted(&painter, cut, &small(), bar.width() - 4.0);
        painter.text(bar.center(), Align2::CENTER_CENTER, name, small(), colors.text);
        let response = named(ui.interact(bar, ui.id().with(cut), Sense::click()), &format!("Cut {cut}"));
        if response.on_hover_text(cut).clicked() {
            cx.act(Action::InspectClip(cut.clone()));
        }
    }
}
