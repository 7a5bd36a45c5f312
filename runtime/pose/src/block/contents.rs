//! Recognising the rows that poses have in common.
//!
//! Most joints only turn, so most blocks hold the same translations and scales in every clip, and those of a face or of
//! a rig's helpers the same rotations too. A pose remembers which constant rows each block holds, and kernels then skip
//! the copying and blending that would change nothing.

use std::hash::{DefaultHasher, Hasher};

use super::{Block, IDENTITY_BLOCK, LANES, Row, TRANSLATION, UNIT_TOLERANCE};

/// What a block is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contents {
    /// Its rotations. Those that are known are normalised.
    pub turns: Digest,
    /// Its translations and scales.
    pub bones: Digest,
}

/// A hash of some rows, or `UNKNOWN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digest(u64);

impl Contents {
    pub const UNKNOWN: Self = Self { turns: Digest::UNKNOWN, bones: Digest::UNKNOWN };
    pub const IDENTITY: Self = Self { turns: Digest::IDENTITY, bones: Digest::IDENTITY };

    pub fn of(block: &Block) -> Self {
        let is_normalised = |lane: usize| {
            let [x, y, z, w] = std::array::from_fn(|row| block[row].0[lane]);
            ((x * x + y * y) + (z * z + w * w) - 1.0).abs() < UNIT_TOLERANCE
        };
        let turns = Digest::of(&block[..TRANSLATION], &IDENTITY_BLOCK[..TRANSLATION]);
        Self {
            turns: if (0..LANES).all(is_normalised) { turns } else { Digest::UNKNOWN },
            bones: Digest::of(&block[TRANSLATION..], &IDENTITY_BLOCK[TRANSLATION..]),
        }
    }
}

impl Digest {
    /// The rows may hold anything.
    pub const UNKNOWN: Self = Self(0);
    /// They change nothing, as in most blocks of an additive clip.
    pub const IDENTITY: Self = Self(1);

    fn of(rows: &[Row], identity: &[Row]) -> Self {
        let bytes = |row: &Row| row.0.map(f32::to_le_bytes);
        if rows.iter().map(bytes).eq(identity.iter().map(bytes)) {
            return Self::IDENTITY;
        }
        let mut hasher = DefaultHasher::new();
        rows.iter().for_each(|row| hasher.write(bytes(row).as_flattened()));
        Self(hasher.finish().max(2))
    }

    /// Whether the rows of both are known to be the same.
    #[inline(always)]
    pub fn matches(self, other: Self) -> bool {
        self == other && self != Self::UNKNOWN
    }
}
