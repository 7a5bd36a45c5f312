//! The memory layout that poses and clips share.

mod contents;
mod set;

use std::ops::Range;

pub(crate) use self::contents::{Contents, Digest};
pub use self::set::BlockSet;

/// Joints in a block.
pub(crate) const LANES: usize = 8;
/// Rows in a block: four of rotation, three of translation and three of scale.
pub(crate) const CHANNELS: usize = 10;
/// The first row of the rotation.
pub(crate) const ROTATION: usize = 0;
/// The first row of the translation.
pub(crate) const TRANSLATION: usize = 4;
/// The first row of the scale.
pub(crate) const SCALE: usize = 7;

/// How far rounding can leave the squared length of a normalised quaternion from one.
pub(crate) const UNIT_TOLERANCE: f32 = 1e-6;

/// The rows of the rotation, the translation and the scale.
pub(crate) const PROPERTIES: [Range<usize>; 3] = [ROTATION..TRANSLATION, TRANSLATION..SCALE, SCALE..CHANNELS];

/// One channel of eight joints, aligned so that no load or store straddles a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const ONE: Self = Self([1.0; LANES]);
}

/// Every channel of eight joints.
pub(crate) type Block = [Row; CHANNELS];

pub(crate) const IDENTITY_BLOCK: Block = {
    let (zero, one) = (Row::ZERO, Row::ONE);
    [zero, zero, zero, one, zero, zero, zero, one, one, one]
};

#[inline(always)]
pub(crate) fn copy_lane(from: &Block, source: usize, into: &mut Block, lane: usize) {
    for (from, into) in from.iter().zip(into) {
        into.0[lane] = from.0[source];
    }
}

pub(crate) fn blocks_for(joints: usize) -> usize {
    joints.div_ceil(LANES)
}
