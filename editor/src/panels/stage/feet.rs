//! The pins of a selected foot lock, with a handle for how far they may be dragged, and a stride warp's stride.

use std::f32::consts::TAU;

use eframe::egui::{Stroke, Ui};
use glam::{Affine3A, Vec3};
use limber_document::Key;
use limber_document::kinds::FootLock;
use limber_runtime::Instance;
use limber_runtime::parts::{FootPin, Grip as FootGrip};

use crate::context::Context;
use crate::theme;
use crate::viewport::{Grip, Handle, Pen};

/// The radius of a pin's mark, as a share of how far it may be dragged.
const MARK: f32 = 0.2;
/// The length that stands for a stride as animated, in metres.
const STRIDE: f32 = 0.5;

pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, world: Affine3A) {
    let instance = cx.preview.character.instance.as_ref().filter(|_| cx.preview.clip.is_none());
    let Some((instance, key)) = instance.zip(cx.focus.inspected().cloned()) else { return };
    match cx.document.get::<FootLock>(&key) {
        Some(node) => pins(ui, cx, pen, instance, (key, node.max_drag), world),
        None => stride(pen, instance, &key, world),
    }
}

fn circle(centre: Vec3, radius: f32) -> Vec<Vec3> {
    let point = |step: u8| Vec3::Z.rotate_y(f32::from(step) * TAU / 32.0);
    (0..=32).map(|step| centre + point(step) * radius).collect()
}

fn pins(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, instance: &Instance, node: (Key, f32), world: Affine3A) {
    let ((key, max_drag), colors) = (node, theme::colors());
    let feet = instance.locked_feet().into_iter().filter(|foot| foot.key == key.id());
    let mut first = None;
    for FootPin { grip, heel, ball, offset, .. } in feet.map(|foot| foot.pin) {
        let at = if grip == FootGrip::Heel { heel } else { ball };
        let animated = at - world.transform_vector3(offset.shift);
        let color = match grip {
            FootGrip::Free => colors.weak,
            FootGrip::Dragged => colors.warning,
            FootGrip::Heel | FootGrip::Ball => colors.good,
        };
        pen.line(&[animated, at], Stroke::new(2.0, color));
        if grip != FootGrip::Free {
            pen.fan(&circle(at, MARK * max_drag), color.gamma_multiply(0.7));
            pen.dashed(&circle(animated, max_drag), Stroke::new(1.5, color));
        }
        first = first.or(Some(animated));
    }
    let Some(centre) = first else { return };
    let mut rim = centre + pen.bearings()[0] * max_drag;
    let (id, color) = (ui.id().with(&key), colors.scene.heat);
    let handle = Handle { id, label: "Max drag", tagged: false, grip: Grip::Ground, color };
    if pen.handle(ui, &handle, &mut rim, None) {
        let radius = (((rim - centre).with_y(0.0).length() * 1000.0).round() / 1000.0).max(0.01);
        cx.edit("Change max drag", move |edit| {
            edit.update(&key, |node: &mut FootLock| node.max_drag = radius)
        });
    }
}

/// The stride as animated, dashed, beside the warped one.
fn stride(pen: &Pen, instance: &Instance, key: &Key, world: Affine3A) {
    let colors = theme::colors();
    for stride in instance.warped_strides().into_iter().filter(|stride| stride.key == key.id()) {
        let (centre, along) =
            (Vec3::from(world.translation), world.transform_vector3(stride.travel) * STRIDE);
        let beside = centre + along.cross(Vec3::Y) * 0.15;
        pen.dashed(&[beside - along, beside + along], Stroke::new(1.5, colors.weak));
        for way in [along, -along] {
            pen.arrow(centre, way * stride.scale, colors.scene.bone);
        }
    }
}
