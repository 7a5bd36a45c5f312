//! Spring bones.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Gate, PoseSettings};
use crate::program::{Limits, PoseIx, Program, ValueIx};

/// Lengths and speeds are in the character's space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpringsDef {
    pub gate: Gate,
    /// The air's velocity in the world.
    pub wind: ValueIx,
    /// While it is true, the chains are put at rest.
    pub reset: ValueIx,
    /// The share of the character's travel that the chains feel.
    pub travel: f32,
    /// A longer move from one pose to the next is a teleport.
    pub teleport_distance: f32,
    /// So is a wider turn, in radians.
    pub teleport_angle: f32,
    /// In the skeleton's order.
    pub joints: Vec<SpringJointDef>,
    pub colliders: Vec<ColliderDef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpringJointDef {
    pub joint: u16,
    /// The joint in whose space it has its inertia, in place of the world's.
    pub center: Option<u16>,
    /// The end of its bone, in its own frame.
    pub tail: Vec3,
    pub stiffness: f32,
    pub drag: f32,
    /// Along the world's axes.
    pub gravity: Vec3,
    pub radius: f32,
    /// In radians.
    pub max_angle: f32,
    /// The indices of the colliders that it meets.
    pub colliders: Vec<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ColliderDef {
    pub joint: u16,
    pub shape: ColliderShape,
}

/// Points and normals are in the joint's frame.
#[derive(Clone, Copy, Debug)]
pub enum ColliderShape {
    /// With equal ends, a sphere. With `inside`, tails keep within it.
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
        inside: bool,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

impl SpringsDef {
    /// The most colliders of one node.
    pub const MAX_COLLIDERS: usize = 256;
    /// The most spaces that the joints of one node can have their inertia in, the world's included.
    pub const MAX_CENTERS: usize = 16;

    /// Those spaces, in order of their first joints.
    pub fn centers(&self) -> Vec<Option<u16>> {
        let mut seen = std::collections::BTreeSet::new();
        self.joints.iter().map(|joint| joint.center).filter(|&center| seen.insert(center)).collect()
    }
}

fn is_size(number: f32) -> bool {
    (0.0..f32::INFINITY).contains(&number)
}

impl SpringJointDef {
    fn is_valid(&self, limits: &Limits<'_>, colliders: usize) -> bool {
        limits.joints([self.joint].into_iter().chain(self.center))
            && self.tail.is_finite()
            && self.gravity.is_finite()
            && [self.stiffness, self.radius, self.max_angle].into_iter().all(is_size)
            && (0.0..=1.0).contains(&self.drag)
            && self.colliders.iter().all(|&collider| usize::from(collider) < colliders)
    }
}

impl ColliderDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.joints([self.joint])
            && match self.shape {
                ColliderShape::Capsule { ends: [from, to], radius, .. } => {
                    from.is_finite() && to.is_finite() && is_size(radius)
                }
                ColliderShape::Plane { point, normal } => point.is_finite() && normal.is_finite(),
            }
    }
}

impl PoseSettings for SpringsDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && limits.value(self.wind)
            && limits.value(self.reset)
            && (0.0..=1.0).contains(&self.travel)
            && is_size(self.teleport_distance)
            && is_size(self.teleport_angle)
            && self.joints.is_sorted_by(|a, b| a.joint < b.joint)
            && self.joints.iter().all(|joint| joint.is_valid(limits, self.colliders.len()))
            && self.centers().len() <= Self::MAX_CENTERS
            && self.colliders.len() <= Self::MAX_COLLIDERS
            && self.colliders.iter().all(|collider| collider.is_valid(limits))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}
