//! The dataset's sockets on the character: a mark for each, and the gizmo of the selected one.

use eframe::egui::{self, Rect, Sense, Stroke, Ui};
use glam::{Mat4, Quat, Vec3};
use limber_document::kinds::JointSocket;

use crate::context::Context;
use crate::preview::Control;
use crate::viewport::{Pen, Scene};
use crate::widgets::named;

/// From a socket's position, which is in metres, to the world.
fn frame_of(scene: &Scene<'_>, socket: &JointSocket) -> Option<Mat4> {
    let placed = socket.placed(&scene.model.skeleton)?;
    let joint = Mat4::from(scene.world) * *scene.joints.get(usize::from(placed.joint))?;
    let frame = joint * Mat4::from_scale(Vec3::splat(placed.scale / socket.scale));
    Some(frame).filter(|frame| frame.is_finite() && frame.determinant().is_normal())
}

/// With `marks`, the other sockets are shown too, and can be clicked.
pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, marks: bool) {
    let (dataset, selected) = (&cx.preview.dataset, cx.preview.view.selected_socket);
    let sockets = cx.document.joint_sockets(dataset);
    for (place, (_, socket)) in sockets.iter().enumerate().filter(|it| marks && Some(it.0) != selected) {
        let at =
            frame_of(scene, socket).and_then(|frame| pen.project(frame.transform_point3(socket.position)));
        let Some(at) = at.filter(|&at| pen.area().contains(at)) else { continue };
        let area = Rect::from_center_size(at, egui::Vec2::splat(9.0));
        ui.painter().rect(
            area,
            1.0,
            scene.colors.sky,
            Stroke::new(1.5, scene.colors.heat),
            egui::StrokeKind::Inside,
        );
        let mark = ui.interact(area, ui.id().with(("socket", place)), Sense::click());
        if named(mark, &format!("Mark of {}", socket.name)).on_hover_text(&socket.name).clicked() {
            cx.control(Control::SelectSocket(Some(place)));
        }
    }

    let Some((place, &(_, socket))) = selected.and_then(|place| Some((place, sockets.get(place)?))) else {
        return;
    };
    let Some(frame) = frame_of(scene, socket) else { return };
    let joint_turn: Quat = frame.to_scale_rotation_translation().1.normalize();
    let before = (frame.transform_point3(socket.position), joint_turn * socket.turn());
    let (mut position, mut rotation) = before;
    if pen.gizmo(ui, &socket.name, &mut position, &mut rotation) {
        let (mut moved, dataset) = (socket.clone(), dataset.clone());
        if position != before.0 {
            let exact = socket.position + frame.inverse().transform_vector3(position - before.0);
            moved.position = (exact * 1e4).round() / 1e4 + 0.0;
        }
        if rotation != before.1 {
            moved.set_turn(joint_turn.inverse() * rotation);
        }
        cx.edit("Place socket", move |edit| edit.set_socket(&dataset, place, Some(moved)));
    }
}
