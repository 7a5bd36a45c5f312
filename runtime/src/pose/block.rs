//! The memory layout that poses and clips share.

use std::ops::Range;

/// Joints in a block.
pub(super) const LANES: usize = 8;
/// Rows in a block: four of rotation, three of translation and three of scale.
pub(super) const CHANNELS: usize = 10;
/// The first row of the rotation.
pub(super) const ROTATION: usize = 0;
/// The first row of the translation.
pub(super) const TRANSLATION: usize = 4;
/// The first row of the scale.
pub(super) const SCALE: usize = 7;

/// The rows of the rotation, the translation and the scale.
pub(super) const PROPERTIES: [Range<usize>; 3] = [ROTATION..TRANSLATION, TRANSLATION..SCALE, SCALE..CHANNELS];

/// One channel of eight joints, aligned so that no load or store straddles a cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(super) struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const ONE: Self = Self([1.0; LANES]);
}

/// Every channel of eight joints.
pub(super) type Block = [Row; CHANNELS];

pub(super) const IDENTITY_BLOCK: Block = {
    let (zero, one) = (Row::ZERO, Row::ONE);
    [zero, zero, zero, one, zero, zero, zero, one, one, one]
};

pub(super) fn blocks_for(joints: usize) -> usize {
    joints.div_ceil(LANES)
}
