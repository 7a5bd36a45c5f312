//! Bulk data as one string of little-endian bytes, which loads far faster than number by number.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::block::LANES;
use super::error::{PoseDataError, require};

pub(super) struct Bytes(Vec<u8>);

impl Bytes {
    pub fn from_rows<T, const SIZE: usize>(
        rows: impl IntoIterator<Item = [T; LANES]>,
        to_le_bytes: impl Fn(T) -> [u8; SIZE],
    ) -> Self {
        Self(rows.into_iter().flatten().flat_map(to_le_bytes).collect())
    }

    pub fn to_rows<T, const SIZE: usize>(
        &self,
        from_le_bytes: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<[T; LANES]>, PoseDataError> {
        require!(self.0.len().is_multiple_of(SIZE * LANES), "the clip's data ends in the middle of a row");
        let rows = self.0.as_chunks::<SIZE>().0.as_chunks::<LANES>().0;
        Ok(rows.iter().map(|row| row.map(&from_le_bytes)).collect())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(BytesVisitor)
    }
}

struct BytesVisitor;

impl Visitor<'_> for BytesVisitor {
    type Value = Bytes;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("bytes")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.to_vec()))
    }
}
