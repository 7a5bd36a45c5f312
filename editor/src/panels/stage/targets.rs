//! The handles of target parameters, and the path of a warp.

use eframe::egui::{Stroke, Ui};
use glam::{Quat, Vec3};
use limber_document::kinds::Kind;
use limber_document::{Document, Key, Scope};
use limber_runtime::{Target, Value};

use crate::context::Context;
use crate::preview::Control;
use crate::theme;
use crate::viewport::{Grip, Handle, Pen};

/// How far from a target on the ground the handle for its facing is, in metres.
const FACING_ARM: f32 = 0.7;

/// The target parameters that are set, each with its place in the world.
pub fn placed<'a>(cx: &Context<'a>) -> Vec<(&'a Key, Vec3, Quat)> {
    let targets =
        cx.document.children(&Scope::Parameters).filter(|(_, item)| matches!(item.kind, Kind::Target(_)));
    let place = |key| match cx.preview.value(key)? {
        Value::Target(Target::World(at, turn)) => Some((key, at, turn)),
        _ => None,
    };
    targets.filter_map(|(key, _)| place(key)).collect()
}

/// Whether a parameter is a place to go to.
fn feeds_a_warp(document: &Document, parameter: &Key) -> bool {
    let nodes = document.readers(parameter).into_iter();
    let mut served = nodes.filter_map(|node| document.item(document.served_by(node)));
    served.any(|item| matches!(item.kind, Kind::TargetWarp(_) | Kind::OrientationWarp(_)))
}

pub fn show(ui: &Ui, cx: &mut Context<'_>, pen: &Pen) {
    let (colors, path) = (&theme::colors().scene, &cx.preview.scene.warp_path);
    if cx.preview.clip.is_none() {
        pen.dashed(&path.unwarped, Stroke::new(1.5, theme::colors().weak));
        pen.line(&path.warped, Stroke::new(2.5, colors.bone));
    }
    for (key, mut at, mut turn) in placed(cx) {
        let (id, label, grounded) =
            (ui.id().with(key), cx.document.title(key), feeds_a_warp(cx.document, key));
        let grip = if grounded { Grip::Ground } else { Grip::Free };
        let handle = Handle { id, label: &label, tagged: true, grip, color: colors.heat };
        let mut moved = false;
        if grounded {
            let mut tip = at + turn * Vec3::Z * FACING_ARM;
            pen.arrow(at, (tip - at) * 0.9, colors.heat);
            let facing = Handle {
                id: id.with("facing"),
                label: &format!("Facing of {label}"),
                tagged: false,
                ..handle
            };
            if pen.handle(ui, &facing, &mut tip, None) {
                (turn, moved) = (Quat::from_rotation_y((tip.x - at.x).atan2(tip.z - at.z)), true);
            }
        } else if turn != Quat::IDENTITY {
            Vec3::AXES
                .into_iter()
                .zip(colors.axes)
                .for_each(|(axis, color)| pen.arrow(at, turn * axis * 0.2, color));
        }
        if pen.handle(ui, &handle, &mut at, (!grounded).then_some(&mut turn)) || moved {
            cx.control(Control::Set(key.clone(), Value::Target(Target::World(at, turn))));
        }
    }
}
