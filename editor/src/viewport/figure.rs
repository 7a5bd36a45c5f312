//! A model arranged for drawing: its meshes in one list of vertices, moved by one list of bones.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use limber_import::{AlphaMode, Material, Mesh, Model};

use super::bounds::Bounds;
use super::morphs::Morphed;
use super::solid_bones;

/// Mirrors `Vertex` in character.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The texture coordinates of each of the material's maps.
    uvs: [Vec2; 4],
    /// The vertex's colour times its material's.
    color: [f32; 4],
    bones: [u32; 4],
    weights: [f32; 4],
}

/// A joint as one mesh is bound to it.
pub(super) struct Bone {
    pub joint: usize,
    inverse_bind: Mat4,
    /// The box, in the joint's space, around the vertices that this bone moves most.
    bounds: Option<Bounds>,
}

/// What each frame needs to know of a model.
pub(super) struct Figure {
    pub bones: Vec<Bone>,
    /// The box around the rest pose's skin, or around its joints if it has none.
    pub rest_bounds: Bounds,
}

/// What is uploaded once.
#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    pub bone_count: usize,
    pub morphed: Vec<Morphed>,
}

/// The triangles of one mesh.
#[derive(Clone)]
pub(super) struct Part {
    pub indices: Range<u32>,
    /// An index into [`Geometry::materials`].
    pub material: usize,
    /// Whether its back faces never show: it is single-sided, or they are inside it. Skipping those saves a software
    /// renderer a third of a frame.
    pub hides_back_faces: bool,
    /// Whether it has no normals.
    pub is_flat: bool,
    /// Its middle, and a bone that moves it, by which see-through parts are sorted.
    pub center: Vec3,
    pub bone: u32,
}

impl Figure {
    pub fn new(model: &Model) -> (Self, Geometry) {
        let mut figure = Self { bones: Vec::new(), rest_bounds: Bounds::PERSON };
        let mut geometry = Geometry { materials: model.materials.clone(), ..Geometry::default() };
        for mesh in &model.meshes {
            figure.add(&mut geometry, mesh, mesh.material);
        }
        // Props hang beyond the skeleton, and are no body.
        let has_body = figure.bones.iter().any(|bone| bone.joint < model.skeleton.len());
        let bones = (!has_body).then(|| solid_bones::mesh(model));
        if let Some(bones) = bones.filter(|bones| !bones.indices.is_empty()) {
            geometry.materials.push(solid_bones::MATERIAL);
            figure.add(&mut geometry, &bones, model.materials.len());
        }
        geometry.bone_count = figure.bones.len();

        let mut rest = vec![Mat4::IDENTITY; model.skeleton.len()];
        model.skeleton.rest_pose().model_matrices(&model.skeleton, &mut rest);
        let around_joints = || Bounds::around(rest.iter().map(|matrix| matrix.w_axis.truncate()));
        if let Some(bounds) = figure.bounds(&rest).or_else(around_joints).filter(|bounds| bounds.has_size()) {
            figure.rest_bounds = bounds;
        }
        (figure, geometry)
    }

    fn add(&mut self, geometry: &mut Geometry, mesh: &Mesh, material_index: usize) {
        let material = geometry.materials[material_index];
        let (first_vertex, first_index) = (geometry.vertices.len() as u32, geometry.indices.len() as u32);
        // Each mesh of a skin lists all its joints, so only those that move a vertex become bones.
        let mut bone_of_binding = vec![None; mesh.bindings.len()];
        for (index, &position) in mesh.positions.iter().enumerate() {
            let weights = mesh.weights[index];
            let bones = mesh.joints[index].map(usize::from).map(|binding| {
                *bone_of_binding[binding].get_or_insert_with(|| {
                    let limber_import::Binding { joint, inverse_bind } = mesh.bindings[binding];
                    self.bones.push(Bone { joint, inverse_bind, bounds: None });
                    self.bones.len() as u32 - 1
                })
            });
            let strongest = &mut self.bones[bones[Vec4::from(weights).max_position()] as usize];
            let point = Bounds::point(strongest.inverse_bind.transform_point3(position));
            strongest.bounds = Some(strongest.bounds.map_or(point, |bounds| bounds.union(point)));

            let tint = mesh.colors.get(index).map_or(Vec4::ONE, |&color| color.into());
            geometry.vertices.push(Vertex {
                position,
                normal: mesh.normals.get(index).copied().unwrap_or(Vec3::Y),
                uvs: material.maps().map(|map| map.map_or(Vec2::ZERO, |map| mesh.uv_sets[map.uv_set][index])),
                color: (tint * Vec4::from(material.base_color)).into(),
                bones,
                weights,
            });
        }
        geometry.morphed.extend(Morphed::new(mesh, &geometry.vertices));
        geometry.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
        let Some(&first) = mesh.indices.first() else { return };
        let Vertex { bones, weights, .. } = geometry.vertices[(first_vertex + first) as usize];
        // The meshes of one part can share their vertices, so only the corners count.
        let corners = mesh.indices.iter().map(|&index| mesh.positions[index as usize]);
        geometry.parts.push(Part {
            indices: first_index..geometry.indices.len() as u32,
            material: material_index,
            hides_back_faces: !material.double_sided
                || (material.alpha_mode == AlphaMode::Opaque && is_closed(mesh)),
            is_flat: mesh.normals.is_empty(),
            center: Bounds::around(corners).map_or(Vec3::ZERO, Bounds::center),
            bone: bones[Vec4::from(weights).max_position()],
        });
    }

    /// The box around the skin in a pose, if there is any skin.
    pub fn bounds(&self, joints: &[Mat4]) -> Option<Bounds> {
        let posed = |bone: &Bone| Some(bone.bounds?.transformed(*joints.get(bone.joint)?));
        self.bones.iter().filter_map(posed).reduce(Bounds::union)
    }
}

impl Bone {
    /// Takes the mesh to a pose. A joint that the pose lacks leaves it as it was bound.
    pub fn skinning_matrix(&self, joints: &[Mat4]) -> Mat4 {
        joints.get(self.joint).map_or(Mat4::IDENTITY, |joint| *joint * self.inverse_bind)
    }
}

/// Whether a mesh has no open edge and faces outwards.
fn is_closed(mesh: &Mesh) -> bool {
    // Vertices are told apart by position, since a seam in the texture or the normals splits them.
    let hash = |position: &Vec3| {
        let mut hasher = DefaultHasher::new();
        position.to_array().map(f32::to_bits).hash(&mut hasher);
        hasher.finish()
    };
    let hashes: Vec<u64> = mesh.positions.iter().map(hash).collect();
    // In a closed mesh every edge is run once in each direction, and the two terms cancel.
    let term = |from: usize, to: usize| hashes[from].wrapping_mul(hashes[to].rotate_left(29));
    let (mut open_edges, mut volume) = (0u64, 0.0);
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| index as usize);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            open_edges = open_edges.wrapping_add(term(from, to)).wrapping_sub(term(to, from));
        }
        volume += mesh.positions[a].dot(mesh.positions[b].cross(mesh.positions[c]));
    }
    open_edges == 0 && volume > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_outward_surface_is_closed() {
        let closed = |corners: &[usize]| {
            let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
            let positions = corners.iter().map(|&corner| points[corner]).collect();
            is_closed(&Mesh { positions, indices: (0..corners.len() as u32).collect(), ..Mesh::default() })
        };
        let mut tetrahedron = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
        assert!(closed(&tetrahedron));
        assert!(!closed(&tetrahedron[3..]));
        tetrahedron.reverse();
        assert!(!closed(&tetrahedron));
    }
}
