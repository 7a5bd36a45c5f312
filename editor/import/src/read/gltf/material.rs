//! Materials, read when a mesh first uses them.

use std::collections::HashMap;

use ::gltf::json::validation::Checked;
use ::gltf::json::{self, Index, Root, Value};
use glam::Vec3;

use super::source::Source;
use super::texture::{Images, Reference, Uvs};
use super::{Result, label, lookup};
use crate::read::texture::add_map;
use crate::{AlphaMode, Map, Material, Model};

pub(super) const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub(super) const TRANSMISSION: &str = "KHR_materials_transmission";
pub(super) const MTOON: &str = "VRMC_materials_mtoon";

/// The cutoff that glTF gives a masked material by default.
const DEFAULT_CUTOFF: f32 = 0.5;
/// The alpha that stands in for clear glass, which is not refracted.
const GLASS_ALPHA: f32 = 0.3;

/// A material of the model, and what it takes of a mesh.
#[derive(Clone)]
pub(super) struct Surface {
    pub material: usize,
    pub uv_sets: Vec<Uvs>,
    pub has_vertex_colors: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    surfaces: HashMap<Option<usize>, Surface>,
    images: Images,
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
        if let Some(surface) = self.surfaces.get(&key) {
            return Ok(surface.clone());
        }
        let mut surface =
            Surface { material: model.materials.len(), uv_sets: Vec::new(), has_vertex_colors: true };
        let mut material = Material::default();
        if let Some(index) = index {
            let stored = lookup(&source.root.materials, index, "material")?;
            let name = label("material", stored.name.as_deref(), index.value());
            let (images, uv_sets) = (&mut self.images, &mut surface.uv_sets);
            let is_toon = is_toon(source.root, stored, index.value());
            material = Reader { source, stored, name, images, uv_sets, model }.material(is_toon);
            // MToon leaves vertex colours out.
            surface.has_vertex_colors = !is_toon;
        }
        model.materials.push(material);
        self.surfaces.insert(key, surface.clone());
        Ok(surface)
    }
}

fn extension<'a>(material: &'a json::Material, name: &str) -> Option<&'a Value> {
    material.extensions.as_ref()?.others.get(name)
}

/// Whether it is VRM's MToon. VRM 0 keeps its shaders in a list beside the materials.
fn is_toon(root: &Root, material: &json::Material, index: usize) -> bool {
    let vrm = root.extensions.as_ref().and_then(|extensions| extensions.others.get("VRM"));
    extension(material, MTOON).is_some()
        || vrm.is_some_and(|vrm| vrm["materialProperties"][index]["shader"] == "VRM/MToon")
}

fn share(number: f32) -> f32 {
    number.clamp(0.0, 1.0)
}

fn factor(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| share(number as f32))
}

struct Reader<'a> {
    source: &'a Source<'a>,
    stored: &'a json::Material,
    name: String,
    images: &'a mut Images,
    uv_sets: &'a mut Vec<Uvs>,
    model: &'a mut Model,
}

impl Reader<'_> {
    fn material(mut self, is_toon: bool) -> Material {
        let stored = self.stored;
        let mut material = Material {
            double_sided: stored.double_sided,
            unlit: is_toon || extension(stored, Material::UNLIT_EXTENSION).is_some(),
            alpha_mode: match stored.alpha_mode {
                Checked::Valid(json::material::AlphaMode::Mask) => {
                    AlphaMode::Mask(stored.alpha_cutoff.map_or(DEFAULT_CUTOFF, |cutoff| share(cutoff.0)))
                }
                Checked::Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            ..Material::default()
        };
        // A file that has both has converted its textures, which does better than can be done here.
        let has_core_texture = stored.pbr_metallic_roughness.base_color_texture.is_some();
        match extension(stored, SPECULAR_GLOSSINESS).filter(|_| !has_core_texture) {
            Some(extension) => self.specular_glossiness(extension, &mut material),
            None => self.metallic_roughness(&mut material),
        }
        let clearness =
            extension(stored, TRANSMISSION).map_or(0.0, |it| factor(&it["transmissionFactor"], 0.0));
        if clearness > 0.0 && material.alpha_mode == AlphaMode::Opaque {
            material.alpha_mode = AlphaMode::Blend;
            material.base_color[3] = 1.0 - clearness * (1.0 - GLASS_ALPHA);
        }
        if !material.unlit {
            self.normals_and_emission(&mut material);
        }
        material
    }

    fn metallic_roughness(&mut self, material: &mut Material) {
        let stored = &self.stored.pbr_metallic_roughness;
        material.base_color = stored.base_color_factor.0.map(share);
        self.base_color_map(stored.base_color_texture.as_ref().map(Reference::from), material);
        material.metallic = share(stored.metallic_factor.0);
        material.roughness = share(stored.roughness_factor.0);
        if let Some(texture) = stored.metallic_roughness_texture.as_ref().filter(|_| !material.unlit) {
            material.metallic_roughness_map = self.map("metallic-roughness texture", texture.into());
            // The factor is 1 under a map, whatever the surface is made of.
            if material.metallic_roughness_map.is_none() {
                material.metallic = 0.0;
            }
        }
    }

    /// The diffuse colour becomes the base colour of a surface that is no metal, unless there is none.
    fn specular_glossiness(&mut self, stored: &Value, material: &mut Material) {
        material.base_color = std::array::from_fn(|part| factor(&stored["diffuseFactor"][part], 1.0));
        let diffuse = Reference::from_json(&stored["diffuseTexture"]);
        let glossy = Reference::from_json(&stored["specularGlossinessTexture"]);
        let specular =
            Vec3::from_array(std::array::from_fn(|part| factor(&stored["specularFactor"][part], 1.0)));
        let is_black = Vec3::from_slice(&material.base_color).max_element() < 0.02;
        if is_black && glossy.is_none() && stored["specularFactor"].is_array() && specular.max_element() > 0.5
        {
            material.metallic = 1.0;
            specular.write_to_slice(&mut material.base_color);
        }
        self.base_color_map(diffuse, material);

        let glossiness = factor(&stored["glossinessFactor"], 1.0);
        material.roughness = 1.0 - glossiness;
        let Some(glossy) = glossy else { return };
        match self.images.roughness_texture(self.source, glossy.texture, glossiness) {
            Ok(texture) => {
                material.roughness = 1.0;
                material.metallic_roughness_map =
                    Some(add_map(texture, glossy.uvs, self.uv_sets, self.model));
            }
            Err(problem) => self.warn("glossiness texture", &problem),
        }
    }

    fn base_color_map(&mut self, reference: Option<Reference>, material: &mut Material) {
        let Some(reference) = reference else { return };
        material.base_color_map = self.map("texture", reference);
        if material.base_color_map.is_none() {
            material.replace_black_with_grey();
        }
    }

    fn normals_and_emission(&mut self, material: &mut Material) {
        if let Some(normals) = &self.stored.normal_texture {
            material.normal_map = self.map("normal map", normals.into());
            material.normal_scale = if normals.scale.is_finite() { normals.scale } else { 1.0 };
        }
        material.emissive = self.stored.emissive_factor.0.map(share);
        if let Some(texture) = self.stored.emissive_texture.as_ref().filter(|_| material.emissive != [0.0; 3])
        {
            material.emissive_map = self.map("emissive texture", texture.into());
            if material.emissive_map.is_none() {
                material.emissive = [0.0; 3];
            }
        }
    }

    fn map(&mut self, role: &str, reference: Reference) -> Option<Map> {
        let texture = self.images.texture(self.source, reference.texture);
        let texture = texture.map_err(|problem| self.warn(role, &problem)).ok()?;
        Some(add_map(texture, reference.uvs, self.uv_sets, self.model))
    }

    fn warn(&mut self, role: &str, problem: &str) {
        self.model.warnings.push(format!("the {role} of {} is left out: {problem}", self.name));
    }
}
