//! Arrows that move a thing along its own axes, and rings that turn it about them.

use std::f32::consts::TAU;

use eframe::egui::{self, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui};
use glam::{Quat, Vec3};

use super::{Grip, Handle, Pen};

/// On the screen, in points.
const ARROW: f32 = 78.0;
const RING: f32 = 46.0;
const REACH: f32 = 6.0;
const RING_POINTS: u8 = 96;

/// One of the gizmo's lines on the screen: points, each with how far it moves for one metre or radian.
type Track = Vec<(Pos2, egui::Vec2)>;

impl Pen {
    /// Shows a gizmo, and returns whether the user moved or turned it. Screen readers say `name` in each part's label.
    pub fn gizmo(&self, ui: &Ui, name: &str, position: &mut Vec3, rotation: &mut Quat) -> bool {
        let (origin, turn, id) = (*position, *rotation, ui.id().with("gizmo"));
        let metres = |points: f32| self.slide(origin, egui::vec2(points, 0.0)).length();
        let (length, radius) = (metres(ARROW), metres(RING));
        let pace = |point: Vec3, velocity: Vec3| {
            let step = 0.01 * radius / velocity.length();
            let at = self.project(point)?;
            Some((at, (self.project(point + velocity * step)? - at) / step))
        };
        let axes = || Vec3::AXES.into_iter().zip(["X", "Y", "Z"]).zip(self.colors.axes).enumerate();
        let mut changed = false;
        for (index, ((axis, letter), color)) in axes() {
            let (along, first) = (turn * axis, turn * Vec3::AXES[(index + 1) % 3] * radius);
            // It starts between two arrows, which is where a ring rests its grip.
            let arm =
                |step: u8| first.rotate_axis(along, TAU * (0.125 + f32::from(step) / f32::from(RING_POINTS)));
            let arms: Vec<Vec3> = (0..=RING_POINTS).map(arm).collect();
            let track = arms.iter().filter_map(|&arm| pace(origin + arm, along.cross(arm))).collect();
            let label = format!("Turn {name} about {letter}");
            let Some((grip, angle)) = self.grip(ui, id.with(("ring", index)), &label, &track, 0.5 * RING)
            else {
                continue;
            };
            let ring: Vec<Vec3> = arms.iter().map(|&arm| origin + arm).collect();
            self.line(&ring, Stroke::new(if grip.hovered() || grip.dragged() { 3.5 } else { 1.5 }, color));
            if angle != 0.0 {
                (*rotation, changed) = (turn * Quat::from_axis_angle(axis, angle), true);
            }
        }
        for (index, ((axis, letter), color)) in axes() {
            let along = turn * axis;
            let shaft = (5..=20u8).rev().map(|step| origin + along * length * f32::from(step) / 20.0);
            let track = shaft.filter_map(|point| pace(point, along)).collect();
            let label = format!("Move {name} along {letter}");
            let Some((grip, moved)) =
                self.grip(ui, id.with(("arrow", index)), &label, &track, 0.2 * ARROW / length)
            else {
                continue;
            };
            self.arrow(origin, along * length, color);
            if grip.hovered() || grip.dragged() {
                self.line(&[origin, origin + along * 0.9 * length], Stroke::new(4.0, color));
            }
            if moved != 0.0 {
                (*position, changed) = (origin + along * moved, true);
            }
        }
        let handle = Handle { id, label: name, tagged: false, grip: Grip::Free, color: self.colors.heat };
        self.handle(ui, &handle, position, Some(rotation)) || changed
    }

    /// Lets a track be dragged wherever the pointer is on it, and returns by how many metres or radians it was. Its
    /// points that move by less than `slowest` lead into the screen, where a drag would fling them away.
    fn grip(
        &self,
        ui: &Ui,
        id: egui::Id,
        label: &str,
        track: &Track,
        slowest: f32,
    ) -> Option<(Response, f32)> {
        let mut usable = track.iter().filter(|(_, pace)| pace.length() >= slowest);
        let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        let nearest = pointer.and_then(|pointer| {
            let near = usable.clone().filter(|(at, _)| at.distance(pointer) < REACH);
            near.min_by(|a, b| a.0.distance(pointer).total_cmp(&b.0.distance(pointer)))
        });
        let &(at, pace) = nearest.or(usable.next())?;
        let area = Rect::from_center_size(at, egui::Vec2::splat(2.0 * REACH)).intersect(self.area());
        let response = ui.interact(area, id, Sense::drag()).on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, label));
        // A drag keeps the direction in which it began, however far the thing has turned since.
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(id, pace));
        }
        let pace = ui.data(|data| data.get_temp(id)).unwrap_or(pace);
        let amount = response.drag_delta().dot(pace) / pace.length_sq();
        Some((response, amount))
    }
}
