//! Bending a limb to a point, with the runtime's two-bone solver.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};
use limber_pose::ik::{self, EndRotation, Rig, TwoBone};
use limber_pose::{Pose, Skeleton, Transform};

use super::rules::Correction;
use crate::anatomy::posture::Placed;
use crate::{BodyMap, Limb};

/// A limb of the character that can be bent.
pub(super) struct Reach {
    pub limb: Limb,
    /// The joints that turn with each of its two bones.
    joints: [Vec<usize>; 2],
    /// The way that the lower bone swings when the straight limb bends, in the upper one's axes.
    folds: Vec3,
    /// The solver works on three joints in a row, since the limb's own need not hang from each other.
    chain: Skeleton,
}

/// A limb in one frame.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub points: [Vec3; 3],
    folds: Vec3,
}

impl Span {
    pub fn length(&self) -> f32 {
        self.points[0].distance(self.points[1]) + self.points[1].distance(self.points[2])
    }

    /// How far it reaches without locking straight, unless it is straighter already.
    pub fn reach(&self) -> f32 {
        (0.998 * self.length()).max(self.points[0].distance(self.points[2]))
    }
}

impl Reach {
    /// `folds` is in the space of `base`. `None` for a limb of one bone.
    pub fn new(limb: Limb, body: &BodyMap, base: &Placed, folds: Vec3) -> Option<Self> {
        let with_twists = |bone: usize| {
            let twists = body.twists.iter().filter(|twist| twist.bone[0] == bone);
            [bone].into_iter().chain(twists.map(|twist| twist.joint)).collect()
        };
        let links = [("upper", None), ("lower", Some(0)), ("end", Some(1))];
        Some(Self {
            limb,
            joints: [limb.upper, limb.lower?].map(with_twists),
            folds: base.rotations[limb.upper].inverse() * folds,
            chain: Skeleton::new(links.map(|(name, parent)| (name, parent, Transform::IDENTITY))).ok()?,
        })
    }

    pub fn span(&self, pose: &Placed) -> Span {
        Span {
            points: self.limb.points.map(|it| pose.point(it)),
            folds: pose.rotations[self.limb.upper] * self.folds,
        }
    }

    /// Adds the turns that move the limb's end by `shift`.
    pub fn bend(&self, span: &Span, shift: Vec3, correction: &mut Correction) {
        if !shift.is_finite() || shift.length() <= 1e-5 * span.length() {
            return;
        }
        let [start, middle, end] = span.points;
        let mut pose = Pose::new(3);
        for (joint, translation) in [Vec3::ZERO, middle - start, end - middle].into_iter().enumerate() {
            pose.set_joint(joint, Transform { translation, ..Transform::IDENTITY });
        }
        let mut cache = ik::ModelCache::new(3);
        let mut rig = Rig::new(&mut pose, &self.chain, Affine3A::IDENTITY, &mut cache);
        let limb = ik::Limb { joints: [0, 1, 2], folds: span.folds, home: end - start, max_bend: PI };
        TwoBone { limb, rotation: EndRotation::WithLimb }.solve(
            &mut rig,
            end + shift - start,
            Quat::IDENTITY,
            None,
            1.0,
        );
        for (bone, joints) in (0..).zip(&self.joints) {
            let turn = rig.rotation(bone);
            correction.turns.extend(joints.iter().map(|&joint| (joint, turn)));
        }
    }
}

/// 1 up to `full`, 0 from `none`, and smooth between them.
pub(super) fn fade(value: f32, [full, none]: [f32; 2]) -> f32 {
    let share = ((none - value) / (none - full)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
