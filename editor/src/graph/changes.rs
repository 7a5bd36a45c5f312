//! Marks what differs from the version that the graph is being compared with.

use eframe::egui::{Align2, Color32, Pos2, Rect, Ui, Vec2, vec2};
use limber_document::{Part, Spot};

use super::Drawing;
use crate::comparison::Comparison;
use crate::context::Context;
use crate::theme;

/// A tooltip lists this many changes.
const MOST_TOLD: usize = 8;

impl Drawing<'_> {
    pub(super) fn changes(&self, ui: &Ui, cx: &Context<'_>) {
        let Some(comparison) = cx.comparison else { return };
        // A result node stands for its whole canvas, where the changes are in sight.
        let holds_more = |spot: &Spot| !matches!(spot, Spot::Box(scope) if !matches!(scope.part(), Some(Part::Entry | Part::Global)));
        let boxes = self.scene.shapes.iter().filter(|(spot, _)| holds_more(spot));
        let boxes = boxes.map(|(spot, shape)| (spot.clone(), shape.area.center_bottom() + Vec2::Y * 3.0));
        // A problem's badge is on the arrow's other side.
        let beside = |(middle, along): (Pos2, Vec2)| middle + along.rot90() * vec2(32.0, 13.0);
        let arrows =
            self.scene.arrows.iter().map(|arrow| (arrow.key.clone().into(), beside(arrow.line.middle())));
        for (spot, at) in boxes.chain(arrows) {
            let area = Rect::from_center_size(at, vec2(54.0, 16.0));
            let Some((word, color)) = mark(comparison, &spot).filter(|_| self.surface.in_sight(area)) else {
                continue;
            };
            self.surface.fill(area, 8.0, color);
            self.surface.text(area, Align2::CENTER_CENTER, word, theme::SMALL_SIZE, theme::colors().frame);
            let title = || spot.key().map_or_else(|| spot.to_string(), |key| cx.document.title(key));
            self.surface
                .label(ui, area, (&spot, "change"), || format!("{} is {word}", title()))
                .on_hover_ui(|ui| tell(ui, comparison, &spot));
        }
    }
}

/// The word and the colour for something that differs.
pub fn mark(comparison: &Comparison, spot: &Spot) -> Option<(&'static str, Color32)> {
    let mut changes = comparison.at(spot).peekable();
    changes.peek()?;
    let is_new = changes.any(|change| change.is_addition && Some(&change.key) == spot.key());
    Some(if is_new { ("new", theme::colors().good) } else { ("changed", theme::colors().selected) })
}

pub fn tell(ui: &mut Ui, comparison: &Comparison, spot: &Spot) {
    comparison.at(spot).take(MOST_TOLD).for_each(|change| drop(ui.label(change.to_string())));
}
