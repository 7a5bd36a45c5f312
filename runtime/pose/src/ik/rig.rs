//! A pose seen in the character's space.

use glam::{Affine3A, Quat, Vec3};

use super::rotation::{rotation_of, unit};
use crate::{Pose, Skeleton, Transform};

/// No solver moves a joint further from its parent than this, so that later sums stay finite.
const FURTHEST: f32 = 1e9;
/// A scale whose axes differ by less than this share is even. That leaves under a millimetre in a metre.
const EVEN: f32 = 1e-3;

/// A pose to change, by joint index. A change that would not be finite is left out, so no target or scale can poison the pose.
pub struct Rig<'a> {
    /// Its rotations are normalised, and stay so.
    pub pose: &'a mut Pose,
    /// The pose's skeleton.
    pub skeleton: &'a Skeleton,
    /// Where the character stands.
    pub world: Affine3A,
}

impl Rig<'_> {
    /// A joint's transform.
    pub fn model(&self, joint: u16) -> Affine3A {
        self.pose.model_transform(self.skeleton, joint.into())
    }

    /// That of its parent.
    pub fn parent_model(&self, joint: u16) -> Affine3A {
        self.skeleton.parent(joint.into()).map_or(Affine3A::IDENTITY, |parent| self.model(parent as u16))
    }

    /// A joint's origin.
    pub fn position(&self, joint: u16) -> Vec3 {
        self.model(joint).translation.into()
    }

    /// A joint's rotation, without its scale.
    pub fn rotation(&self, joint: u16) -> Quat {
        rotation_of(self.model(joint))
    }

    /// A joint's transform relative to its parent.
    pub fn local(&self, joint: u16) -> Transform {
        self.pose.joint(joint.into())
    }

    /// Replaces that. The joints that it carries go along.
    pub fn set_local(&mut self, joint: u16, local: Transform) {
        if local.rotation.is_finite() && local.translation.abs().cmplt(Vec3::splat(FURTHEST)).all() {
            let before = (!self.skeleton.carriers().is_empty()).then(|| self.model(joint));
            self.pose.set_joint(joint.into(), Transform { rotation: unit(local.rotation), ..local });
            if let Some(before) = before {
                self.carry(joint, self.model(joint) * before.inverse());
            }
        }
    }

    /// Passes a joint's change on to the joints that it carries, and keeps it from the children that it does not.
    #[cold]
    fn carry(&mut self, moved: u16, change: Affine3A) {
        let skeleton = self.skeleton;
        let goes_along = |joint: usize| skeleton.holders(joint).any(|holder| holder == usize::from(moved));
        for &[joint, carrier] in skeleton.carriers().iter().filter(|pair| pair[0] != moved) {
            let change =
                match (goes_along(carrier.into()), skeleton.parent(joint.into()).is_some_and(goes_along)) {
                    (true, false) => change,
                    (false, true) => change.inverse(),
                    _ => continue,
                };
            let (parent, local) = (self.parent_model(joint), self.local(joint));
            let change = parent.inverse() * change * parent;
            let translation = change.transform_point3(local.translation);
            if translation.abs().cmplt(Vec3::splat(FURTHEST)).all() {
                let rotation = unit(rotation_of(change) * local.rotation);
                self.pose.set_joint(joint.into(), Transform { translation, rotation, ..local });
            }
        }
    }

    /// Whether an ancestor's scale is uneven, so that turning the joint also changes its shape.
    pub(super) fn is_sheared(&self, joint: u16) -> bool {
        let parent = |&joint: &usize| self.skeleton.parent(joint);
        std::iter::successors(parent(&joint.into()), parent).any(|ancestor| {
            let scale = self.pose.joint(ancestor).scale.abs();
            scale.min_element() < (1.0 - EVEN) * scale.max_element()
        })
    }

    /// Turns a joint in its parent's frame.
    pub(super) fn turn_locally(&mut self, joint: u16, by: Quat) {
        let local = self.local(joint);
        self.set_local(joint, Transform { rotation: by * local.rotation, ..local });
    }

    /// Turns a joint about its own origin, with its children.
    pub fn turn(&mut self, joint: u16, by: Quat) {
        let parent = self.parent_model(joint).matrix3;
        let Some(axis) = (parent.inverse() * by.xyz()).try_normalize() else { return };
        // A mirrored parent reverses the sense of a turn.
        let by = Quat::from_vec4((axis * by.xyz().length() * parent.determinant().signum()).extend(by.w));
        self.turn_locally(joint, by);
    }

    /// Gives a joint a rotation, and turns its children with it.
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
            // A carried joint has gone back with its carrier.
            let is_carried = self.skeleton.carriers().iter().any(|pair| pair[0] == joint);
            let translation = before.translation.lerp(now.translation, if is_carried { 1.0 } else { weight });
            let rotation = before.rotation.lerp(now.rotation, weight);
            self.set_local(joint, Transform { translation, rotation, ..now });
        }
    }

    /// A place that is given in `frame`, in the character's space, unless it is out of a float's range.
    pub fn locate(frame: Affine3A, at: Vec3, turn: Quat) -> Option<(Vec3, Quat)> {
        let at = frame.transform_point3(at);
        // Shortening keeps the direction of a far target, whose square would overflow.
        let at = at / (at.abs().max_element() / FURTHEST).max(1.0);
        at.is_finite().then(|| (at, rotation_of(frame) * unit(turn)))
    }
}
