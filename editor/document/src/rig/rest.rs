//! A skeleton in its rest pose. Settings are given along the character's axes in this pose, and turned into
//! each joint's own axes here, so that they mean the same on any rig.

use glam::{Affine3A, Quat, Vec3};
use limber_import::{BodyMap, BodyPart, Model};
use limber_runtime::parts::Limb;

use crate::reflect::choice;

choice! {
    /// The way that a limb's middle joint points, in the rest pose.
    Bends { Automatic = "Automatic", Forwards = "Forwards, as a knee", Backwards = "Backwards, as an elbow", }
}

/// The sine of a bend in the rest pose that is clearly meant.
const CLEAR_BEND: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Rest<'a>(pub &'a Model);

/// The joints that motion matching compares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walker {
    pub ankles: [u16; 2],
    pub hips: u16,
    /// From a hip joint over the knee to the ankle.
    pub leg_length: f32,
}

impl<'a> Rest<'a> {
    /// `None` unless the body has two whole legs.
    pub fn walker(self) -> Option<Walker> {
        let [left, right] = self.body().legs.map(|leg| Some(leg?.joints()?.map(|joint| joint as u16)));
        let (left, right) = (left?, right?);
        let [hip, knee, ankle] = left.map(|joint| self.position(joint));
        let leg_length = hip.distance(knee) + knee.distance(ankle);
        Some(Walker { ankles: [left[2], right[2]], hips: self.hips(), leg_length })
    }

    pub fn body(self) -> &'a BodyMap {
        self.0.body()
    }

    /// The joints that move skin, or carry one that does.
    pub fn shown(self) -> impl Iterator<Item = u16> + use<'a> {
        self.joints().filter(move |&joint| self.body().shows[usize::from(joint)])
    }

    /// Those of the body map. What is no body has them at its top, or at the first fork below a bare root.
    pub fn hips(self) -> u16 {
        let children = |parent: u16| self.shown().filter(move |&joint| self.parent(joint) == Some(parent));
        let only_child = |&joint: &u16| children(joint).next().filter(|_| children(joint).count() == 1);
        let top = || {
            let first = self.shown().next().unwrap_or(0);
            std::iter::successors(Some(first), only_child)
                .find(|&joint| children(joint).count() > 1)
                .unwrap_or(first)
        };
        self.body().joint(BodyPart::Hips).map_or_else(top, |hips| hips as u16)
    }

    pub fn name(self, joint: u16) -> &'a str {
        &self.0.skeleton.names()[usize::from(joint)]
    }

    pub fn joints(self) -> impl DoubleEndedIterator<Item = u16> + use<> {
        0..self.0.skeleton.len() as u16
    }

    pub fn parent(self, joint: u16) -> Option<u16> {
        self.0.skeleton.parent(joint.into()).map(|parent| parent as u16)
    }

    /// The joints that hold a joint, the nearest first. Those are its ancestors, unless the body map says otherwise.
    pub fn above(self, joint: u16) -> impl Iterator<Item = u16> + use<'a> {
        self.body().skeleton.holders(joint.into()).skip(1).map(|joint| joint as u16)
    }

    pub fn is_above(self, ancestor: u16, joint: u16) -> bool {
        self.above(joint).any(|above| above == ancestor)
    }

    fn model(self, joint: u16) -> Affine3A {
        self.0.upright_pose().model_transform(&self.0.skeleton, joint.into())
    }

    pub fn position(self, joint: u16) -> Vec3 {
        self.model(joint).translation.into()
    }

    pub fn rotation(self, joint: u16) -> Quat {
        Some(self.model(joint).to_scale_rotation_translation().1.normalize())
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }

    /// A vector along the character's axes, in a joint's frame.
    pub fn local(self, joint: u16, vector: Vec3) -> Vec3 {
        self.model(joint).matrix3.inverse() * vector
    }

    /// A limb's three joints, with those not given filled in. `None` unless they span two bones.
    pub fn limb_joints(self, root: Option<u16>, middle: Option<u16>, end: u16) -> Option<[u16; 3]> {
        let mut limbs = self.body().limbs().filter_map(|limb| Some(limb.joints()?.map(|joint| joint as u16)));
        let mapped = limbs.find(|limb| limb[2] == end).map(|limb| limb[1]);
        let bone_above = |joint: u16| {
            self.above(joint).find(|&above| {
                !self.body().is_twist(above.into()) && self.position(above) != self.position(joint)
            })
        };
        let middle = middle.or(mapped).or_else(|| bone_above(end))?;
        let root = root.or_else(|| bone_above(middle))?;
        (self.is_above(root, middle) && self.is_above(middle, end)).then_some([root, middle, end])
    }

    pub fn limb(self, joints: [u16; 3], bends: Bends, max_bend: f32) -> Limb {
        // All is worked out for a character that faces +Z.
        let facing = self.body().facing;
        let [root, middle, end] = joints.map(|joint| facing.inverse() * self.position(joint));
        let along = (middle - root).normalize_or(Vec3::NEG_Y);
        let bent = (end - middle).normalize_or_zero().reject_from_normalized(along);
        let is_leg = end.y < 0.5 * root.y && along.y < -0.7;
        let folds = match bends {
            Bends::Automatic if bent.length() > CLEAR_BEND => bent.normalize(),
            Bends::Automatic if is_leg => Vec3::NEG_Z,
            Bends::Forwards => Vec3::NEG_Z,
            Bends::Automatic | Bends::Backwards => Vec3::Z,
        };
        // However an arm rests, the middle of its range is low in front, and the opposite way leads through the neck.
        let rests = (end - root).normalize_or(along);
        let is_arm = !is_leg && rests.x.abs() > 0.3;
        let home =
            if is_arm { Vec3::new(0.8f32.copysign(rests.x), -0.55, 0.6) } else { rests + 0.7 * Vec3::Z };
        Limb {
            joints,
            max_bend,
            folds: self.local(joints[0], facing * folds),
            home: self.parent(joints[0]).map_or(facing * home, |parent| self.local(parent, facing * home)),
        }
    }
}
