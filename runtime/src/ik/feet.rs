//! Fits an animation that was made on flat ground to the ground under each foot.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::rotation::{about, angle_between};
use super::two_bone::Limb;
use super::{Goal, Ground, Rig};
use crate::program::ValueIx;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FeetDef {
    pub hips: u16,
    pub feet: Vec<FootDef>,
    /// Heights and normals are in the world, and not relative to the character.
    pub in_world: bool,
    /// How far up or down a foot may go.
    pub max_step: f32,
    /// In radians, and less than a quarter turn.
    pub max_tilt: f32,
    /// The seconds in which a foot closes 95% of a change in its ground.
    pub smoothing: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FootDef {
    pub leg: Limb,
    pub height: ValueIx,
    pub normal: ValueIx,
    /// How high the ankle of a flat foot is.
    pub ankle: f32,
}

impl FeetDef {
    /// `goals` starts with the ground of each foot.
    pub(crate) fn solve(&self, rig: &mut Rig<'_>, goals: &[Goal], weight: f32) {
        let (origin, inward) = (rig.world.translation.y, rig.world.matrix3.inverse());
        let grounds = goals.iter().zip(&self.feet).filter_map(|(goal, foot)| {
            let &Goal::Ground(Ground { mut height, mut normal }) = goal else { return None };
            if self.in_world {
                (height, normal) = ((inward * Vec3::Y).y * (height - origin), inward * normal);
            }
            Some((foot, height.min(self.max_step).max(-self.max_step) * weight, normal))
        });
        // The lowest foot keeps its leg as animated, and the others bend theirs.
        let lowest = grounds.clone().map(|ground| ground.1).reduce(f32::min).unwrap_or(0.0);
        rig.shift(self.hips, Vec3::Y * lowest);
        for (foot, height, normal) in grounds {
            let tilt = angle_between(Vec3::Y, normal.normalize_or(Vec3::Y)).min(self.max_tilt) * weight;
            let ankle = foot.leg.joints[2];
            let rotation = about(Vec3::Y.cross(normal).normalize_or(Vec3::X), tilt) * rig.rotation(ankle);
            // Over a slope the ankle has to be higher, to be as far from the surface.
            let lift = height - lowest + foot.ankle * (1.0 / libm::cosf(tilt) - 1.0);
            if lift > 0.0 {
                foot.leg.reach(rig, rig.position(ankle) + Vec3::Y * lift, None);
            }
            rig.set_rotation(ankle, rotation);
        }
    }
}
