//! What egui draws over the rendered image: bones and names.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};

use super::camera::View;
use super::{Scene, SceneColors};

/// Draws every bone if `all` is set, and the highlighted joint with its name in any case.
pub(super) fn skeleton(painter: &Painter, view: &View, scene: &Scene, all: bool) {
    let (skeleton, colors) = (&scene.model.skeleton, &scene.colors);
    let place =
        |joint: usize| view.project(scene.world.transform_point3(scene.joints.get(joint)?.w_axis.truncate()));
    let outline = Stroke::new(1.0, colors.sky);
    for joint in (0..skeleton.len()).filter(|_| all) {
        let Some(tip) = place(joint) else { continue };
        let color = |joint: usize| {
            let weight = scene.joint_weights.and_then(|weights| weights.get(joint)).copied().unwrap_or(0.0);
            colors.bone.lerp_to_gamma(colors.heat, weight.clamp(0.0, 1.0))
        };
        if let Some((parent, base)) = skeleton.parent(joint).and_then(|parent| Some((parent, place(parent)?)))
        {
            if skeleton.parent(parent).is_none() {
                // A root mostly lies on the ground, far from the body, and a full bone would hide the legs.
                painter.line_segment([base, tip], Stroke::new(1.0, color(parent).gamma_multiply(0.5)));
            } else {
                painter.add(bone(base, tip, color(parent), outline));
            }
        }
        painter.circle(tip, 2.0, color(joint), outline);
    }
    if let Some(joint) = scene.highlighted_joint.filter(|&joint| joint < skeleton.len())
        && let Some(center) = place(joint)
    {
        painter.circle(center, 4.5, colors.heat, Stroke::new(1.5, colors.sky));
        tag(painter, center, &skeleton.names()[joint], colors);
    }
}

/// A kite that is widest near its base, which shows the way that the hierarchy runs.
fn bone(base: Pos2, tip: Pos2, fill: Color32, outline: Stroke) -> Shape {
    let length = base.distance(tip);
    if length < 4.0 {
        return Shape::Noop;
    }
    let across = (tip - base).normalized().rot90() * (0.08 * length).clamp(1.5, 5.0);
    let widest = base.lerp(tip, 0.2);
    // The point is cut off, since the outline of so sharp a corner would shoot far past it.
    let corners = vec![base, widest + across, tip + 0.2 * across, tip - 0.2 * across, widest - across];
    Shape::convex_polygon(corners, fill, outline)
}

/// The trail as a plain line, for when there is no GPU to draw it.
pub(super) fn trail(painter: &Painter, view: &View, scene: &Scene) {
    for pair in scene.trail.windows(2) {
        if let (Some(from), Some(to)) = (view.project(pair[0]), view.project(pair[1])) {
            painter.line_segment([from, to], Stroke::new(2.0, scene.colors.trail));
        }
    }
}

/// A name beside a point, on a plate that keeps it legible over the character.
pub(super) fn tag(painter: &Painter, point: Pos2, text: &str, colors: &SceneColors) {
    let galley =
        painter.layout_no_wrap(text.to_owned(), FontId::proportional(crate::theme::SMALL_SIZE), colors.trail);
    let rect = Align2::LEFT_CENTER.anchor_size(point + vec2(16.0, 0.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 2.0)), 3.0, colors.sky.gamma_multiply(0.85));
    painter.galley(rect.min, galley, colors.trail);
}
