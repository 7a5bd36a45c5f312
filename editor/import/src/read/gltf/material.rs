//! Base colours and their textures, read when a mesh first uses them.

use std::borrow::Cow;
use std::collections::HashMap;

use ::gltf::json::material::AlphaMode;
use ::gltf::json::texture::{Info, MagFilter};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index, Value};
use glam::{Affine2, Vec2};

use super::source::Source;
use super::{Result, damaged, label, lookup};
use crate::{Material, Model};

/// The cutoff that glTF gives a masked material by default. Blended materials use it too.
const DEFAULT_CUTOFF: f32 = 0.5;

/// A material of the model, and how a mesh's texture coordinates reach its texture.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub material: usize,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

#[derive(Default)]
pub(super) struct Materials {
    surfaces: HashMap<Option<usize>, Surface>,
    /// By image and filter. `None` for an image that could not be read.
    textures: HashMap<(usize, bool), Option<usize>>,
}

impl Materials {
    /// Adds the material to `model` unless it is there already. `None` is the default material.
    pub fn surface(
        &mut self,
        source: &Source,
        index: Option<Index<json::Material>>,
        model: &mut Model,
    ) -> Result<Surface> {
        let key = index.map(|index| index.value());
        if let Some(&surface) = self.surfaces.get(&key) {
            return Ok(surface);
        }
        let mut surface = Surface { material: model.materials.len(), ..Surface::default() };
        let mut material = Material::default();
        if let Some(index) = index {
            let stored = lookup(&source.root.materials, index, "material")?;
            let colors = &stored.pbr_metallic_roughness;
            material.base_color = colors.base_color_factor.0.map(|factor| factor.clamp(0.0, 1.0));
            material.alpha_cutoff =
                matches!(stored.alpha_mode, Checked::Valid(AlphaMode::Mask | AlphaMode::Blend))
                    .then(|| stored.alpha_cutoff.map_or(DEFAULT_CUTOFF, |cutoff| cutoff.0));
            if let Some(info) = &colors.base_color_texture {
                (surface.uv_set, surface.uv_transform) = uv_mapping(info);
                material.texture = self.texture(source, info.index, model).unwrap_or_else(|problem| {
                    let material = label("material", stored.name.as_deref(), index.value());
                    model.warnings.push(format!("the texture of {material} is left out: {problem}"));
                    None
                });
            }
        }
        model.materials.push(material);
        self.surfaces.insert(key, surface);
        Ok(surface)
    }

    fn texture(
        &mut self,
        source: &Source,
        index: Index<json::Texture>,
        model: &mut Model,
    ) -> Result<Option<usize>> {
        let texture = lookup(&source.root.textures, index, "texture")?;
        let filter =
            texture.sampler.and_then(|sampler| source.root.samplers.get(sampler.value())?.mag_filter);
        let nearest = filter == Some(Checked::Valid(MagFilter::Nearest));
        let key = (texture.source.value(), nearest);
        if let Some(&known) = self.textures.get(&key) {
            return Ok(known);
        }
        self.textures.insert(key, None);
        let image = source.root.images.get(texture.source.value());
        let image = image.ok_or("it has no PNG or JPEG image; export the model with one")?;
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Cow::Borrowed(source.view(view)?.0),
            (None, Some(uri)) => Cow::Owned(source.fetch(uri)?),
            (None, None) => return Err(damaged("its image has no data")),
        };
        model.textures.push(crate::read::texture::decode(&bytes, nearest)?);
        self.textures.insert(key, Some(model.textures.len() - 1));
        Ok(Some(model.textures.len() - 1))
    }
}

/// The set of texture coordinates to use, and their transform from `KHR_texture_transform`.
fn uv_mapping(info: &Info) -> (u32, Affine2) {
    let extension =
        info.extensions.as_ref().and_then(|extensions| extensions.others.get("KHR_texture_transform"));
    let extension = extension.unwrap_or(&Value::Null);
    let number = |value: &Value, default: f32| value.as_f64().map_or(default, |number| number as f32);
    let pair = |key: &str, default| {
        Vec2::new(number(&extension[key][0], default), number(&extension[key][1], default))
    };
    // V points down, which reverses the sense of the angle.
    let angle = -number(&extension["rotation"], 0.0);
    let transform = Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0));
    (extension["texCoord"].as_u64().map_or(info.tex_coord, |set| set as u32), transform)
}
