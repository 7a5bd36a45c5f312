//! The frames that a motion matching node searches, and where each lies in its takes.

use limber_format::{Id, Stretch};
use limber_pose::matching::FeatureIndex;

/// One node's frames in one dataset.
#[derive(Debug)]
pub struct MatchIndex {
    /// The node's key.
    pub node: Id,
    /// The tag that each bit of a stretch's stands for.
    pub tags: Vec<Id>,
    /// Their frames are numbered in this order.
    pub stretches: Vec<Stretch>,
    /// It has a group for each set of tags.
    pub features: FeatureIndex,
    /// The first frame of each stretch.
    firsts: Vec<u32>,
}

impl MatchIndex {
    /// The stretches must have as many frames as there are features.
    pub fn new(node: Id, tags: Vec<Id>, stretches: Vec<Stretch>, features: FeatureIndex) -> Self {
        let first = |next: &mut u32, it: &Stretch| Some(std::mem::replace(next, *next + it.frames));
        let firsts = stretches.iter().scan(0, first).collect();
        Self { node, tags, stretches, features, firsts }
    }

    /// The index of a frame's stretch, and its time in the clip.
    pub fn locate(&self, frame: u32) -> (usize, f32) {
        let index = self.firsts.partition_point(|&first| first <= frame) - 1;
        let Stretch { start, length, frames, .. } = self.stretches[index];
        (index, start + length * ((frame - self.firsts[index]) as f32 / (frames - 1).max(1) as f32))
    }

    /// The frame of a stretch that is nearest to a time in the clip.
    pub fn frame_at(&self, stretch: usize, time: f32) -> u32 {
        let Stretch { start, length, frames, .. } = self.stretches[stretch];
        let within = ((time - start) / length * (frames - 1) as f32 + 0.5) as u32;
        self.firsts[stretch] + within.min(frames - 1)
    }
}
