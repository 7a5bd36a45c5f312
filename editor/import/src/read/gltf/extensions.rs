//! Which extensions are read.

use ::gltf::json::Root;

use super::{material, pointer, springs, texture};
use crate::Material;

const READ: [&str; 15] = [
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    pointer::EXTENSION,
    springs::EXTENSION,
    springs::EXTENDED_COLLIDER,
    texture::TRANSFORM,
    material::SPECULAR_GLOSSINESS,
    material::TRANSMISSION,
    material::MTOON,
    Material::UNLIT_EXTENSION,
];

/// A warning for each extension that a file cannot do without, and that is not read.
pub(super) fn warnings(root: &Root) -> impl Iterator<Item = String> {
    root.extensions_required.iter().filter(|name| !READ.contains(&name.as_str())).map(|name| {
        format!(
            "the file requires the extension `{name}`, which Limber does not read, so parts of the model may be \
             missing or wrong; export it without that extension"
        )
    })
}
