//! How surfaces look, in the terms of glTF's metallic-roughness materials.

use std::sync::Arc;

/// The look of a surface. Colours are linear, and each factor is multiplied by its map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// RGBA. The vertex colours multiply it too.
    pub base_color: [f32; 4],
    /// In sRGB, with alpha.
    pub base_color_map: Option<Map>,
    /// What the base colour's alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour shows as it is, without light or shade.
    pub unlit: bool,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 for a mirror to 1.
    pub roughness: f32,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_map: Option<Map>,
    /// Normals in tangent space: red towards the image's right, and green towards its top.
    pub normal_map: Option<Map>,
    /// How strongly that tilts the normals.
    pub normal_scale: f32,
    /// The light that the surface gives off.
    pub emissive: [f32; 3],
    /// In sRGB.
    pub emissive_map: Option<Map>,
}

impl Material {
    /// The extension by which glTF marks an unlit material.
    pub(crate) const UNLIT_EXTENSION: &str = "KHR_materials_unlit";

    /// White, opaque and without shine.
    pub const PLAIN: Self = Self {
        base_color: [1.0; 4],
        base_color_map: None,
        alpha_mode: AlphaMode::Opaque,
        double_sided: true,
        unlit: false,
        metallic: 0.0,
        roughness: 0.5,
        metallic_roughness_map: None,
        normal_map: None,
        normal_scale: 1.0,
        emissive: [0.0; 3],
        emissive_map: None,
    };

    /// Those of base colour, metalness and roughness, normals, and emission.
    pub fn maps(&self) -> [Option<Map>; 4] {
        [self.base_color_map, self.metallic_roughness_map, self.normal_map, self.emissive_map]
    }

    /// For a material whose base colour map cannot be read. Exporters leave any colour under a map, often black,
    /// which would hide the model's form.
    pub(crate) fn replace_black_with_grey(&mut self) {
        if self.base_color[..3].iter().all(|&part| part < 0.1) {
            self.base_color[..3].fill(0.5);
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// What a material's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface is cut out where alpha is below this.
    Mask(f32),
    /// What lies behind the surface shows through it.
    Blend,
}

/// A texture as a material uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Map {
    /// An index into [`Model::textures`](crate::Model::textures).
    pub texture: usize,
    /// An index into [`Mesh::uv_sets`](crate::Mesh::uv_sets), for each mesh of the material.
    pub uv_set: usize,
}

/// An image, and how it is sampled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// Textures can share it.
    pub image: Arc<Image>,
    /// Whether to magnify without smoothing, as pixel art and palettes need.
    pub nearest: bool,
    /// Along U and along V.
    pub wrap: [Wrap; 2],
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The colour of the edge.
    Clamp,
}

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The width in pixels, from 1 to [`Image::MAX_SIDE`].
    pub width: u32,
    /// The height in pixels, from 1 to [`Image::MAX_SIDE`].
    pub height: u32,
    /// Four bytes a pixel, with straight alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Image {
    /// The longest side that an image may have, which every desktop GPU supports.
    pub const MAX_SIDE: u32 = 8192;
}
