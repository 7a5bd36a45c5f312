//! Draws things of the world over the rendered image, and finds what the pointer is on.

use eframe::egui::{
    self, Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Sense, Shape, Stroke, vec2,
};
use glam::{Quat, Vec3};

use super::camera::View;
use super::{SceneColors, Terrain, overlay};

const HANDLE_RADIUS: f32 = 7.0;
const RADIANS_PER_POINT: f32 = 0.012;

/// The view that a [`Viewport`](super::Viewport) has just shown.
pub struct Pen {
    pub(super) view: View,
    pub(super) colors: SceneColors,
    pub(super) terrain: Terrain,
    pub(super) painter: Painter,
}

/// How a handle moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grip {
    /// In the plane of the screen. A drag with the right button turns it.
    Free,
    /// Along the ground.
    Ground,
}

/// A point of the world to drag.
pub struct Handle<'a> {
    pub id: egui::Id,
    /// What screen readers say.
    pub label: &'a str,
    /// Whether the label is drawn too.
    pub tagged: bool,
    pub grip: Grip,
    pub color: Color32,
}

impl Pen {
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.view.project(point)
    }

    pub fn area(&self) -> Rect {
        self.view.rect
    }

    /// The origin and the direction of the ray through a point of the screen.
    pub fn ray(&self, through: Pos2) -> (Vec3, Vec3) {
        self.view.ray(through)
    }

    /// The move in the plane of the screen that shifts `point` by `drag`.
    pub fn slide(&self, point: Vec3, drag: egui::Vec2) -> Vec3 {
        self.view.slide(point, drag)
    }

    /// The directions along the ground that lead to the right of the screen, and into it.
    pub fn bearings(&self) -> [Vec3; 2] {
        let right = self.view.rotation * Vec3::X;
        [right, Vec3::Y.cross(right)]
    }

    fn on_screen(&self, points: &[Vec3]) -> impl Iterator<Item = Vec<Pos2>> {
        let seen: Vec<Option<Pos2>> = points.iter().map(|&point| self.project(point)).collect();
        let runs: Vec<Vec<Pos2>> =
            seen.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect();
        runs.into_iter().map(|mut run| {
            run.dedup_by(|next, kept| next.distance(*kept) < 0.5);
            run
        })
    }

    pub fn line(&self, points: &[Vec3], stroke: Stroke) {
        self.painter.extend(self.on_screen(points).map(|run| Shape::line(run, stroke)));
    }

    pub fn dashed(&self, points: &[Vec3], stroke: Stroke) {
        // A line that passes close to the eye is endless on the screen, and so would be its dashes.
        let near = self.area().expand(2000.0);
        for run in self.on_screen(points).filter(|run| run.iter().all(|&point| near.contains(point))) {
            self.painter.extend(Shape::dashed_line(&run, stroke, 5.0, 4.0));
        }
    }

    pub fn arrow(&self, from: Vec3, along: Vec3, color: Color32) {
        let Some((from, to)) = self.project(from).zip(self.project(from + along)) else { return };
        let (way, head) = ((to - from).normalized(), from.distance(to).min(8.0));
        if head > 2.0 {
            let (base, across) = (to - way * head, way.rot90() * 0.45 * head);
            self.painter.line_segment([from, base], Stroke::new(2.0, color));
            self.painter.add(Shape::convex_polygon(
                vec![to, base + across, base - across],
                color,
                Stroke::NONE,
            ));
        }
    }

    /// A see-through polygon that fans out from its first point.
    pub fn fan(&self, points: &[Vec3], color: Color32) {
        let Some(seen) = points.iter().map(|&point| self.project(point)).collect::<Option<Vec<_>>>() else {
            return;
        };
        let mut mesh = egui::Mesh::default();
        seen.iter().for_each(|&point| mesh.colored_vertex(point, color));
        (2..seen.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
        self.painter.add(mesh);
    }

    /// A capsule's two ends on the screen, each with its radius.
    fn discs(&self, ends: [Vec3; 2], radius: f32) -> Option<[(Pos2, f32); 2]> {
        let disc = |end: Vec3| {
            let centre = self.project(end)?;
            Some((centre, centre.distance(self.project(end + self.view.rotation * Vec3::X * radius)?)))
        };
        Some([disc(ends[0])?, disc(ends[1])?])
    }

    pub fn capsule(&self, ends: [Vec3; 2], radius: f32, fill: Color32, stroke: Stroke) {
        const SEGMENTS: u8 = 12;
        let Some([a, b]) = self.discs(ends, radius) else { return };
        let heading = (b.0 - a.0).angle() - std::f32::consts::FRAC_PI_2;
        let half = |(centre, radius): (Pos2, f32), from: f32| {
            let angle = move |step: u8| from + std::f32::consts::PI * f32::from(step) / f32::from(SEGMENTS);
            (0..=SEGMENTS).map(move |step| centre + egui::Vec2::angled(angle(step)) * radius)
        };
        let mut outline: Vec<Pos2> =
            half(b, heading).chain(half(a, heading + std::f32::consts::PI)).collect();
        outline.dedup_by(|next, kept| next.distance(*kept) < 0.5);
        outline.pop_if(|last| a.0.distance(b.0) < 1.0 && last.is_finite());
        self.painter.add(Shape::convex_polygon(outline, fill, stroke));
    }

    /// How far from the eye a capsule is, if it covers a point of the screen.
    pub fn depth_of_capsule(&self, ends: [Vec3; 2], radius: f32, at: Pos2) -> Option<f32> {
        let [(a, seen_radius), (b, _)] = self.discs(ends, radius)?;
        let along = ((at - a).dot(b - a) / (b - a).length_sq().max(1e-6)).clamp(0.0, 1.0);
        (a.lerp(b, along).distance(at) <= seen_radius.max(4.0))
            .then(|| ends[0].lerp(ends[1], along).distance(self.view.eye) - radius)
    }

    /// Shows a handle, and returns whether the user moved or turned it.
    pub fn handle(
        &self,
        ui: &egui::Ui,
        handle: &Handle<'_>,
        position: &mut Vec3,
        rotation: Option<&mut Quat>,
    ) -> bool {
        let Some(center) = self.project(*position) else { return false };
        let grip = Rect::from_center_size(center, egui::Vec2::splat(3.0 * HANDLE_RADIUS));
        // A handle that is dragged out of the viewport keeps its drag, but cannot be picked up there.
        if !self.area().intersects(grip) && !ui.ctx().is_being_dragged(handle.id) {
            return false;
        }
        let response = ui
            .interact(grip.intersect(self.area()), handle.id, Sense::drag())
            .on_hover_cursor(CursorIcon::Move);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("{} handle", handle.label))
        });
        let drag = response.drag_delta();
        match (handle.grip, rotation) {
            (_, Some(rotation)) if response.dragged_by(PointerButton::Secondary) => {
                let axis = self.view.rotation * Vec3::new(drag.y, drag.x, 0.0);
                *rotation = (Quat::from_scaled_axis(axis * RADIANS_PER_POINT) * *rotation).normalize();
            }
            _ if drag == egui::Vec2::ZERO => {}
            (Grip::Free, _) => *position += self.slide(*position, drag),
            (Grip::Ground, _) => {
                // In a level view the ground is a line, and a drag slides along that.
                let sideways = || *position + self.slide(*position, vec2(drag.x, 0.0));
                let moved = self.view.on_level(center + drag, position.y).unwrap_or_else(sideways);
                *position = moved.with_y(self.terrain.height(moved));
            }
        }

        let center = self.project(*position).unwrap_or(center);
        // The line to the ground shows how far away the point is.
        if let Some(below) =
            self.project(position.with_y(self.terrain.height(*position))).filter(|_| handle.tagged)
        {
            let faint = handle.color.gamma_multiply(0.45);
            self.painter.line_segment([center, below], Stroke::new(1.0, faint));
            self.painter.add(Shape::ellipse_filled(below, vec2(4.0, 2.0), faint));
        }
        let radius = HANDLE_RADIUS * if handle.tagged { 1.0 } else { 0.65 }
            + if response.hovered() || response.dragged() { 1.5 } else { 0.0 };
        self.painter.circle(
            center,
            radius,
            self.colors.sky.gamma_multiply(0.6),
            Stroke::new(2.0, handle.color),
        );
        self.painter.circle_filled(center, 2.0, handle.color);
        if handle.tagged {
            overlay::tag(&self.painter, center, handle.label, &self.colors);
        }
        drag != egui::Vec2::ZERO
    }
}
