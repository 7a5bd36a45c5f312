//! Up to eight bones that lie equally deep in their chains, and so can move together.

use super::SpringJoint;
use crate::block::{LANES, Row};
use crate::simd::Vectors;

/// A lane that is not used, or whose joint is a stiff one between two that swing, has zero for its tail.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    pub count: usize,
    pub joints: [u16; LANES],
    /// Each parent's lane, counted through the frames of the anchors and then those of the batches.
    pub parents: [usize; LANES],
    /// The frames that have each parent in its child's own lane, if there are such.
    pub parent_frames: Option<usize>,
    pub tail: Vectors<Row>,
    pub gravity: Vectors<Row>,
    pub stiffness: Row,
    pub drag: Row,
    pub radius: Row,
    /// The cosine of the angle limit.
    pub min_cosine: Row,
    /// For each collider, a bit for each lane that meets it.
    pub meets: Vec<u8>,
}

/// A joint of a batch that is being made.
pub(super) struct Member<'a> {
    pub joint: usize,
    pub parent: usize,
    pub spring: Option<&'a SpringJoint>,
}

impl Batch {
    /// `colliders` are the sorted indices of those that are in use.
    pub fn new(members: &[Member<'_>], colliders: &[u16]) -> Self {
        let first = members[0].parent;
        let is_aligned =
            first.is_multiple_of(LANES) && members.iter().zip(first..).all(|(it, lane)| it.parent == lane);
        let mut batch = Self {
            count: members.len(),
            parent_frames: is_aligned.then_some(first / LANES),
            meets: vec![0; colliders.len()],
            ..Self::default()
        };
        for (lane, member) in members.iter().enumerate() {
            batch.joints[lane] = member.joint as u16;
            batch.parents[lane] = member.parent;
            let Some(spring) = member.spring else { continue };
            batch.tail.set(lane, spring.tail.to_array());
            batch.gravity.set(lane, spring.gravity.to_array());
            batch.stiffness.0[lane] = spring.stiffness;
            batch.drag.0[lane] = spring.drag;
            batch.radius.0[lane] = spring.radius;
            batch.min_cosine.0[lane] = libm::cosf(spring.max_angle);
            for collider in &spring.colliders {
                batch.meets[colliders.partition_point(|other| other < collider)] |= 1 << lane;
            }
        }
        batch
    }
}
