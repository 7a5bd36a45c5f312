//! A chunk of version 1 has a kind and no version, and a frame has no digest.

use std::collections::BTreeMap;

use super::{Layout, NEXT, Reader, migrate_export, migrate_snapshot};
use crate::container::{self, EXPORT_MAGIC, SNAPSHOT_MAGIC, Sealed};
use crate::{Error, Section};

const GRAPH: u8 = 0;
const FRAME: u8 = 1;

/// Migrates a recording chunk by chunk.
#[derive(Debug, Default)]
pub(crate) struct Migration {
    /// The exports so far, by the number that the recording gives each.
    layouts: BTreeMap<u64, Layout>,
}

impl Migration {
    /// Turns a chunk's bytes into those of version 2. An export must be validated before the next chunk.
    pub fn chunk(&mut self, body: &[u8]) -> Result<Vec<u8>, Error> {
        let damaged = || Error::damaged("a chunk cannot be read");
        let from = &mut Reader(body);
        match from.byte() {
            Some(GRAPH) => {
                // The export was encoded again for the recording, so its bytes need not give the same number.
                let identity = from.u64().ok_or_else(damaged)?;
                let (export, layout) = migrate_export(&Sealed::open(EXPORT_MAGIC, from.0)?)?;
                self.layouts.insert(identity, Layout { identity, ..layout });
                Ok([&[Section::Export as u8, 1], export.as_slice()].concat())
            }
            Some(FRAME) => self.frame(from).ok_or_else(damaged),
            _ => Err(damaged()),
        }
    }

    fn frame(&self, from: &mut Reader<'_>) -> Option<Vec<u8>> {
        let no_digest = 0;
        let mut to = vec![Section::Frame as u8, 1, no_digest];
        to.extend(from.span(skip_inputs)?);
        if from.0.is_empty() {
            return Some(to);
        }
        let count = from.u32()?;
        to.extend(count.to_le_bytes());
        for _ in 0..count {
            let is_filled = from.flag()?;
            to.push(is_filled.into());
            if is_filled {
                to.extend(self.layouts.get(&from.u64()?)?.next_identity.to_le_bytes());
            }
        }
        let snapshot = Sealed::open(SNAPSHOT_MAGIC, from.0).ok()?;
        let content = migrate_snapshot(snapshot.content, self.layouts.values()).ok()?;
        to.extend(container::seal(
            SNAPSHOT_MAGIC,
            NEXT,
            [container::unsealed(SNAPSHOT_MAGIC), content].concat(),
        ));
        Some(to)
    }
}

/// Passes over what the game did with the frame before, the time step and the changes.
fn skip_inputs(from: &mut Reader<'_>) -> Option<()> {
    if from.flag()? {
        let changed: u32 =
            from.bytes(2)?.iter().zip([0xff, 0x0f]).map(|(bits, used)| (bits & used).count_ones()).sum();
        from.bytes(4 * changed as usize)?;
    }
    if from.flag()? {
        from.list(|from| {
            from.bytes(16)?;
            from.list(|from| from.bytes(28))
        })?;
    }
    from.option(1, 4)?;
    from.list(|from| match from.byte()? {
        0 => from.u64().and_then(|_| from.value()),
        1 => from.bytes(48),
        2 => {
            from.u64()?;
            from.list(|from| from.bytes(40))?;
            from.bytes(16)
        }
        3 | 4 => from.bytes(8),
        5 => from.bytes(0),
        _ => None,
    })?;
    Some(())
}
