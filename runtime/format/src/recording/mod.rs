//! A recording: the exports that a character played, and each frame's inputs, with a digest of its results.
//!
//! An `Export` chunk holds an export file. A `Frame` chunk holds, in the [`Plain`] encoding, how the frame before
//! ended, this frame's inputs, and, if inputs alone do not lead to it, a [`Start`].

mod frame;

pub use self::frame::{Change, Detail, FrameEnd, Inputs, Reading};
use crate::container::{self, chunk_checksum};
use crate::{Error, FORMAT_VERSION, Id, Plain, Section, Sink, v1};

/// The bytes that a recording begins with.
pub const MAGIC: &[u8; 8] = b"\x89LREC\r\n\x1a";

/// The state before a frame.
#[derive(Clone, Debug)]
pub struct Start<Bytes = Vec<u8>> {
    /// The identity of the character's export, and after each export what is in its graph slots, depth first.
    pub lineup: Vec<Option<Id>>,
    /// A snapshot of that character.
    pub snapshot: Bytes,
}

/// A chunk, in the current version.
#[derive(Debug)]
pub enum Chunk {
    /// An export file, which the reader must refuse the recording for if it does not load.
    Export(Vec<u8>),
    /// One update.
    Frame {
        /// How the frame before ended.
        previous: FrameEnd,
        /// The state before this one, if inputs alone do not lead to it.
        start: Option<Start>,
        /// What the game did for it.
        inputs: Inputs,
    },
}

/// Most of a transform stays the same from frame to frame. A bit for each number says whether it follows.
#[inline]
fn write_place(place: &[f32; 12], known: &mut [f32; 12], out: &mut Vec<u8>) {
    let differs = |at: usize| u16::from(place[at].to_bits() != known[at].to_bits()) << at;
    let mut changed = (0..12).fold(0, |bits, at| bits | differs(at));
    changed.write(out);
    while changed != 0 {
        place[changed.trailing_zeros() as usize].write(out);
        changed &= changed - 1;
    }
    *known = *place;
}

fn read_place(known: &mut [f32; 12], from: &mut &[u8]) -> Option<[f32; 12]> {
    let changed = u16::read(from)?;
    for at in (0..12).filter(|at| changed >> at & 1 == 1) {
        known[at] = f32::read(from)?;
    }
    Some(*known)
}

/// Appends chunks to a recording.
#[derive(Debug, Default)]
pub struct Writer {
    begun: bool,
    place: [f32; 12],
}

impl Writer {
    /// Appends an export file.
    pub fn export(&mut self, export: &[u8], out: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.begun, true) {
            out.put(MAGIC);
            FORMAT_VERSION.write(out);
        }
        chunk(Section::Export, out, |out| out.put(export));
    }

    /// Appends a frame. The exports that `start` names must have been written, and the first frame needs one.
    #[inline]
    pub fn frame(
        &mut self,
        previous: &FrameEnd,
        start: Option<Start<&[u8]>>,
        inputs: &Inputs,
        out: &mut Vec<u8>,
    ) {
        chunk(Section::Frame, out, |out| {
            previous.digest.write(out);
            previous.place.is_some().write(out);
            if let Some(place) = &previous.place {
                write_place(place, &mut self.place, out);
            }
            previous.bodies.write(out);
            previous.posed.write(out);
            inputs.dt.write(out);
            inputs.changes.write(out);
            if let Some(start) = start {
                start.lineup.write(out);
                out.put(start.snapshot);
            }
        });
    }
}

#[inline]
fn chunk(section: Section, out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0, 0, 0, 0, 0, 0, 0, 0, section as u8, section.version()]);
    content(out);
    let (header, body) = out[start..].split_at_mut(8);
    header[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
    header[4..].copy_from_slice(&chunk_checksum(body).to_le_bytes());
}

/// Takes chunks from a recording of any version, which may arrive in pieces of whole chunks.
#[derive(Debug, Default)]
pub struct Reader {
    begun: bool,
    place: [f32; 12],
    v1: Option<v1::Migration>,
}

impl Reader {
    /// Takes the next chunk off the front of `bytes`, or `None` at their end.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<Option<Chunk>, Error> {
        if !std::mem::replace(&mut self.begun, true) && container::take_version(MAGIC, bytes)? == 1 {
            self.v1 = Some(v1::Migration::default());
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        let (length, checksum): (u32, u32) = Plain::read(bytes).ok_or(Error::Truncated)?;
        let body = bytes.split_off(..length as usize).ok_or(Error::Truncated)?;
        if chunk_checksum(body) != checksum {
            return Err(Error::damaged("a checksum does not match"));
        }
        let migrated = self.v1.as_mut().map(|v1| v1.chunk(body)).transpose()?;
        let mut body = migrated.as_deref().unwrap_or(body);
        let chunk = match Section::take_tag(&mut body)? {
            Section::Export => Some(Chunk::Export(body.into())),
            Section::Frame => self.frame(&mut body),
            _ => None,
        };
        chunk.map(Some).ok_or_else(|| Error::damaged("a chunk cannot be read"))
    }

    fn frame(&mut self, from: &mut &[u8]) -> Option<Chunk> {
        let digest = Plain::read(from)?;
        let place = if bool::read(from)? { Some(read_place(&mut self.place, from)?) } else { None };
        let previous = FrameEnd { digest, place, bodies: Plain::read(from)?, posed: Plain::read(from)? };
        let dt = f32::read(from).filter(|dt| (0.0..f32::INFINITY).contains(dt))?;
        let inputs = Inputs { dt, changes: Plain::read(from)? };
        let start = match from.is_empty() {
            true => None,
            false => Some(Start { lineup: Plain::read(from)?, snapshot: from.to_vec() }),
        };
        Some(Chunk::Frame { previous, start, inputs })
    }
}
