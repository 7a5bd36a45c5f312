//! The poses that machines freeze for forced transitions.

use std::ops::Range;

use limber_pose::{Pose, Transform};

use super::execute::Buffer;

/// One for each machine that can freeze, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct FrozenPoses {
    pub fills: Vec<Fill>,
    /// For each: its pose, 1 if it has a mask, and the mask. They start as zeros, which cost a
    /// large graph nothing.
    floats: Vec<f32>,
    joints: usize,
    /// Those that this update may have asked to be filled. A large graph has too many to look through.
    pub touched: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Missing,
    /// This update has recorded the tasks that fill it. They may read the pose that it still holds.
    Due,
    Done,
}

impl FrozenPoses {
    pub fn new(count: usize, joints: usize) -> Self {
        let floats = vec![0.0; count * Self::stride(joints)];
        Self { fills: vec![Fill::Missing; count], floats, joints, touched: 0..0 }
    }

    fn stride(joints: usize) -> usize {
        Pose::float_count(joints) + joints.next_multiple_of(8) + 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.floats.as_slice())
    }

    fn floats(&self, index: usize) -> &[f32] {
        &self.floats[index * Self::stride(self.joints)..][..Self::stride(self.joints)]
    }

    fn floats_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.floats[index * Self::stride(self.joints)..][..Self::stride(self.joints)]
    }

    /// A pose's joints, and their weights if it has a mask.
    pub fn get(&self, index: usize) -> (impl Iterator<Item = Transform>, Option<&[f32]>) {
        let (pose, mask) = self.floats(index).split_at(Pose::float_count(self.joints));
        let joints = (0..self.joints)
            .map(|joint| Transform::from_channels(Pose::float_places(joint).map(|at| pose[at])));
        (joints, (mask[0] != 0.0).then(|| &mask[1..=self.joints]))
    }

    /// Makes a pose all zeros, without a mask.
    pub fn clear(&mut self, index: usize) {
        self.floats_mut(index).fill(0.0);
    }

    pub fn set_joint(&mut self, index: usize, joint: usize, transform: Transform) {
        let floats = self.floats_mut(index);
        for (at, number) in Pose::float_places(joint).into_iter().zip(transform.to_channels()) {
            floats[at] = number;
        }
    }

    /// Gives a pose a mask, and returns its weights to fill in.
    pub fn add_mask(&mut self, index: usize) -> &mut [f32] {
        let joints = self.joints;
        let mask = &mut self.floats_mut(index)[Pose::float_count(joints)..];
        mask[0] = 1.0;
        &mut mask[1..=joints]
    }

    pub fn is_ready(&self, index: u32) -> bool {
        self.fills[index as usize] != Fill::Missing
    }

    pub fn set_fill(&mut self, index: u32, fill: Fill) {
        let (index, Range { start, end }) = (index as usize, self.touched.clone());
        self.touched = if start == end { index..index + 1 } else { start.min(index)..end.max(index + 1) };
        self.fills[index] = fill;
    }

    pub fn expect_store(&mut self, index: u32) {
        // What it held before it went missing is no part of the state, and must not show in a snapshot.
        if !self.is_ready(index) {
            self.clear(index as usize);
        }
        self.set_fill(index, Fill::Due);
    }

    /// Takes over a frozen pose of another graph with the same skeleton. The tasks of one that is due stay behind.
    pub fn take_over(&mut self, index: u32, other: &Self, theirs: u32) {
        self.set_fill(index, other.fills[theirs as usize]);
        self.floats_mut(index as usize).copy_from_slice(other.floats(theirs as usize));
    }

    /// A new update replaces the tasks, so a store that was skipped will never run.
    #[inline]
    pub fn begin_update(&mut self) {
        for fill in &mut self.fills[std::mem::take(&mut self.touched)] {
            if *fill == Fill::Due {
                *fill = Fill::Missing;
            }
        }
    }

    pub(super) fn store(&mut self, index: u32, from: &Buffer) {
        // Run a second time, its tree would read the pose that it has just replaced.
        let index = index as usize;
        if self.fills.get(index) != Some(&Fill::Due) || from.pose.len() != self.joints {
            return;
        }
        self.fills[index] = Fill::Done;
        let (pose, mask) = self.floats_mut(index).split_at_mut(Pose::float_count(from.pose.len()));
        from.pose.write_floats(pose);
        mask[0] = from.mask().is_some().into();
        match from.mask() {
            Some(from) => mask[1..].copy_from_slice(from),
            None => mask[1..].fill(0.0),
        }
    }

    /// `None` if there is no such pose.
    pub(super) fn load(&self, index: u32, into: &mut Buffer) -> Option<()> {
        self.fills.get(index as usize)?;
        let (pose, mask) = self.floats(index as usize).split_at(Pose::float_count(self.joints));
        into.pose.read_floats(self.joints, pose);
        if mask[0] != 0.0 {
            into.mask_mut().copy_from_slice(&mask[1..]);
        }
        Some(())
    }
}
