//! The bytes of a recording: the magic, the version, and then chunks.
//!
//! A chunk is its length and its checksum as little-endian `u32`s, a byte for its kind, and its content. Each is
//! whole by itself, so a file that is cut short opens up to the cut.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::capture::Entry;
use super::checkpoint::Checkpoint;
use super::inputs::{Aftermath, Inputs};
use crate::plain::Plain;
use crate::{Graph, Id, LoadError};

pub(super) const MAGIC: &[u8; 8] = b"\x89LREC\r\n\x1a";
pub const RECORDING_VERSION: u32 = 1;

/// An export, with the number by which snapshots know it. It comes before its first use.
const GRAPH: u8 = 0;
const FRAME: u8 = 1;

/// Why the rest of a recording cannot be read.
#[derive(Debug)]
pub enum RecordingError {
    NotARecording,
    Newer(u32),
    CutShort,
    Damaged,
    Graph(LoadError),
}

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotARecording => write!(f, "this is not a Limber recording. Save one from the Timeline."),
            Self::Newer(version) => write!(
                f,
                "the recording has format version {version}, and this Limber reads up to {RECORDING_VERSION}. Update Limber."
            ),
            Self::CutShort => write!(f, "the recording is cut short. Copy or record it again."),
            Self::Damaged => write!(f, "the recording is damaged. Copy or record it again."),
            Self::Graph(error) => write!(f, "the recording's graph does not load: {error}"),
        }
    }
}

impl std::error::Error for RecordingError {}

#[derive(Debug, Default)]
pub struct Encoder {
    begun: bool,
    place: [f32; 12],
    graphs: BTreeSet<Id>,
}

#[inline]
fn chunk(out: &mut Vec<u8>, kind: u8, content: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0, 0, 0, 0, 0, 0, 0, 0, kind]);
    content(out);
    let (header, body) = out[start..].split_at_mut(8);
    header[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
    header[4..].copy_from_slice(&chunk_checksum(body).to_le_bytes());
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

impl Encoder {
    /// Appends an entry, after whatever has to come before it.
    #[inline]
    pub fn write(&mut self, Entry { aftermath, start, inputs }: &Entry, out: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.begun, true) {
            out.extend(MAGIC);
            RECORDING_VERSION.write(out);
        }
        for graph in start.iter().flat_map(Checkpoint::graphs) {
            if self.graphs.insert(graph.identity) {
                chunk(out, GRAPH, |out| {
                    graph.identity.write(out);
                    out.extend(graph.to_bytes());
                });
            }
        }
        chunk(out, FRAME, |out| {
            aftermath.place.is_some().write(out);
            aftermath.place.as_ref().inspect(|place| write_place(place, &mut self.place, out));
            aftermath.bodies.write(out);
            aftermath.posed.write(out);
            inputs.dt.write(out);
            inputs.changes.write(out);
            if let Some(start) = start {
                let identity = |graph: &Option<Arc<Graph>>| graph.as_ref().map(|graph| graph.identity);
                start.lineup.iter().map(identity).collect::<Vec<_>>().write(out);
                out.extend(&start.snapshot);
            }
        });
    }
}

#[derive(Debug, Default)]
pub struct Decoder {
    begun: bool,
    place: [f32; 12],
    started: bool,
    graphs: BTreeMap<Id, Arc<Graph>>,
}

impl Decoder {
    /// Whether bytes begin as a recording does.
    pub fn recognises(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// Takes the next entry off the front of `bytes`, or `None` at their end. The first one has a checkpoint,
    /// and every checkpoint makes an instance.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<Option<Entry>, RecordingError> {
        if !std::mem::replace(&mut self.begun, true) {
            let is_cut = !bytes.is_empty() && MAGIC.starts_with(bytes);
            let refusal = if is_cut { RecordingError::CutShort } else { RecordingError::NotARecording };
            *bytes = bytes.strip_prefix(MAGIC).ok_or(refusal)?;
            match u32::read(bytes).ok_or(RecordingError::CutShort)? {
                0 => return Err(RecordingError::Damaged),
                version if version > RECORDING_VERSION => return Err(RecordingError::Newer(version)),
                _ => {}
            }
        }
        while !bytes.is_empty() {
            let (length, checksum): (u32, u32) = Plain::read(bytes).ok_or(RecordingError::CutShort)?;
            let body = bytes.split_off(..length as usize).ok_or(RecordingError::CutShort)?;
            match body.split_first().filter(|_| chunk_checksum(body) == checksum) {
                Some((&GRAPH, mut content)) => {
                    let identity = Id::read(&mut content).ok_or(RecordingError::Damaged)?;
                    let mut graph = Graph::from_bytes(content).map_err(RecordingError::Graph)?;
                    // Writing it again need not have given the bytes that the game loaded.
                    graph.identity = identity;
                    self.graphs.insert(identity, Arc::new(graph));
                }
                Some((&FRAME, content)) => {
                    return self.frame(content).map(Some).ok_or(RecordingError::Damaged);
                }
                _ => return Err(RecordingError::Damaged),
            }
        }
        Ok(None)
    }

    fn frame(&mut self, mut content: &[u8]) -> Option<Entry> {
        let from = &mut content;
        let place = if bool::read(from)? { Some(read_place(&mut self.place, from)?) } else { None };
        let aftermath = Aftermath { place, bodies: Plain::read(from)?, posed: Plain::read(from)? };
        let dt = f32::read(from).filter(|dt| (0.0..f32::INFINITY).contains(dt))?;
        let inputs = Inputs { dt, changes: Plain::read(from)? };
        let start = if from.is_empty() { None } else { Some(self.checkpoint(from)?) };
        self.started |= start.is_some();
        self.started.then_some(Entry { aftermath, start, inputs })
    }

    fn checkpoint(&self, from: &mut &[u8]) -> Option<Checkpoint> {
        let graph =
            |identity: Option<Id>| identity.map_or(Some(None), |it| self.graphs.get(&it).cloned().map(Some));
        let lineup: Vec<_> = Vec::read(from)?.into_iter().map(graph).collect::<Option<_>>()?;
        // Every node's state takes a byte or more, so a short snapshot cannot ask for many large instances.
        let cells = lineup
            .iter()
            .flatten()
            .map(|graph| graph.layout.blank.states.len() + graph.layout.blank.clips.len());
        (cells.sum::<usize>() <= from.len()).then_some(())?;
        let checkpoint = Checkpoint { lineup, snapshot: from.to_vec() };
        checkpoint.instance().map(|_| checkpoint)
    }
}
