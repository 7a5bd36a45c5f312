//! The inspected node's chains and colliders over the character, where they are clicked and dragged.

use eframe::egui::{Color32, Pos2, Stroke, Ui};
use glam::{Affine3A, Mat3, Vec3};
use limber_document::Key;
use limber_document::kinds::{SpringBones, SpringChain, SpringCollider, SpringShape};

use super::Chosen;
use crate::context::Context;
use crate::theme;
use crate::viewport::{Grip, Handle, Pen, Scene};

/// Half the side of the square that stands for a plane, and the length of its normal, in metres.
const PLANE_SIZE: f32 = 0.3;

/// `click` chooses what is under it. The model's own springs are only shown.
pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, click: Option<Pos2>) {
    let Some((key, node)) =
        cx.focus.inspected().and_then(|key| Some((key, cx.document.get::<SpringBones>(key)?)))
    else {
        return;
    };
    let Some(model) = cx.model().filter(|model| model.skeleton.len() == scene.joints.len()) else { return };
    let (whole, chosen) = (node.with_model_springs(model), Chosen::of(ui, key));
    let color = |this: Chosen, usual: Color32| if chosen == Some(this) { scene.colors.heat } else { usual };

    let (mut colliders_hit, mut chains_hit) = (Vec::new(), Vec::new());
    for (index, collider) in whole.colliders.iter().enumerate() {
        let Some(posed) = Posed::of(scene, collider) else { continue };
        let this = Chosen::Collider(index);
        posed.draw(pen, color(this, scene.colors.bone));
        if index < node.colliders.len() {
            colliders_hit.extend(click.and_then(|at| Some((this, posed.depth(pen, at)?))));
            if chosen == Some(this) && !key.is_included() {
                posed.handles(ui, cx, pen, key, index);
            }
        }
    }
    for (index, chain) in whole.chains.iter().enumerate() {
        let this = Chosen::Chain(index);
        let color = color(this, theme::colors().good);
        for (ends, radius) in bones(scene, chain) {
            // The dark edge keeps it in sight on a character of its own colour.
            pen.line(&ends, Stroke::new(4.5, scene.colors.sky));
            pen.line(&ends, Stroke::new(2.0, color));
            pen.capsule([ends[1]; 2], radius.max(0.004), color.gamma_multiply(0.25), Stroke::new(1.0, color));
            chains_hit.extend(click.and_then(|at| Some((this, pen.depth_of_capsule(ends, radius, at)?))));
        }
    }
    // Chains are drawn on top, and are the smaller targets.
    let nearest = |hits: Vec<(Chosen, f32)>| hits.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
    match nearest(chains_hit).or(nearest(colliders_hit)) {
        Some((Chosen::Chain(index), _)) if index >= node.chains.len() => {
            let text = "That chain is the model's own. Press Copy them to edit, in the inspector.";
            cx.act(crate::context::Action::Notice(text.into()));
        }
        Some((hit, _)) => Chosen::set(ui, key, Some(hit)),
        None => {}
    }
}

fn in_world(scene: &Scene<'_>, joint: usize) -> Affine3A {
    scene.world * Affine3A::from_mat4(scene.joints[joint])
}

/// The ends of each bone, with its tail's radius.
fn bones(scene: &Scene<'_>, chain: &SpringChain) -> impl Iterator<Item = ([Vec3; 2], f32)> {
    chain.bones(scene.model).into_iter().map(|bone| {
        let frame = in_world(scene, bone.joint.into());
        ([frame.translation.into(), frame.transform_point3(bone.tail)], bone.settings.radius)
    })
}

/// A collider as the character stands now.
struct Posed<'a> {
    collider: &'a SpringCollider,
    /// From its settings to the world.
    frame: Affine3A,
}

impl<'a> Posed<'a> {
    fn of(scene: &Scene<'_>, collider: &'a SpringCollider) -> Option<Self> {
        let skeleton = &scene.model.skeleton;
        let joint = skeleton.find(&collider.joint)?;
        let rest = Mat3::from(skeleton.rest_pose().model_transform(skeleton, joint).matrix3);
        let frame = in_world(scene, joint) * Affine3A::from_mat3(rest.inverse());
        frame.is_finite().then_some(Self { collider, frame })
    }

    fn ends(&self) -> [Vec3; 2] {
        let SpringCollider { offset, to, shape, .. } = *self.collider;
        [offset, if shape == SpringShape::Capsule { to } else { offset }]
            .map(|end| self.frame.transform_point3(end))
    }

    fn normal(&self) -> Vec3 {
        self.frame.transform_vector3(self.collider.normal).normalize_or(Vec3::Y)
    }

    fn draw(&self, pen: &Pen, color: Color32) {
        let stroke = Stroke::new(1.0, color);
        if self.collider.shape != SpringShape::Plane {
            let fill = color.gamma_multiply(if self.collider.inside { 0.04 } else { 0.12 });
            return pen.capsule(self.ends(), self.collider.radius, fill, stroke);
        }
        let (across, along) = self.collider.normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        let corners = [across + along, across - along, -across - along, along - across, across + along]
            .map(|corner| self.frame.transform_point3(self.collider.offset + corner * PLANE_SIZE));
        pen.fan(&corners, color.gamma_multiply(0.12));
        pen.line(&corners, stroke);
        pen.arrow(self.ends()[0], self.normal() * PLANE_SIZE, color);
    }

    fn depth(&self, pen: &Pen, at: Pos2) -> Option<f32> {
        let radius =
            if self.collider.shape == SpringShape::Plane { 0.5 * PLANE_SIZE } else { self.collider.radius };
        pen.depth_of_capsule(self.ends(), radius, at)
    }

    fn handles(&self, ui: &Ui, cx: &mut Context<'_>, pen: &Pen, key: &Key, index: usize) {
        let dragged = |label: &str, mut at: Vec3| {
            let color = theme::colors().scene.heat;
            let handle = Handle { id: ui.id().with(label), label, tagged: false, grip: Grip::Free, color };
            pen.handle(ui, &handle, &mut at, None).then_some(at)
        };
        let rounded = |vector: Vec3| (vector * 1000.0).round() / 1000.0 + 0.0;
        let (inward, [from, to], mut edited) = (self.frame.inverse(), self.ends(), self.collider.clone());
        if let Some(at) = dragged("Offset of the collider", from) {
            edited.offset = rounded(inward.transform_point3(at));
        }
        if edited.uses("to")
            && let Some(at) = dragged("End of the collider", to)
        {
            edited.to = rounded(inward.transform_point3(at));
        }
        if edited.uses("normal")
            && let Some(at) = dragged("Normal of the collider", from + self.normal() * PLANE_SIZE)
        {
            edited.normal = rounded(inward.transform_vector3(at - from).normalize_or(edited.normal));
        }
        let (middle, [right, _]) = (from.midpoint(to), pen.bearings());
        if edited.uses("radius")
            && let Some(at) = dragged("Radius of the collider", middle + right * edited.radius)
        {
            edited.radius = rounded(Vec3::splat((at - middle).dot(right).max(0.01))).x;
        }
        if edited != *self.collider {
            let key = key.clone();
            cx.edit("Move collider", move |edit| {
                edit.update(&key, |node: &mut SpringBones| {
                    if let Some(collider) = node.colliders.get_mut(index) {
                        *collider = edited;
                    }
                })
            });
        }
    }
}
