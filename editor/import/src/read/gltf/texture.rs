//! Textures, and how materials refer to them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use ::gltf::json::material::NormalTexture;
use ::gltf::json::texture::{Info, MagFilter, WrappingMode};
use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index, Value};
use glam::{Affine2, Vec2};
use serde::Deserialize;

use super::source::Source;
use super::{Result, damaged, lookup};
use crate::read::texture::{combine, decode};
use crate::{Image, Texture, Wrap};

pub(super) const TRANSFORM: &str = "KHR_texture_transform";

/// One of a primitive's sets of texture coordinates, and the transform that takes it to an image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Uvs {
    pub set: u32,
    pub transform: Affine2,
}

/// A material's use of a texture.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub texture: Index<json::Texture>,
    pub uvs: Uvs,
}

impl Reference {
    fn new(texture: Index<json::Texture>, set: u32, transform: Option<&Value>) -> Self {
        let stored = transform.unwrap_or(&Value::Null);
        let number = |value: &Value, default: f32| value.as_f64().map_or(default, |number| number as f32);
        let pair = |key: &str, default| {
            Vec2::new(number(&stored[key][0], default), number(&stored[key][1], default))
        };
        // V points down, which reverses the sense of the angle.
        let angle = -number(&stored["rotation"], 0.0);
        let transform = Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0));
        Self {
            texture,
            uvs: Uvs { set: stored["texCoord"].as_u64().map_or(set, |set| set as u32), transform },
        }
    }

    /// One that an extension holds.
    pub fn from_json(info: &Value) -> Option<Self> {
        Info::deserialize(info).ok().as_ref().map(Self::from)
    }
}

impl From<&Info> for Reference {
    fn from(info: &Info) -> Self {
        Self::new(
            info.index,
            info.tex_coord,
            info.extensions.as_ref().and_then(|all| all.others.get(TRANSFORM)),
        )
    }
}

impl From<&NormalTexture> for Reference {
    fn from(info: &NormalTexture) -> Self {
        Self::new(
            info.index,
            info.tex_coord,
            info.extensions.as_ref().and_then(|all| all.others.get(TRANSFORM)),
        )
    }
}

/// A file's images, each decoded once.
#[derive(Default)]
pub(super) struct Images {
    decoded: HashMap<usize, Result<Arc<Image>>>,
    /// By the texture and the bits of the factor that they were made from.
    roughness: HashMap<(usize, u32), Arc<Image>>,
}

impl Images {
    pub fn texture(&mut self, source: &Source, index: Index<json::Texture>) -> Result<Texture> {
        let stored = lookup(&source.root.textures, index, "texture")?;
        let image = stored.source.value();
        let image = self.decoded.entry(image).or_insert_with(|| read_image(source, image)).clone()?;
        let sampler = stored.sampler.and_then(|sampler| source.root.samplers.get(sampler.value()));
        Ok(Texture {
            image,
            nearest: sampler.is_some_and(|it| it.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
            wrap: sampler.map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)).unwrap_or_default(),
        })
    }

    /// A metallic-roughness texture, from one whose alpha times `factor` is glossiness.
    pub fn roughness_texture(
        &mut self,
        source: &Source,
        index: Index<json::Texture>,
        factor: f32,
    ) -> Result<Texture> {
        let glossy = self.texture(source, index)?;
        let key = (index.value(), factor.to_bits());
        if !self.roughness.contains_key(&key) {
            source.spend(glossy.image.rgba.len() / size_of::<f32>())?;
        }
        let rough = |[[.., alpha]]: [[u8; 4]; 1]| {
            [0, u8::MAX - (f32::from(alpha) * factor).round() as u8, 0, u8::MAX]
        };
        let image = self.roughness.entry(key).or_insert_with(|| combine([Some(&glossy.image)], rough));
        Ok(Texture { image: image.clone(), ..glossy })
    }
}

fn wrap(stored: Checked<WrappingMode>) -> Wrap {
    match stored {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        Checked::Valid(WrappingMode::Repeat) | Checked::Invalid => Wrap::Repeat,
    }
}

fn read_image(source: &Source, index: usize) -> Result<Arc<Image>> {
    let image =
        source.root.images.get(index).ok_or("it has no PNG or JPEG image; export the model with one")?;
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => Cow::Borrowed(source.view(view)?.0),
        (None, Some(uri)) => Cow::Owned(source.fetch(uri)?),
        (None, None) => return Err(damaged("its image has no data")),
    };
    decode(&bytes)
}
