//! Everything that decides how one image looks, as plain data that can be compared with the last.

use bytemuck::{Pod, Zeroable};
use eframe::egui::{Color32, Rgba};
use glam::{Affine3A, Mat4, Vec3, Vec3Swizzles, Vec4, vec3};

use super::Scene;
use super::bounds::Bounds;
use super::camera::View;
use super::figure::Figure;

/// Towards the key light: high, and ahead of the character on its right.
const TO_LIGHT: Vec3 = vec3(-0.5, 0.84, 0.21);
/// Trails are cut to their newest points, which bounds the size of their vertex buffer.
pub(super) const MAX_TRAIL_POINTS: usize = 4096;

pub(super) const MAX_CHARACTERS: usize = 64;

/// Mirrors `Frame` in scene.wgsl, which explains the fields.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    camera: Mat4,
    light: Mat4,
    eye: Vec4,
    rays: [Vec4; 3],
    to_light: Vec4,
    grid_layout: Vec4,
    pool: Vec4,
    terrain: Vec4,
    lens: Vec4,
    colors: [Vec4; 7],
}

#[derive(PartialEq)]
pub(super) struct Frame {
    /// In pixels.
    pub size: [u32; 2],
    pub uniforms: Uniforms,
    /// For each bone of each character, three rows of its matrix, then its mask weight, its highlight and its
    /// time as an onion skin.
    pub palette: Vec<[Vec4; 4]>,
    pub characters: u32,
    /// They follow the characters in the palette.
    pub onion_skins: u32,
    /// The weight of each morph target.
    pub morphs: Vec<f32>,
    /// Whether any bone has a negative scale, which turns its faces inside out.
    pub has_mirrored_bone: bool,
    /// A triangle strip, with each vertex's opacity in `w`.
    pub trail: Vec<Vec4>,
}

impl Frame {
    pub fn new(scene: &Scene, figure: &Figure, view: &View, size: [u32; 2]) -> Self {
        let origin = Vec3::from(scene.world.translation);
        let crowd = scene.crowd.iter().filter(|other| other.1.len() == scene.joints.len());
        let placed = |world: Affine3A, joints: &[Mat4]| -> Vec<Mat4> {
            let place = Mat4::from(Affine3A::from_translation(-origin) * world);
            let props = scene.props.iter().map(|&(joint, offset)| joints[joint] * offset);
            joints.iter().copied().chain(props).map(|joint| place * joint).collect()
        };
        let characters = [(scene.world, scene.joints)].into_iter().chain(crowd.copied()).take(MAX_CHARACTERS);
        let characters: Vec<Vec<Mat4>> = characters.map(|(world, joints)| placed(world, joints)).collect();
        let skins = scene.onion_skins.iter().filter(|skin| skin.joints.len() == scene.joints.len());
        let skins: Vec<(Vec<Mat4>, f32)> = skins
            .take(MAX_CHARACTERS - characters.len())
            .map(|skin| (placed(skin.world, skin.joints), skin.when))
            .collect();
        let mut has_mirrored_bone = false;
        let all =
            characters.iter().map(|joints| (joints, 0.0)).chain(skins.iter().map(|skin| (&skin.0, skin.1)));
        let bones = all.flat_map(|(joints, when)| figure.bones.iter().map(move |bone| (bone, joints, when)));
        let palette = bones.map(|(bone, joints, when)| {
            let matrix = bone.skinning_matrix(joints);
            has_mirrored_bone |= matrix.determinant() < 0.0;
            let weight =
                scene.joint_weights.and_then(|weights| weights.get(bone.joint)).copied().unwrap_or(0.0);
            let highlight = f32::from(scene.highlighted_joint == Some(bone.joint));
            [
                matrix.row(0),
                matrix.row(1),
                matrix.row(2),
                Vec4::new(weight.clamp(0.0, 1.0), highlight, when, 0.0),
            ]
        });
        let palette = palette.collect();

        let radius = figure.rest_bounds.radius();
        let posed = characters
            .iter()
            .filter_map(|joints| figure.bounds(joints))
            .reduce(Bounds::union)
            .unwrap_or(figure.rest_bounds);
        // Never less than the rest pose needs, so the shadow's softness does not pulse with each step.
        let reach = 1.15 * posed.radius().max(radius);
        let to_light = TO_LIGHT.normalize();
        let light =
            glam::camera::rh::proj::directx::orthographic(-reach, reach, -reach, reach, -reach, reach)
                * glam::camera::rh::view::look_to_mat4(posed.center(), -to_light, Vec3::Y);

        let cell = large_cell(radius);
        let pool = (view.focus - origin).xz();
        let colors = &scene.colors;
        let [earlier, later, _] = colors.axes;
        let uniforms = Uniforms {
            camera: view.clip_matrix(origin),
            light,
            eye: (view.lens() - origin).extend(-origin.y),
            rays: view.rays().map(|ray| ray.extend(figure.bones.len() as f32)),
            to_light: to_light.extend(reach),
            grid_layout: Vec4::new(origin.x.rem_euclid(cell), origin.z.rem_euclid(cell), cell, radius),
            pool: Vec4::new(
                pool.x,
                pool.y,
                (0.8 * view.distance()).max(2.5 * radius),
                f32::from(scene.joint_weights.is_some()),
            ),
            terrain: scene.terrain.uniform(origin),
            lens: Vec4::new(
                view.distance(),
                view.orthographic.unwrap_or(0.0),
                f32::from(scene.fill_light),
                0.0,
            ),
            colors: [colors.sky, colors.ground, colors.grid, colors.trail, colors.heat, earlier, later]
                .map(linear),
        };
        Self {
            size,
            uniforms,
            palette,
            characters: characters.len() as u32,
            onion_skins: skins.len() as u32,
            morphs: super::morphs::weights(&scene.model.meshes, scene.curves),
            has_mirrored_bone,
            trail: ribbon(scene.trail, origin, 0.014 * radius),
        }
    }

    /// How far from the eye a bone of the first character takes a point of its mesh.
    pub fn distance(&self, bone: u32, point: Vec3) -> f32 {
        let [x, y, z, _] = self.palette[bone as usize].map(|row| row.dot(point.extend(1.0)));
        self.uniforms.eye.truncate().distance(vec3(x, y, z))
    }
}

fn linear(color: Color32) -> Vec4 {
    Rgba::from(color).to_array().into()
}

/// The power of ten that suits a model's size: a metre for a person.
fn large_cell(radius: f32) -> f32 {
    10f32.powf((radius.log10() + 0.35).floor())
}

/// A flat strip along the points, as offsets from `origin`, that fades towards the first.
fn ribbon(points: &[Vec3], origin: Vec3, half_width: f32) -> Vec<Vec4> {
    let mut points = points[points.len().saturating_sub(MAX_TRAIL_POINTS)..].to_vec();
    // A character that stands still repeats its point, which gives the strip no direction.
    points.dedup_by(|next, kept| next.distance(*kept) < 0.1 * half_width);
    let last = points.len().saturating_sub(1);
    let edges = |index: usize| {
        let along = points[(index + 1).min(last)] - points[index.saturating_sub(1)];
        let across = along.cross(Vec3::Y).normalize_or(Vec3::X) * half_width;
        let opacity = (2.0 * index as f32 / last as f32).min(0.9);
        [across, -across].map(|offset| (points[index] - origin + offset).extend(opacity))
    };
    if last == 0 { Vec::new() } else { (0..=last).flat_map(edges).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_scales_with_the_model() {
        assert_eq!([0.09, 0.5, 1.1, 2.5, 88.0].map(large_cell), [0.1, 1.0, 1.0, 1.0, 100.0]);
    }

    #[test]
    fn a_trail_skips_the_time_spent_standing() {
        assert!(ribbon(&[Vec3::X; 5], Vec3::ZERO, 0.1).is_empty());
        let strip = ribbon(&[Vec3::ZERO, Vec3::ZERO, Vec3::Z], Vec3::Z, 0.1);
        let corners: Vec<Vec3> = strip.iter().map(|vertex| vertex.truncate()).collect();
        assert_eq!(
            corners,
            [vec3(-0.1, 0.0, -1.0), vec3(0.1, 0.0, -1.0), vec3(-0.1, 0.0, 0.0), vec3(0.1, 0.0, 0.0)]
        );
    }
}
