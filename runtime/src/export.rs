//! The export file: a header of 20 bytes, then the content in postcard encoding.
//!
//! The header is the magic, and then the format version, the content's length and its CRC-32, each a
//! little-endian `u32`. Postcard numbers enum variants in order, so new variants go at the end, and
//! any other change to the exported types needs a new version.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use crate::clip::Clip;
use crate::program::Program;
use crate::{Id, LoadError, Skeleton};

const MAGIC: &[u8; 8] = b"\x89LIMBER\n";

/// The version of the export format that this runtime writes, and the latest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// A graph with the clips of one dataset.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Export<P = Program> {
    /// The same for every dataset. One that is being written can be a reference.
    pub program: P,
    pub skeleton: Skeleton,
    pub dataset: String,
    /// For each of the program's slots, an index into `clips`.
    pub slots: Vec<Option<u32>>,
    pub clips: Vec<Clip>,
    /// The text of every ID in the program and the clips, sorted.
    pub names: Vec<String>,
}

impl<P: Borrow<Program> + Serialize> Export<P> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let content = postcard::to_allocvec(self).expect("every exported type has a postcard encoding");
        let header = [FORMAT_VERSION, content.len() as u32, crc32fast::hash(&content)];
        [MAGIC, header.map(u32::to_le_bytes).as_flattened(), &content].concat()
    }
}

impl Export {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::with_fingerprints(bytes).map(|(export, _)| export)
    }

    /// Also returns a number that is the same for equal programs, and one that is the same for equal exports.
    pub(crate) fn with_fingerprints(bytes: &[u8]) -> Result<(Self, [Id; 2]), LoadError> {
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            let cut = !bytes.is_empty() && MAGIC.starts_with(bytes);
            return Err(if cut { LoadError::Truncated } else { LoadError::NotAnExport });
        };
        let mut word = || {
            let (word, after) = rest.split_first_chunk().ok_or(LoadError::Truncated)?;
            rest = after;
            Ok(u32::from_le_bytes(*word))
        };
        let (version, length, checksum) = (word()?, word()?, word()?);
        if version > FORMAT_VERSION {
            return Err(LoadError::Newer(version));
        }
        if rest.len() < length as usize {
            return Err(LoadError::Truncated);
        }
        // The fingerprint needs the checksum of the program alone, which is a stage on the way to the whole's.
        let program = postcard::take_from_bytes(rest);
        let (head, tail) = rest.split_at(program.as_ref().map_or(0, |(_, after)| rest.len() - after.len()));
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(head);
        let head_checksum = hasher.clone().finalize();
        hasher.update(tail);
        if version == 0 || rest.len() > length as usize || hasher.finalize() != checksum {
            return Err(LoadError::Damaged("its checksum does not match".into()));
        }
        let damaged = |error: postcard::Error| LoadError::Damaged(error.to_string());
        let (program, _) = program.map_err(damaged)?;
        let (skeleton, dataset, slots, clips, names) = postcard::from_bytes(tail).map_err(damaged)?;
        let fingerprint = fingerprint(head, head_checksum);
        Ok((
            Self { program, skeleton, dataset, slots, clips, names },
            [fingerprint, fingerprint.mixed(u64::from(length) << 32 | u64::from(checksum))],
        ))
    }
}

fn fingerprint(bytes: &[u8], checksum: u32) -> Id {
    let (words, tail) = bytes.as_chunks();
    let words =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain(tail.iter().map(|&byte| byte.into()));
    words.fold(Id(checksum.into()), Id::stirred)
}
