//! One step of every bone, from the roots outwards.

use glam::{Affine3A, BVec4A, Mat3A, Quat, Vec3A, Vec4};

use super::batch::Batch;
use super::collider::{Placed, Probe};
use super::cone::Cone;
use super::lanes::{LANES, Rotations, Vectors, each_lane};
use super::motion::Tails;
use super::{Springs, Workspace};
use crate::Pose;
use crate::ik::unit;

/// In seconds. A VRM's settings are taken as meant for this.
pub(super) const STEP: f32 = 1.0 / 60.0;
/// The share of its speed that a tail keeps while it settles. Its own drag can be too weak or too strong for that.
const SETTLING_INERTIA: f32 = 0.7;
/// A vector outside these lengths has no usable direction.
const SHORTEST: Vec4 = Vec4::splat(1e-5);
const LONGEST: Vec4 = Vec4::splat(1e9);

/// A joint in the character's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub position: Vec3A,
    pub rotation: Quat,
    scale: Vec3A,
}

impl Frame {
    /// A mirror becomes a negative scale on all axes, which unlike one on a single axis commutes with rotations.
    pub fn of(joint: &Affine3A) -> Self {
        let Mat3A { x_axis, y_axis, z_axis } = joint.matrix3;
        let scale = Vec3A::new(x_axis.length(), y_axis.length(), z_axis.length());
        let scale = scale * joint.matrix3.determinant().signum();
        let axes = Mat3A::from_cols(x_axis / scale.x, y_axis / scale.y, z_axis / scale.z);
        Self { position: joint.translation, rotation: unit(Quat::from_mat3a(&axes)), scale }
    }
}

/// The transforms of four joints.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frames {
    position: Vectors,
    rotation: Rotations,
    scale: Vectors,
}

impl Frames {
    #[inline(always)]
    fn get(&self, lane: usize) -> Frame {
        Frame {
            position: self.position.get(lane),
            rotation: self.rotation.get(lane),
            scale: self.scale.get(lane),
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, frame: Frame) {
        self.position.set(lane, frame.position.to_array());
        self.rotation.set(lane, frame.rotation);
        self.scale.set(lane, frame.scale.to_array());
    }

    /// Relative to their parents.
    #[inline(always)]
    fn of_pose(pose: &Pose, joints: [u16; LANES]) -> Self {
        let [x, y, z, w, tx, ty, tz, sx, sy, sz] = pose.gather(joints);
        Self {
            position: Vectors { x: tx, y: ty, z: tz },
            rotation: Rotations { axis: Vectors { x, y, z }, w },
            scale: Vectors { x: sx, y: sy, z: sz },
        }
    }
}

/// In the character's space.
pub(super) struct Forces {
    pub world_axes: Mat3A,
    pub wind: Vec3A,
}

/// How to take a step.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// Where the body is, from 0 for the last pose to 1 for this one.
    pub moment: f32,
    /// How much of a step to take.
    pub share: f32,
    pub settling: bool,
    /// How much of the result goes into the pose, if any.
    pub weight: Option<f32>,
}

impl Pass {
    pub const WHOLE: Self = Self { moment: 1.0, share: 1.0, settling: false, weight: None };
}

/// Returns the directions, the lengths, and the lanes in which those are usable.
#[inline(always)]
fn split(vectors: Vectors) -> (Vectors, Vec4, BVec4A) {
    let length = vectors.dot(vectors).sqrt();
    (vectors * (Vec4::ONE / length), length, length.cmpgt(SHORTEST) & length.cmplt(LONGEST))
}

impl Springs {
    /// Leaves each tail's new place as its `shown`.
    pub(super) fn step(&self, pose: &mut Pose, work: &mut Workspace, forces: &Forces, pass: Pass) {
        self.place_body(work, pass.moment);
        let Workspace { motion, frames, colliders, .. } = work;
        for (batch, tails) in self.batches.iter().zip(&mut motion.tails) {
            let (parent, local) = (batch.parents_in(frames), Frames::of_pose(pose, batch.joints));
            let head = parent.position + parent.rotation * parent.scale.scaled(local.position);
            let (animated, scale) = (parent.rotation * local.rotation, parent.scale.scaled(local.scale));
            let bone = animated * scale.scaled(batch.tail);
            let (rest, length, swings) = split(bone);
            let rest = Vectors::select(swings, rest, Vectors::splat(Vec3A::X));
            tails.place_missing(head + bone, swings);

            let (direction, _, has_direction) = split(batch.moved(tails, rest, forces, pass) - head);
            let mut direction = Vectors::select(has_direction & swings, direction, rest);
            batch.limit_angles(&mut direction, &rest);
            batch.collide(colliders, &mut direction, &head, length, swings);
            tails.shown = head + direction * length;

            let rotation = (Rotations::between(rest, direction) * animated).normalized();
            frames.push(Frames { position: head, rotation, scale });
            if let Some(weight) = pass.weight {
                batch.show(pose, &(parent.rotation.inverse() * rotation), swings, weight);
            }
        }
    }

    /// Puts the anchors and the colliders where they were at a moment since the last pose.
    fn place_body(&self, work: &mut Workspace, moment: f32) {
        let Workspace { motion, frames, colliders, anchors, ends, .. } = work;
        frames.clear();
        frames.resize(anchors.len().div_ceil(LANES), Frames::default());
        let mut set = |index: usize, frame: Frame| frames[index / LANES].set(index % LANES, frame);
        let shapes = self.colliders.iter().map(|(_, collider)| collider.shape);
        if moment == 1.0 {
            anchors.iter().enumerate().for_each(|(index, &now)| set(index, now));
            return colliders.place(shapes.zip(ends.iter().copied()));
        }
        for (index, (last, now)) in motion.anchors.iter().zip(&*anchors).enumerate() {
            let position = last.position.lerp(now.position, moment);
            set(
                index,
                Frame { position, rotation: last.rotation.lerp(now.rotation, moment), scale: now.scale },
            );
        }
        let ends = motion.colliders.iter().zip(&*ends);
        colliders.place(
            shapes.zip(ends.map(|(last, now)| [last[0].lerp(now[0], moment), last[1].lerp(now[1], moment)])),
        );
    }
}

impl Batch {
    #[inline(always)]
    fn parents_in(&self, frames: &[Frames]) -> Frames {
        if let Some(index) = self.parent_frames {
            return frames[index];
        }
        let mut parents = Frames::default();
        for (lane, parent) in self.parents.into_iter().enumerate() {
            parents.set(lane, frames[parent / LANES].get(parent % LANES));
        }
        parents
    }

    /// Where inertia and the forces take the tails, before the bones' lengths are restored.
    #[inline(always)]
    fn moved(&self, tails: &Tails, rest: Vectors, forces: &Forces, pass: Pass) -> Vectors {
        let kept = if pass.settling { Vec4::splat(SETTLING_INERTIA) } else { Vec4::ONE - self.drag };
        let inertia = (tails.current - tails.previous) * kept;
        let outside = self.gravity.mapped(&forces.world_axes) + Vectors::splat(forces.wind) * self.drag;
        let pull = rest * self.stiffness + outside;
        tails.current + (inertia + pull * Vec4::splat(STEP)) * Vec4::splat(pass.share)
    }

    #[inline(always)]
    fn limit_angles(&self, direction: &mut Vectors, rest: &Vectors) {
        for lane in each_lane(direction.dot(*rest).cmplt(self.min_cosine).bitmask()) {
            let limit = Cone { axis: rest.get(lane), cosine: self.min_cosine[lane] }.inverted();
            direction.set(lane, limit.nearest_on_rim(direction.get(lane)).to_array());
        }
    }

    #[inline(always)]
    fn collide(
        &self,
        colliders: &Placed,
        direction: &mut Vectors,
        head: &Vectors,
        length: Vec4,
        swings: BVec4A,
    ) {
        let touching = colliders.touching(*head + *direction * length, self.radius, &self.meets);
        for lane in each_lane(touching & swings.bitmask()) {
            let bone = Probe {
                head: head.get(lane),
                length: length[lane],
                radius: self.radius[lane],
                lane,
                meets: &self.meets,
            };
            direction.set(lane, colliders.turn_out(&bone, direction.get(lane)).to_array());
        }
    }

    #[inline(always)]
    fn show(&self, pose: &mut Pose, turned: &Rotations, swings: BVec4A, weight: f32) {
        let is_unit =
            (turned.axis.dot(turned.axis) + turned.w * turned.w - 1.0).abs().cmplt(Vec4::splat(0.01));
        for lane in each_lane((swings & is_unit).bitmask()) {
            let (joint, turned) = (self.joints[lane].into(), turned.get(lane));
            pose.set_joint_rotation(
                joint,
                if weight < 1.0 { pose.joint(joint).rotation.lerp(turned, weight) } else { turned },
            );
        }
    }
}
