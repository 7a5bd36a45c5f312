//! Materials, read when a mesh first uses them. `ufbx` puts every kind of shader in the same terms.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4Swizzles};
use ufbx::{MaterialMap, ShaderType};

use super::matrix;
use super::texture::{ImageKey, Images};
use crate::read::texture::{Pixel, add_map, combine, pixels};
use crate::{AlphaMode, Image, Map, Material, Model, Texture};

/// Alpha that lies between these is neither clear nor solid.
const PARTIAL_ALPHA: std::ops::Range<u8> = 16..240;
/// A surface is cut out, and not blended, if fewer than one in so many of its visible pixels are such.
const PIXELS_PER_EDGE_PIXEL: usize = 10;

/// One of a mesh's sets of texture coordinates by its name, and the transform that takes it to an image.
#[derive(Clone, PartialEq)]
pub(super) struct Uvs {
    pub set: String,
    pub transform: Affine2,
}

/// A material of the model, and what it takes of a mesh.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: usize,
    pub uv_sets: Vec<Uvs>,
    /// FBX does not say whether vertex colours are paint or data. They are paint where nothing else is.
    pub has_vertex_colors: bool,
}

/// What an image is made of where FBX has two for glTF's one.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    ColorAndOpacity([Option<ImageKey>; 2]),
    RoughnessAndMetalness { images: [Option<ImageKey>; 2], is_glossiness: bool },
}

pub(super) struct Materials<'a> {
    /// By the file's material, and whether it is on a hull.
    surfaces: HashMap<(Option<u32>, bool), Surface>,
    images: Images<'a>,
    combined: HashMap<Recipe, Arc<Image>>,
}

impl<'a> Materials<'a> {
    pub fn new(model_file: &'a Path) -> Self {
        Self { surfaces: HashMap::new(), images: Images::new(model_file), combined: HashMap::new() }
    }

    /// Adds the material to `model` unless it is there already. `None` is the default material.
    ///
    /// FBX does not say whether back faces are drawn. They are, but for those of an outline's inverted hull.
    pub fn surface(&mut self, stored: Option<&ufbx::Material>, is_hull: bool, model: &mut Model) -> Surface {
        let key = (stored.map(|stored| stored.element.typed_id), is_hull);
        if let Some(surface) = self.surfaces.get(&key) {
            return surface.clone();
        }
        let mut uv_sets = Vec::new();
        let read = |stored| Reader { stored, materials: self, uv_sets: &mut uv_sets, model }.material();
        let material = Material { double_sided: !is_hull, ..stored.map(read).unwrap_or_default() };
        let color = Vec3::from_slice(&material.base_color);
        let has_vertex_colors = stored.is_none_or(|stored| file_texture(&stored.pbr.base_color).is_none())
            && color.max_element() - color.min_element() < 0.05;
        let surface = Surface { material: model.materials.len(), uv_sets, has_vertex_colors };
        model.materials.push(material);
        self.surfaces.insert(key, surface.clone());
        surface
    }
}

fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref()?.file_textures.first().map(|texture| &**texture)
}

fn share(number: f64) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(0.0, 1.0) as f32 }
}

fn factor(map: &MaterialMap) -> Option<f32> {
    map.has_value.then(|| share(map.value_vec4.x))
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then(|| [x, y, z].map(share).into())
}

/// Exporters write it as `Opacity`, as a transparency factor, as a transparent colour, or as all of them.
fn opacity(stored: &ufbx::Material) -> f32 {
    let written = stored.element.props.find_prop("Opacity").map(|prop| share(prop.value_vec4.x));
    if let Some(opacity) = factor(&stored.pbr.opacity).or(written) {
        return opacity;
    }
    let tint = color(&stored.fbx.transparency_color).map_or(1.0, |color| color.element_sum() / 3.0);
    let transparency = factor(&stored.fbx.transparency_factor).unwrap_or(0.0) * tint;
    // Some exporters write 1 for both on a solid surface.
    if transparency < 1.0 { 1.0 - transparency } else { 1.0 }
}

fn alpha_mode(image: &Image) -> AlphaMode {
    let count = |test: fn(&u8) -> bool| pixels(image).iter().filter(|pixel| test(&pixel[3])).count();
    let (partial, solid) = (count(|it| PARTIAL_ALPHA.contains(it)), count(|&it| it >= PARTIAL_ALPHA.end));
    if solid == pixels(image).len() {
        AlphaMode::Opaque
    } else if partial * PIXELS_PER_EDGE_PIXEL < partial + solid {
        AlphaMode::Mask(0.5)
    } else {
        AlphaMode::Blend
    }
}

/// A texture that has been read, with the file's own.
type Found<'a> = (Texture, &'a ufbx::Texture);

struct Reader<'a, 'file> {
    stored: &'a ufbx::Material,
    materials: &'a mut Materials<'file>,
    uv_sets: &'a mut Vec<Uvs>,
    model: &'a mut Model,
}

/// In FBX a texture replaces its factor, and does not multiply it.
impl<'a> Reader<'a, '_> {
    fn material(mut self) -> Material {
        let (mut material, maps) = (Material::default(), &self.stored.pbr);
        self.base_color(&mut material);
        self.metallic_roughness(&mut material);
        material.normal_map = self.find("normal map", &maps.normal_map).map(|found| self.add(found));

        let strength = factor(&maps.emission_factor).unwrap_or(1.0);
        if file_texture(&maps.emission_color).is_none() {
            material.emissive = (color(&maps.emission_color).unwrap_or_default() * strength).into();
        } else if strength > 0.0
            && let Some(found) = self.find("emissive texture", &maps.emission_color)
        {
            (material.emissive, material.emissive_map) = ([strength; 3], Some(self.add(found)));
        }
        material
    }

    fn base_color(&mut self, material: &mut Material) {
        let ufbx::Material { pbr, fbx, .. } = self.stored;
        let paint = self.find("texture", &pbr.base_color);
        if paint.is_none() {
            material.base_color = color(&pbr.base_color).unwrap_or(Vec3::ONE).extend(1.0).into();
            if file_texture(&pbr.base_color).is_some() {
                material.replace_black_with_grey();
            }
        }
        let mut maps = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter();
        let Some(map) = maps.find(|map| file_texture(map).is_some()) else {
            material.base_color[3] = opacity(self.stored);
            if material.base_color[3] < 1.0 {
                material.alpha_mode = AlphaMode::Blend;
            }
            material.base_color_map = paint.map(|found| self.add(found));
            return;
        };
        let is_same = file_texture(map).map(ImageKey::of) == file_texture(&pbr.base_color).map(ImageKey::of);
        let found = if is_same {
            paint.inspect(|(texture, _)| material.alpha_mode = alpha_mode(&texture.image))
        } else if let Some(mask) = self.find("opacity texture", map) {
            // An image without alpha is white where the surface is solid.
            let channel = if pixels(&mask.0.image).iter().any(|pixel| pixel[3] < u8::MAX) { 3 } else { 1 };
            let mix = |[[red, green, blue, _], mask]: [Pixel; 2]| [red, green, blue, mask[channel]];
            self.combine([paint, Some(mask)], Recipe::ColorAndOpacity, mix)
                .inspect(|(texture, _)| material.alpha_mode = alpha_mode(&texture.image))
        } else {
            paint
        };
        material.base_color_map = found.map(|found| self.add(found));
    }

    fn metallic_roughness(&mut self, material: &mut Material) {
        let maps = &self.stored.pbr;
        // Phong's map is of the exponent, which rises with glossiness.
        let is_glossiness =
            self.stored.shader_type == ShaderType::FbxPhong || file_texture(&maps.glossiness).is_some();
        let rough = if file_texture(&maps.glossiness).is_some() { &maps.glossiness } else { &maps.roughness };
        let (rough, metal) =
            (self.find("roughness texture", rough), self.find("metalness texture", &maps.metalness));
        material.roughness =
            if rough.is_some() { 1.0 } else { factor(&maps.roughness).unwrap_or(material.roughness) };
        material.metallic = if metal.is_some() { 1.0 } else { factor(&maps.metalness).unwrap_or(0.0) };

        let is_glossiness = is_glossiness && rough.is_some();
        let mix = |[rough, metal]: [Pixel; 2]| {
            [0, if is_glossiness { u8::MAX - rough[1] } else { rough[1] }, metal[2], u8::MAX]
        };
        let recipe = |images| Recipe::RoughnessAndMetalness { images, is_glossiness };
        material.metallic_roughness_map =
            self.combine([rough, metal], recipe, mix).map(|found| self.add(found));
    }

    fn find(&mut self, role: &str, map: &'a MaterialMap) -> Option<Found<'a>> {
        let (stored, name) = (file_texture(map)?, &self.stored.element.name);
        let warn = |problem| {
            self.model.warnings.push(format!("the {role} of material `{name}` is left out: {problem}"))
        };
        Some((self.materials.images.texture(stored).map_err(warn).ok()?, stored))
    }

    /// One texture from up to two, which lies as the first of them does.
    fn combine(
        &mut self,
        parts: [Option<Found<'a>>; 2],
        recipe: impl FnOnce([Option<ImageKey>; 2]) -> Recipe,
        mix: impl Fn([Pixel; 2]) -> Pixel,
    ) -> Option<Found<'a>> {
        let (first, stored) = parts.iter().flatten().next()?;
        let keys = parts.each_ref().map(|part| part.as_ref().map(|(_, stored)| ImageKey::of(stored)));
        let images = parts.each_ref().map(|part| part.as_ref().map(|(texture, _)| &*texture.image));
        let image = self.materials.combined.entry(recipe(keys)).or_insert_with(|| combine(images, mix));
        Some((Texture { image: image.clone(), ..*first }, stored))
    }

    fn add(&mut self, (texture, stored): Found) -> Map {
        let to = matrix(&stored.uv_to_texture);
        let transform = Affine2::from_cols(to.x_axis.xy(), to.y_axis.xy(), to.w_axis.xy());
        add_map(texture, Uvs { set: stored.uv_set.to_string(), transform }, self.uv_sets, self.model)
    }
}
