//! One step of every bone, from the roots outwards.

use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::batch::Batch;
use super::collider::{Placed, Probe};
use super::cone::Cone;
use super::{Springs, Workspace};
use crate::block::{Block, IDENTITY_BLOCK, LANES, Row, SCALE, TRANSLATION, copy_lane};
use crate::ik::unit;
use crate::portable;
use crate::simd::{Kernel, Lanes, Quaternions, Vectors, each_lane};
use crate::{Pose, Transform};

/// In seconds. A VRM's settings are taken as meant for this.
pub(super) const STEP: f32 = 1.0 / 60.0;
/// The share of its speed that a tail keeps while it settles. Its own drag can be too weak or too strong for that.
const SETTLING_INERTIA: f32 = 0.7;
/// A vector outside these lengths has no usable direction.
const SHORTEST: f32 = 1e-5;
const LONGEST: f32 = 1e9;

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
        let scale = scale * portable::determinant(joint.matrix3).signum();
        let axes = Mat3A::from_cols(x_axis / scale.x, y_axis / scale.y, z_axis / scale.z);
        Self { position: joint.translation, rotation: unit(Quat::from_mat3a(&axes)), scale }
    }
}

/// The transforms of a batch's joints.
#[derive(Clone, Copy)]
struct Frames<W> {
    position: Vectors<W>,
    rotation: Quaternions<W>,
    scale: Vectors<W>,
}

impl<W: Lanes> Frames<W> {
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self {
            position: Vectors::load_at(block, TRANSLATION),
            rotation: Quaternions::load(block, 0),
            scale: Vectors::load_at(block, SCALE),
        }
    }

    #[inline(always)]
    fn store(self, block: &mut Block) {
        self.position.store_at(block, TRANSLATION);
        self.rotation.store(block, 0);
        self.scale.store_at(block, SCALE);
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

/// The directions and the lengths. A length is infinite where the direction is not usable.
#[inline(always)]
fn split<W: Lanes>(vectors: Vectors<W>) -> (Vectors<W>, W) {
    let squared = vectors.dot(vectors);
    let length = squared.sqrt();
    // The root and the division do not wait for each other, as they would in `1 / length`.
    let direction = vectors * (length * (W::splat(1.0) / squared));
    (direction, W::splat(SHORTEST).if_below(length, length, W::splat(f32::INFINITY)))
}

/// The shortest turns from unit vectors to others. They are not normalised.
#[inline(always)]
fn turns_between<W: Lanes>(from: Vectors<W>, to: Vectors<W>) -> Quaternions<W> {
    let (mut axis, w) = (from.cross(to), W::splat(1.0) + from.dot(to));
    let opposite = w.below(W::splat(1e-6));
    if opposite != 0 {
        let (from, mut axes) = (from.rows(), axis.rows());
        for lane in each_lane(opposite) {
            axes.set(lane, from.get(lane).any_orthonormal_vector().to_array());
        }
        axis = axes.load();
    }
    Quaternions::new(axis, w)
}

/// One step. It leaves each tail's new place as its `shown`.
pub(super) struct Step<'a> {
    pub springs: &'a Springs,
    pub pose: &'a mut Pose,
    pub work: &'a mut Workspace,
    pub forces: &'a Forces,
    pub pass: Pass,
}

impl Kernel for Step<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { springs, pose, work, forces, pass } = self;
        springs.place_body(work, pass.moment);
        let Workspace { motion, frames, colliders, .. } = work;
        let (first, longest) = (frames.len() - springs.batches.len(), L::Whole::splat(LONGEST));
        for (index, (batch, tails)) in springs.batches.iter().zip(&mut motion.tails).enumerate() {
            let (parent, local) =
                (batch.parents_in::<L::Whole>(frames), Frames::load(&pose.gather(batch.joints)));
            let head = parent.position + parent.rotation.rotate(parent.scale.scaled(local.position));
            let (animated, scale) = (parent.rotation.times(local.rotation), parent.scale.scaled(local.scale));
            // The length is found before turning, so that it need not wait for the parent's step.
            let (along, length) = split(scale.scaled(batch.tail.load()));
            let rest = animated.rotate(along.where_below(length, longest, Vectors::splat(Vec3A::X)));
            let swings = length.below(longest);
            let places = tails.place_missing(head + rest * length);

            let (direction, reach) = split(batch.moved(places, rest, forces, pass) - head);
            let direction = direction.where_below(length.if_below(longest, reach, longest), longest, rest);
            let direction = batch.limit_angles(direction, rest);
            let direction = batch.collide(colliders, direction, head, length, swings);
            tails.show(head + direction * length);

            let rotation = turns_between(rest, direction).times(animated).normalized();
            Frames { position: head, rotation, scale }.store(&mut frames[first + index]);
            if let Some(weight) = pass.weight {
                batch.show(pose, parent.rotation.inverse().times(rotation), swings, weight);
            }
        }
    }
}

impl Springs {
    /// Puts the anchors and the colliders where they were at a moment since the last pose.
    fn place_body(&self, work: &mut Workspace, moment: f32) {
        let Workspace { motion, frames, colliders, anchors, ends, .. } = work;
        frames.resize(anchors.len().div_ceil(LANES) + self.batches.len(), IDENTITY_BLOCK);
        let mut set = |index: usize, Frame { position, rotation, scale }: Frame| {
            let transform = Transform { translation: position.into(), rotation, scale: scale.into() };
            for (row, value) in frames[index / LANES].iter_mut().zip(transform.to_channels()) {
                row.0[index % LANES] = value;
            }
        };
        let shapes = self.colliders.iter().map(|(_, collider)| collider.shape);
        if moment == 1.0 {
            anchors.iter().enumerate().for_each(|(index, &now)| set(index, now));
            return colliders.place(shapes.zip(ends.iter().copied()));
        }
        for (index, (last, now)) in motion.anchors.iter().zip(&*anchors).enumerate() {
            let position = last.position.lerp(now.position, moment);
            set(
                index,
                Frame {
                    position,
                    rotation: portable::lerp(last.rotation, now.rotation, moment),
                    scale: now.scale,
                },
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
    fn parents_in<W: Lanes>(&self, frames: &[Block]) -> Frames<W> {
        if let Some(index) = self.parent_frames {
            return Frames::load(&frames[index]);
        }
        let mut parents = IDENTITY_BLOCK;
        for (lane, parent) in self.parents.into_iter().enumerate().take(self.count) {
            copy_lane(&frames[parent / LANES], parent % LANES, &mut parents, lane);
        }
        Frames::load(&parents)
    }

    /// Where inertia and the forces take the tails, before the bones' lengths are restored.
    #[inline(always)]
    fn moved<W: Lanes>(
        &self,
        [previous, current]: [Vectors<W>; 2],
        rest: Vectors<W>,
        forces: &Forces,
        pass: Pass,
    ) -> Vectors<W> {
        let drag = self.drag.load::<W>();
        let kept = if pass.settling { W::splat(SETTLING_INERTIA) } else { W::splat(1.0) - drag };
        let inertia = (current - previous) * kept;
        let outside =
            self.gravity.load::<W>().mapped(&forces.world_axes) + Vectors::splat(forces.wind) * drag;
        let pull = rest * self.stiffness.load::<W>() + outside;
        current + (inertia + pull * W::splat(STEP)) * W::splat(pass.share)
    }

    #[inline(always)]
    fn limit_angles<W: Lanes>(&self, direction: Vectors<W>, rest: Vectors<W>) -> Vectors<W> {
        let beyond = direction.dot(rest).below(self.min_cosine.load());
        if beyond == 0 {
            return direction;
        }
        let (mut direction, rest) = (direction.rows(), rest.rows());
        for lane in each_lane(beyond) {
            let limit = Cone { axis: rest.get(lane), cosine: self.min_cosine.0[lane] }.inverted();
            direction.set(lane, limit.nearest_on_rim(direction.get(lane)).to_array());
        }
        direction.load()
    }

    #[inline(always)]
    fn collide<W: Lanes>(
        &self,
        colliders: &Placed,
        direction: Vectors<W>,
        head: Vectors<W>,
        length: W,
        swings: u32,
    ) -> Vectors<W> {
        let touching =
            swings & colliders.touching(head + direction * length, self.radius.load(), &self.meets);
        if touching == 0 {
            return direction;
        }
        let (mut direction, head, length) = (direction.rows(), head.rows(), Row::of(length));
        for lane in each_lane(touching) {
            let bone = Probe {
                head: head.get(lane),
                length: length.0[lane],
                radius: self.radius.0[lane],
                lane,
                meets: &self.meets,
            };
            direction.set(lane, colliders.turn_out(&bone, direction.get(lane)).to_array());
        }
        direction.load()
    }

    #[inline(always)]
    fn show<W: Lanes>(&self, pose: &mut Pose, turned: Quaternions<W>, swings: u32, weight: f32) {
        let excess = turned.dot(turned) - W::splat(1.0);
        let Quaternions { x, y, z, w } = turned;
        let (x, y, z, w) = (Row::of(x), Row::of(y), Row::of(z), Row::of(w));
        for lane in each_lane(swings & excess.flip_sign(excess).below(W::splat(0.01))) {
            let (joint, turned) =
                (self.joints[lane].into(), Quat::from_xyzw(x.0[lane], y.0[lane], z.0[lane], w.0[lane]));
            pose.set_joint_rotation(
                joint,
                if weight < 1.0 {
                    portable::lerp(pose.joint(joint).rotation, turned, weight)
                } else {
                    turned
                },
            );
        }
    }
}
