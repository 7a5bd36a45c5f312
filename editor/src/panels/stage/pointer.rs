//! What the pointer does to the character itself.

use eframe::egui::{self, CursorIcon, Key, Pos2, Rect, Response, Sense, Ui};
use limber_runtime::Skeleton;

use super::source::SourceSkeleton;
use crate::context::Context;
use crate::preview::{Control, Touch};
use crate::theme;
use crate::viewport::{Pen, Scene};
use crate::widgets::joint_pick;

/// How near to a joint the pointer has to be, in points.
const JOINT_REACH: f32 = 20.0;
/// How much nearer than a joint a bone has to be to win.
const JOINT_PRIORITY: f32 = 5.0;

fn joints_on_screen(pen: &Pen, scene: &Scene<'_>) -> impl Iterator<Item = (usize, Pos2)> {
    let places =
        scene.joints.iter().map(|joint| pen.project(scene.world.transform_point3(joint.w_axis.truncate())));
    places.enumerate().filter_map(|(joint, place)| Some((joint, place?)))
}

/// The joints in sight, with those that move the skin first: where a control lies on a bone, the bone is meant.
fn pickable(cx: &Context<'_>, pen: &Pen, scene: &Scene<'_>) -> Vec<(usize, Pos2)> {
    let mut joints: Vec<(usize, Pos2)> = joints_on_screen(pen, scene).collect();
    let body = cx.model().map(|model| model.body()).filter(|body| body.shows.len() == scene.joints.len());
    joints.sort_by_key(|&(joint, _)| body.is_some_and(|body| !body.shows[joint]));
    joints
}

fn highlight(ui: &Ui, cx: &mut Context<'_>, joint: usize) {
    if cx.preview.view.highlighted_joint != Some(joint) {
        ui.request_repaint();
    }
    cx.control(Control::HighlightJoint(joint));
}

/// Marks the joint under the pointer, and gives a clicked one to the field that asked.
pub fn pick_joint(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, view: &Response) {
    let (mut joints, skipped) = (pickable(cx, pen, scene), joint_pick::skipped(ui));
    joints.retain(|(joint, _)| !skipped.contains(joint));
    if let Some((joint, _)) = pick(ui, pen, &scene.model.skeleton, &joints, view) {
        highlight(ui, cx, joint);
    }
}

/// While no field asks, a click picks the bone under the pointer, or lets go of what is picked.
pub fn pick_bone(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, view: &Response) {
    let (skeleton, joints) = (&scene.model.skeleton, pickable(cx, pen, scene));
    let pointer = view.hover_pos().filter(|_| !view.dragged());
    let joint = pointer.and_then(|pointer| under(skeleton, &joints, pointer)).map(|(joint, _)| joint);
    if scene.show_skeleton {
        name_joints(ui, pen, skeleton, &joints, view);
        joint.into_iter().for_each(|joint| highlight(ui, cx, joint));
    }
    if view.clicked() {
        // A double click frames the character, and picks nothing.
        let joint = joint.filter(|_| !view.double_clicked());
        cx.control(Control::PickJoint(joint.map(|joint| skeleton.names()[joint].clone())));
        cx.control(Control::SelectSocket(None));
    }
}

/// The joint at `pointer`, or else the one whose bone is there. Of several on one spot, that is the first.
fn under(skeleton: &Skeleton, joints: &[(usize, Pos2)], pointer: Pos2) -> Option<(usize, Pos2)> {
    let mut places = vec![None; skeleton.len()];
    joints.iter().for_each(|&(joint, place)| places[joint] = Some(place));
    let bones = joints.iter().filter_map(|&(child, tip)| {
        // A root's line to the hips is no bone.
        let joint = skeleton.parent(child).filter(|&parent| skeleton.parent(parent).is_some())?;
        let base = places[joint]?;
        let along = ((pointer - base).dot(tip - base) / base.distance_sq(tip).max(1e-6)).clamp(0.0, 1.0);
        Some((joint, base, base.lerp(tip, along).distance(pointer) + JOINT_PRIORITY))
    });
    let points = joints.iter().map(|&(joint, place)| (joint, place, place.distance(pointer)));
    let near = points.chain(bones).filter(|found| found.2 < JOINT_REACH);
    near.min_by_key(|found| (4.0 * found.2).round() as u32).map(|(joint, place, _)| (joint, place))
}

/// Tells screen readers where each joint is.
fn name_joints(ui: &Ui, pen: &Pen, skeleton: &Skeleton, joints: &[(usize, Pos2)], view: &Response) {
    for &(joint, place) in joints.iter().filter(|joint| pen.area().contains(joint.1)) {
        let mark = ui.interact(
            Rect::from_center_size(place, egui::Vec2::splat(2.0)),
            view.id.with(joint),
            Sense::hover(),
        );
        mark.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::Other,
                true,
                format!("Joint {}", skeleton.names()[joint]),
            )
        });
    }
}

/// The same for the skeleton that a clip comes from.
pub fn pick_source_joint(ui: &Ui, pen: &Pen, source: Option<&SourceSkeleton<'_>>, view: &Response) {
    let Some(source) = source else { return cancel_on_escape(ui) };
    let (skeleton, places) =
        (&source.transfer.source().skeleton, source.joints.iter().map(|&joint| pen.project(joint)));
    let joints: Vec<(usize, Pos2)> =
        places.enumerate().filter_map(|(joint, place)| Some((joint, place?))).collect();
    if let Some((joint, place)) = pick(ui, pen, skeleton, &joints, view) {
        ui.painter_at(pen.area()).circle_filled(place, 4.5, theme::colors().strong);
        view.clone().on_hover_text_at_pointer(&skeleton.names()[joint]);
    }
}

fn cancel_on_escape(ui: &Ui) {
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        joint_pick::cancel(ui);
    }
}

/// Returns the joint under the pointer, and answers the field with it on a click.
fn pick(
    ui: &Ui,
    pen: &Pen,
    skeleton: &Skeleton,
    joints: &[(usize, Pos2)],
    view: &Response,
) -> Option<(usize, Pos2)> {
    name_joints(ui, pen, skeleton, joints, view);
    cancel_on_escape(ui);
    let (joint, place) = under(skeleton, joints, view.hover_pos()?)?;
    ui.set_cursor_icon(CursorIcon::Crosshair);
    if view.clicked() {
        joint_pick::answer(ui, &skeleton.names()[joint]);
    }
    Some((joint, place))
}

/// Lets the character be pressed, pushed or carried, if the graph has a use for that. `pressed` is whether the
/// graph was last told that the button is down.
pub fn touch(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, pressed: &mut bool) {
    let (wiring, id) = (&cx.preview.scene.wiring, ui.id().with("character"));
    let pushable = cx.preview.character.instance.as_ref().is_some_and(limber_runtime::Instance::has_ragdolls);
    if !pushable && [&wiring.clicked, &wiring.pressed, &wiring.dragged].iter().all(|name| name.is_none()) {
        return;
    }
    // A root lies on the ground, and stays behind when a ragdoll falls.
    let body =
        joints_on_screen(pen, scene).filter(|&(joint, _)| scene.model.skeleton.parent(joint).is_some());
    let body = Rect::from_points(&body.map(|joint| joint.1).collect::<Vec<_>>());
    let area = body.expand(0.1 * body.size().max_elem().max(60.0)).intersect(pen.area());
    if !area.is_positive() && !*pressed {
        return;
    }
    let response = ui.interact(
        area,
        id,
        if wiring.dragged.is_some() { Sense::click_and_drag() } else { Sense::click() },
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Character"));
    let response = response.on_hover_cursor(CursorIcon::PointingHand);

    let down = response.is_pointer_button_down_on();
    let mut touches =
        Vec::from_iter((std::mem::replace(pressed, down) != down).then_some(Touch::Press(down)));
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let (origin, direction) = pen.ray(at);
        touches.push(Touch::Click(origin, direction));
    }
    if response.dragged() {
        touches.push(Touch::Carry(pen.slide(scene.world.translation.into(), response.drag_delta())));
    }
    touches.extend(response.drag_stopped().then_some(Touch::LetGo));
    touches.into_iter().for_each(|touch| cx.control(Control::Touch(touch)));
}
