//! The world's axes in the bottom left corner, whose ends turn the camera.

use eframe::egui::{self, Align2, FontId, Rect, Response, Sense, Stroke, Ui, vec2};
use egui_phosphor::regular as glyph;
use glam::Vec3;

use super::SceneColors;
use super::camera::{Camera, View};
use crate::theme;

const LENGTH: f32 = 22.0;
const BALL: f32 = 7.0;

/// The side of a character that faces `forward` which is seen from the end of an axis.
fn side(axis: Vec3, forward: Vec3) -> &'static str {
    let (ahead, left) = (axis.dot(forward), axis.dot(Vec3::Y.cross(forward)));
    match axis.y {
        1.0 => "Top",
        -1.0 => "Bottom",
        _ if ahead > left.abs() => "Front",
        _ if -ahead > left.abs() => "Back",
        _ if left > 0.0 => "Left",
        _ => "Right",
    }
}

fn button(ui: &Ui, area: Rect, id: egui::Id, label: &str) -> Response {
    let response = ui.interact(area, id, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(label)
}

/// A click on an end looks from there, or from the opposite end if the camera is there already.
pub(super) fn show(
    ui: &Ui,
    id: egui::Id,
    camera: &mut Camera,
    view: &View,
    forward: Vec3,
    colors: &SceneColors,
) {
    let (painter, center) = (ui.painter_at(view.rect), view.rect.left_bottom() + vec2(38.0, -36.0));
    let mut ends = Vec::new();
    for ((axis, letter), color) in Vec3::AXES.into_iter().zip(["X", "Y", "Z"]).zip(colors.axes) {
        for (axis, letter) in [(axis, letter), (Vec3::ZERO - axis, "")] {
            ends.push((view.rotation.inverse() * axis, axis, letter, color));
        }
    }
    ends.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    let mut along = None;
    for (seen, axis, letter, color) in ends {
        let (at, is_faced) = (center + vec2(seen.x, -seen.y) * LENGTH, seen.z > 0.9999);
        along = along.or(is_faced.then(|| side(axis, forward)));
        // The end behind the one that is faced cannot be clicked.
        if seen.z < -0.9999 {
            continue;
        }
        let target = if is_faced { Vec3::ZERO - axis } else { axis };
        let (area, label) =
            (Rect::from_center_size(at, egui::Vec2::splat(2.0 * BALL)), side(target, forward));
        let end = button(ui, area, id.with(axis.to_array().map(f32::to_bits)), &format!("{label} view"));
        let color = color.gamma_multiply(if end.hovered() { 1.0 } else { 0.8 + 0.2 * seen.z });
        if letter.is_empty() {
            painter.circle(at, BALL - 2.0, color.gamma_multiply(0.3), Stroke::new(1.0, color));
        } else {
            painter.line_segment([center, at], Stroke::new(1.5, color));
            painter.circle_filled(at, BALL, color);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                letter,
                FontId::proportional(theme::SMALL_SIZE),
                colors.sky,
            );
        }
        if end.clicked() {
            camera.look_from(target);
        }
    }

    let (icon, label) = match camera.is_orthographic() {
        true => (glyph::SQUARE, "Switch to perspective"),
        false => (glyph::PERSPECTIVE, "Switch to orthographic"),
    };
    let area = Rect::from_center_size(center + vec2(42.0, 22.0), egui::Vec2::splat(theme::ROW_HEIGHT));
    let switch = button(ui, area, id.with("projection"), label);
    let color = if switch.hovered() { theme::colors().strong } else { theme::colors().text };
    painter.text(area.center(), Align2::CENTER_CENTER, icon, FontId::proportional(theme::BODY_SIZE), color);
    let font = FontId::proportional(theme::SMALL_SIZE);
    painter.text(
        area.right_center(),
        Align2::LEFT_CENTER,
        along.unwrap_or_default(),
        font,
        theme::colors().text,
    );
    if switch.clicked() {
        camera.switch_projection();
    }
}
