//! The bodies of an export's sections, which are in the postcard encoding.

use std::fmt;

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Section, Sections};

/// Lets postcard append to a file in the making.
struct Append<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Append<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    /// Most numbers take one byte, for which a copy of any length is slow.
    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            &[byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// A list of nodes. A `Vec` would grow to its length in steps, and move the nodes each time.
pub(crate) struct Nodes<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Nodes<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Nodes<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut from: A) -> Result<Self, A::Error> {
        // The hint is no more than the bytes that are left. If it is false and too large, reading fails by itself.
        _ = self.0.try_reserve_exact(from.size_hint().unwrap_or(0));
        while let Some(node) = from.next_element()? {
            self.0.push(node);
        }
        Ok(self)
    }
}

pub(crate) fn write(section: Section, body: &impl Serialize, to: &mut Vec<u8>) {
    section.write(to, |to| {
        postcard::serialize_with_flavor(body, Append(to)).expect("every stored type has a postcard encoding")
    });
}

pub(crate) fn read_optional<T: DeserializeOwned>(
    section: Section,
    from: &mut Sections<'_>,
) -> Result<Option<T>, Error> {
    let is_next = { *from }.take(section).is_some();
    is_next.then(|| read(section, from)).transpose()
}

pub(crate) fn read<T: DeserializeOwned>(section: Section, from: &mut Sections<'_>) -> Result<T, Error> {
    let damaged = |what: &str| Error::Damaged(format!("the section {section:?} {what}"));
    let body = from.take(section).ok_or_else(|| damaged("is missing"))?;
    match postcard::take_from_bytes(body) {
        Ok((value, [])) => Ok(value),
        Ok(_) => Err(damaged("is too long")),
        // The checksum matches, and only an unknown tag gives this error.
        Err(postcard::Error::SerdeDeCustom) => {
            Err(Error::Unsupported(format!("a kind of node or setting in the section {section:?}")))
        }
        Err(_) => Err(damaged("cannot be read")),
    }
}
