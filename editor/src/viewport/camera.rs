//! The orbit camera, and the mapping between the world and the screen.

use eframe::egui::{self, PointerButton, Pos2, Rect};
use glam::{EulerRot, Mat4, Quat, Vec3, vec3};

use super::bounds::Bounds;

/// The tangent of half the field of view, across the viewport's shorter side.
const HALF_FIELD: f32 = 0.29;
/// How much room a framed character has above and below it, for raised arms and leaps.
const MARGIN: f32 = 1.4;
const RADIANS_PER_POINT: f32 = 0.008;
const ZOOM_PER_POINT: f32 = 0.0025;
/// The nearest and furthest that the camera goes, as multiples of the framing distance.
const ZOOM_RANGE: [f32; 2] = [0.04, 20.0];
/// Just short of straight up or down, in radians.
const STEEPEST: f32 = 1.55;
/// How far before and behind the focus an orthographic view reaches, as a multiple of the framing distance.
const ORTHOGRAPHIC_REACH: f32 = 20.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Projection {
    Perspective,
    Orthographic,
    /// Orthographic until the camera leaves its axis.
    AlongAxis,
}

#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// Where the character was when the camera last followed it.
    pub anchor: Vec3,
    /// The point that the camera orbits, from the anchor.
    focus: Vec3,
    yaw: f32,
    /// Positive looks down.
    pitch: f32,
    distance: f32,
    framing_distance: f32,
    projection: Projection,
    /// The user has chosen the side that it looks from.
    is_orbited: bool,
}

impl Camera {
    /// A three-quarter view from the front of a character that stands at `anchor`.
    pub fn framing(bounds: Bounds, anchor: Vec3) -> Self {
        let half_size = bounds.half_size();
        let extent = (MARGIN * half_size.y).max(half_size.with_y(0.0).length());
        let spread = (half_size.with_y(0.0).length() / half_size.y - 1.5).clamp(0.0, 5.0);
        let distance = extent / HALF_FIELD + (0.3 + spread.min(1.0) * 0.4) * bounds.radius();
        Self {
            anchor,
            focus: bounds.center() + Vec3::Y * 0.15 * half_size.y,
            yaw: -0.66,
            // Things spread over the ground are seen from higher up.
            pitch: 0.2 + 0.12 * spread,
            distance,
            framing_distance: distance,
            projection: Projection::Perspective,
            is_orbited: false,
        }
    }

    /// The same view of a character that faces another way than +Z.
    pub fn facing(self, forward: Vec3) -> Self {
        Self { yaw: self.yaw + forward.x.atan2(forward.z), ..self }
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection != Projection::Perspective
    }

    pub fn switch_projection(&mut self) {
        self.projection =
            if self.is_orthographic() { Projection::Perspective } else { Projection::Orthographic };
    }

    /// Looks from the end of one of the world's axes. From above, +Z points down the screen.
    pub fn look_from(&mut self, axis: Vec3) {
        (self.yaw, self.pitch) = (axis.x.atan2(axis.z + 0.0), axis.y.asin());
        if self.projection == Projection::Perspective {
            self.projection = Projection::AlongAxis;
        }
    }

    /// The same framing, seen as `other` sees if that is orthographic or has been orbited.
    pub fn aimed_like(self, other: Self) -> Self {
        let Self { yaw, pitch, projection, is_orbited, .. } = other;
        if other.is_orthographic() || is_orbited {
            Self { yaw, pitch, projection, is_orbited, ..self }
        } else {
            self
        }
    }

    /// Lets the next framing choose the side again.
    pub fn forget_orbit(&mut self) {
        self.is_orbited = false;
    }

    /// Takes the character's new place as its anchor, without moving.
    pub fn hold(&mut self, anchor: Vec3) {
        (self.focus, self.anchor) = (self.focus + self.anchor - anchor, anchor);
    }

    /// Applies this frame's drags and scrolling over the viewport. Returns whether there were any.
    pub fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) -> bool {
        let (drag, distance) = (response.drag_delta(), self.distance);
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            self.is_orbited = true;
            self.yaw -= drag.x * RADIANS_PER_POINT;
            self.pitch = (self.pitch + drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
            if self.projection == Projection::AlongAxis {
                self.projection = Projection::Perspective;
            }
        } else if response.dragged() {
            let view = self.view(response.rect);
            self.focus -= view.slide(view.focus, drag);
        }
        if response.contains_pointer() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            let [nearest, furthest] = ZOOM_RANGE.map(|factor| factor * self.framing_distance);
            self.distance =
                (self.distance * (-scroll * ZOOM_PER_POINT).exp() / pinch).clamp(nearest, furthest);
        }
        response.dragged() || self.distance != distance
    }

    pub fn view(&self, rect: Rect) -> View {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0);
        let focus = self.anchor + self.focus;
        View {
            rect,
            eye: focus + rotation * Vec3::Z * self.distance,
            focus,
            rotation,
            focal_length: rect.size().min_elem() / 2.0 / HALF_FIELD,
            near: self.distance * 0.02,
            orthographic: self.is_orthographic().then_some(ORTHOGRAPHIC_REACH * self.framing_distance),
        }
    }
}

/// What the camera sees through a rectangle of the screen. It looks along its own -Z.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub rect: Rect,
    pub eye: Vec3,
    pub focus: Vec3,
    pub rotation: Quat,
    /// How many points one unit covers at a depth of one unit.
    focal_length: f32,
    near: f32,
    /// If its rays are parallel: how far it reaches before and behind the focus.
    pub orthographic: Option<f32>,
}

impl View {
    /// From the eye to the focus.
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.focus)
    }

    /// The depth that a point is scaled for. Without perspective, that is the focus's.
    fn depth(&self, point: Vec3) -> f32 {
        if self.orthographic.is_some() {
            self.distance()
        } else {
            (self.eye - point).dot(self.rotation * Vec3::Z)
        }
    }

    /// Where a point of the world is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let (seen, depth) = (self.rotation.inverse() * (point - self.eye), self.depth(point));
        (depth >= self.near)
            .then(|| self.rect.center() + egui::vec2(seen.x, -seen.y) * self.focal_length / depth)
    }

    /// The move in the view plane that shifts `point` by `drag` on the screen.
    pub fn slide(&self, point: Vec3, drag: egui::Vec2) -> Vec3 {
        self.rotation * vec3(drag.x, -drag.y, 0.0) * self.depth(point) / self.focal_length
    }

    /// The origin and the direction of the ray through a point of the screen.
    pub fn ray(&self, through: Pos2) -> (Vec3, Vec3) {
        let aside = self.slide(self.focus, through - self.rect.center());
        match self.orthographic {
            Some(_) => (self.eye + aside, self.rotation * Vec3::NEG_Z),
            None => (self.eye, (self.rotation * Vec3::NEG_Z * self.distance() + aside).normalize()),
        }
    }

    /// The point at a height that lies under a point of the screen, unless that is near the horizon or beyond it.
    pub fn on_level(&self, through: Pos2, height: f32) -> Option<Vec3> {
        let (origin, ray) = self.ray(through);
        let (distance, furthest) = ((height - origin.y) / ray.y, 8.0 * self.distance());
        let nearest = if self.orthographic.is_some() { -furthest } else { 0.0 };
        (nearest..furthest).contains(&distance).then(|| origin + ray * distance)
    }

    /// Where the picture is taken from. An orthographic one is taken from far back, so that nothing is behind it.
    pub fn lens(&self) -> Vec3 {
        self.orthographic.map_or(self.eye, |reach| self.focus + self.rotation * Vec3::Z * reach)
    }

    /// The ray through the viewport's centre, and its steps to the right edge and to the top edge.
    pub fn rays(&self) -> [Vec3; 3] {
        let half = self.rect.size() / 2.0 / self.focal_length;
        [Vec3::NEG_Z, Vec3::X * half.x, Vec3::Y * half.y].map(|ray| self.rotation * ray)
    }

    /// Takes offsets from `origin` to clip space, where depth falls from 1 to 0 with distance.
    pub fn clip_matrix(&self, origin: Vec3) -> Mat4 {
        use glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
        let half = self.rect.size() / 2.0 / self.focal_length;
        let projection = match self.orthographic {
            Some(reach) => {
                let half = half * self.distance();
                orthographic(-half.x, half.x, -half.y, half.y, 2.0 * reach, 0.0)
            }
            None => perspective_infinite_reverse(2.0 * half.y.atan(), self.rect.aspect_ratio(), self.near),
        };
        projection * Mat4::from_rotation_translation(self.rotation, self.lens() - origin).inverse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECT: Rect = Rect { min: egui::pos2(100.0, 50.0), max: egui::pos2(600.0, 450.0) };

    fn view_of(size: Vec3) -> View {
        Camera::framing(Bounds::around([Vec3::ZERO, size]).unwrap(), Vec3::ZERO).view(RECT)
    }

    #[test]
    fn framing_shows_a_model_of_any_size_and_shape() {
        for size in [vec3(1.2, 1.8, 0.3), vec3(25.0, 79.0, 155.0), vec3(0.004, 0.01, 0.002)] {
            let [low, high] = [Vec3::ZERO, size].map(|corner| view_of(size).project(corner).unwrap());
            assert!(RECT.contains(low) && RECT.contains(high), "{size}");
            assert!(low.distance(high) > RECT.height() / 4.0, "{size}");
        }
    }

    #[test]
    fn a_slid_point_stays_under_the_pointer() {
        let (view, point, drag) = (view_of(Vec3::ONE), vec3(0.3, 1.0, -2.0), egui::vec2(40.0, -25.0));
        let moved = view.project(point + view.slide(point, drag)).unwrap() - view.project(point).unwrap();
        assert!((moved - drag).length() < 0.01);
    }

    #[test]
    fn from_the_side_depth_changes_nothing_and_the_gpu_agrees() {
        let mut camera = Camera::framing(Bounds::PERSON, Vec3::ZERO);
        camera.look_from(Vec3::X);
        let view = camera.view(RECT);
        let [near, far] = [vec3(9.0, 1.0, 0.3), vec3(-9.0, 1.0, 0.3)];
        assert!(view.project(near).unwrap().distance(view.project(far).unwrap()) < 0.01);
        let [in_front, behind] = [near, far].map(|point| view.clip_matrix(Vec3::ZERO).project_point3(point));
        assert!(0.0 < behind.z && behind.z < in_front.z && in_front.z < 1.0);
        let drawn = RECT.center() + egui::vec2(behind.x, -behind.y) * RECT.size() / 2.0;
        assert!(drawn.distance(view.project(far).unwrap()) < 0.01 && drawn.x < RECT.center().x);
    }

    #[test]
    fn the_gpu_and_the_overlays_agree_on_where_a_point_is() {
        let (view, point, origin) = (view_of(Vec3::ONE), vec3(0.9, 0.2, 0.4), vec3(3.0, 0.0, -7.0));
        let clip = view.clip_matrix(origin).project_point3(point - origin);
        let drawn = RECT.center() + egui::vec2(clip.x, -clip.y) * RECT.size() / 2.0;
        assert!(drawn.distance(view.project(point).unwrap()) < 0.01);
        assert_eq!(view.project(2.0 * view.eye - view.focus), None);
    }
}
