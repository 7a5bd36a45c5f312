//! Turns a ragdoll as authored into the runtime's bodies.

use glam::{Mat3, Quat, Vec3};
use limber_import::Model;
use limber_runtime::{Body, Skeleton};

use crate::kinds::{Limit, Ragdoll, RagdollBody};
use crate::rig::Rest;
use crate::{Code, Fault};

fn left(model: &Model) -> Vec3 {
    (model.body().facing * Vec3::X).round()
}

impl RagdollBody {
    /// The axes of its twist, bend and side swing in the rest pose, each pointing so that a turn about it by
    /// the right-hand rule is positive. They are mirrored on the right side, where the same limits then mean
    /// the same.
    pub fn limit_axes(&self, model: &Model, joint: usize) -> [Vec3; 3] {
        let facing = model.body().facing;
        let twist = (facing.inverse() * (self.from + self.to)).normalize_or(Vec3::Y);
        let towards = if twist.z.abs() > 0.8 { Vec3::Y } else { Vec3::Z };
        let bend = twist.cross(towards).normalize();
        let mirror =
            if (facing.inverse() * Rest(model).position(joint as u16)).x < -1e-3 { -1.0 } else { 1.0 };
        [twist * mirror, bend, bend.cross(twist) * mirror].map(|axis| facing * axis)
    }

    /// The same body for the joint on the character's other side.
    pub fn mirrored(&self, model: &Model, joint: &str) -> Self {
        let [from, to] = [self.from, self.to].map(|end| end.reflect(left(model)) + 0.0);
        Self { joint: joint.to_owned(), from, to, ..self.clone() }
    }

    fn compile(&self, rest: Rest<'_>, joint: u16, parent: Option<(usize, u16)>) -> Body {
        let [twist, bend, side] = self.limit_axes(rest.0, joint.into());
        let frame = Quat::from_mat3(&Mat3::from_cols(twist, bend, twist.cross(bend))).normalize();
        let radians = |limit: &Limit| [limit.min, limit.max].map(f32::to_radians);
        let [low, high] = radians(&self.side);
        let side = if side.dot(twist.cross(bend)) > 0.0 { [low, high] } else { [-high, -low] };
        // Engines measure each axis apart, which holds best near zero, so zero is put in the middle of the bend.
        let [low, high] = radians(&self.bend);
        let (sin, cos) = (0.25 * (low + high)).sin_cos();
        let inward = rest.rotation(joint).conjugate();
        let outward = parent.map_or(Quat::IDENTITY, |parent| rest.rotation(parent.1).conjugate());

        let mut body = Body::default();
        (body.joint, body.parent) = (joint, parent.map(|parent| parent.0 as u16));
        (body.ends, body.radius) = ([self.from, self.to].map(|end| inward * end), self.radius);
        (body.mass, body.kinematic, body.strength) = (self.mass, self.animated, self.strength);
        body.axes =
            [outward * frame * Quat::from_xyzw(0.0, sin, 0.0, cos), inward * frame].map(Quat::normalize);
        body.limits = [radians(&self.twist), [0.5 * (low - high), 0.5 * (high - low)], side];
        body
    }
}

impl Ragdoll {
    /// The bodies whose joints the skeleton has, parents first.
    pub(crate) fn bodies_on(&self, model: &Model) -> Vec<Body> {
        let (rest, skeleton) = (Rest(model), &model.skeleton);
        let mut found: Vec<(u16, &RagdollBody)> =
            self.bodies.iter().filter_map(|body| Some((skeleton.find(&body.joint)? as u16, body))).collect();
        // A carrier can come after the joint that it carries.
        found.sort_by_cached_key(|&(joint, _)| {
            (rest.above(joint).fold(joint, u16::max), rest.above(joint).count())
        });
        let index = |joint: u16| Some((found.iter().position(|found| found.0 == joint)?, joint));
        found
            .iter()
            .map(|&(joint, body)| body.compile(rest, joint, rest.above(joint).find_map(index)))
            .collect()
    }

    /// The index of the body that lies across from the one at `index`, in the rest pose.
    pub fn opposite(&self, model: &Model, index: usize) -> Option<usize> {
        let place = |body: &RagdollBody| Some(Rest(model).position(model.skeleton.find(&body.joint)? as u16));
        let here = place(self.bodies.get(index)?)?;
        let across =
            |there: Vec3| there.distance(here.reflect(left(model))) < 0.2 * here.dot(left(model)).abs();
        self.bodies.iter().position(|body| place(body).is_some_and(across))
    }

    /// What is wrong with it beyond the range of single settings, each with the cure.
    pub(crate) fn faults(&self, skeleton: &Skeleton) -> Vec<Fault> {
        let (count, most) = (self.bodies.len(), Body::MAX_PER_RAGDOLL);
        if !(1..=most).contains(&count) {
            let code = if count == 0 { Code::BadSetting } else { Code::OverLimit };
            return vec![code.fault(format!(
                "The ragdoll has {count} bodies. Give it from 1 to {most} in the Ragdolls panel."
            ))];
        }
        let mut faults = Vec::new();
        for (index, body @ RagdollBody { joint, .. }) in self.bodies.iter().enumerate() {
            if skeleton.find(joint).is_none() {
                faults.push(Code::MissingJoint.fault(format!(
                    "The model has no joint `{joint}`. Give its body another, or delete it."
                )));
            } else if self.bodies[..index].iter().any(|other| other.joint == *joint) {
                faults.push(Code::Duplicate.fault(format!("`{joint}` has two bodies. Delete one.")));
            }
            if body.from.length().max(body.to.length()) > 1e5 {
                faults.push(Code::BadSetting.fault(format!(
                    "The capsule of `{joint}` is far from its joint. Set From and To nearer to 0."
                )));
            }
            for (name, limit) in [("bend", &body.bend), ("side", &body.side), ("twist", &body.twist)] {
                if limit.min > limit.max {
                    faults.push(Code::BadSetting.fault(format!(
                        "The {name} limit of `{joint}` ends before it begins. Swap its two angles."
                    )));
                }
            }
        }
        faults
    }
}
