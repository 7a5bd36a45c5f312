//! A model's meshes, morph targets, materials and textures.

use std::collections::BTreeMap;

use glam::{Mat3A, Vec2, Vec3, Vec4};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use serde_json::{Value, json};

use super::skins::Bound;
use super::{Buffer, Component, Usage};
use crate::{Material, Mesh, Model, Morph, MorphOffset, Texture};

const VERTICES: Option<Usage> = Some(Usage::Vertices);
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;

/// The runs of meshes that can be the primitives of one glTF mesh.
pub(super) fn parts(model: &Model) -> impl Iterator<Item = &[Mesh]> {
    let same_morphs = |a: &[Morph], b: &[Morph]| {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name && a.weight == b.weight)
    };
    let parts = model.meshes.chunk_by(move |a, b| {
        a.name == b.name && a.bindings == b.bindings && same_morphs(&a.morphs, &b.morphs)
    });
    parts.filter(|part| part.iter().any(|mesh| !mesh.indices.is_empty()))
}

pub(super) fn mesh(buffer: &mut Buffer, part: &[Mesh], bound: &Bound) -> Value {
    let drawn = part.iter().filter(|mesh| !mesh.indices.is_empty());
    let primitives: Value = drawn.map(|mesh| primitive(buffer, mesh, bound)).collect();
    let (mut mesh, morphs) = (json!({ "name": part[0].name, "primitives": primitives }), &part[0].morphs);
    if !morphs.is_empty() {
        mesh["weights"] = morphs.iter().map(|morph| morph.weight).collect();
        mesh["extras"] = json!({ "targetNames": morphs.iter().map(|morph| &*morph.name).collect::<Value>() });
    }
    mesh
}

fn primitive(buffer: &mut Buffer, mesh: &Mesh, bound: &Bound) -> Value {
    let (transform, for_normals) = (bound.transform, bound.transform.matrix3.inverse().transpose());
    let positions: Vec<_> =
        mesh.positions.iter().map(|&at| transform.transform_point3(at).to_array()).collect();
    let normals: Vec<_> =
        mesh.normals.iter().map(|&it| (for_normals * it).normalize_or(Vec3::Y).to_array()).collect();
    let (joints, weights): (Vec<_>, Vec<_>) = mesh
        .joints
        .iter()
        .zip(&mesh.weights)
        .map(|(&joints, &weights)| influences(joints, weights, bound))
        .unzip();
    let joints: Vec<u8> = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()).collect();
    let mut attributes = json!({
        "POSITION": buffer.bounded(&positions, VERTICES),
        "NORMAL": buffer.floats(&normals, VERTICES),
        "JOINTS_0": buffer.elements(&joints, Component::U16, 4, VERTICES),
        "WEIGHTS_0": buffer.floats(&weights, VERTICES),
        "TEXCOORD_0": buffer.floats(&mesh.uvs.iter().map(Vec2::to_array).collect::<Vec<_>>(), VERTICES),
    });
    if !mesh.colors.is_empty() {
        let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0))).collect();
        attributes["COLOR_0"] = buffer.floats(&colors, VERTICES).into();
    }

    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let triangles =
        mesh.indices.as_chunks().0.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let indices: Vec<u8> = triangles.flatten().flat_map(u32::to_le_bytes).collect();
    let indices = buffer.elements(&indices, Component::U32, 1, Some(Usage::Indices));
    let mut primitive = json!({ "attributes": attributes, "indices": indices, "material": mesh.material });
    if !mesh.morphs.is_empty() {
        let target = |morph| morph_target(buffer, mesh, morph, transform.matrix3, for_normals);
        primitive["targets"] = mesh.morphs.iter().map(target).collect();
    }
    primitive
}

/// glTF wants no joint twice, joint 0 wherever the weight is 0, and a sum of one.
fn influences(bindings: [u16; 4], weights: [f32; 4], bound: &Bound) -> ([u16; 4], [f32; 4]) {
    let (mut slots, mut shares, mut count) = ([0; 4], Vec4::ZERO, 0);
    for (binding, weight) in bindings.into_iter().zip(weights).filter(|influence| influence.1 > 0.0) {
        let slot = bound.slots[usize::from(binding)];
        let at = slots[..count].iter().position(|&known| known == slot).unwrap_or(count);
        (slots[at], count) = (slot, count.max(at + 1));
        shares[at] += weight;
    }
    (slots, if count == 0 { Vec4::X } else { shares / shares.element_sum() }.to_array())
}

fn morph_target(
    buffer: &mut Buffer,
    mesh: &Mesh,
    morph: &Morph,
    for_points: Mat3A,
    for_normals: Mat3A,
) -> Value {
    let mut write = |change: &dyn Fn(&MorphOffset) -> Vec3| {
        let mut sums = BTreeMap::<u32, Vec3>::new();
        morph.offsets.iter().for_each(|offset| *sums.entry(offset.vertex).or_default() += change(offset));
        let entries = sums.into_iter().filter(|(_, sum)| *sum != Vec3::ZERO && sum.is_finite());
        buffer
            .sparse(mesh.positions.len(), &entries.map(|(at, sum)| (at, sum.to_array())).collect::<Vec<_>>())
    };
    // A normal's offset is scaled as that normal was, to get its length back.
    let stretch = |offset: &MorphOffset| (for_normals * mesh.normals[offset.vertex as usize]).length();
    json!({
        "POSITION": write(&|offset| for_points * offset.position),
        "NORMAL": write(&|offset| for_normals * offset.normal / stretch(offset)),
    })
}

/// The lists of materials and of what their textures need, each with its key in the file.
pub(super) fn looks(buffer: &mut Buffer, model: &Model) -> [(&'static str, Vec<Value>); 4] {
    let each = |write: &mut dyn FnMut((usize, &Texture)) -> Value| {
        model.textures.iter().enumerate().map(write).collect()
    };
    [
        ("materials", model.materials.iter().map(material).collect()),
        ("textures", each(&mut |(index, _)| json!({ "source": index, "sampler": index }))),
        (
            "samplers",
            each(&mut |(_, texture)| json!({ "magFilter": if texture.nearest { NEAREST } else { LINEAR } })),
        ),
        (
            "images",
            each(
                &mut |(_, it)| json!({ "bufferView": buffer.view(&png(it), None), "mimeType": "image/png" }),
            ),
        ),
    ]
}

fn material(material: &Material) -> Value {
    let color = material.base_color.map(|part| part.clamp(0.0, 1.0));
    let mut surface = json!({ "baseColorFactor": color, "metallicFactor": 0.0, "roughnessFactor": 0.5 });
    if let Some(texture) = material.texture {
        surface["baseColorTexture"] = json!({ "index": texture });
    }
    let mut written = json!({ "pbrMetallicRoughness": surface, "doubleSided": true });
    if let Some(cutoff) = material.alpha_cutoff {
        (written["alphaMode"], written["alphaCutoff"]) = ("MASK".into(), cutoff.max(0.0).into());
    }
    written
}

fn png(texture: &Texture) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(&texture.rgba, texture.width, texture.height, image::ExtendedColorType::Rgba8)
        .expect("a texture has a size that PNG allows, and memory can be written");
    bytes
}
