//! Morph targets, applied to the vertices before they go to the GPU.

use glam::Vec3;
use limber_import::{Mesh, Morph};
use limber_runtime::Id;

use super::figure::Vertex;

/// A mesh that has morph targets.
#[derive(Clone)]
pub(super) struct Morphed {
    /// Its place in the model's list of vertices.
    pub first_vertex: usize,
    at_rest: Vec<Vertex>,
    morphs: Vec<Morph>,
}

impl Morphed {
    /// `vertices` ends with the mesh's own.
    pub fn new(mesh: &Mesh, vertices: &[Vertex]) -> Option<Self> {
        let first_vertex = vertices.len() - mesh.positions.len();
        (!mesh.morphs.is_empty()).then(|| Self {
            first_vertex,
            at_rest: vertices[first_vertex..].to_vec(),
            morphs: mesh.morphs.clone(),
        })
    }

    pub fn target_count(&self) -> usize {
        self.morphs.len()
    }

    pub fn vertices(&self, weights: &[f32]) -> Vec<Vertex> {
        let mut vertices = self.at_rest.clone();
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for offset in &morph.offsets {
                let vertex = &mut vertices[offset.vertex as usize];
                vertex.position += offset.position * weight;
                vertex.normal += offset.normal * weight;
            }
        }
        vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
        vertices
    }
}

/// The weight of each morph target of each mesh in turn: its curve's value, or else the model's own.
pub(super) fn weights(meshes: &[Mesh], curves: &[(Id, f32)]) -> Vec<f32> {
    let weight = |morph: &Morph| {
        let id = Id::new(&morph.name);
        curves.iter().find(|curve| curve.0 == id).map_or(morph.weight, |curve| curve.1)
    };
    meshes.iter().flat_map(|mesh| &mesh.morphs).map(weight).collect()
}
