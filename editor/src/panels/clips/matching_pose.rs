//! Adjusting the pose in which the character is matched to a file's skeleton, joint by joint.

use std::collections::BTreeMap;

use eframe::egui::{self, DragValue, Ui};
use egui_phosphor::regular as glyph;
use glam::Vec3;
use limber_import::{Model, Transfer};

use crate::context::Context;
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{menu, options};
use crate::widgets::form::line;
use crate::widgets::{joint_pick, named, tool};

/// `turns` has the degrees of each adjusted joint.
pub fn show(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    model: &Model,
    transfer: &Transfer,
    turns: &mut BTreeMap<String, Vec3>,
) {
    let mut is_shown = cx.preview.clip.as_ref().is_some_and(|clip| clip.shows_matching_pose());
    let help = "Show the character beside the file's skeleton, in the pose that the two are matched in. Turn joints \
                until they stand alike, and every clip of the file follows.";
    let check =
        |ui: &mut Ui, _| named(ui.add(egui::Checkbox::without_text(&mut is_shown)), "Show the matching pose");
    if line(ui, "Show", help, check).changed() {
        cx.control(Control::ShowMatchingPose(is_shown));
    }

    let mut removed = None;
    for (joint, degrees) in turns.iter_mut() {
        let row = ui.scope(|ui| {
            line(ui, joint, "Degrees about the character's X, Y and Z.", |ui, width| {
                let size = [
                    (width - theme::ROW_HEIGHT - 12.0) / 3.0 - ui.spacing().item_spacing.x,
                    theme::ROW_HEIGHT,
                ];
                for (angle, axis) in degrees.as_mut().iter_mut().zip(["X", "Y", "Z"]) {
                    let drag =
                        DragValue::new(angle).range(-180.0..=180.0).speed(0.5).max_decimals(1).suffix("°");
                    named(
                        ui.add_sized(size, drag.update_while_editing(false)),
                        &format!("Turn {joint} about {axis}"),
                    );
                }
                if tool(ui, glyph::TRASH, &format!("Do not turn {joint}")).clicked() {
                    removed = Some(joint.clone());
                }
            });
        });
        if let Some(joint) = model.skeleton.find(joint).filter(|_| row.response.contains_pointer()) {
            cx.control(Control::HighlightJoint(joint));
        }
    }
    turns.retain(|joint, _| Some(joint) != removed.as_ref());

    let added = line(ui, "", "", |ui, _| {
        let names = model.skeleton.names().iter().zip(transfer.map());
        let free = names.filter(|(name, followed)| followed.is_some() && !turns.contains_key(*name));
        let listed = menu(&ui.button("Turn a joint…"), |ui| {
            options(ui, free.map(|(it, _)| (it.clone(), false, it.clone())).collect())
        });
        joint_pick::button(ui, "Click the joint to turn").or(listed)
    });
    if let Some(joint) = added {
        turns.entry(joint).or_default();
        cx.control(Control::ShowMatchingPose(true));
    }
}
