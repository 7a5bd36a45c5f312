//! A model arranged for drawing: its meshes in one list of vertices, moved by one list of bones.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use limber_import::{Material, Mesh, Model};

use super::bounds::Bounds;

/// Mirrors `Vertex` in scene.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: Vec3,
    normal: Vec3,
    /// The texture coordinates, then the alpha below which the surface is cut out.
    uv_cutoff: Vec3,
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
    pub bone_count: usize,
}

/// The triangles of one mesh.
#[derive(Clone)]
pub(super) struct Part {
    pub indices: Range<u32>,
    pub material: Material,
}

impl Figure {
    pub fn new(model: &Model) -> (Self, Geometry) {
        let mut figure = Self { bones: Vec::new(), rest_bounds: Bounds::PERSON };
        let mut geometry = Geometry::default();
        for mesh in &model.meshes {
            figure.add(&mut geometry, mesh, model.materials[mesh.material]);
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

    fn add(&mut self, geometry: &mut Geometry, mesh: &Mesh, material: Material) {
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
                normal: mesh.normals[index],
                uv_cutoff: mesh.uvs[index].extend(material.alpha_cutoff.unwrap_or(0.0)),
                color: (tint * Vec4::from(material.base_color)).into(),
                bones,
                weights,
            });
        }
        geometry.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
        geometry.parts.push(Part { indices: first_index..geometry.indices.len() as u32, material });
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
