//! Names as numbers.

use serde::{Deserialize, Serialize};

/// The name of an event, a sync marker or the value of an ID parameter, as a number.
///
/// An ID is a hash of its name, so it means the same in every graph and can be a constant:
///
/// ```
/// # use limber_format::Id;
/// const STEP_LEFT: Id = Id::new("step_left");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub(crate) u64);

impl Id {
    /// The ID of the empty name.
    pub const NONE: Id = Id(0);

    /// The ID of `name`. Letter case matters.
    pub const fn new(name: &str) -> Id {
        let bytes = name.as_bytes();
        if bytes.is_empty() {
            return Id::NONE;
        }
        let mut hash = Id(0xcbf2_9ce4_8422_2325);
        let mut at = 0;
        while at < bytes.len() {
            hash = hash.mixed(bytes[at] as u64);
            at += 1;
        }
        hash
    }

    /// The number: the 64-bit FNV-1a hash of the name's UTF-8, or 0 for the empty name. It never changes, so
    /// it can be stored or sent.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The ID that has this number.
    pub const fn from_bits(bits: u64) -> Id {
        Id(bits)
    }

    /// One round of 64-bit FNV-1a. Exports store these hashes, so it can never change.
    #[doc(hidden)]
    #[inline]
    pub const fn mixed(self, with: u64) -> Id {
        Id((self.0 ^ with).wrapping_mul(0x0100_0000_01b3))
    }

    /// A round for a whole word. A multiplication carries a change only upwards, and the rotation brings it round.
    /// Snapshots and recordings store these hashes.
    #[doc(hidden)]
    #[inline]
    pub const fn stirred(self, word: u64) -> Id {
        Id(self.mixed(word).0.rotate_left(29))
    }
}

impl From<&str> for Id {
    fn from(name: &str) -> Id {
        Id::new(name)
    }
}

#[cfg(test)]
mod tests {
    use super::Id;

    #[test]
    fn matches_the_published_fnv_vectors() {
        assert_eq!(Id::new("a").0, 0xaf63_dc4c_8601_ec8c);
        assert_eq!(Id::new("foobar").0, 0x8594_4171_f739_67e8);
    }
}
