//! From entries, which hold loaded graphs, to a recording's chunks and back.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use limber_format::recording::{Chunk, Reader, Start, Writer};
use limber_format::{Error, FORMAT_VERSION, Id};

use super::capture::Entry;
use super::checkpoint::Checkpoint;
use crate::error::{LoadError, SnapshotError};
use crate::graph::Graph;

/// A checkpoint's guests may have this many bytes of state for each byte of its snapshot, so that a short file
/// cannot ask for many large instances.
const STATE_PER_BYTE: usize = 1 << 14;

/// Why the rest of a recording cannot be read.
#[derive(Debug)]
pub enum RecordingError {
    NotARecording,
    Newer(u32),
    /// It holds this, which only a later Limber knows.
    Unsupported(String),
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
                "the recording has format version {version}, and this Limber reads up to {FORMAT_VERSION}. Update Limber."
            ),
            Self::Unsupported(what) => write!(
                f,
                "the recording needs a later Limber: it has {what} that this one does not know. Update Limber."
            ),
            Self::CutShort => write!(f, "the recording is cut short. Copy or record it again."),
            Self::Damaged => write!(f, "the recording is damaged. Copy or record it again."),
            Self::Graph(error) => write!(f, "the recording's graph does not load: {error}"),
        }
    }
}

impl std::error::Error for RecordingError {}

impl From<Error> for RecordingError {
    fn from(error: Error) -> Self {
        match error {
            Error::Foreign => Self::NotARecording,
            Error::Newer(version) => Self::Newer(version),
            Error::Unsupported(what) => Self::Unsupported(what),
            Error::Truncated => Self::CutShort,
            Error::Damaged(_) => Self::Damaged,
        }
    }
}

#[derive(Debug, Default)]
pub struct Encoder {
    writer: Writer,
    /// The exports that it has written.
    exports: BTreeSet<Id>,
}

impl Encoder {
    /// Appends an entry, after whatever has to come before it. The first must have a checkpoint.
    #[inline]
    pub fn write(&mut self, Entry { previous, start, inputs }: &Entry, out: &mut Vec<u8>) {
        let start = start.as_ref().map(|start| self.write_exports(start, out));
        self.writer.frame(previous, start, inputs, out);
    }

    #[cold]
    fn write_exports<'a>(&mut self, start: &'a Checkpoint, out: &mut Vec<u8>) -> Start<&'a [u8]> {
        for graph in start.graphs() {
            if self.exports.insert(graph.identity.export) {
                self.writer.export(&graph.source.bytes, out);
            }
        }
        let lineup = start.lineup.iter().map(|graph| Some(graph.as_ref()?.identity.export)).collect();
        Start { lineup, snapshot: &start.snapshot }
    }
}

#[derive(Debug, Default)]
pub struct Decoder {
    reader: Reader,
    started: bool,
    graphs: BTreeMap<Id, Arc<Graph>>,
}

impl Decoder {
    /// Takes the next entry off the front of `bytes`, or `None` at their end. The first one has a checkpoint,
    /// and every checkpoint makes an instance.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Result<Option<Entry>, RecordingError> {
        while let Some(chunk) = self.reader.read(bytes)? {
            match chunk {
                Chunk::Export(export) => {
                    let graph = Graph::from_bytes(&export).map_err(|error| match error {
                        LoadError::Unsupported(what) => RecordingError::Unsupported(what),
                        error => RecordingError::Graph(error),
                    })?;
                    self.graphs.insert(graph.identity.export, Arc::new(graph));
                }
                Chunk::Frame { previous, start: Some(start), inputs } => {
                    let start = Some(self.checkpoint(start)?);
                    self.started = true;
                    return Ok(Some(Entry { previous, start, inputs }));
                }
                Chunk::Frame { previous, start: None, inputs } if self.started => {
                    return Ok(Some(Entry { previous, start: None, inputs }));
                }
                Chunk::Frame { .. } => return Err(RecordingError::Damaged),
            }
        }
        Ok(None)
    }

    fn checkpoint(&self, Start { lineup, snapshot }: Start) -> Result<Checkpoint, RecordingError> {
        let graph = |identity| self.graphs.get(&identity).cloned().ok_or(RecordingError::Damaged);
        let lineup = lineup.into_iter().map(|slot| slot.map(graph).transpose()).collect::<Result<_, _>>()?;
        let checkpoint = Checkpoint { lineup, snapshot };
        let state: usize = checkpoint.graphs().skip(1).map(|guest| guest.plan.layout.size()).sum();
        if state / STATE_PER_BYTE > checkpoint.snapshot.len() {
            return Err(RecordingError::Damaged);
        }
        match checkpoint.restored() {
            Ok(_) => Ok(checkpoint),
            Err(SnapshotError::Unsupported) => {
                Err(RecordingError::Unsupported("a section of a snapshot".into()))
            }
            Err(_) => Err(RecordingError::Damaged),
        }
    }
}
