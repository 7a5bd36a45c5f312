//! A pose seen in the character's space.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::carry::Carry;
use super::chain::Link;
use super::model_cache::{ModelCache, Models};
use super::rotation::{rotation_of, unit};
use crate::hierarchy::Carried;
use crate::portable;
use crate::{Backend, Pose, Skeleton, Transform};

/// No solver moves a joint further from its parent than this, so that later sums stay finite.
const FURTHEST: f32 = 1e9;

/// A pose to change, by joint index. A change that would not be finite is left out, so no target or scale can poison the pose.
pub struct Rig<'a> {
    /// Its rotations are normalised, and stay so.
    pose: &'a mut Pose,
    pub(super) models: Models<'a>,
    /// Working memory for a [`Chain`](super::chain::Chain).
    pub(super) links: &'a mut [Link],
    /// The pose's skeleton.
    pub skeleton: &'a Skeleton,
    /// Where the character stands.
    pub world: Affine3A,
}

impl<'a> Rig<'a> {
    /// `cache` must have been reset for this pose, or last used by a rig on it with no other change since.
    #[inline]
    pub fn new(
        pose: &'a mut Pose,
        skeleton: &'a Skeleton,
        world: Affine3A,
        cache: &'a mut ModelCache,
    ) -> Self {
        let (models, links) = cache.parts();
        Self { pose, models, links, skeleton, world }
    }

    /// The pose, to read.
    pub fn pose(&self) -> &Pose {
        self.pose
    }

    /// The pose, to change as a whole. Its rotations must end up normalised.
    pub fn pose_mut(&mut self) -> &mut Pose {
        self.models.forget_all();
        self.pose
    }

    /// A joint's transform.
    #[inline(always)]
    pub fn model(&self, joint: u16) -> Affine3A {
        self.models.get(self.pose, self.skeleton, joint.into())
    }

    /// That of its parent.
    #[inline(always)]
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
            self.change(joint, |rig| {
                rig.pose.set_joint(joint.into(), Transform { rotation: unit(local.rotation), ..local })
            });
        }
    }

    #[inline(always)]
    fn change(&mut self, joint: u16, write: impl FnOnce(&mut Self)) {
        let before = self.is_carrying(joint).then(|| self.model(joint));
        write(self);
        self.models.forget(self.skeleton, joint.into());
        if let Some(before) = before {
            self.carry(joint, self.model(joint) * portable::inverse_affine(before));
        }
    }

    /// Whether some joints must follow `moved` although their parent does not, or must stay although it does.
    #[inline]
    fn follows(&self, moved: u16, group: &Carried) -> Option<bool> {
        let goes_along = |joint: usize| self.skeleton.holds(moved.into(), joint);
        Some(goes_along(group.carrier)).filter(|&follows| follows != group.parent.is_some_and(goes_along))
    }

    #[inline]
    fn is_carrying(&self, moved: u16) -> bool {
        self.skeleton.carried().iter().any(|group| self.follows(moved, group).is_some())
    }

    /// Passes a joint's change on to the joints that it carries, and keeps it from the children that it does not.
    #[inline(never)]
    fn carry(&mut self, moved: u16, change: Affine3A) {
        for group in self.skeleton.carried() {
            let Some(follows) = self.follows(moved, group) else { continue };
            let change = self.change_in_parent_frame(
                group,
                if follows { change } else { portable::inverse_affine(change) },
            );
            let (turn, moved) = (rotation_of(change), usize::from(moved));
            let others = |&Range { start, end }| [start..moved.min(end), (moved + 1).max(start)..end];
            for joints in group.runs.iter().flat_map(others).filter(|joints| !joints.is_empty()) {
                joints.clone().for_each(|joint| self.models.forget(self.skeleton, joint));
                self.write_carried(joints, change, turn);
            }
        }
    }

    /// A change of the character's space, as it is for the local transforms of a group.
    #[inline]
    pub(super) fn change_in_parent_frame(&self, group: &Carried, change: Affine3A) -> Affine3A {
        let parent = group.parent.map(|parent| self.model(parent as u16));
        parent.map_or(change, |parent| portable::inverse_affine(parent) * change * parent)
    }

    /// Applies a change, whose rotation is `turn`, to local transforms. The caller has their models forgotten.
    pub(super) fn write_carried(&mut self, joints: Range<usize>, change: Affine3A, turn: Quat) {
        let blocks = self.pose.blocks_to_change(&joints);
        Backend::best().run(Carry { blocks, joints, change, turn, furthest: FURTHEST });
    }

    /// Turns one joint in its parent's frame. The caller has its model forgotten, and moves what it carries.
    #[inline(always)]
    pub(super) fn write_turn(&mut self, joint: u16, by: Quat) {
        let rotation = by * self.pose.joint_rotation(joint.into());
        if rotation.is_finite() {
            self.pose.set_joint_rotation(joint.into(), unit(rotation));
        }
    }

    /// Whether an ancestor's scale is uneven, so that turning the joint also changes its shape.
    #[inline(always)]
    pub(super) fn is_sheared(&self, joint: u16) -> bool {
        let parent = self.skeleton.parent(joint.into());
        parent.is_some_and(|parent| self.models.is_uneven(self.pose, self.skeleton, parent))
    }

    /// Turns a joint in its parent's frame.
    #[inline]
    pub(super) fn turn_locally(&mut self, joint: u16, by: Quat) {
        self.change(joint, |rig| rig.write_turn(joint, by));
    }

    /// Turns a joint about its own origin, with its children.
    #[inline]
    pub fn turn(&mut self, joint: u16, by: Quat) {
        self.turn_locally(joint, self.in_parent_frame(joint, by));
    }

    /// A turn of the character's space, as [`turn_locally`](Self::turn_locally) takes it.
    #[inline(always)]
    pub(super) fn in_parent_frame(&self, joint: u16, turn: Quat) -> Quat {
        let frame = self.parent_model(joint).matrix3;
        let (rows, axis) = (frame.transpose(), Vec3A::from_vec4(turn.into()));
        let squares = rows.x_axis * rows.x_axis + rows.y_axis * rows.y_axis + rows.z_axis * rows.z_axis;
        let is_round = (squares - squares.x).abs().cmple(Vec3A::splat(1e-5 * squares.x)).all();
        // The determinant's sign reverses a turn under a mirrored parent.
        let inward = if is_round && !self.is_sheared(joint) {
            rows * axis * (squares.x / portable::determinant(frame))
        } else {
            let inward = portable::adjugate(frame) * axis;
            inward * (axis.length_squared() / inward.length_squared()).sqrt()
        };
        Quat::from_vec4(inward.extend(turn.w))
    }

    /// Gives a joint a rotation, and turns its children with it.
    pub fn set_rotation(&mut self, joint: u16, rotation: Quat) {
        self.turn(joint, rotation * self.rotation(joint).conjugate());
    }

    /// Moves a joint, with its children.
    pub fn shift(&mut self, joint: u16, by: Vec3) {
        let (local, by) = (self.local(joint), portable::inverse(self.parent_model(joint).matrix3) * by);
        self.set_local(joint, Transform { translation: local.translation + by, ..local });
    }

    /// Keeps only `weight` of what has been done to a joint since it was `before`.
    pub fn weigh(&mut self, joint: u16, before: Transform, weight: f32) {
        if weight < 1.0 {
            let now = self.local(joint);
            // A carried joint has gone back with its carrier.
            let is_carried = self.skeleton.carriers().iter().any(|pair| pair[0] == joint);
            let translation = before.translation.lerp(now.translation, if is_carried { 1.0 } else { weight });
            let rotation = portable::lerp(before.rotation, now.rotation, weight);
            self.set_local(joint, Transform { translation, rotation, ..now });
        }
    }

    /// A place that is given in `frame`, in the character's space, unless it is out of a float's range.
    #[inline]
    pub fn locate(frame: Affine3A, at: Vec3) -> Option<Vec3> {
        let at = frame.transform_point3(at);
        if at.abs().cmple(Vec3::splat(FURTHEST)).all() {
            return Some(at);
        }
        // Shortening keeps the direction of a far target, whose square would overflow.
        let at = at / (at.abs().max_element() / FURTHEST).max(1.0);
        at.is_finite().then_some(at)
    }
}
