//! Generates a ragdoll from a character: a capsule for each big bone, fitted to its skin, with a mass and limits.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::Vec3;
use limber_import::{BodyPart, Limb, Model};
use limber_runtime::Body;

use crate::kinds::{Limit, RagdollBody};
use crate::rig::Rest;
use crate::rig::capsule::{across, along, around, quantile};

/// In kilograms. Every character weighs the same, so that an impulse does much the same to a cartoon.
const WHOLE_MASS: f32 = 70.0;
/// The shares of it that a body can have. A solver cannot hold a heavy body with a much lighter one.
const MASS_SHARES: [f32; 2] = [0.015, 0.2];
/// Bones shorter than this share of the character get no body of their own.
const SHORTEST_BONE: f32 = 0.07;

/// How much of a character a ragdoll is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Everything, so that it can fall.
    WholeBody,
    /// The spine, the head and the arms, carried by animated hips.
    UpperBody,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Trunk,
    Head,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Shin,
    Foot,
    Other,
}

/// A body to be: its role, and where its bone ends unless it is the last of a chain.
type Bone = (Role, Option<Vec3>);

impl Extent {
    /// The name that such a ragdoll gets.
    pub fn name(self) -> &'static str {
        match self {
            Self::WholeBody => "whole body",
            Self::UpperBody => "upper body",
        }
    }

    /// The bodies for a character, parents first.
    pub fn bodies(self, model: &Model) -> Vec<RagdollBody> {
        let anatomy = Anatomy::of(model);
        let (rest, size) = (anatomy.rest, anatomy.size());
        let bones = anatomy.bones(size);
        let mut bodies: Vec<(u16, RagdollBody)> =
            bones.iter().map(|(&joint, &bone)| (joint, anatomy.body(joint, bone, &bones, size))).collect();
        let whole: f32 = bodies.iter().map(|(_, body)| volume(body)).sum();
        let share = |body: &RagdollBody| (volume(body) / whole).clamp(MASS_SHARES[0], MASS_SHARES[1]);
        let shares: f32 = bodies.iter().map(|(_, body)| share(body)).sum();
        bodies
            .iter_mut()
            .for_each(|(_, body)| body.mass = rounded(WHOLE_MASS * share(body) / shares, 10.0).max(0.1));
        if self == Self::UpperBody {
            let spine = anatomy.spine().into_iter().chain(anatomy.head).next();
            let is_upper =
                |joint: u16| spine.is_none_or(|spine| joint == spine || rest.is_above(spine, joint));
            bodies.retain(|&(joint, _)| joint == anatomy.hips || is_upper(joint));
            bodies.iter_mut().for_each(|(joint, body)| body.animated = *joint == anatomy.hips);
        }
        bodies.into_iter().map(|(_, body)| body).take(Body::MAX_PER_RAGDOLL).collect()
    }
}

impl RagdollBody {
    /// A body for one more joint of a ragdoll.
    pub fn fitted(model: &Model, joint: usize) -> Self {
        let anatomy = Anatomy::of(model);
        let (size, joint) = (anatomy.size(), joint as u16);
        let mut bones = anatomy.bones(size);
        let bone = *bones.entry(joint).or_insert_with(|| (Role::Other, anatomy.tip(joint)));
        anatomy.body(joint, bone, &bones, size)
    }
}

fn volume(body: &RagdollBody) -> f32 {
    PI * body.radius * body.radius * (body.from.distance(body.to) + 4.0 / 3.0 * body.radius)
}

fn rounded(number: f32, steps: f32) -> f32 {
    (number * steps).round() / steps + 0.0
}

/// A model's body and skin, turned to face +Z.
struct Anatomy<'a> {
    rest: Rest<'a>,
    /// For each joint, the points of the skin that it moves most.
    skin: Vec<Vec<Vec3>>,
    hips: u16,
    head: Option<u16>,
}

impl<'a> Anatomy<'a> {
    fn of(model: &'a Model) -> Self {
        let (rest, mut skin) = (Rest(model), model.skin_at_rest());
        skin.iter_mut().flatten().for_each(|point| *point = rest.body().facing.inverse() * *point);
        Self {
            rest,
            skin,
            hips: rest.hips(),
            head: rest.body().joint(BodyPart::Head).map(|head| head as u16),
        }
    }

    fn position(&self, joint: u16) -> Vec3 {
        self.rest.body().facing.inverse() * self.rest.position(joint)
    }

    /// The joints between the hips and the head, from the lowest.
    fn spine(&self) -> Vec<u16> {
        self.rest.body().spine.iter().chain(&self.rest.body().neck).map(|&joint| joint as u16).collect()
    }

    /// The character's longest side.
    fn size(&self) -> f32 {
        let points = || self.rest.shown().map(|joint| self.position(joint));
        let (low, high) = (points().reduce(Vec3::min), points().reduce(Vec3::max));
        (high.unwrap_or_default() - low.unwrap_or_default()).max_element().max(0.01)
    }

    /// The joint's furthest child.
    fn tip(&self, joint: u16) -> Option<Vec3> {
        let here = self.position(joint);
        let children = self.rest.shown().filter(|&child| self.rest.above(child).next() == Some(joint));
        children
            .map(|child| self.position(child))
            .max_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
    }

    fn bones(&self, size: f32) -> BTreeMap<u16, Bone> {
        let (rest, mut bones) = (self.rest, BTreeMap::new());
        let whole = |limbs: [Option<Limb>; 2]| {
            limbs.into_iter().filter_map(|limb| Some(limb?.joints()?.map(|it| it as u16)))
        };
        let limbs = whole(rest.body().arms).map(|arm| (arm, [Role::UpperArm, Role::Forearm, Role::Hand]));
        let limbs =
            limbs.chain(whole(rest.body().legs).map(|leg| (leg, [Role::Thigh, Role::Shin, Role::Foot])));
        for (joints, roles) in limbs.filter(|(limb, _)| rest.is_above(self.hips, limb[0])) {
            let tips = [Some(self.position(joints[1])), Some(self.position(joints[2])), None];
            bones.extend((0..3).map(|at| (joints[at], (roles[at], tips[at]))));
        }
        bones.extend(
            self.head.filter(|&head| rest.is_above(self.hips, head)).map(|head| (head, (Role::Head, None))),
        );

        // From the head down, so that the neck, which is short, goes with the chest.
        let mut tip = self.head.map(|head| self.position(head));
        let clear_of = |joint: u16, point: Vec3| self.position(joint).distance(point) > SHORTEST_BONE * size;
        for joint in self.spine().into_iter().rev() {
            if tip.is_some_and(|tip| clear_of(joint, tip))
                && self.position(joint).distance(self.position(self.hips)) > 0.04 * size
            {
                bones.insert(joint, (Role::Trunk, tip.replace(self.position(joint))));
            }
        }
        bones.insert(
            self.hips,
            if tip.is_some() { (Role::Trunk, tip) } else { (Role::Other, self.tip(self.hips)) },
        );

        // Tails, wings, and everything of a rig whose names say nothing.
        let named: Vec<u16> = bones.keys().copied().filter(|&joint| joint != self.hips).collect();
        let is_part = |joint: u16| {
            let in_limb = |&body: &u16| bones[&body].0 != Role::Trunk && rest.is_above(body, joint);
            named.iter().any(|&body| body == joint || rest.is_above(joint, body)) || named.iter().any(in_limb)
        };
        let others = self.rest.shown().filter(|&joint| rest.is_above(self.hips, joint) && !is_part(joint));
        let long: Vec<_> = others
            .filter_map(|joint| Some((joint, self.tip(joint).filter(|&tip| clear_of(joint, tip))?)))
            .collect();
        bones.extend(long.into_iter().map(|(joint, tip)| (joint, (Role::Other, Some(tip)))));
        bones
    }

    /// The skin that a body carries, from its joint.
    fn skin_of(&self, body: u16, bones: &BTreeMap<u16, Bone>) -> Vec<Vec3> {
        let carrier =
            |joint: u16| [joint].into_iter().chain(self.rest.above(joint)).find(|it| bones.contains_key(it));
        let (origin, joints) =
            (self.position(body), self.rest.joints().filter(|&joint| carrier(joint) == Some(body)));
        joints.flat_map(|joint| &self.skin[usize::from(joint)]).map(|&point| point - origin).collect()
    }

    fn body(&self, joint: u16, (role, tip): Bone, bones: &BTreeMap<u16, Bone>, size: f32) -> RagdollBody {
        let (mut skin, origin) = (self.skin_of(joint, bones), self.position(joint));
        // Toes bend at the end of each step, where a stiff foot that had them would dig into the ground.
        if let (Role::Foot, Some(toes)) = (role, self.tip(joint)) {
            skin.retain(|point| point.z < toes.z - origin.z);
        }
        let (from, to, radius) = match tip {
            _ if skin.len() < 4 => {
                let onward = origin - self.rest.parent(joint).map_or(origin, |parent| self.position(parent));
                let reach = tip
                    .or(self.tip(joint))
                    .map_or(onward.normalize_or(Vec3::Y) * 0.1 * size, |tip| tip - origin);
                let radius = size
                    * if role == Role::Trunk {
                        0.06
                    } else if role == Role::Head {
                        0.055
                    } else {
                        0.025
                    };
                along(reach, radius)
            }
            Some(tip) if role != Role::Trunk => {
                let axis = (tip - origin).normalize_or(Vec3::Y);
                along(
                    tip - origin,
                    quantile(skin.iter().map(|point| point.reject_from_normalized(axis).length()), 0.5),
                )
            }
            Some(tip) => across(&skin, tip - origin),
            None => around(&skin),
        };
        let radius = radius.max(0.008 * size).clamp(0.001, 1000.0);
        let [bend, side, twist] =
            limits(role, (from + to).normalize_or(Vec3::Y)).map(|(min, max)| Limit { min, max });
        let facing = self.rest.body().facing;
        RagdollBody {
            joint: self.rest.name(joint).to_owned(),
            from: (facing * from).map(|part| rounded(part, 1000.0)),
            to: (facing * to).map(|part| rounded(part, 1000.0)),
            radius: rounded(radius, 1000.0),

            bend,
            side,
            twist,
            ..RagdollBody::default()
        }
    }
}

/// Bend, side and twist in degrees, for a body that points this way in the rest pose.
fn limits(role: Role, way: Vec3) -> [(f32, f32); 3] {
    match role {
        Role::Trunk => [(-15.0, 30.0), (-15.0, 15.0), (-20.0, 20.0)],
        Role::Head => [(-35.0, 40.0), (-30.0, 30.0), (-55.0, 55.0)],
        Role::UpperArm => {
            // An arm can hang, whether it rests level or at a slant.
            let raised = (-way.y).clamp(-1.0, 1.0).acos().to_degrees().round();
            [(-45.0, 95.0), (8.0 - raised, 130.0 - raised), (-55.0, 55.0)]
        }
        Role::Forearm => [(0.0, 130.0), (-3.0, 3.0), (-20.0, 20.0)],
        Role::Hand => [(-20.0, 20.0), (-45.0, 45.0), (-25.0, 25.0)],
        Role::Thigh => [(-20.0, 100.0), (-5.0, 45.0), (-25.0, 25.0)],
        Role::Shin => [(-130.0, 0.0), (-2.0, 2.0), (-5.0, 5.0)],
        Role::Foot => [(-40.0, 20.0), (-12.0, 12.0), (-12.0, 12.0)],
        Role::Other => [(-35.0, 35.0), (-35.0, 35.0), (-20.0, 20.0)],
    }
}
