//! Choosing which blocks of a pose to work on.

use std::ops::{BitAnd, Sub};

use super::LANES;

/// Some of a pose's blocks of eight joints. The 64th stands for all later ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockSet(u64);

impl BlockSet {
    /// Every block.
    pub const ALL: Self = Self(u64::MAX);
    /// No block.
    pub const NONE: Self = Self(0);

    /// The blocks that hold any of these joints.
    pub fn holding(joints: impl IntoIterator<Item = usize>) -> Self {
        Self(joints.into_iter().fold(0, |bits, joint| bits | 1 << (joint / LANES).min(63)))
    }

    /// Whether it has its first block. The second then becomes the first.
    #[inline(always)]
    pub(crate) fn pop_first(&mut self) -> bool {
        let has = self.0 & 1 != 0;
        // A signed shift repeats the highest bit.
        self.0 = (self.0.cast_signed() >> 1).cast_unsigned();
        has
    }
}

impl BitAnd for BlockSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for BlockSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
