//! The joints and the rate of poses of a character that is far away.

use eframe::egui::{Checkbox, CollapsingHeader, DragValue, Response, Ui};
use limber_document::far::{FarJoints, FineJoints};
use limber_document::sources::ImportSettings;
use limber_import::Model;
use limber_runtime::parts::FarDef;
use limber_runtime::{Detail, Skeleton};

use crate::context::Context;
use crate::preview::Control;
use crate::theme;
use crate::widgets::form::line;
use crate::widgets::{self, named, text};

const INDENT: f32 = 6.0;
/// Deeper joints are not indented further, so that their names stay in sight.
const MOST_INDENTS: usize = 14;

/// Joints that are to be animated, or left out.
struct Choice {
    joints: Vec<usize>,
    is_animated: bool,
}

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, model: &Model) {
    CollapsingHeader::new("Far characters").show_unindented(ui, |ui| settings(ui, cx, model));
}

fn settings(ui: &mut Ui, cx: &mut Context<'_>, model: &Model) {
    let mut import = cx.document.sources().import.clone();
    let far = FarJoints::new(cx.document, model);
    let animated = far.animated();

    let mut is_shown = cx.preview.view.detail == Detail::Far;
    if ui.checkbox(&mut is_shown, "Preview as a far character").changed() {
        cx.control(Control::Detail(if is_shown { Detail::Far } else { Detail::Full }));
    }
    rate(ui, &mut import);
    let help = "The others keep their rest pose, and move with their parents.";
    let count = animated.iter().filter(|&&it| it).count();
    line(ui, "Animates", help, |ui, _| ui.label(format!("{count} of {} joints", animated.len())));
    let of_groups = groups(ui, &far, &animated);
    let of_joints = CollapsingHeader::new("Each joint")
        .show_unindented(ui, |ui| joints(ui, cx, &model.skeleton, &animated))
        .body_returned;
    if let Some(Choice { joints, is_animated }) = of_groups.or(of_joints.flatten()) {
        import.far_joints = far.choose(&joints, is_animated);
    }
    if !import.far_joints.is_empty() && ui.button("Guess the far joints").clicked() {
        import.far_joints.clear();
    }
    if import != cx.document.sources().import {
        cx.edit("Change far characters", move |edit| {
            edit.set_import(import);
            Ok(())
        });
    }
}

fn rate(ui: &mut Ui, import: &mut ImportSettings) {
    let help =
        "How often a far character is posed. Its states, events and root motion still go on in every frame.";
    line(ui, "Poses a second", help, |ui, _| {
        let mut rate = import.far_pose_rate();
        let drag = DragValue::new(&mut rate).range(FarDef::RATES).speed(0.1).max_decimals(1);
        let field = ui.add_sized([72.0, theme::ROW_HEIGHT], drag.update_while_editing(false));
        if named(field, "Far poses a second").changed() {
            import.far_rate = (rate != FarDef::USUAL_RATE).then_some(rate);
        }
    });
}

fn groups(ui: &mut Ui, far: &FarJoints<'_>, animated: &[bool]) -> Option<Choice> {
    let mut choice = None;
    for group in FineJoints::ALL {
        let joints: Vec<usize> = far.members(group).collect();
        if joints.is_empty() {
            continue;
        }
        let count = joints.iter().filter(|&&joint| animated[joint]).count();
        let mut is_animated = count == joints.len();
        let is_mixed = count > 0 && !is_animated;
        let label = format!("{} ({})", name_of(group), joints.len());
        if ui.add(Checkbox::new(&mut is_animated, label).indeterminate(is_mixed)).changed() {
            choice = Some(Choice { joints, is_animated });
        }
    }
    choice
}

fn name_of(group: FineJoints) -> &'static str {
    match group {
        FineJoints::Fingers => "Fingers",
        FineJoints::Toes => "Toes",
        FineJoints::FaceAndHair => "Face and hair",
        FineJoints::Twists => "Twist joints",
        FineJoints::Helpers => "Joints without skin",
    }
}

fn joints(ui: &mut Ui, cx: &mut Context<'_>, skeleton: &Skeleton, animated: &[bool]) -> Option<Choice> {
    let prefix = text::shared_prefix(skeleton.names());
    let all: Vec<usize> = (0..skeleton.len()).collect();
    let mut choice = None;
    widgets::even_rows(ui, &all, |ui, &joint| {
        let mut is_animated = animated[joint];
        let row = joint_row(ui, skeleton, joint, prefix, &mut is_animated);
        if row.hovered() {
            cx.control(Control::HighlightJoint(joint));
        }
        if row.changed() {
            choice = Some(Choice { joints: vec![joint], is_animated });
        }
    });
    choice
}

fn joint_row(
    ui: &mut Ui,
    skeleton: &Skeleton,
    joint: usize,
    prefix: &str,
    is_animated: &mut bool,
) -> Response {
    let ancestors = std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint));
    let name = &skeleton.names()[joint];
    let row = ui.horizontal(|ui| {
        ui.set_height(theme::ROW_HEIGHT);
        ui.add_space(INDENT * ancestors.take(MOST_INDENTS).count() as f32);
        ui.checkbox(is_animated, text::without(name, prefix))
    });
    named(row.inner, &format!("Animate {name} when far"))
}
