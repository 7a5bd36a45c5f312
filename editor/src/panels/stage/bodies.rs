//! A ragdoll drawn over the character, where a body is clicked and its capsule dragged.

use eframe::egui::{Pos2, Stroke, Ui};
use glam::{Affine3A, Mat4, Quat, Vec3};
use limber_document::kinds::{Kind, Ragdoll, RagdollBody};
use limber_document::{Document, Key};

use crate::context::Context;
use crate::preview::Control;
use crate::theme;
use crate::viewport::{Grip, Handle, Pen, Scene};

/// The ragdoll to draw: the one in the inspector, or the one that the node there uses.
pub fn inspected<'a>(document: &'a Document, key: Option<&'a Key>) -> Option<(&'a Key, &'a Ragdoll)> {
    let key = match &document.item(key?)?.kind {
        Kind::PoweredRagdoll(node) => node.ragdoll.get()?,
        _ => key?,
    };
    Some((key, document.get::<Ragdoll>(key)?))
}

/// A body as the character stands now.
struct Posed<'a> {
    index: usize,
    body: &'a RagdollBody,
    joint: usize,
    /// From its settings to the world.
    frame: Affine3A,
}

impl Posed<'_> {
    fn ends(&self) -> [Vec3; 2] {
        [self.body.from, self.body.to].map(|end| self.frame.transform_point3(end))
    }
}

/// How far the pose has turned a joint from the rest pose, with its place now.
fn frame_of(scene: &Scene<'_>, joint: usize) -> Option<Affine3A> {
    let (skeleton, now) = (&scene.model.skeleton, Mat4::from(scene.world) * *scene.joints.get(joint)?);
    let rest = skeleton.rest_pose().model_transform(skeleton, joint).to_scale_rotation_translation().1;
    let (_, turn, at) = now.to_scale_rotation_translation();
    Some(Affine3A::from_rotation_translation((turn * rest.conjugate()).normalize(), at))
        .filter(Affine3A::is_finite)
}

/// `click` selects the body under it.
pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, click: Option<Pos2>) {
    let Some((key, ragdoll)) = inspected(cx.document, cx.focus.inspected()) else { return };
    let pose = |(index, body): (usize, _)| {
        let body: &RagdollBody = body;
        let joint = scene.model.skeleton.find(&body.joint)?;
        Some(Posed { index, body, joint, frame: frame_of(scene, joint)? })
    };
    let posed: Vec<Posed<'_>> = ragdoll.bodies.iter().enumerate().filter_map(pose).collect();
    let editing = cx.focus.inspected() == Some(key);
    let selected = cx.preview.body_of(key).filter(|_| editing);
    for it in &posed {
        let color = match it.body.animated {
            _ if selected == Some(it.index) => scene.colors.heat,
            true => theme::colors().weak,
            false => scene.colors.bone,
        };
        pen.capsule(it.ends(), it.body.radius, color.gamma_multiply(0.2), Stroke::new(1.0, color));
    }
    if let Some(it) = posed.iter().find(|it| selected == Some(it.index)) {
        let mut above = scene.model.body().skeleton.holders(it.joint).skip(1);
        let parent = above.find_map(|joint| posed.iter().find(|other| other.joint == joint));
        parent.filter(|_| !it.body.animated).inspect(|parent| limits(pen, scene, it, parent));
        drag_ends(ui, cx, pen, key, it);
    }

    let depth = |it: &Posed<'_>| Some((it.index, pen.depth_of_capsule(it.ends(), it.body.radius, click?)?));
    let nearest = posed.iter().filter(|_| editing).filter_map(depth).min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.inspect(|&(index, _)| cx.control(Control::SelectBody(key.clone(), index)));
}

/// A fan for each limit, which stays with the parent while the body swings in it.
fn limits(pen: &Pen, scene: &Scene<'_>, it: &Posed<'_>, parent: &Posed<'_>) {
    let body = it.body;
    let [twist, bend, side] = body.limit_axes(scene.model, it.joint);
    let (origin, length) =
        (Vec3::from(it.frame.translation), (body.from + body.to).length().max(3.0 * body.radius));
    let along = (body.from + body.to).normalize_or(Vec3::Y) * 0.8 * length;
    let fans =
        [(bend, along, &body.bend), (side, along, &body.side), (twist, side * 0.3 * length, &body.twist)];
    for ((axis, arm, limit), color) in fans.into_iter().zip(scene.colors.axes) {
        let degrees = (0..=20).map(|step| limit.min + (limit.max - limit.min) * step as f32 / 20.0);
        let rim = degrees.map(|degrees| {
            origin + parent.frame.transform_vector3(Quat::from_axis_angle(axis, degrees.to_radians()) * arm)
        });
        let outline: Vec<Vec3> = [origin].into_iter().chain(rim).chain([origin]).collect();
        pen.fan(&outline, color.gamma_multiply(0.25));
        pen.line(&outline, Stroke::new(1.0, color));
    }
}

fn drag_ends(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, key: &Key, it: &Posed<'_>) {
    for (end, (mut at, label)) in
        it.ends().into_iter().zip(["Start of the capsule", "End of the capsule"]).enumerate()
    {
        let handle = Handle {
            id: ui.id().with(label),
            label,
            tagged: false,
            grip: Grip::Free,
            color: theme::colors().scene.heat,
        };
        if pen.handle(ui, &handle, &mut at, None) {
            let (key, index) = (key.clone(), it.index);
            let moved = (it.frame.inverse().transform_point3(at) * 1000.0).round() / 1000.0 + 0.0;
            cx.edit("Move capsule", move |edit| {
                edit.update(&key, |ragdoll: &mut Ragdoll| {
                    if let Some(body) = ragdoll.bodies.get_mut(index) {
                        *[&mut body.from, &mut body.to][end] = moved;
                    }
                })
            });
        }
    }
}
