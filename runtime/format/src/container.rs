//! What the three kinds of file share: headers, checksums and sections. All numbers are little-endian.
//!
//! An export or a snapshot is its magic, then the format version, the content's length and its CRC-32 as `u32`s,
//! then the content. That is a list of sections: each a tag and a version as bytes, a `u32` length, and a body.
//!
//! A recording is its magic and the version, then chunks: each a length and a checksum as `u32`s, then that many
//! bytes, which begin with a section's tag and version. A file that is cut short opens up to the cut.

use crate::plain::{take_with_length, with_length};
use crate::{Error, FORMAT_VERSION, Id, Plain, Section, Sink, SliceSink};

pub(crate) const EXPORT_MAGIC: &[u8] = b"\x89LIMBER\n";
pub(crate) const SNAPSHOT_MAGIC: &[u8] = b"\x89LSN";
/// The bytes of the version, the length and the checksum.
const HEADER_NUMBERS: usize = 12;

/// Takes the magic and the format version off the front.
#[inline]
pub(crate) fn take_version(magic: &[u8], from: &mut &[u8]) -> Result<u32, Error> {
    let Some(rest) = from.strip_prefix(magic) else {
        let is_cut = !from.is_empty() && magic.starts_with(from);
        return Err(if is_cut { Error::Truncated } else { Error::Foreign });
    };
    *from = rest;
    match u32::read(from).ok_or(Error::Truncated)? {
        0 => Err(Error::damaged("it has no version")),
        version if version > FORMAT_VERSION => Err(Error::Newer(version)),
        version => Ok(version),
    }
}

/// An export or a snapshot whose checksum matches.
pub(crate) struct Sealed<'a> {
    pub version: u32,
    pub checksum: u32,
    pub content: &'a [u8],
    /// The bytes that follow the content.
    pub rest: &'a [u8],
}

impl<'a> Sealed<'a> {
    pub fn open(magic: &[u8], mut bytes: &'a [u8]) -> Result<Self, Error> {
        let version = take_version(magic, &mut bytes)?;
        let (length, checksum): (u32, u32) = Plain::read(&mut bytes).ok_or(Error::Truncated)?;
        let (content, rest) = bytes.split_at_checked(length as usize).ok_or(Error::Truncated)?;
        if crc32fast::hash(content) != checksum {
            return Err(Error::damaged("its checksum does not match"));
        }
        Ok(Self { version, checksum, content, rest })
    }
}

pub(crate) fn write_header(magic: &[u8], version: u32, content: &[u8], to: &mut impl Sink) {
    to.put(magic);
    [version, content.len() as u32, crc32fast::hash(content)].write(to);
}

/// The start of a file: room for the header that [`seal`] fills in, once the content follows it.
pub(crate) fn unsealed(magic: &[u8]) -> Vec<u8> {
    vec![0; magic.len() + HEADER_NUMBERS]
}

pub(crate) fn seal(magic: &[u8], version: u32, mut file: Vec<u8>) -> Vec<u8> {
    let (header, content) = file.split_at_mut(magic.len() + HEADER_NUMBERS);
    write_header(magic, version, content, &mut SliceSink::new(header));
    file
}

/// The number by which snapshots know an export. `program` is the leading part of its content.
pub(crate) fn identity(program: Id, export: &Sealed<'_>) -> Id {
    program.mixed((export.content.len() as u64) << 32 | u64::from(export.checksum))
}

/// A hash of the bytes of a program.
pub(crate) fn fingerprint(bytes: &[u8]) -> Id {
    let (words, tail) = bytes.as_chunks();
    let words =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain(tail.iter().map(|&byte| byte.into()));
    words.fold(Id(crc32fast::hash(bytes).into()), Id::stirred)
}

/// FNV-1a over eight bytes at a time, with a rotation. For a frame's few bytes, a CRC costs six times as much.
#[inline]
pub fn chunk_checksum(body: &[u8]) -> u32 {
    let (words, tail) = body.as_chunks();
    let last = tail.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    let hash = words.fold(const { Id::new("chunk") }, Id::stirred).stirred(last).0;
    (hash ^ hash >> 32) as u32
}

impl Section {
    /// Writes this section, at its current version.
    #[inline]
    pub fn write<S: Sink>(self, to: &mut S, body: impl FnOnce(&mut S)) {
        self.write_version(self.version(), to, body);
    }

    #[inline]
    pub(crate) fn write_version<S: Sink>(self, version: u8, to: &mut S, body: impl FnOnce(&mut S)) {
        to.put(&[self as u8, version]);
        with_length(to, body);
    }

    /// Takes a tag and a version off the front.
    #[inline]
    pub(crate) fn take_tag(from: &mut &[u8]) -> Result<Self, Error> {
        let [tag, version]: [u8; 2] =
            Plain::read(from).ok_or_else(|| Error::damaged("a section is cut short"))?;
        match Self::from_tag(tag) {
            Some(section) if version == section.version() => Ok(section),
            section => Err(refusal(section, tag, version)),
        }
    }
}

#[cold]
fn refusal(section: Option<Section>, tag: u8, version: u8) -> Error {
    match section {
        None => Error::Unsupported(format!("a section with the tag {tag}")),
        Some(_) if version == 0 => Error::damaged("a section has no version"),
        Some(section) => Error::Unsupported(format!("a version {version} of the section {section:?}")),
    }
}

/// The sections of an export or a snapshot that are still to be read. All are of kinds that this Limber knows.
#[derive(Clone, Copy, Debug)]
pub struct Sections<'a>(pub(crate) &'a [u8]);

impl<'a> Sections<'a> {
    /// Looks through all of them first, so that a file from a later Limber never counts as damaged.
    pub(crate) fn new(content: &'a [u8]) -> Result<Self, Error> {
        let mut rest = content;
        while !rest.is_empty() {
            Section::take_tag(&mut rest)?;
            take_with_length(&mut rest).ok_or_else(|| Error::damaged("a section is cut short"))?;
        }
        Ok(Self(content))
    }

    /// Takes the body of the next section, if that is of this kind.
    #[inline]
    pub fn take(&mut self, section: Section) -> Option<&'a [u8]> {
        self.0 = self.0.strip_prefix(&[section as u8, section.version()])?;
        take_with_length(&mut self.0)
    }

    /// Reads the next section, if that is of this kind and `body` takes all of it.
    #[inline]
    pub fn read<T>(&mut self, section: Section, body: impl FnOnce(&mut &'a [u8]) -> Option<T>) -> Option<T> {
        let mut bytes = self.take(section)?;
        body(&mut bytes).filter(|_| bytes.is_empty())
    }

    /// Whether all have been read.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
