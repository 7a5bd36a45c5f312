//! Base colours and their textures, read when a mesh first uses them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec4Swizzles};

use super::{Result, matrix};
use crate::read::reading::{local_file, read_file};
use crate::read::texture;
use crate::{Material, Model};

/// Textures that name the same file share its image.
#[derive(PartialEq, Eq, Hash)]
enum ImageKey {
    File(u32),
    Texture(u32),
}

pub(super) struct Materials<'a> {
    model_file: &'a Path,
    /// By the file's material: the model's, and the transform of its texture coordinates.
    surfaces: HashMap<Option<u32>, (usize, Affine2)>,
    /// By image. `None` for one that could not be read.
    textures: HashMap<ImageKey, Option<usize>>,
}

impl<'a> Materials<'a> {
    pub fn new(model_file: &'a Path) -> Self {
        Self { model_file, surfaces: HashMap::new(), textures: HashMap::new() }
    }

    /// Adds the material to `model` unless it is there already. `None` is the default material.
    pub fn surface(&mut self, stored: Option<&ufbx::Material>, model: &mut Model) -> (usize, Affine2) {
        let key = stored.map(|stored| stored.element.typed_id);
        if let Some(&surface) = self.surfaces.get(&key) {
            return surface;
        }
        let (mut material, mut uv_transform) = (Material::default(), Affine2::IDENTITY);
        if let Some(stored) = stored {
            let map = &stored.pbr.base_color;
            if let Some(image) = map.texture.as_ref().and_then(|texture| texture.file_textures.first()) {
                material.texture = self.texture(image, &stored.element.name, model);
                let to = matrix(&image.uv_to_texture);
                uv_transform = Affine2::from_cols(to.x_axis.xy(), to.y_axis.xy(), to.w_axis.xy());
            }
            // A texture replaces the colour, and does not multiply it.
            if material.texture.is_none() && map.has_value {
                let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
                material.base_color = [x, y, z, 1.0].map(|factor| (factor as f32).clamp(0.0, 1.0));
            }
        }
        model.materials.push(material);
        *self.surfaces.entry(key).or_insert((model.materials.len() - 1, uv_transform))
    }

    fn texture(&mut self, image: &ufbx::Texture, material: &str, model: &mut Model) -> Option<usize> {
        let model_file = self.model_file;
        let key = if image.has_file {
            ImageKey::File(image.file_index)
        } else {
            ImageKey::Texture(image.element.typed_id)
        };
        *self.textures.entry(key).or_insert_with(|| {
            let decoded = if image.content.is_empty() {
                image_file(image, model_file).and_then(|path| {
                    let bytes =
                        read_file(&path).map_err(|problem| format!("`{}` {problem}", path.display()))?;
                    texture::decode(&bytes, false)
                })
            } else {
                texture::decode(&image.content, false)
            };
            let warn = |problem| {
                model.warnings.push(format!("the texture of material `{material}` is left out: {problem}"))
            };
            model.textures.push(decoded.map_err(warn).ok()?);
            Some(model.textures.len() - 1)
        })
    }
}

/// Where an image that is not embedded lies. A stored path is often that of the artist's computer, so its
/// file name is also looked for in the usual places beside the model.
pub(super) fn image_file(image: &ufbx::Texture, model_file: &Path) -> Result<PathBuf> {
    let folder = model_file.parent().unwrap_or(Path::new(""));
    let of_video = image.video.iter().flat_map(|video| [&video.relative_filename, &video.absolute_filename]);
    let mut paths = [&image.relative_filename, &image.absolute_filename].into_iter().chain(of_video);
    let stored = paths.find(|path| !path.is_empty()).ok_or("it has no image; export it with its media")?;
    let name = stored.rsplit(['/', '\\']).next().unwrap_or_default();
    let usual = [
        folder.to_owned(),
        model_file.with_extension("fbm"),
        folder.join("textures"),
        folder.join("Textures"),
    ];
    let named = local_file(folder, stored);
    let nearby = named.as_ref().ok().cloned().into_iter().chain(usual.map(|folder| folder.join(name)));
    nearby.into_iter().find(|path| path.is_file()).map_or(named, Ok)
}
