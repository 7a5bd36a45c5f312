//! A model's materials and textures.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json;
use gltf::json::image::MimeType;
use gltf::json::material::{AlphaCutoff, NormalTexture};
use gltf::json::texture::{Info, MagFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;

use super::{GlbFile, index, matte};
use crate::{AlphaMode, Image, Map, Material, Model, Texture, Wrap};

/// Adds the materials, and the textures that they use.
pub(super) fn write(file: &mut GlbFile, model: &Model) {
    file.root.materials.extend(model.materials.iter().map(material));
    if model.materials.iter().any(|material| material.unlit) {
        file.root.extensions_used.push(Material::UNLIT_EXTENSION.to_owned());
    }
    let mut images = HashMap::new();
    for texture in &model.textures {
        let source =
            *images.entry(Arc::as_ptr(&texture.image)).or_insert_with(|| image(file, &texture.image));
        let sampler = Some(file.root.push(sampler(texture)));
        file.root.push(json::Texture { source, sampler, name: None, extensions: None, extras: None });
    }
}

fn material(material: &Material) -> json::Material {
    let info = |map: Map| Info {
        index: index(map.texture),
        tex_coord: map.uv_set as u32,
        extensions: None,
        extras: None,
    };
    let mut written = matte(material.base_color);
    written.double_sided = material.double_sided;
    let surface = &mut written.pbr_metallic_roughness;
    surface.base_color_texture = material.base_color_map.map(info);
    surface.metallic_factor.0 = material.metallic;
    surface.roughness_factor.0 = material.roughness;
    surface.metallic_roughness_texture = material.metallic_roughness_map.map(info);
    written.normal_texture = material.normal_map.map(info).map(|Info { index, tex_coord, .. }| {
        NormalTexture { index, tex_coord, scale: material.normal_scale, extensions: None, extras: None }
    });
    written.emissive_factor.0 = material.emissive;
    written.emissive_texture = material.emissive_map.map(info);
    match material.alpha_mode {
        AlphaMode::Opaque => {}
        AlphaMode::Mask(cutoff) => {
            written.alpha_mode = Valid(json::material::AlphaMode::Mask);
            written.alpha_cutoff = Some(AlphaCutoff(cutoff));
        }
        AlphaMode::Blend => written.alpha_mode = Valid(json::material::AlphaMode::Blend),
    }
    if material.unlit {
        let extensions = written.extensions.get_or_insert_default();
        extensions.others.insert(Material::UNLIT_EXTENSION.to_owned(), serde_json::json!({}));
    }
    written
}

fn sampler(texture: &Texture) -> Sampler {
    let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => Valid(WrappingMode::Repeat),
        Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
        Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
    });
    let filter = if texture.nearest { MagFilter::Nearest } else { MagFilter::Linear };
    Sampler { mag_filter: Some(Valid(filter)), wrap_s, wrap_t, ..Sampler::default() }
}

fn image(file: &mut GlbFile, image: &Image) -> json::Index<json::Image> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(&image.rgba, image.width, image.height, image::ExtendedColorType::Rgba8)
        .expect("an image has a size that PNG allows, and memory can be written");
    let buffer_view = Some(file.view(&png, None));
    let mime_type = Some(MimeType("image/png".to_owned()));
    file.root.push(json::Image {
        buffer_view,
        mime_type,
        name: None,
        uri: None,
        extensions: None,
        extras: None,
    })
}
