//! The section `Sockets`: named places on joints, where a game attaches things.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A place on a joint: scaled first, then rotated, then moved, in the joint's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SocketDef {
    /// The name by which a game finds it.
    pub name: String,
    /// An index into the skeleton.
    pub joint: u16,
    /// The offset from the joint.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// The same along each axis.
    pub scale: f32,
}

impl SocketDef {
    /// Whether it can be stored with a skeleton of so many joints.
    pub fn is_valid(&self, joints: usize) -> bool {
        usize::from(self.joint) < joints
            && self.translation.is_finite()
            && (self.rotation.length_squared() - 1.0).abs() < 0.01
            && self.scale.is_finite()
    }
}
