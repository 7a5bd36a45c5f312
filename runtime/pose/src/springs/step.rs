//! One step of every bone, from the roots outwards.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

use super::collider::Probe;
use super::cone::Cone;
use super::{Bone, Particle, Springs, Workspace};
use crate::Pose;
use crate::ik::unit;

/// In seconds. A VRM's settings are taken as meant for this.
pub(super) const STEP: f32 = 1.0 / 60.0;
/// The share of its speed that a tail keeps while it settles. Its own drag can be too weak or too strong for that.
const SETTLING_INERTIA: f32 = 0.7;
/// A bone outside these lengths has no usable direction.
const LENGTHS: std::ops::Range<f32> = 1e-5..1e6;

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

impl Springs {
    /// Leaves each tail's new place as its `shown`.
    pub(super) fn step(&self, pose: &mut Pose, work: &mut Workspace, forces: &Forces, pass: Pass) {
        self.place_body(work, pass.moment);
        let Workspace { motion, frames, colliders, .. } = work;
        for (bone, particle) in self.bones.iter().zip(&mut motion.particles) {
            let (parent, local) = (frames[bone.parent], pose.joint(bone.joint.into()));
            let head = parent.position + parent.rotation * (parent.scale * Vec3A::from(local.translation));
            let (animated, scale) =
                (parent.rotation * local.rotation, parent.scale * Vec3A::from(local.scale));
            let rest = animated * (scale * bone.tail);
            let length = rest.length();
            if !LENGTHS.contains(&length) {
                *particle = None;
                frames.push(Frame { position: head, rotation: animated, scale });
                continue;
            }
            let particle = particle.get_or_insert(Particle::still(head + rest));
            let rest = rest / length;

            let direction = (bone.moved(particle, rest, forces, pass) - head).normalize_or(rest);
            let limit = Cone { axis: -rest, cosine: -bone.min_cosine };
            let direction =
                if limit.contains(direction) { limit.nearest_on_rim(direction) } else { direction };
            let direction =
                colliders.turn_out(Probe { head, length, radius: bone.radius }, &bone.meets, direction);
            particle.shown = head + direction * length;

            let rotation = (shortest_turn(rest, direction) * animated).normalize();
            frames.push(Frame { position: head, rotation, scale });
            if let Some(weight) = pass.weight {
                let turned = parent.rotation.conjugate() * rotation;
                let turned = if weight < 1.0 { local.rotation.lerp(turned, weight) } else { turned };
                if turned.is_finite() {
                    pose.set_joint_rotation(bone.joint.into(), turned);
                }
            }
        }
    }

    /// Puts the anchors and the colliders where they were at a moment since the last pose.
    fn place_body(&self, work: &mut Workspace, moment: f32) {
        let Workspace { motion, frames, colliders, anchors, ends, .. } = work;
        let shapes = self.colliders.iter().map(|(_, collider)| collider.shape);
        frames.clear();
        if moment == 1.0 {
            frames.extend_from_slice(anchors);
            return colliders.place(shapes.zip(ends.iter().copied()));
        }
        frames.extend(motion.anchors.iter().zip(&*anchors).map(|(last, now)| Frame {
            position: last.position.lerp(now.position, moment),
            rotation: last.rotation.lerp(now.rotation, moment),
            scale: now.scale,
        }));
        let ends = motion.colliders.iter().zip(&*ends);
        colliders
            .place(shapes.zip(ends.map(|(last, now)| [0, 1].map(|end| last[end].lerp(now[end], moment)))));
    }
}

impl Bone {
    /// Where inertia and the forces take a tail, before its bone's length is restored.
    #[inline]
    fn moved(&self, particle: &Particle, rest: Vec3A, forces: &Forces, pass: Pass) -> Vec3A {
        let kept = if pass.settling { SETTLING_INERTIA } else { 1.0 - self.drag };
        let inertia = (particle.current - particle.previous) * kept;
        let pull = rest * self.stiffness + forces.world_axes * self.gravity + forces.wind * self.drag;
        particle.current + (inertia + pull * STEP) * pass.share
    }
}

/// From one unit vector to another. The result is not normalised.
#[inline]
fn shortest_turn(from: Vec3A, to: Vec3A) -> Quat {
    let w = 1.0 + from.dot(to);
    let axis = if w > 1e-6 { from.cross(to) } else { from.any_orthonormal_vector() };
    Quat::from_vec4(Vec4::from((axis, w)))
}
