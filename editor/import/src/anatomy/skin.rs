//! Where the skin of each joint lies.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::anatomy::posture::Placed;
use crate::{Mesh, Model};

impl Model {
    /// Rigid meshes, such as a sword or a helmet, count only if nothing is skinned.
    pub(crate) fn body_meshes(&self) -> impl Iterator<Item = &Mesh> {
        let any_skinned = self.meshes.iter().any(|mesh| mesh.bindings.len() > 1);
        self.meshes.iter().filter(move |mesh| mesh.bindings.len() > 1 || !any_skinned)
    }

    /// For each joint, the points of the skin that it moves most, in the rest pose.
    pub fn skin_at_rest(&self) -> Vec<Vec<Vec3>> {
        self.skin_by_joint(&Placed::new(&self.skeleton, self.skeleton.rest_pose(), Quat::IDENTITY))
    }

    pub(crate) fn skin_by_joint(&self, pose: &Placed) -> Vec<Vec<Vec3>> {
        let mut skin = vec![Vec::new(); self.skeleton.len()];
        for mesh in self.body_meshes() {
            let skinning: Vec<Affine3A> = mesh
                .bindings
                .iter()
                .map(|it| pose.matrices[it.joint] * Affine3A::from_mat4(it.inverse_bind))
                .collect();
            for ((&position, joints), &weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights)
            {
                let binding = usize::from(joints[Vec4::from(weights).max_position()]);
                skin[mesh.bindings[binding].joint].push(skinning[binding].transform_point3(position));
            }
        }
        skin
    }
}
