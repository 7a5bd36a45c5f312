//! Recognising the translations and scales that poses have in common.
//!
//! Most joints only turn, so most blocks hold the same six rows in every clip. A pose remembers which
//! constant rows each block holds, and kernels then skip the copying and blending that would change
//! nothing.

use std::hash::{DefaultHasher, Hasher};

use super::{Block, IDENTITY_BLOCK, TRANSLATION};

/// A hash of a block's translations and scales, or `UNKNOWN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bones(u64);

impl Bones {
    /// The rows may hold anything.
    pub const UNKNOWN: Self = Self(0);
    /// No translation and a scale of one, as in most blocks of an additive clip.
    pub const IDENTITY: Self = Self(1);

    /// The bit that no hash has.
    const SKIPPED: u64 = 1 << 63;

    pub fn of(block: &Block) -> Self {
        let bits = |block: &Block| block.map(|row| row.0.map(f32::to_bits));
        let rows = &bits(block)[TRANSLATION..];
        if *rows == bits(&IDENTITY_BLOCK)[TRANSLATION..] {
            return Self::IDENTITY;
        }
        let mut hasher = DefaultHasher::new();
        rows.as_flattened().iter().for_each(|&bits| hasher.write_u32(bits));
        Self((hasher.finish() & !Self::SKIPPED).max(2))
    }

    /// The same rows, in a block of [held joints](crate::HeldJoints) that blends need not touch.
    #[inline(always)]
    pub fn skipped(self) -> Self {
        Self(self.0 | Self::SKIPPED)
    }

    #[inline(always)]
    pub fn is_skipped(self) -> bool {
        self.0 & Self::SKIPPED != 0
    }

    /// Whether the two blocks are known to hold the same rows.
    #[inline(always)]
    pub fn matches(self, other: Self) -> bool {
        self == other && self != Self::UNKNOWN
    }
}
