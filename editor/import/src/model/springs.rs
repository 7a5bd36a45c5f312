//! The spring bones that a file declares, as VRM does.

use glam::{Quat, Vec3};
use limber_pose::springs::{Collider, Shape};

/// Chains of joints that swing, and what they keep out of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceSprings {
    /// In the file's order.
    pub chains: Vec<SourceChain>,
    /// Places are in each joint's frame, and radii in metres.
    pub colliders: Vec<Collider>,
}

/// Joints that swing together.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceChain {
    /// Its first joint.
    pub joint: usize,
    /// The joint at its end. Without one, it has every joint below the first.
    pub end: Option<usize>,
    /// The length of the bone of a joint at an end. At 0, that joint only marks the end.
    pub tip: f32,
    /// One for each joint that swings, or one for all of them.
    pub settings: Vec<SpringSettings>,
    /// Of unit length.
    pub gravity_direction: Vec3,
    /// The joint in whose space it has its inertia, in place of the world's.
    pub center: Option<usize>,
    /// The indices of the colliders that it meets.
    pub colliders: Vec<usize>,
}

/// How one joint swings, in VRM's terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpringSettings {
    /// The pull along the animated bone.
    pub stiffness: f32,
    /// The share of its speed that it loses in 1/60 s.
    pub drag: f32,
    /// The pull of gravity.
    pub gravity: f32,
    /// How far its tail keeps from colliders.
    pub radius: f32,
}

impl SourceSprings {
    /// Pulls are speeds, so they grow with the lengths, and the character swings as it did.
    pub(crate) fn place(&mut self, scale: f32, turn: Quat) {
        for chain in &mut self.chains {
            chain.tip *= scale;
            chain.gravity_direction = turn * chain.gravity_direction;
            for settings in &mut chain.settings {
                settings.stiffness *= scale;
                settings.gravity *= scale;
                settings.radius *= scale;
            }
        }
        for collider in &mut self.colliders {
            match &mut collider.shape {
                Shape::Capsule { ends, radius, .. } => {
                    *ends = ends.map(|end| end * scale);
                    *radius *= scale;
                }
                Shape::Plane { point, .. } => *point *= scale,
            }
        }
    }
}
