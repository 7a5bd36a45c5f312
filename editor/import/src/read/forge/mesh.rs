//! The boxes as triangles.

use glam::{Mat4, Vec3};

use super::boxes::Cuboid;
use crate::{Binding, Mesh};

/// Each face's corners, counter-clockwise from outside, and its normal.
const FACES: [([usize; 4], Vec3); 6] = [
    ([0, 4, 6, 2], Vec3::NEG_X),
    ([1, 3, 7, 5], Vec3::X),
    ([0, 1, 5, 4], Vec3::NEG_Y),
    ([2, 6, 7, 3], Vec3::Y),
    ([0, 2, 3, 1], Vec3::NEG_Z),
    ([4, 5, 7, 6], Vec3::Z),
];

/// Without textures, boxes are told apart by the joint that carries them.
const STILL_TINT: [u8; 3] = [0xb4, 0xb2, 0xac];
const JOINT_TINTS: [[u8; 3]; 6] = [
    [0xd9, 0x96, 0x4a],
    [0x4f, 0x8f, 0xbf],
    [0x7f, 0xae, 0x62],
    [0xc4, 0x65, 0x5c],
    [0x96, 0x7b, 0xbd],
    [0x58, 0xb0, 0xa6],
];

/// The most joints that a mesh can blend at a vertex.
pub(super) const MAX_CARRIERS: usize = 4;

fn linear(byte: u8) -> f32 {
    let value = f32::from(byte) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Adds a box that follows `carriers`, each a joint and its weight. `moved_by` picks its colour.
pub(super) fn add_box(mesh: &mut Mesh, cuboid: &Cuboid, carriers: &[(usize, f32)], moved_by: Option<usize>) {
    let (mut joints, mut weights) = ([0; MAX_CARRIERS], [0.0; MAX_CARRIERS]);
    let total: f32 = carriers.iter().map(|carrier| carrier.1).sum();
    for (slot, &(joint, weight)) in carriers.iter().enumerate() {
        (joints[slot], weights[slot]) = (joint as u16, weight / total);
    }
    let usual = moved_by.map_or(STILL_TINT, |joint| JOINT_TINTS[joint % JOINT_TINTS.len()]);
    let color = Vec3::from(cuboid.tint.unwrap_or(usual).map(linear)).extend(1.0).to_array();
    for (corners, normal) in FACES {
        let first = mesh.positions.len() as u32;
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        mesh.positions.extend(corners.map(|corner| cuboid.corner(corner)));
        mesh.normals.extend([cuboid.placement.transform_vector3(normal).normalize(); 4]);
        mesh.colors.extend([color; 4]);
        mesh.joints.extend([joints; 4]);
        mesh.weights.extend([weights; 4]);
    }
}

/// Every joint rests at the origin, where the boxes are bound.
pub(super) fn bindings(joints: usize) -> Vec<Binding> {
    (0..joints).map(|joint| Binding { joint, inverse_bind: Mat4::IDENTITY }).collect()
}
