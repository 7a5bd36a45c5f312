//! What the pointer and the keyboard do to the character itself.

use eframe::egui::{self, CursorIcon, Key, Pos2, Rect, Response, Sense, Ui};
use glam::Vec3;

use super::source::SourceSkeleton;
use crate::context::Context;
use crate::preview::{Control, Touch};
use crate::theme;
use crate::viewport::{Pen, Scene};
use crate::widgets::joint_pick;

/// How near to a joint the pointer has to be, in points.
const JOINT_REACH: f32 = 16.0;
pub const WALKING_KEYS: [Key; 4] = [Key::W, Key::A, Key::S, Key::D];

fn joints_on_screen(pen: &Pen, scene: &Scene<'_>) -> impl Iterator<Item = (usize, Pos2)> {
    let places =
        scene.joints.iter().map(|joint| pen.project(scene.world.transform_point3(joint.w_axis.truncate())));
    places.enumerate().filter_map(|(joint, place)| Some((joint, place?)))
}

/// Marks the joint under the pointer, and gives a clicked one to the field that asked.
pub fn pick_joint(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, scene: &Scene<'_>, view: &Response) {
    // Where a control lies on a bone, the bone is meant.
    let mut joints: Vec<(usize, Pos2)> = joints_on_screen(pen, scene).collect();
    let body = cx.model().map(|model| model.body()).filter(|body| body.shows.len() == scene.joints.len());
    joints.sort_by_key(|&(joint, _)| body.is_some_and(|body| !body.shows[joint]));
    if let Some((joint, _)) = pick(ui, pen, scene.model.skeleton.names(), &joints, view) {
        if cx.preview.view.highlighted_joint != Some(joint) {
            ui.request_repaint();
        }
        cx.control(Control::HighlightJoint(joint));
    }
}

/// The same for the skeleton that a clip comes from.
pub fn pick_source_joint(ui: &Ui, pen: &Pen, source: Option<&SourceSkeleton<'_>>, view: &Response) {
    let names = source.map_or(&[][..], |source| source.transfer.source().skeleton.names());
    let places = source.iter().flat_map(|source| &source.joints).map(|&joint| pen.project(joint));
    let joints: Vec<(usize, Pos2)> =
        places.enumerate().filter_map(|(joint, place)| Some((joint, place?))).collect();
    if let Some((joint, place)) = pick(ui, pen, names, &joints, view) {
        ui.painter_at(pen.area()).circle_filled(place, 4.5, theme::colors().strong);
        view.clone().on_hover_text_at_pointer(&names[joint]);
    }
}

/// Returns the joint under the pointer. Of several on one spot, that is the first.
fn pick(
    ui: &Ui,
    pen: &Pen,
    names: &[String],
    joints: &[(usize, Pos2)],
    view: &Response,
) -> Option<(usize, Pos2)> {
    for &(joint, place) in joints.iter().filter(|joint| pen.area().contains(joint.1)) {
        let mark = ui.interact(
            Rect::from_center_size(place, egui::Vec2::splat(2.0)),
            view.id.with(joint),
            Sense::hover(),
        );
        mark.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Joint {}", names[joint]))
        });
    }
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        joint_pick::cancel(ui);
    }
    let pointer = view.hover_pos()?;
    let near = joints.iter().filter(|joint| joint.1.distance(pointer) < JOINT_REACH);
    let &(joint, place) = near.min_by_key(|joint| (4.0 * joint.1.distance(pointer)).round() as u32)?;
    ui.set_cursor_icon(CursorIcon::Crosshair);
    if view.clicked() {
        joint_pick::answer(ui, &names[joint]);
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

    // A click that is over within one frame is a press too.
    let down = response.is_pointer_button_down_on() || (response.clicked() && !*pressed);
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

/// W leads into the picture, and D to its right.
pub fn walk(ui: &Ui, cx: &mut Context<'_>, pen: &Pen, listening: bool) {
    let ([right, ahead], is_down) = (pen.bearings(), |key| {
        listening && ui.input(|input| input.key_down(key) && !input.modifiers.command)
    });
    let ways = WALKING_KEYS.into_iter().zip([ahead, -right, -ahead, right]);
    let way = ways.filter(|way| is_down(way.0)).map(|way| way.1).sum::<Vec3>().normalize_or_zero();
    let running = way != Vec3::ZERO && ui.input(|input| input.modifiers.shift);
    if (way, running) != cx.preview.scene.player.keys() {
        cx.control(Control::Touch(Touch::Keys(way, running)));
    }
    if listening && ui.input(|input| input.key_pressed(Key::E) && !input.modifiers.command) {
        cx.control(Control::Touch(Touch::Action));
    }
}
