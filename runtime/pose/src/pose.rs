//! A transform for each joint, in blocks of eight.

use std::fmt;
use std::ops::Range;

use glam::{Mat4, Quat, Vec3, Vec4};

use crate::Transform;
use crate::block::{
    Block, BlockSet, CHANNELS, Contents, Digest, IDENTITY_BLOCK, LANES, TRANSLATION, blocks_for, copy_lane,
};

/// A transform for each joint of a skeleton, relative to the joint's parent.
#[derive(Clone, Default)]
pub struct Pose {
    /// Never shrinks, so that a pooled pose can serve skeletons of several sizes without allocating.
    blocks: Vec<Block>,
    /// What is known about each block.
    contents: Vec<Contents>,
    joints: usize,
}

impl Pose {
    /// A pose with every joint at [`Transform::IDENTITY`].
    pub fn new(joints: usize) -> Self {
        let blocks = blocks_for(joints);
        Self { blocks: vec![IDENTITY_BLOCK; blocks], contents: vec![Contents::IDENTITY; blocks], joints }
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
        self.contents.resize(blocks_for(joints), Contents::IDENTITY);
    }

    /// Becomes equal to `source`. It allocates only when the pose has never held that many joints.
    #[inline]
    pub fn copy_from(&mut self, source: &Pose) {
        self.reshape(source.joints);
        let (blocks, contents) = self.parts_mut();
        blocks.copy_from_slice(source.blocks());
        contents.copy_from_slice(source.contents());
    }

    /// Takes some blocks from a pose of the same length.
    #[doc(hidden)]
    #[inline]
    pub fn copy_blocks(&mut self, mut wanted: BlockSet, source: &Pose) {
        let (blocks, contents) = self.parts_mut();
        let sources = source.blocks().iter().zip(source.contents());
        for ((block, known), (theirs, &contents)) in blocks.iter_mut().zip(contents).zip(sources) {
            if !wanted.pop_first() {
                continue;
            }
            block[..TRANSLATION].copy_from_slice(&theirs[..TRANSLATION]);
            if !known.bones.matches(contents.bones) {
                block[TRANSLATION..].copy_from_slice(&theirs[TRANSLATION..]);
            }
            *known = contents;
        }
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
        self.contents[joint / LANES] = Contents::UNKNOWN;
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
        self.contents[joint / LANES].turns = Digest::UNKNOWN;
        for (row, value) in self.blocks[joint / LANES].iter_mut().zip(rotation.to_array()) {
            row.0[joint % LANES] = value;
        }
    }

    /// Every joint's transform, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Transform> {
        (0..self.joints).map(|joint| self.joint(joint))
    }

    /// Writes every joint's transform to the start of `out`. It is quicker than [`Pose::iter`].
    ///
    /// # Panics
    /// If `out` is shorter than the pose.
    pub fn local_transforms(&self, out: &mut [Transform]) {
        self.write_joints(out, |place, transform| *place = transform);
    }

    /// The same, for places of any type.
    #[doc(hidden)]
    #[inline]
    pub fn write_joints<T>(&self, out: &mut [T], write: impl Fn(&mut T, Transform)) {
        assert!(out.len() >= self.joints, "{} transforms cannot hold {} joints", out.len(), self.joints);
        let (quads, rest) = out[..self.joints].as_chunks_mut::<4>();
        for (index, places) in quads.iter_mut().enumerate() {
            let row = |channel: usize| Vec4::from(self.blocks[index / 2][channel].0.as_chunks().0[index % 2]);
            let by_joint =
                |[a, b, c, d]: [usize; 4]| Mat4::from_cols(row(a), row(b), row(c), row(d)).transpose();
            let (rotations, translations, scales) =
                (by_joint([0, 1, 2, 3]), by_joint([4, 5, 6, 7]), by_joint([6, 7, 8, 9]));
            for (lane, place) in places.iter_mut().enumerate() {
                let (translation, scale) = (translations.col(lane), scales.col(lane));
                let rotation = Quat::from_vec4(rotations.col(lane));
                let scale = Vec3::new(translation.w, scale.z, scale.w);
                write(place, Transform { translation: translation.truncate(), rotation, scale });
            }
        }
        for (place, joint) in rest.iter_mut().zip(4 * quads.len()..) {
            write(place, self.joint(joint));
        }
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
    pub(crate) fn contents(&self) -> &[Contents] {
        &self.contents[..blocks_for(self.joints)]
    }

    /// Whoever changes a block must correct its `Contents`.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut [Block], &mut [Contents]) {
        let count = blocks_for(self.joints);
        (&mut self.blocks[..count], &mut self.contents[..count])
    }

    /// For changing rotations alone.
    pub(crate) fn blocks_to_turn(&mut self) -> &mut [Block] {
        let (blocks, contents) = self.parts_mut();
        contents.iter_mut().for_each(|known| known.turns = Digest::UNKNOWN);
        blocks
    }

    /// For changing anything of some joints. It gives all the blocks.
    #[inline]
    pub(crate) fn blocks_to_change(&mut self, joints: &Range<usize>) -> &mut [Block] {
        let (blocks, contents) = self.parts_mut();
        contents[joints.start / LANES..blocks_for(joints.end)].fill(Contents::UNKNOWN);
        blocks
    }

    /// For changing anything.
    pub(crate) fn blocks_mut(&mut self) -> &mut [Block] {
        let (blocks, contents) = self.parts_mut();
        contents.fill(Contents::UNKNOWN);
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
