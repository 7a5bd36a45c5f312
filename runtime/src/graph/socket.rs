//! Named places on joints, where a game attaches weapons, hats and effects.

use glam::{Affine3A, Mat4, Vec3};
use limber_format::SocketDef;
use limber_pose::{Pose, Skeleton, Transform};

/// A named place on a joint, from [`Graph::socket`](crate::Graph::socket).
///
/// Its transform takes a prop, in metres with Y up, to where the editor's preview shows it in the character's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Socket {
    pub(super) name: String,
    joint: usize,
    offset: Transform,
}

impl Socket {
    pub(crate) fn new(SocketDef { name, joint, translation, rotation, scale }: SocketDef) -> Self {
        Self {
            name,
            joint: joint.into(),
            offset: Transform { translation, rotation, scale: Vec3::splat(scale) },
        }
    }

    /// Its name in the editor.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of the joint that carries it.
    pub fn joint(&self) -> usize {
        self.joint
    }

    /// Its place in that joint's space, for a game that makes the prop a child of the joint.
    pub fn offset(&self) -> Transform {
        self.offset
    }

    /// Its transform in the character's space. It visits only the joint's ancestors, and allocates nothing.
    ///
    /// # Panics
    /// If the pose and the skeleton differ in length, or lack its joint.
    pub fn model_transform(&self, pose: &Pose, skeleton: &Skeleton) -> Affine3A {
        pose.model_transform(skeleton, self.joint) * self.offset.to_affine()
    }

    /// The same from what [`Pose::model_matrices`] wrote. It allocates nothing.
    ///
    /// # Panics
    /// If `model_matrices` lacks its joint.
    pub fn model_matrix(&self, model_matrices: &[Mat4]) -> Mat4 {
        model_matrices[self.joint] * Mat4::from(self.offset.to_affine())
    }
}
