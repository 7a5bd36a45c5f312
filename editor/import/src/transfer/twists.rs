//! Rolling the twist joints that a clip does not move.

use glam::{Quat, Vec3};
use limber_pose::{Pose, Skeleton};

use super::rules::Rule;
use crate::BodyMap;
use crate::anatomy::posture::Placed;
use crate::anatomy::rig;

/// A twist joint on a forearm takes its share of the hand's roll. One on an upper arm gives back its share of that
/// bone's roll, so that the shoulder keeps its shape. Legs do likewise.
pub(super) struct Roll {
    pub joint: usize,
    /// The joint, the bone that it lies on, and the two whose relative roll counts, each with its rotation in the base pose.
    own: Quat,
    bone: (usize, Quat),
    between: [(usize, Quat); 2],
    /// In the base pose.
    axis: Vec3,
    share: f32,
    /// Its children that follow a joint of the file, and so must not turn with it.
    followers: Vec<usize>,
}

impl Roll {
    /// Parents come first.
    pub fn all(skeleton: &Skeleton, body: &BodyMap, base: &Placed, rules: &[Rule]) -> Vec<Self> {
        let with_rotation = |joint: usize| (joint, base.rotations[joint]);
        let idle = body.twists.iter().filter(|twist| matches!(rules[twist.joint], Rule::Rest));
        let rolls = idle.filter_map(|twist| {
            let [bone, end] = twist.bone;
            let divides_bone = rig::ancestors(skeleton, end).any(|joint| joint == twist.joint);
            let (between, share) = match twist.is_on_upper_bone {
                // The bone's first segment has the whole roll already.
                true if divides_bone => return None,
                true => ([body.carrier(bone).or(skeleton.parent(bone))?, bone], twist.along - 1.0),
                false => ([bone, end], twist.along),
            };
            let is_follower = |&child: &usize| {
                skeleton.parent(child) == Some(twist.joint) && matches!(rules[child], Rule::Follow { .. })
            };
            Some(Self {
                joint: twist.joint,
                own: base.rotations[twist.joint],
                bone: with_rotation(bone),
                between: between.map(with_rotation),
                axis: base.direction(if divides_bone { twist.joint } else { bone }, end).try_normalize()?,
                share,
                followers: (twist.joint..skeleton.len()).filter(is_follower).collect(),
            })
        });
        let mut rolls: Vec<Self> = rolls.collect();
        rolls.sort_by_key(|roll| roll.joint);
        rolls
    }

    /// `rotations` are the pose's, in model space.
    pub fn apply(&self, skeleton: &Skeleton, pose: &mut Pose, rotations: &mut [Quat]) {
        let turn = |(joint, base): (usize, Quat)| rotations[joint] * base.inverse();
        let relative = turn(self.between[0]).inverse() * turn(self.between[1]);
        let angle = 2.0 * (relative.xyz().dot(self.axis) * relative.w.signum()).atan2(relative.w.abs());
        rotations[self.joint] =
            turn(self.bone) * Quat::from_axis_angle(self.axis, angle * self.share) * self.own;
        for &joint in [self.joint].iter().chain(&self.followers) {
            let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
            let mut local = pose.joint(joint);
            local.rotation = (parent.inverse() * rotations[joint]).normalize();
            pose.set_joint(joint, local);
        }
    }
}
