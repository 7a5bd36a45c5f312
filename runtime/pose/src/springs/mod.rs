//! Spring bones, by the method of `VRMC_springBone`: each joint turns towards a tail that has inertia.
//!
//! That method depends on its step, so it always takes steps of 1/60 s here, with the body's movement interpolated to
//! each. A pose between two steps shows a part of the next one, which is not kept. Unlike a blend of two past steps,
//! that has no lag, and is exactly still at a steady speed.

mod batch;
mod collider;
mod cone;
mod motion;
mod solve;
mod step;

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use self::batch::{Batch, Member};
pub use self::collider::{Collider, Shape};
pub use self::motion::{Anchor, Motion, Progress};
pub use self::solve::{Outcome, Surroundings};
use crate::block::{Block, LANES};
use crate::{Backend, Skeleton};

/// A joint that swings. Speeds and lengths are in the character's space.
#[derive(Clone, Debug)]
pub struct SpringJoint {
    /// Its index in the skeleton.
    pub joint: u16,
    /// The end of its bone, in its own frame.
    pub tail: Vec3,
    /// The speed that each step adds along the animated bone.
    pub stiffness: f32,
    /// The share of its speed through the air that each step takes away.
    pub drag: f32,
    /// The velocity that each step adds, along the world's axes.
    pub gravity: Vec3,
    /// How far the tail keeps from colliders.
    pub radius: f32,
    /// How far it may turn from the animated bone, in radians.
    pub max_angle: f32,
    /// The indices of the colliders that it meets.
    pub colliders: Vec<u16>,
}

/// The space in which tails have their inertia.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// That of the world.
    World {
        /// The share of the character's travel that tails feel.
        travel: f32,
        /// A longer move than this from one pose to the next is a teleport.
        teleport_distance: f32,
        /// So is a wider turn, in radians.
        teleport_angle: f32,
    },
    /// That of a joint, so that only movement relative to it is felt.
    Joint(u16),
}

/// Joints that swing in one space, with their colliders.
#[derive(Clone, Debug)]
pub struct Springs {
    space: Space,
    /// The joints whose place is needed, parents first, each with its parent's index in this list.
    body: Vec<(u16, Option<usize>)>,
    /// The joints of `body` that chains hang from. `None` is the character's origin.
    anchors: Vec<Option<usize>>,
    /// Each with its joint's index in `body`.
    colliders: Vec<(usize, Collider)>,
    /// In order of their depth in a chain.
    batches: Vec<Batch>,
}

/// Working memory for any [`Springs`] of a skeleton.
#[derive(Debug)]
pub struct Workspace {
    /// What the springs remember. Fill it before solving, and keep it afterwards.
    pub motion: Motion,
    backend: Backend,
    body: Vec<Affine3A>,
    anchors: Vec<step::Frame>,
    ends: Vec<[glam::Vec3A; 2]>,
    /// The anchors and then each batch, in the character's space.
    frames: Vec<Block>,
    colliders: collider::Placed,
}

impl Workspace {
    /// With room for a skeleton of so many joints, and for so many colliders.
    pub fn new(joints: usize, colliders: usize, backend: Backend) -> Self {
        Self {
            backend,
            motion: Motion {
                progress: None,
                tails: Vec::with_capacity(joints),
                anchors: Vec::with_capacity(joints),
                colliders: Vec::with_capacity(colliders),
            },
            body: Vec::with_capacity(joints),
            anchors: Vec::with_capacity(joints),
            ends: Vec::with_capacity(colliders),
            frames: Vec::with_capacity(joints + 1),
            colliders: collider::Placed::with_capacity(colliders),
        }
    }
}

impl Springs {
    /// Of two entries for one joint, the later counts.
    ///
    /// # Panics
    /// If a joint or a collider does not exist.
    pub fn new(skeleton: &Skeleton, joints: &[SpringJoint], colliders: &[Collider], space: Space) -> Self {
        let mut swinging = BTreeMap::new();
        swinging.extend(joints.iter().map(|it| (usize::from(it.joint), it)));
        let depths = chain_depths(skeleton, &swinging);
        let mut order: Vec<usize> = depths.keys().copied().collect();
        order.sort_by_key(|joint| depths[joint]);

        let roots = order.iter().filter(|joint| depths[joint] == 0);
        let anchors = sorted(roots.map(|&root| skeleton.parent(root)));
        let used = sorted(swinging.values().flat_map(|it| it.colliders.iter().copied()));
        let colliders: Vec<Collider> = used.iter().map(|&index| colliders[usize::from(index)]).collect();
        let holders = anchors.iter().flatten().copied().chain(colliders.iter().map(|it| it.joint.into()));
        let body = with_ancestors(skeleton, holders);
        let in_body = |joint: usize| body.partition_point(|&other| other < joint);

        let groups: Vec<&[usize]> =
            order.chunk_by(|a, b| depths[a] == depths[b]).flat_map(|level| level.chunks(LANES)).collect();
        let mut lanes = BTreeMap::new();
        lanes.extend(anchors.iter().copied().zip(0..));
        for (group, frames) in groups.iter().zip(anchors.len().div_ceil(LANES)..) {
            lanes.extend(group.iter().copied().map(Some).zip(frames * LANES..));
        }
        let member = |&joint: &usize| Member {
            joint,
            parent: lanes[&skeleton.parent(joint)],
            spring: swinging.get(&joint).copied(),
        };
        let batch = |group: &&[usize]| Batch::new(&Vec::from_iter(group.iter().map(member)), &used);
        Self {
            space,
            body: body.iter().map(|&joint| (joint as u16, skeleton.parent(joint).map(in_body))).collect(),
            anchors: anchors.iter().map(|anchor| anchor.map(in_body)).collect(),
            colliders: colliders.iter().map(|&collider| (in_body(collider.joint.into()), collider)).collect(),
            batches: groups.iter().map(batch).collect(),
        }
    }

    /// The joint of each of its [tails](Self::read_tails).
    pub fn particle_joints(&self) -> impl Iterator<Item = u16> {
        self.batches.iter().flat_map(|batch| &batch.joints[..batch.count]).copied()
    }

    /// The joint of each of [`Motion::anchors`], or `None` for the character's origin.
    pub fn anchor_joints(&self) -> impl ExactSizeIterator<Item = Option<u16>> {
        self.anchors.iter().map(|anchor| anchor.map(|index| self.body[index].0))
    }

    /// The collider of each of [`Motion::colliders`].
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = Collider> {
        self.colliders.iter().map(|&(_, collider)| collider)
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

/// In the skeleton's order.
fn with_ancestors(skeleton: &Skeleton, joints: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut is_needed = vec![false; skeleton.len()];
    joints.for_each(|joint| is_needed[joint] = true);
    for joint in (0..skeleton.len()).rev() {
        if let Some(parent) = skeleton.parent(joint) {
            is_needed[parent] |= is_needed[joint];
        }
    }
    (0..skeleton.len()).filter(|&joint| is_needed[joint]).collect()
}

/// The joints that swing and those between them, each with the number of such joints above it.
fn chain_depths(skeleton: &Skeleton, swinging: &BTreeMap<usize, &SpringJoint>) -> BTreeMap<usize, usize> {
    let mut depths = BTreeMap::new();
    for joint in with_ancestors(skeleton, swinging.keys().copied()) {
        let below_parent =
            skeleton.parent(joint).and_then(|parent| depths.get(&parent)).map(|depth| depth + 1);
        if let Some(depth) = below_parent.or(swinging.contains_key(&joint).then_some(0)) {
            depths.insert(joint, depth);
        }
    }
    depths
}
