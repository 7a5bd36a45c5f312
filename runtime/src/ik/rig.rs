//! A pose seen in the character's space.

use glam::{Affine3A, Quat, Vec3};

use super::rotation::{rotation_of, unit};
use crate::{Pose, Skeleton, Target, Transform};

/// No solver moves a joint further from its parent than this, so that later sums stay finite.
const FURTHEST: f32 = 1e9;

/// A change that would not be finite is left out, so no target or scale can poison the pose.
pub(crate) struct Rig<'a> {
    /// Its rotations are normalised, and stay so.
    pub pose: &'a mut Pose,
    pub skeleton: &'a Skeleton,
    pub world: Affine3A,
}

impl Rig<'_> {
    pub fn model(&self, joint: u16) -> Affine3A {
        self.pose.model_transform(self.skeleton, joint.into())
    }

    pub fn parent_model(&self, joint: u16) -> Affine3A {
        self.skeleton.parent(joint.into()).map_or(Affine3A::IDENTITY, |parent| self.model(parent as u16))
    }

    pub fn position(&self, joint: u16) -> Vec3 {
        self.model(joint).translation.into()
    }

    pub fn rotation(&self, joint: u16) -> Quat {
        rotation_of(self.model(joint))
    }

    pub fn local(&self, joint: u16) -> Transform {
        self.pose.joint(joint.into())
    }

    pub fn set_local(&mut self, joint: u16, local: Transform) {
        if local.rotation.is_finite() && local.translation.abs().cmplt(Vec3::splat(FURTHEST)).all() {
            self.pose.set_joint(joint.into(), Transform { rotation: unit(local.rotation), ..local });
        }
    }

    /// Turns a joint about its own origin, with its children.
    pub fn turn(&mut self, joint: u16, by: Quat) {
        let parent = self.parent_model(joint).matrix3;
        let Some(axis) = (parent.inverse() * by.xyz()).try_normalize() else { return };
        // A mirrored parent reverses the sense of a turn.
        let by = Quat::from_vec4((axis * by.xyz().length() * parent.determinant().signum()).extend(by.w));
        let local = self.local(joint);
        self.set_local(joint, Transform { rotation: by * local.rotation, ..local });
    }

    pub fn set_rotation(&mut self, joint: u16, rotation: Quat) {
        self.turn(joint, rotation * self.rotation(joint).conjugate());
    }

    /// Moves a joint, with its children.
    pub fn shift(&mut self, joint: u16, by: Vec3) {
        let (local, by) = (self.local(joint), self.parent_model(joint).matrix3.inverse() * by);
        self.set_local(joint, Transform { translation: local.translation + by, ..local });
    }

    /// Keeps only `weight` of what has been done to a joint since it was `before`.
    pub fn weigh(&mut self, joint: u16, before: Transform, weight: f32) {
        if weight < 1.0 {
            let now = self.local(joint);
            let translation = before.translation.lerp(now.translation, weight);
            let rotation = before.rotation.lerp(now.rotation, weight);
            self.set_local(joint, Transform { translation, rotation, ..now });
        }
    }

    /// Where a target is, unless it is unset or out of a float's range.
    pub fn locate(&self, target: Target) -> Option<(Vec3, Quat)> {
        let frame = match target {
            Target::World(..) => self.world.inverse(),
            Target::Joint(joint, ..) if usize::from(joint) < self.skeleton.len() => self.model(joint),
            Target::Character(..) => Affine3A::IDENTITY,
            _ => return None,
        };
        let (at, turn) = target.placement()?;
        let at = frame.transform_point3(at);
        // Shortening keeps the direction of a far target, whose square would overflow.
        let at = at / (at.abs().max_element() / FURTHEST).max(1.0);
        at.is_finite().then(|| (at, rotation_of(frame) * unit(turn)))
    }
}
