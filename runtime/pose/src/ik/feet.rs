//! Fits an animation that was made on flat ground to the ground under each foot.

use glam::Vec3;

use super::Rig;
use super::orientation::Orientation;
use super::rotation::{about, angle_between};
use super::two_bone::Limb;
use crate::portable;

/// Foot placement.
#[derive(Clone, Debug)]
pub struct Feet {
    /// The joint that sinks to let the lowest foot reach.
    pub hips: u16,
    /// Any number of them.
    pub feet: Vec<Foot>,
    /// Heights and normals are in the world, and not relative to the character.
    pub in_world: bool,
    /// How far up or down a foot may go.
    pub max_step: f32,
    /// In radians, and less than a quarter turn.
    pub max_tilt: f32,
}

/// One foot of [`Feet`].
#[derive(Clone, Debug)]
pub struct Foot {
    /// Hip, knee and ankle.
    pub leg: Limb,
    /// How high the ankle of a flat foot is.
    pub ankle: f32,
}

/// The ground under one foot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    /// How high it is.
    pub height: f32,
    /// The way that it faces.
    pub normal: Vec3,
}

impl Feet {
    /// `grounds` has the ground of each foot, and `weight` is from 0 to 1.
    pub fn solve(&self, rig: &mut Rig<'_>, grounds: impl Iterator<Item = Ground> + Clone, weight: f32) {
        let (origin, inward) = (rig.world.translation.y, portable::inverse(rig.world.matrix3));
        let grounds = grounds.zip(&self.feet).map(|(Ground { mut height, mut normal }, foot)| {
            if self.in_world {
                height = (inward * Vec3::Y).y * (height - origin);
                normal = inward * normal;
            }
            (foot, height.min(self.max_step).max(-self.max_step) * weight, normal)
        });
        // The lowest foot keeps its leg as animated, and the others bend theirs.
        let lowest = grounds.clone().map(|ground| ground.1).reduce(f32::min).unwrap_or(0.0);
        rig.shift(self.hips, Vec3::Y * lowest);
        for (foot, height, normal) in grounds {
            let tilt = angle_between(Vec3::Y.into(), normal.normalize_or(Vec3::Y).into()).min(self.max_tilt)
                * weight;
            let ankle = foot.leg.joints[2];
            let tilted = about(Vec3::Y.cross(normal).normalize_or(Vec3::X), tilt);
            let sole = Orientation::of(rig, ankle, Orientation::LEVEL).turned(tilted);
            // Over a slope the ankle has to be higher, to be as far from the surface.
            let lift = height - lowest + foot.ankle * (1.0 / libm::cosf(tilt) - 1.0);
            if lift > 0.0 {
                foot.leg.reach(rig, rig.position(ankle) + Vec3::Y * lift, None);
            }
            sole.apply(rig, ankle);
        }
    }
}
