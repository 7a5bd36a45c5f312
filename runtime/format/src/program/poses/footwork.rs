//! Foot locking and stride warping.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Gate, Limb, PoseSettings};
use crate::Id;
use crate::program::{Limits, PoseIx, Program, ValueIx};

/// How many legs foot locking and stride warping can have.
pub const MAX_LEGS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LegsDef {
    pub hips: u16,
    pub legs: Vec<LegDef>,
    /// How far the hips may sink.
    pub max_drop: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LegDef {
    pub limb: Limb,
    /// The points that the foot lands on and pushes off from, and the axis that it rolls about, in the ankle's frame.
    pub heel: Vec3,
    pub ball: Vec3,
    pub across: Vec3,
    /// From the hips to the ball in the rest pose.
    pub stance: Vec3,
}

impl LegsDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.joints([self.hips])
            && (1..=MAX_LEGS).contains(&self.legs.len())
            && self.legs.iter().all(|leg| limits.joints(leg.limb.joints))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FootLockDef {
    pub gate: Gate,
    pub legs: LegsDef,
    /// For each leg, the curves that tell how its foot meets the ground.
    pub contacts: Vec<ContactCurves>,
    pub max_drag: f32,
    /// In radians.
    pub max_twist: f32,
    pub release: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ContactCurves {
    /// It is 1 while the foot is on the ground.
    pub contact: Id,
    /// It is 1 while only the heel is.
    pub heel: Id,
}

impl PoseSettings for FootLockDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && self.legs.is_valid(limits)
            && self.contacts.len() == self.legs.legs.len()
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StrideWarpDef {
    pub gate: Gate,
    pub legs: LegsDef,
    pub speed: ValueIx,
    /// The limits of the stride's scale.
    pub shortest: f32,
    pub longest: f32,
    /// Below this speed of its input, the warp fades out.
    pub standstill: f32,
    /// The seconds in which the scale closes 95% of a change.
    pub smoothing: f32,
}

impl PoseSettings for StrideWarpDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits) && self.legs.is_valid(limits) && limits.value(self.speed)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}
