//! The frames that a motion matching node searches in one dataset.

use serde::{Deserialize, Serialize};

use crate::Id;
use crate::clip::Bytes;

/// One node's frames. Whoever unpacks the features checks them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchIndexData {
    /// The node's key.
    pub node: Id,
    /// The tag that each bit of a stretch's stands for.
    pub tags: Vec<Id>,
    /// Their frames are numbered in this order.
    pub stretches: Vec<Stretch>,
    /// What the code 0 stands for in each dimension, and what each further one adds.
    pub scales: [[f32; 27]; 2],
    /// The deviation of each feature.
    pub spreads: [f32; 5],
    /// For each frame, nine little-endian words of three 10-bit codes.
    pub codes: Bytes,
    /// The frames with each set of tags, in the order of their tree.
    pub groups: Vec<Vec<u32>>,
}

/// A part of a take that can be played through, and has the same tags all along.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// An index into the node's takes.
    pub take: u32,
    /// The time of its first frame in the clip.
    pub start: f32,
    /// Its frames lie evenly over this many seconds, with the first and the last on its ends.
    pub length: f32,
    /// At least 1.
    pub frames: u32,
    /// It is the whole of a clip that loops.
    pub loops: bool,
    /// A bit for each tag.
    pub tags: u32,
}

impl MatchIndexData {
    /// The most tags that the takes of one node can have.
    pub const MAX_TAGS: usize = u32::BITS as usize;

    pub(crate) fn is_valid(&self) -> bool {
        let is_sound = |stretch: &Stretch| {
            stretch.frames > 0 && [stretch.start, stretch.length].iter().all(|time| (0.0..1e9).contains(time))
        };
        let frames: u64 = self.stretches.iter().map(|stretch| u64::from(stretch.frames)).sum();
        self.tags.len() <= Self::MAX_TAGS
            && self.stretches.iter().all(is_sound)
            && self.groups.iter().all(|group| !group.is_empty())
            && frames == self.groups.iter().map(|group| group.len() as u64).sum()
    }
}
