//! The poses that machines freeze for forced transitions.

use std::ops::Range;

use super::execute::Buffer;
use crate::Pose;

/// One for each machine that can freeze, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Caches {
    pub fills: Vec<Fill>,
    /// For each cache: its pose, 1 if it has a mask, and the mask. They start as zeros, which cost a large
    /// graph nothing.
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

impl Caches {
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

    pub fn floats(&self, cache: usize) -> &[f32] {
        &self.floats[cache * Self::stride(self.joints)..][..Self::stride(self.joints)]
    }

    pub fn floats_mut(&mut self, cache: usize) -> &mut [f32] {
        &mut self.floats[cache * Self::stride(self.joints)..][..Self::stride(self.joints)]
    }

    pub fn is_ready(&self, cache: u32) -> bool {
        self.fills[cache as usize] != Fill::Missing
    }

    pub fn set_fill(&mut self, cache: u32, fill: Fill) {
        let (cache, Range { start, end }) = (cache as usize, self.touched.clone());
        self.touched = if start == end { cache..cache + 1 } else { start.min(cache)..end.max(cache + 1) };
        self.fills[cache] = fill;
    }

    pub fn expect_store(&mut self, cache: u32) {
        // What it held before it went missing is no part of the state, and must not show in a snapshot.
        if !self.is_ready(cache) {
            self.floats_mut(cache as usize).fill(0.0);
        }
        self.set_fill(cache, Fill::Due);
    }

    /// Takes over a cache of another graph with the same skeleton. The tasks of one that is due stay behind.
    pub fn take_over(&mut self, cache: u32, other: &Self, theirs: u32) {
        self.set_fill(cache, other.fills[theirs as usize]);
        self.floats_mut(cache as usize).copy_from_slice(other.floats(theirs as usize));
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

    pub(super) fn store(&mut self, cache: u32, from: &Buffer) {
        // Run a second time, its tree would read the pose that it has just replaced.
        let cache = cache as usize;
        if self.fills.get(cache) != Some(&Fill::Due) || from.pose.len() != self.joints {
            return;
        }
        self.fills[cache] = Fill::Done;
        let (pose, mask) = self.floats_mut(cache).split_at_mut(Pose::float_count(from.pose.len()));
        from.pose.write_floats(pose);
        mask[0] = from.mask().is_some().into();
        match from.mask() {
            Some(from) => mask[1..].copy_from_slice(from),
            None => mask[1..].fill(0.0),
        }
    }

    /// `None` if there is no such cache.
    pub(super) fn load(&self, cache: u32, into: &mut Buffer) -> Option<()> {
        self.fills.get(cache as usize)?;
        let (pose, mask) = self.floats(cache as usize).split_at(Pose::float_count(self.joints));
        into.pose.read_floats(self.joints, pose);
        if mask[0] != 0.0 {
            into.mask_mut().copy_from_slice(&mask[1..]);
        }
        Some(())
    }
}
