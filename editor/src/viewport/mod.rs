//! The 3D preview: a posed model on a lit grid, under an orbit camera. It knows nothing of graphs.

mod axes;
mod bounds;
mod camera;
mod figure;
mod frame;
mod gizmo;
mod gpu_model;
mod materials;
mod morphs;
mod overlay;
mod pen;
mod pipelines;
mod renderer;
mod resources;
mod solid_bones;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Color32, Rect, Sense};
use eframe::egui_wgpu::RenderState;
use glam::{Affine3A, Mat4, Vec3};
use limber_import::Model;

use self::bounds::Bounds;
use self::camera::{Camera, View};
use self::figure::Figure;
use self::frame::Frame;
pub use self::pen::{Grip, Handle, Pen};
use self::renderer::Renderer;
use crate::terrain::Terrain;
use crate::theme::SceneColors;

/// What a [`Viewport`] shows in one frame.
pub struct Scene<'a> {
    /// The character. It is uploaded again only when this is another `Arc` than last time.
    pub model: &'a Arc<Model>,
    /// The model-space matrix of each of the skeleton's joints.
    pub joints: &'a [Mat4],
    /// The values of curves, which morph targets of the same name follow. A crowd shares them.
    pub curves: &'a [(limber_runtime::Id, f32)],
    /// Where root motion has taken the character.
    pub world: Affine3A,
    /// More characters of the same model, each with its place and its joints.
    pub crowd: &'a [(Affine3A, &'a [Mat4])],
    /// What the model's meshes hang on beyond the skeleton's joints, in order: each a joint, and a place in its space.
    pub props: &'a [(usize, Mat4)],
    /// Earlier and later poses, drawn see-through.
    pub onion_skins: &'a [OnionSkin<'a>],
    /// Whether dark surfaces get extra light.
    pub fill_light: bool,
    /// The ground.
    pub terrain: Terrain,
    /// Points of the world to keep in sight with the character. The camera frames them when there are more.
    pub landmarks: &'a [Vec3],
    /// Whether the camera stays where it is for now, and then follows on from there.
    pub holds_camera: bool,
    /// Whether to draw the bones over the skin. A model with no mesh has solid ones for a skin.
    pub show_skeleton: bool,
    /// The root-motion trail in the world, oldest point first. Empty for none.
    pub trail: &'a [Vec3],
    /// A mask's weight for each joint, from 0 to 1, to paint on the skin.
    pub joint_weights: Option<&'a [f32]>,
    /// A joint to mark and name.
    pub highlighted_joint: Option<usize>,
    /// The theme's colours.
    pub colors: SceneColors,
}

/// The character at another time.
pub struct OnionSkin<'a> {
    pub world: Affine3A,
    pub joints: &'a [Mat4],
    /// From -1 for the earliest to 1 for the latest. The further from 0, the fainter.
    pub when: f32,
}

/// A view of one character, with its own camera.
///
/// A drag orbits. A middle, right or Shift drag pans, the wheel zooms, and a double click frames the character.
pub struct Viewport {
    /// Whether the camera travels with the character.
    pub follow: bool,
    renderer: Option<Renderer>,
    subject: Option<Subject>,
    /// `None` until the first `show`.
    camera: Option<Camera>,
    /// The next `show` frames the character.
    reframes: bool,
    /// How the scene was last shown, for handles.
    shown: Option<(View, SceneColors, Terrain)>,
    /// How many landmarks there were.
    landmarks: usize,
    /// Whether the user has moved the camera since it was last framed.
    is_steered: bool,
}

/// The model on show.
struct Subject {
    model: Arc<Model>,
    figure: Figure,
    has_skin_to_draw: bool,
}

impl Viewport {
    /// Without a render state, it draws only bones, with egui's painter.
    pub fn new(render_state: Option<&RenderState>) -> Self {
        Self {
            follow: true,
            renderer: render_state.map(Renderer::new),
            subject: None,
            camera: None,
            reframes: false,
            shown: None,
            landmarks: 0,
            is_steered: false,
        }
    }

    /// Puts the camera back where it starts, with the whole character in sight. An orthographic one keeps its direction.
    pub fn frame_character(&mut self) {
        self.reframes = true;
        self.camera.iter_mut().for_each(Camera::forget_orbit);
    }

    /// Looks from the same side as `other`, if the user has chosen that.
    pub fn aim_like(&mut self, other: &Self) {
        (self.camera, self.reframes) = (other.camera, true);
    }

    /// Fills the available space with the scene, and steers the camera.
    pub fn show(&mut self, ui: &mut egui::Ui, scene: &Scene) -> egui::Response {
        let size = ui.available_size_before_wrap().max(egui::Vec2::splat(1.0));
        let response = ui.allocate_response(size, Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "3D preview"));
        let had = std::mem::replace(&mut self.landmarks, scene.landmarks.len());
        // A view that made room for landmarks would leave the character off its centre once they have gone.
        let is_alone_again = had > 0 && self.landmarks == 0 && !self.is_steered;
        self.reframes |= had < self.landmarks || is_alone_again;
        if response.double_clicked() {
            self.frame_character();
        }
        let subject = self.subject_for(scene.model);

        let position = Vec3::from(scene.world.translation);
        let (forward, before) = (scene.model.body().forward(), self.camera);
        self.camera.take_if(|_| self.reframes);
        self.is_steered &= !self.reframes;
        self.reframes = false;
        let camera = self.camera.get_or_insert_with(|| {
            // A little beyond each, which leaves room for its label.
            let landmarks = Bounds::around(
                scene.landmarks.iter().map(|&landmark| (landmark - position) * Vec3::new(1.15, 1.0, 1.15)),
            );
            let bounds = landmarks.into_iter().fold(subject.figure.rest_bounds, Bounds::union);
            let framed = Camera::framing(bounds, position).facing(forward);
            before.map_or(framed, |before| framed.aimed_like(before))
        });
        if scene.holds_camera {
            camera.hold(position);
        } else if self.follow {
            camera.anchor = position;
        }
        self.is_steered |= camera.steer(ui, &response);
        let view = camera.view(response.rect.round_to_pixels(ui.pixels_per_point()));

        let painter = ui.painter_at(view.rect);
        let image = self.renderer.as_mut().and_then(|renderer| {
            let pixels = view.rect.size() * ui.pixels_per_point();
            let size = [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, renderer.max_side()));
            renderer.render(Frame::new(scene, &subject.figure, &view, size))
        });
        if let Some(image) = image {
            let whole_image = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(image, view.rect, whole_image, Color32::WHITE);
        } else {
            painter.rect_filled(view.rect, 0.0, scene.colors.sky);
            overlay::trail(&painter, &view, scene);
        }
        overlay::skeleton(&painter, &view, scene, scene.show_skeleton || !subject.has_skin_to_draw);
        axes::show(ui, response.id, camera, &view, scene.world.transform_vector3(forward), &scene.colors);

        self.subject = Some(subject);
        self.shown = Some((view, scene.colors, scene.terrain));
        response
    }

    /// For drawing over what [`Self::show`] has just shown.
    pub fn pen(&self, ui: &egui::Ui) -> Option<Pen> {
        self.shown.map(|(view, colors, terrain)| Pen {
            view,
            colors,
            terrain,
            painter: ui.painter_at(view.rect),
        })
    }

    /// Takes the current subject if it is `model`, and loads `model` otherwise.
    fn subject_for(&mut self, model: &Arc<Model>) -> Subject {
        let last_bounds = match self.subject.take() {
            Some(subject) if Arc::ptr_eq(&subject.model, model) => return subject,
            other => other.map(|subject| subject.figure.rest_bounds),
        };
        let (figure, geometry) = Figure::new(model);
        // A model that was only exported again keeps the camera where the user left it.
        self.reframes |= !last_bounds.is_some_and(|bounds| bounds.resembles(figure.rest_bounds));
        let has_skin_to_draw = self.renderer.as_mut().is_some_and(|renderer| renderer.load(model, &geometry));
        Subject { model: Arc::clone(model), figure, has_skin_to_draw }
    }
}
