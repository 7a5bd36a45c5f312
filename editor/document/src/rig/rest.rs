//! A skeleton in its rest pose. Settings are given along the character's axes in this pose, and turned into
//! each joint's own axes here, so that they mean the same on any rig.

use glam::{Affine3A, Quat, Vec3};
use limber_runtime::Skeleton;
use limber_runtime::parts::Limb;

use crate::reflect::choice;

choice! {
    /// The way that a limb's middle joint points, in the rest pose.
    Bends { Automatic = "Automatic", Forwards = "Forwards, as a knee", Backwards = "Backwards, as an elbow", }
}

/// The sine of a bend in the rest pose that is clearly meant.
const CLEAR_BEND: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Rest<'a>(pub &'a Skeleton);

impl<'a> Rest<'a> {
    pub fn name(self, joint: u16) -> &'a str {
        &self.0.names()[usize::from(joint)]
    }

    pub fn joints(self) -> impl DoubleEndedIterator<Item = u16> + use<> {
        0..self.0.len() as u16
    }

    pub fn parent(self, joint: u16) -> Option<u16> {
        self.0.parent(joint.into()).map(|parent| parent as u16)
    }

    /// A joint's ancestors, the nearest first.
    pub fn above(self, joint: u16) -> impl Iterator<Item = u16> + use<'a> {
        std::iter::successors(self.parent(joint), move |&joint| self.parent(joint))
    }

    pub fn is_above(self, ancestor: u16, joint: u16) -> bool {
        self.above(joint).any(|above| above == ancestor)
    }

    fn model(self, joint: u16) -> Affine3A {
        self.0.rest_pose().model_transform(self.0, joint.into())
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

    pub fn limb(self, joints: [u16; 3], bends: Bends, max_bend: f32) -> Limb {
        let [root, middle, end] = joints.map(|joint| self.position(joint));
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
            folds: self.local(joints[0], folds),
            home: self.parent(joints[0]).map_or(home, |parent| self.local(parent, home)),
        }
    }
}
