//! Where poses aim, by how a hand or the head turns from one to another.

use glam::{Quat, Vec3};
use limber_pose::Pose;

use crate::anatomy::posture::Placed;
use crate::{BodyPart, Limb, Model};

/// A hand holds what is aimed if it is this share of its arm's length ahead of the shoulder.
const REACHING: f32 = 0.5;

impl Model {
    /// The way that each pose aims, given that `ahead` aims ahead. A pose is a clip's index and a time in it. In a way,
    /// X is to the character's left and Z is ahead. `None` for a skeleton that has neither a hand nor a head.
    pub fn aims(&self, ahead: (usize, f32), poses: &[(usize, f32)]) -> Option<Vec<Vec3>> {
        let (body, mut pose) = (self.body(), Pose::default());
        let mut placed = |(clip, time): (usize, f32)| {
            let clip = self.clips.get(clip).filter(|clip| clip.check_fits(&self.skeleton).is_ok())?;
            clip.sample(&self.skeleton, time, &mut pose);
            Some(Placed::new(&self.skeleton, &pose, body.facing.inverse()))
        };
        let ahead = placed(ahead)?;
        let reach =
            |arm: &Limb| Some((arm.end?, ahead.bones(arm).iter().sum::<Vec3>().z / ahead.length(arm)));
        let hands = body.arms.iter().flatten().filter(|_| !body.on_four_legs).filter_map(reach);
        let hand = hands.filter(|hand| hand.1 > REACHING).max_by(|a, b| a.1.total_cmp(&b.1));
        let joint = hand.map(|hand| hand.0).or(body.joint(BodyPart::Head))?;
        let from_ahead: Quat = ahead.rotations[joint].inverse();
        poses.iter().map(|&pose| Some(placed(pose)?.rotations[joint] * from_ahead * Vec3::Z)).collect()
    }
}
