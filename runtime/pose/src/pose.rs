//! A transform for each joint, in blocks of eight.

use std::fmt;
use std::ops::Range;

use glam::Quat;

use crate::Transform;
use crate::block::Bones;
use crate::block::{Block, CHANNELS, IDENTITY_BLOCK, LANES, blocks_for, copy_lane};

/// A transform for each joint of a skeleton, relative to the joint's parent.
#[derive(Clone, Default)]
pub struct Pose {
    /// Never shrinks, so that a pooled pose can serve skeletons of several sizes without allocating.
    blocks: Vec<Block>,
    /// What is known about each block.
    bones: Vec<Bones>,
    joints: usize,
}

impl Pose {
    /// A pose with every joint at [`Transform::IDENTITY`].
    pub fn new(joints: usize) -> Self {
        let blocks = blocks_for(joints);
        Self { blocks: vec![IDENTITY_BLOCK; blocks], bones: vec![Bones::IDENTITY; blocks], joints }
    }

    /// The number of joints.
    #[inline]
    pub fn len(&self) -> usize {
        self.joints
    }

    /// Whether the pose has no joints.
    pub fn is_empty(&self) -> bool {
        self.joints == 0
    }

    /// Changes the number of joints and leaves their transforms unspecified. It allocates only when
    /// the pose has never held that many.
    #[doc(hidden)]
    #[inline]
    pub fn reshape(&mut self, joints: usize) {
        if self.blocks.len() < blocks_for(joints) {
            self.grow(joints);
        }
        self.joints = joints;
    }

    #[cold]
    fn grow(&mut self, joints: usize) {
        self.blocks.resize(blocks_for(joints), IDENTITY_BLOCK);
        self.bones.resize(blocks_for(joints), Bones::IDENTITY);
    }

    /// Becomes equal to `source`. It allocates only when the pose has never held that many joints.
    #[inline]
    pub fn copy_from(&mut self, source: &Pose) {
        self.reshape(source.joints);
        let (blocks, bones) = self.parts_mut();
        blocks.copy_from_slice(source.blocks());
        bones.copy_from_slice(source.bones());
    }

    /// One joint's transform.
    ///
    /// # Panics
    /// If the pose has no such joint.
    #[inline]
    pub fn joint(&self, joint: usize) -> Transform {
        assert!(joint < self.joints, "joint {joint} is not in a pose of {} joints", self.joints);
        let block = &self.blocks[joint / LANES];
        Transform::from_channels(std::array::from_fn(|channel| block[channel].0[joint % LANES]))
    }

    /// Replaces one joint's transform.
    ///
    /// # Panics
    /// If the pose has no such joint.
    #[inline]
    pub fn set_joint(&mut self, joint: usize, transform: Transform) {
        assert!(joint < self.joints, "joint {joint} is not in a pose of {} joints", self.joints);
        self.bones[joint / LANES] = Bones::UNKNOWN;
        for (row, value) in self.blocks[joint / LANES].iter_mut().zip(transform.to_channels()) {
            row.0[joint % LANES] = value;
        }
    }

    /// Any eight joints as one block.
    #[inline(always)]
    pub(crate) fn gather(&self, joints: [u16; LANES]) -> Block {
        let mut block = IDENTITY_BLOCK;
        for (lane, joint) in joints.into_iter().map(usize::from).enumerate() {
            copy_lane(&self.blocks[joint / LANES], joint % LANES, &mut block, lane);
        }
        block
    }

    #[inline]
    pub(crate) fn joint_rotation(&self, joint: usize) -> Quat {
        let block = &self.blocks[joint / LANES];
        Quat::from_array(std::array::from_fn(|channel| block[channel].0[joint % LANES]))
    }

    /// Replaces a rotation alone, which keeps what is known of the block's translations and scales.
    #[inline]
    pub(crate) fn set_joint_rotation(&mut self, joint: usize, rotation: Quat) {
        for (row, value) in self.blocks[joint / LANES].iter_mut().zip(rotation.to_array()) {
            row.0[joint % LANES] = value;
        }
    }

    /// Every joint's transform, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Transform> {
        (0..self.joints).map(|joint| self.joint(joint))
    }

    /// How many floats [`Pose::write_floats`] fills for so many joints.
    #[doc(hidden)]
    #[inline]
    pub fn float_count(joints: usize) -> usize {
        blocks_for(joints) * CHANNELS * LANES
    }

    /// Where a joint's channels lie among those floats.
    #[doc(hidden)]
    #[inline]
    pub fn float_places(joint: usize) -> [usize; CHANNELS] {
        std::array::from_fn(|channel| (joint / LANES * CHANNELS + channel) * LANES + joint % LANES)
    }

    #[doc(hidden)]
    #[inline]
    pub fn write_floats(&self, out: &mut [f32]) {
        let rows = self.blocks().as_flattened();
        out.as_chunks_mut().0.iter_mut().zip(rows).for_each(|(out, row)| *out = row.0);
    }

    #[doc(hidden)]
    #[inline]
    pub fn read_floats(&mut self, joints: usize, floats: &[f32]) {
        self.reshape(joints);
        let rows = self.blocks_mut().as_flattened_mut();
        rows.iter_mut().zip(floats.as_chunks().0).for_each(|(row, floats)| row.0 = *floats);
    }

    #[inline]
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks[..blocks_for(self.joints)]
    }

    #[inline]
    pub(crate) fn bones(&self) -> &[Bones] {
        &self.bones[..blocks_for(self.joints)]
    }

    /// Whoever changes a block's translations or scales must correct its `Bones`.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut [Block], &mut [Bones]) {
        let count = blocks_for(self.joints);
        (&mut self.blocks[..count], &mut self.bones[..count])
    }

    /// For changing anything of some joints. It gives all the blocks.
    #[inline]
    pub(crate) fn blocks_to_change(&mut self, joints: &Range<usize>) -> &mut [Block] {
        let (blocks, bones) = self.parts_mut();
        bones[joints.start / LANES..blocks_for(joints.end)].fill(Bones::UNKNOWN);
        blocks
    }

    /// For changing anything.
    pub(crate) fn blocks_mut(&mut self) -> &mut [Block] {
        let (blocks, bones) = self.parts_mut();
        bones.fill(Bones::UNKNOWN);
        blocks
    }
}

impl FromIterator<Transform> for Pose {
    fn from_iter<I: IntoIterator<Item = Transform>>(transforms: I) -> Self {
        let mut pose = Self::default();
        for (joint, transform) in transforms.into_iter().enumerate() {
            pose.reshape(joint + 1);
            pose.set_joint(joint, transform);
        }
        pose
    }
}

/// Compares joints only: the unused lanes of the last block may hold anything.
impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Pose {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
