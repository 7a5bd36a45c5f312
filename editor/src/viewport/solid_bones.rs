//! A body for a model that has none, such as motion capture: an octahedron for each bone.

use glam::{Mat4, Vec3};
use limber_import::{Binding, Material, Mesh, Model};

pub(super) const MATERIAL: Material = Material { base_color: [0.55, 0.58, 0.62, 1.0], ..Material::PLAIN };

/// How far along a bone it is thickest, and half its thickness there, as shares of its length.
const WAIST: f32 = 0.2;
const GIRTH: f32 = 0.13;

/// Each bone runs from a joint to a child or a tip.
pub(super) fn mesh(model: &Model) -> Mesh {
    let skeleton = &model.skeleton;
    let bindings = (0..skeleton.len()).map(|joint| Binding { joint, inverse_bind: Mat4::IDENTITY });
    let mut mesh = Mesh { bindings: bindings.collect(), ..Mesh::default() };
    let root = ground_root(model);
    for joint in 0..skeleton.len() {
        // A root on the ground is no part of the body, and the hips may travel far from it.
        if let Some(parent) = skeleton.parent(joint).filter(|&parent| Some(parent) != root) {
            let offset = skeleton.rest_pose().joint(joint).translation;
            add_bone(&mut mesh, parent, offset);
        }
    }
    for &(joint, offset) in &model.tips {
        add_bone(&mut mesh, joint, offset);
    }
    mesh
}

fn ground_root(model: &Model) -> Option<usize> {
    let name = model.skeleton.names().first()?.to_lowercase();
    ["root", "reference"].iter().any(|word| name.ends_with(word)).then_some(0)
}

fn add_bone(mesh: &mut Mesh, joint: usize, offset: Vec3) {
    let Some(along) = offset.try_normalize() else { return };
    let (across, other) = along.any_orthonormal_pair();
    let ring = [across, other, -across, -other].map(|side| offset * WAIST + side * offset.length() * GIRTH);
    for (index, &here) in ring.iter().enumerate() {
        let next = ring[(index + 1) % ring.len()];
        for corners in [[Vec3::ZERO, next, here], [offset, here, next]] {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(along);
            for corner in corners {
                mesh.indices.push(mesh.positions.len() as u32);
                mesh.positions.push(corner);
                mesh.normals.push(normal);
                mesh.joints.push([joint as u16; 4]);
                mesh.weights.push([1.0, 0.0, 0.0, 0.0]);
            }
        }
    }
}
