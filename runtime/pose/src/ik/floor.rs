//! Keeps feet from sinking into the floor, as those of blended legs do.

use glam::Vec3;

use super::Rig;
use super::orientation::Orientation;
use super::two_bone::Limb;

/// A leg with the sole of its foot.
#[derive(Clone, Debug)]
pub struct Sole {
    /// Hip, knee and ankle.
    pub leg: Limb,
    /// Points of the sole, each with the joint in whose frame it is.
    pub points: Vec<(u16, Vec3)>,
    /// Their height when the foot stands flat.
    pub floor: f32,
}

impl Sole {
    /// Lifts the foot by `weight` of how far its lowest point is below the floor. It keeps its tilt.
    pub fn keep_above_floor(&self, rig: &mut Rig<'_>, weight: f32) {
        let depth = |&(joint, point): &(u16, Vec3)| self.floor - rig.model(joint).transform_point3(point).y;
        let lift = self.points.iter().map(depth).fold(0.0, f32::max) * weight;
        if lift > 0.0 {
            let ankle = self.leg.joints[2];
            let tilt = Orientation::of(rig, ankle, Orientation::LEVEL);
            self.leg.reach(rig, rig.position(ankle) + Vec3::Y * lift, None);
            tilt.apply(rig, ankle);
        }
    }
}
