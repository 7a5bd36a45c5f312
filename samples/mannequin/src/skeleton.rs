//! The joints, and their positions with the arms hanging straight down.
//!
//! In that zero pose every joint's axes are the model's: +X left, +Y up, +Z forward.

use glam::{Affine3A, Quat, Vec3, vec3};

pub const ROOT: usize = 0;
pub const HIPS: usize = 1;
pub const SPINE: usize = 2;
pub const CHEST: usize = 3;
pub const NECK: usize = 4;
pub const HEAD: usize = 5;
pub const JOINT_COUNT: usize = TRUNK.len() + 2 * LIMBS.len();

pub const ANKLE_HEIGHT: f32 = 0.085;
pub const THIGH_LENGTH: f32 = 0.435;
pub const SHIN_LENGTH: f32 = 0.43;
pub const UPPER_ARM_LENGTH: f32 = 0.29;
pub const FOREARM_LENGTH: f32 = 0.26;
/// The toe joint, from the point on the ground under the ankle.
pub const BALL: Vec3 = vec3(0.0, 0.022, 0.135);

/// How far the rest pose lifts the arms from the sides, in degrees.
const REST_ARM_SPREAD: f32 = 38.0;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f32 {
        if self == Side::Left { 1.0 } else { -1.0 }
    }

    /// Converts between model axes and this side's axes, in which +X points away from the body.
    pub fn mirror(self, vector: Vec3) -> Vec3 {
        vector * vec3(self.sign(), 1.0, 1.0)
    }
}

/// A joint that each side has.
#[derive(Clone, Copy)]
pub enum Limb {
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    Fingers,
    Fingertips,
    Thumb,
    Thigh,
    Shin,
    Foot,
    Toe,
}

impl Limb {
    /// The joint's index.
    pub const fn on(self, side: Side) -> usize {
        TRUNK.len() + side as usize * LIMBS.len() + self as usize
    }
}

const TRUNK: [(&str, Vec3); 6] = [
    ("root", Vec3::ZERO),
    ("hips", vec3(0.0, 1.0, 0.0)),
    ("spine", vec3(0.0, 1.11, 0.0)),
    ("chest", vec3(0.0, 1.25, 0.0)),
    ("neck", vec3(0.0, 1.51, -0.015)),
    ("head", vec3(0.0, 1.61, 0.0)),
];

/// The left side, in the order of [`Limb`].
const LIMBS: [(&str, Vec3); 11] = [
    ("shoulder", vec3(0.04, 1.45, 0.0)),
    ("upper_arm", vec3(0.195, 1.44, 0.0)),
    ("forearm", vec3(0.195, 1.44 - UPPER_ARM_LENGTH, 0.0)),
    ("hand", vec3(0.195, 1.44 - UPPER_ARM_LENGTH - FOREARM_LENGTH, 0.0)),
    ("fingers", vec3(0.195, 0.797, 0.0)),
    ("fingertips", vec3(0.195, 0.757, 0.0)),
    ("thumb", vec3(0.188, 0.86, 0.026)),
    ("thigh", vec3(0.092, ANKLE_HEIGHT + SHIN_LENGTH + THIGH_LENGTH, 0.0)),
    ("shin", vec3(0.092, ANKLE_HEIGHT + SHIN_LENGTH, 0.0)),
    ("foot", vec3(0.092, ANKLE_HEIGHT, 0.0)),
    ("toe", vec3(0.092, BALL.y, BALL.z)),
];

/// The side of a limb joint, and its row in [`LIMBS`].
fn limb_of(joint: usize) -> Option<(Side, usize)> {
    let index = joint.checked_sub(TRUNK.len())?;
    Some((Side::BOTH[index / LIMBS.len()], index % LIMBS.len()))
}

pub fn name(joint: usize) -> String {
    match limb_of(joint) {
        None => TRUNK[joint].0.to_owned(),
        Some((Side::Left, row)) => format!("{}_l", LIMBS[row].0),
        Some((Side::Right, row)) => format!("{}_r", LIMBS[row].0),
    }
}

/// A parent always comes before its children.
pub fn parent(joint: usize) -> Option<usize> {
    match limb_of(joint) {
        Some((side, _)) if joint == Limb::Shoulder.on(side) => Some(CHEST),
        Some((side, _)) if joint == Limb::Thumb.on(side) => Some(Limb::Hand.on(side)),
        Some((side, _)) if joint == Limb::Thigh.on(side) => Some(HIPS),
        _ => joint.checked_sub(1),
    }
}

/// Where a joint is in the zero pose.
pub fn position(joint: usize) -> Vec3 {
    match limb_of(joint) {
        None => TRUNK[joint].1,
        Some((side, row)) => side.mirror(LIMBS[row].1),
    }
}

/// Every joint's transform in its parent's space.
#[derive(Clone)]
pub struct LocalPose {
    pub translations: [Vec3; JOINT_COUNT],
    pub rotations: [Quat; JOINT_COUNT],
}

impl LocalPose {
    pub fn zero() -> Self {
        Self {
            translations: std::array::from_fn(|joint| {
                position(joint) - parent(joint).map_or(Vec3::ZERO, position)
            }),
            rotations: [Quat::IDENTITY; JOINT_COUNT],
        }
    }

    /// The A-pose that the skin is bound in.
    pub fn rest() -> Self {
        let mut pose = Self::zero();
        for side in Side::BOTH {
            pose.rotations[Limb::UpperArm.on(side)] =
                Quat::from_rotation_z(side.sign() * REST_ARM_SPREAD.to_radians());
        }
        pose
    }

    /// The pose `weight` of the way to another, as the runtime blends them.
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        Self {
            translations: std::array::from_fn(|at| {
                self.translations[at].lerp(other.translations[at], weight)
            }),
            rotations: std::array::from_fn(|at| self.rotations[at].lerp(other.rotations[at], weight)),
        }
    }

    /// A joint's transform in model space.
    pub fn transform(&self, joint: usize) -> Affine3A {
        let local = Affine3A::from_rotation_translation(self.rotations[joint], self.translations[joint]);
        parent(joint).map_or(local, |parent| self.transform(parent) * local)
    }

    /// A joint's rotation in model space.
    pub fn orientation(&self, joint: usize) -> Quat {
        parent(joint).map_or(Quat::IDENTITY, |parent| self.orientation(parent)) * self.rotations[joint]
    }

    /// Turns a joint to a rotation given in model space.
    pub fn orient(&mut self, joint: usize, orientation: Quat) {
        let above = parent(joint).map_or(Quat::IDENTITY, |parent| self.orientation(parent));
        self.rotations[joint] = (above.inverse() * orientation).normalize();
    }

    /// For each joint, the transform that carries a point from the zero pose to this one.
    pub fn skinning(&self) -> [Affine3A; JOINT_COUNT] {
        std::array::from_fn(|joint| self.transform(joint) * Affine3A::from_translation(-position(joint)))
    }
}
