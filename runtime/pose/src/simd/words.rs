//! Eight words at uneven places, such as one byte shuffle can pick up.

use crate::block::LANES;

/// A little-endian 32-bit word for each lane. Words may overlap.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    /// The bytes that hold the words of the first four lanes, and those of the last four.
    pub halves: [&'a [u8; Words::HALF]; 2],
    /// Where each lane's word starts in its half, which is at most [`Words::LAST_OFFSET`], or else [`Words::ZERO`].
    pub offsets: &'a [u8; LANES],
}

impl Words<'_> {
    pub const HALF: usize = 16;
    pub const LAST_OFFSET: u8 = 12;
    /// The offset of a word that is zero, which is what every byte shuffle gives for it.
    pub const ZERO: u8 = 0x80;

    /// One lane's word, for a back end without a byte shuffle. It is unspecified if it should be zero.
    #[inline(always)]
    pub fn unless_zero(self, lane: usize) -> u32 {
        let offset = usize::from(self.offsets[lane].min(Self::LAST_OFFSET));
        u32::from_le_bytes(self.halves[lane / 4][offset..offset + 4].as_chunks().0[0])
    }
}
