//! A model's meshes and morph targets.

use std::collections::BTreeMap;

use glam::{Mat3A, Vec2, Vec3, Vec4};
use gltf::json;
use gltf::json::Index;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{MorphTarget, Primitive, Semantic};

use super::skins::Bound;
use super::{GlbFile, INDICES, VERTICES, triangles};
use crate::{Mesh, Model, Morph, MorphOffset};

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

pub(super) fn mesh(file: &mut GlbFile, part: &[Mesh], bound: &Bound) -> Index<json::Mesh> {
    let drawn = part.iter().filter(|mesh| !mesh.indices.is_empty());
    let primitives = drawn.map(|mesh| primitive(file, mesh, bound)).collect();
    let mut mesh = json::Mesh {
        name: Some(part[0].name.clone()),
        primitives,
        weights: None,
        extensions: None,
        extras: None,
    };
    let morphs = &part[0].morphs;
    if !morphs.is_empty() {
        mesh.weights = Some(morphs.iter().map(|morph| morph.weight).collect());
        // The format has no field for these names, and this is where other tools look.
        let names: Vec<&str> = morphs.iter().map(|morph| &*morph.name).collect();
        mesh.extras = serde_json::value::to_raw_value(&BTreeMap::from([("targetNames", names)])).ok();
    }
    file.root.push(mesh)
}

fn primitive(file: &mut GlbFile, mesh: &Mesh, bound: &Bound) -> Primitive {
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
    let mut attributes = vec![
        (Semantic::Positions, file.bounded(&positions, VERTICES)),
        (Semantic::Joints(0), file.elements(&joints, ComponentType::U16, Type::Vec4, VERTICES)),
        (Semantic::Weights(0), file.floats(&weights, VERTICES)),
    ];
    if !normals.is_empty() {
        attributes.push((Semantic::Normals, file.floats(&normals, VERTICES)));
    }
    for (set, uvs) in (0..).zip(&mesh.uv_sets) {
        let uvs: Vec<_> = uvs.iter().map(Vec2::to_array).collect();
        attributes.push((Semantic::TexCoords(set), file.floats(&uvs, VERTICES)));
    }
    if !mesh.colors.is_empty() {
        let colors: Vec<_> = mesh.colors.iter().map(|color| color.map(|part| part.clamp(0.0, 1.0))).collect();
        attributes.push((Semantic::Colors(0), file.floats(&colors, VERTICES)));
    }

    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let corners =
        mesh.indices.as_chunks().0.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let indices: Vec<u8> = corners.flatten().flat_map(u32::to_le_bytes).collect();
    let indices = file.elements(&indices, ComponentType::U32, Type::Scalar, INDICES);
    let mut primitive = triangles(attributes, indices, mesh.material);
    if !mesh.morphs.is_empty() {
        let target = |morph| morph_target(file, mesh, morph, transform.matrix3, for_normals);
        primitive.targets = Some(mesh.morphs.iter().map(target).collect());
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
    file: &mut GlbFile,
    mesh: &Mesh,
    morph: &Morph,
    for_points: Mat3A,
    for_normals: Mat3A,
) -> MorphTarget {
    let mut write = |change: &dyn Fn(&MorphOffset) -> Vec3| {
        let mut sums = BTreeMap::<u32, Vec3>::new();
        morph.offsets.iter().for_each(|offset| *sums.entry(offset.vertex).or_default() += change(offset));
        let entries = sums.into_iter().filter(|(_, sum)| *sum != Vec3::ZERO && sum.is_finite());
        file.sparse(mesh.positions.len(), &entries.map(|(at, sum)| (at, sum.to_array())).collect::<Vec<_>>())
    };
    // A normal's offset is scaled as that normal was, to get its length back.
    let stretch = |offset: &MorphOffset| (for_normals * mesh.normals[offset.vertex as usize]).length();
    MorphTarget {
        positions: Some(write(&|offset| for_points * offset.position)),
        normals: (!mesh.normals.is_empty())
            .then(|| write(&|offset| for_normals * offset.normal / stretch(offset))),
        tangents: None,
    }
}
