//! From a pose to the matrices that deform a game's mesh.

use glam::{Mat4, Vec3};

use crate::error::NameError;
use crate::graph::Graph;

/// The joints that deform one of a game's meshes, in that mesh's order.
///
/// Its matrices take vertices as the model file has them to the character's space: in metres, with Y up and +Z
/// forward, whatever the model's import settings. It serves every character and every dataset of its graph.
#[derive(Clone, Debug)]
pub struct Skin {
    bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug)]
struct Binding {
    joint: usize,
    /// From the mesh's space to the joint's, in metres.
    inverse_bind: Mat4,
}

impl Skin {
    /// `joints` has each joint's name and its inverse bind matrix, as the model file has them.
    ///
    /// # Errors
    /// If the skeleton has no joint of one of the names.
    pub fn new<Name: AsRef<str>>(
        graph: &Graph,
        joints: impl IntoIterator<Item = (Name, Mat4)>,
    ) -> Result<Self, NameError> {
        // The axes are in the top joints' rotations already. The scale is only in the joints' positions.
        let (skeleton, to_metres) = (graph.skeleton(), Mat4::from_scale(Vec3::splat(graph.import_scale())));
        let bind = |(name, inverse_bind): (Name, Mat4)| {
            let unknown =
                || NameError::Unknown { name: name.as_ref().into(), known: skeleton.names().into() };
            let joint = skeleton.find(name.as_ref()).ok_or_else(unknown)?;
            Ok(Binding { joint, inverse_bind: to_metres * inverse_bind })
        };
        Ok(Self { bindings: joints.into_iter().map(bind).collect::<Result<_, _>>()? })
    }

    /// The number of its joints.
    pub fn joint_count(&self) -> usize {
        self.bindings.len()
    }

    /// The skinning matrix of each of its joints, from what [`Pose::model_matrices`](crate::Pose::model_matrices)
    /// wrote. It allocates nothing.
    ///
    /// # Panics
    /// If `model_matrices` lacks one of its joints.
    pub fn matrices(&self, model_matrices: &[Mat4]) -> impl ExactSizeIterator<Item = Mat4> {
        self.bindings.iter().map(|binding| model_matrices[binding.joint] * binding.inverse_bind)
    }
}
