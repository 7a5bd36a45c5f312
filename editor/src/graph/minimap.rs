//! The whole of a large canvas in small, to see where one is and to jump elsewhere.

use eframe::egui::{self, Pos2, Rect, Sense, StrokeKind, Ui, Vec2, emath::RectTransform};

use super::scene::Scene;
use crate::canvas::Surface;
use crate::context::Context;
use crate::{theme, widgets};

/// A canvas with fewer boxes than this needs no map.
const LEAST: usize = 12;
const SIZE: Vec2 = Vec2::new(150.0, 96.0);

/// Returns the canvas point to look at, while the user points at one.
pub(super) fn show(ui: &Ui, cx: &Context<'_>, surface: &Surface, scene: &Scene) -> Option<Pos2> {
    let (bounds, colors) = (scene.bounds().expand(30.0), theme::colors());
    let in_view =
        Rect::from_min_max(surface.on_canvas(surface.rect.min), surface.on_canvas(surface.rect.max));
    if scene.shapes.len() < LEAST || in_view.contains_rect(scene.bounds()) {
        return None;
    }
    let size = SIZE.min(surface.rect.size() * 0.45);
    let area = Rect::from_min_size(surface.rect.max - size - Vec2::splat(8.0), size);
    let to_map = RectTransform::from_to(
        bounds,
        Rect::from_center_size(area.center(), bounds.size() * (size / bounds.size()).min_elem()),
    );
    let painter = ui.painter_at(area);
    painter.rect(area, 4.0, colors.frame.gamma_multiply(0.92), (1.0, colors.outline), StrokeKind::Inside);
    for (spot, shape) in &scene.shapes {
        let live = spot.key().is_some_and(|key| cx.running(key).is_some());
        painter.rect_filled(
            to_map.transform_rect(shape.area).expand(0.3),
            1.0,
            if live { colors.live } else { colors.conduit },
        );
    }
    painter.rect_stroke(to_map.transform_rect(in_view), 0.0, (1.0, colors.selected), StrokeKind::Inside);
    let response = widgets::named(
        ui.interact(area, surface.response.id.with("minimap"), Sense::click_and_drag()),
        "Minimap",
    );
    response
        .on_hover_cursor(egui::CursorIcon::Move)
        .interact_pointer_pos()
        .map(|at| to_map.inverse() * area.clamp(at))
}
