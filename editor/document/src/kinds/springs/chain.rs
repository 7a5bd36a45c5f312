//! A chain as authored, and the bones that it stands for.

use glam::{FloatExt, Vec3};
use limber_import::Model;

use crate::reflect::record;
use crate::rig::Rest;

record! {
    /// Joints that swing.
    SpringChain {
        /// The first joint that swings.
        joint: String => [required(), joint(), row_id()];
        /// The joint at its end. Automatic takes every joint below the first.
        end: String => [joint()];
        /// The length of the bone of a joint at an end. At 0 that joint only marks the end, and does not swing.
        tip: f32 = 0.07f32 => [at_least(0.0), unit(" m")];
        /// The way that gravity pulls, in the world.
        gravity_direction: Vec3 = Vec3::NEG_Y;
        /// The chain feels only movement relative to this joint. Automatic is the world.
        center: String => [joint()];
        /// Its settings at places along it. Joints between two keys get a mix of both.
        keys: Vec<SpringKey> = vec![SpringKey::default()] => [hidden(), unordered()];
        /// The labels of the colliders that it passes through.
        ignores: Vec<String> => [hidden(), unordered()];
    }
}

record! {
    /// A chain's settings at one place. They mean what VRM's do at 60 frames a second.
    SpringKey {
        /// From 0 at the first joint that swings to 1 at the last.
        at: f32 => [range(0.0, 1.0), row_id()];
        /// How hard a joint is pulled back to the animation: 0.3 is cloth, and 4 is a stiff tuft.
        stiffness: f32 = 1.0f32 => [at_least(0.0)];
        /// The share of its speed through the air that it loses in 1/60 s.
        drag: f32 = 0.4f32 => [range(0.0, 1.0)];
        /// How hard gravity pulls it, on the scale of stiffness. The Earth's is 0.16.
        gravity: f32;
        /// How far the end of its bone keeps from colliders.
        radius: f32 = 0.02f32 => [at_least(0.0), unit(" m")];
        /// How far it may turn from the animation. A collider can push it further.
        max_angle: f32 = 180.0f32 => [range(0.0, 180.0), unit("°")];
    }
}

/// A joint that a chain swings.
#[derive(Clone, Debug, PartialEq)]
pub struct SpringBone {
    /// Its index in the skeleton.
    pub joint: u16,
    /// The end of its bone, in its own frame.
    pub tail: Vec3,
    /// The chain's settings there.
    pub settings: SpringKey,
}

/// How steeply a chain has to point down at rest to count as hanging, as the sine of its slope.
const HANGS: f32 = 0.7;

impl SpringChain {
    /// A first guess for a joint. What hangs at rest, as hair does, gets weight. What sticks out keeps its shape.
    pub fn fitted(model: &Model, joint: usize) -> Self {
        let rest = Rest(model);
        let mut chain = Self { joint: rest.name(joint as u16).to_owned(), ..Self::default() };
        let joints = chain.joints(model).unwrap_or_default();
        let Some(&(last, 1..)) = joints.iter().max_by_key(|&&(_, depth)| depth) else { return chain };
        if (rest.position(joint as u16) - rest.position(last)).normalize_or_zero().y > HANGS {
            chain.keys = vec![SpringKey { stiffness: 0.4, drag: 0.25, gravity: 0.6, ..SpringKey::default() }];
        }
        // Blender ends each chain with a joint that only marks the tip.
        let shows = |joint: usize| rest.body().shows[joint];
        if shows(joint) && !shows(last.into()) {
            chain.tip = 0.0;
        }
        chain
    }

    /// Its settings at a place from 0 to 1. They are level beyond the outermost keys.
    pub fn settings_at(&self, at: f32) -> SpringKey {
        let by_place = |a: &&SpringKey, b: &&SpringKey| a.at.total_cmp(&b.at);
        let before = self.keys.iter().filter(|key| key.at <= at).max_by(by_place);
        let after = self.keys.iter().filter(|key| key.at > at).min_by(by_place);
        let Some((a, b)) = before.zip(after) else {
            return SpringKey { at, ..before.or(after).cloned().unwrap_or_default() };
        };
        let mix = |read: fn(&SpringKey) -> f32| read(a).lerp(read(b), (at - a.at) / (b.at - a.at));
        SpringKey {
            at,
            stiffness: mix(|key| key.stiffness),
            drag: mix(|key| key.drag),
            gravity: mix(|key| key.gravity),
            radius: mix(|key| key.radius),
            max_angle: mix(|key| key.max_angle),
        }
    }

    /// Its joints, parents first, each with its depth. `None` if one is missing, or its end is not below its start.
    pub fn joints(&self, model: &Model) -> Option<Vec<(u16, usize)>> {
        let (rest, first) = (Rest(model), model.skeleton.find(&self.joint)? as u16);
        if !self.end.is_empty() {
            let end = model.skeleton.find(&self.end)? as u16;
            let mut path: Vec<u16> = std::iter::successors(Some(end), |&joint| rest.parent(joint)).collect();
            path.truncate(path.iter().position(|&joint| joint == first)? + 1);
            return Some(path.into_iter().rev().zip(0..).collect());
        }
        let mut joints = vec![(first, 0)];
        for joint in rest.joints().skip(usize::from(first) + 1) {
            let parent =
                rest.parent(joint).and_then(|parent| joints.binary_search_by_key(&parent, |it| it.0).ok());
            joints.extend(parent.map(|parent| (joint, joints[parent].1 + 1)));
        }
        Some(joints)
    }

    /// The joints that it swings, parents first. A joint that forks points at its first child.
    pub fn bones(&self, model: &Model) -> Vec<SpringBone> {
        let (rest, joints) = (Rest(model), self.joints(model).unwrap_or_default());
        let offset = |joint: u16| model.skeleton.rest_pose().joint(joint.into()).translation;
        let mut to_child = std::collections::BTreeMap::new();
        for &(child, _) in joints.iter().skip(1) {
            let tail = to_child.entry(rest.parent(child)).or_insert(Vec3::ZERO);
            if *tail == Vec3::ZERO {
                *tail = offset(child);
            }
        }
        let tip = |joint: u16| {
            let onwards =
                rest.position(joint) - rest.parent(joint).map_or(Vec3::ZERO, |it| rest.position(it));
            rest.local(joint, onwards.normalize_or(Vec3::NEG_Y) * self.tip)
        };
        let tails = joints.iter().map(|&(joint, depth)| {
            (joint, depth, to_child.get(&Some(joint)).copied().unwrap_or_else(|| tip(joint)))
        });
        let swinging: Vec<_> = tails.filter(|&(.., tail)| tail != Vec3::ZERO && tail.is_finite()).collect();
        let deepest = swinging.iter().map(|&(_, depth, _)| depth).max().unwrap_or(0);
        let bone = |(joint, depth, tail)| SpringBone {
            joint,
            tail,
            settings: self.settings_at(place(depth, deepest)),
        };
        swinging.into_iter().map(bone).collect()
    }
}

/// Where a joint lies along a chain.
pub(super) fn place(depth: usize, deepest: usize) -> f32 {
    depth as f32 / deepest.max(1) as f32
}
