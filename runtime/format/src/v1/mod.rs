//! Version 1, as Limber 0.1.0 wrote it, and its migration to version 2.
//!
//! This module is frozen. It turns bytes into bytes and uses none of the current types, so they are free to change.
//! A later step starts from what this one gives.

mod clips;
mod export;
mod recording;
mod schema;
mod snapshot;

pub(crate) use self::export::{Layout, migrate_export};
pub(crate) use self::recording::Migration;
pub(crate) use self::snapshot::{Refusal, migrate_snapshot};
use crate::Section;

/// The version that this step leads to.
const NEXT: u32 = 2;

/// Writes a section as it was when version 2 began.
fn section(section: Section, to: &mut Vec<u8>, body: &[u8]) {
    section.write_version(1, to, |to| to.extend(body));
}

/// Reads the fields of snapshots and recordings, which are little-endian and of fixed size. Most are copied as
/// they are, so most calls give the bytes that they have passed over.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn flag(&mut self) -> Option<bool> {
        Some(self.byte()? != 0)
    }

    fn u32(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(*self.bytes(4)?.first_chunk()?))
    }

    fn u64(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.bytes(8)?.first_chunk()?))
    }

    /// Whatever `read` passes over.
    fn span<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<&'a [u8]> {
        let start = self.0;
        read(self)?;
        Some(&start[..start.len() - self.0.len()])
    }

    /// A flag, `size` bytes if it is set, and `more` bytes either way.
    fn option(&mut self, size: usize, more: usize) -> Option<&'a [u8]> {
        let is_some = *self.0.first()? != 0;
        self.bytes(1 + if is_some { size } else { 0 } + more)
    }

    /// A count, and so many items.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<&'a [u8]> {
        self.span(|from| (0..from.u32()?).try_for_each(|_| item(from).map(drop)))
    }

    /// A tag, and as many bytes as `sizes` gives for it.
    fn variant(&mut self, sizes: &[usize]) -> Option<&'a [u8]> {
        self.bytes(1 + sizes.get(usize::from(*self.0.first()?))?)
    }

    fn target(&mut self) -> Option<&'a [u8]> {
        self.variant(&[0, 28, 28, 30])
    }

    fn value(&mut self) -> Option<&'a [u8]> {
        match self.0.first()? {
            5 => self.span(|from| from.byte().and_then(|_| from.target())),
            _ => self.variant(&[1, 4, 4, 8, 12, 0, 4]),
        }
    }
}
