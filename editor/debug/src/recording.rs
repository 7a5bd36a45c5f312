//! A character's inputs, frame by frame, and their file.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use limber_files::{FileError, Output};
use limber_runtime::Graph;
use limber_runtime::parts::{Change, Checkpoint, Decoder, Encoder, Entry, FrameEnd, Inputs, RecordingError};

use super::FrameIx;

/// A larger file is refused unread. That is days of one character.
const MAX_BYTES: u64 = 1 << 30;

/// What a character was told, from some state on.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    first: FrameIx,
    frames: VecDeque<Frame>,
    /// The graphs that its checkpoints hold, each with the number of those.
    graphs: Vec<(Arc<Graph>, usize)>,
    bytes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub start: Option<Box<Checkpoint>>,
    pub inputs: Inputs,
    pub end: FrameEnd,
    /// The seconds from the start of frame 0 to the end of this one.
    pub time: f64,
}

impl Frame {
    fn bytes(&self) -> usize {
        let joints = |change: &Change| {
            if let Change::Supply(_, joints, _) = change { size_of_val(&joints[..]) } else { 0 }
        };
        let bodies = self.end.bodies.iter().flatten().map(|reading| size_of_val(&reading.1[..]));
        size_of::<Self>()
            + self.start.as_ref().map_or(0, |start| start.bytes())
            + self.inputs.changes.iter().map(|change| size_of::<Change>() + joints(change)).sum::<usize>()
            + bodies.sum::<usize>()
    }
}

impl Recording {
    /// The ending of a recording's file.
    pub const EXTENSION: &str = "limrec";

    /// What is opened of a longer recording, from its start: over four hours at 60 frames a second.
    pub const MAX_FRAMES: usize = 1_000_000;

    /// Whether a file is a recording, by its name.
    pub fn is_path(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(Self::EXTENSION))
    }

    /// Opens a file. If only its first frames can be read, the text says why.
    pub fn open(path: &Path) -> Result<(Self, Option<String>), FileError> {
        Self::from_bytes(&limber_files::read_bytes(path, "a recording", MAX_BYTES)?)
            .map_err(|why| FileError::new(path, why))
    }

    /// The same, from memory.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<(Self, Option<String>), String> {
        if limber_import::is_lfs_pointer(bytes) {
            return Err("this is a Git LFS pointer, not the file itself. Run `git lfs pull`.".into());
        }
        let (mut recording, mut decoder) = (Self::default(), Decoder::default());
        let trouble = loop {
            match decoder.read(&mut bytes) {
                Ok(Some(_)) if recording.frames.len() == Self::MAX_FRAMES => break "is too long",
                Ok(Some(entry)) => recording.push(entry),
                Ok(None) if recording.is_empty() => return Err(RecordingError::CutShort.to_string()),
                Ok(None) => return Ok((recording, None)),
                Err(error) if recording.is_empty() => return Err(error.to_string()),
                Err(RecordingError::CutShort) => break "is cut short",
                Err(RecordingError::Unsupported(_)) => break "needs a later Limber further on",
                Err(_) => break "is damaged further on",
            }
        };
        let warning =
            format!("the recording {trouble}. Its first {} frames are open.", recording.frames.len());
        Ok((recording, Some(warning)))
    }

    /// The file's content. The frames are numbered from 0 again.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut encoder, mut bytes, mut end) = (Encoder::default(), Vec::new(), FrameEnd::default());
        for frame in &self.frames {
            let previous = std::mem::replace(&mut end, frame.end.clone());
            let entry =
                Entry { previous, start: frame.start.as_deref().cloned(), inputs: frame.inputs.clone() };
            encoder.write(&entry, &mut bytes);
        }
        bytes
    }

    /// Writes the file.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        Output::Recording.write(path, &self.to_bytes())
    }

    /// Adds a frame. Until one comes with a checkpoint, they are passed over.
    pub fn push(&mut self, Entry { previous, start, inputs }: Entry) {
        let time = self.frames.back().map_or(0.0, |last| last.time) + f64::from(inputs.dt);
        match self.frames.pop_back() {
            Some(last) => {
                self.bytes -= last.bytes();
                let last = Frame { end: previous, ..last };
                self.bytes += last.bytes();
                self.frames.push_back(last);
            }
            None if start.is_none() => return,
            None => {}
        }
        let frame = Frame { start: start.map(Box::new), inputs, end: FrameEnd::POSED, time };
        self.count(&frame, true);
        self.frames.push_back(frame);
    }

    /// Drops the frames before `frame`, which then begins from `state`.
    pub(super) fn forget_before(&mut self, frame: FrameIx, state: Checkpoint) {
        let mut forgotten: Vec<Frame> = self.frames.drain(..=frame - self.first).collect();
        forgotten.iter().for_each(|frame| self.count(frame, false));
        if let Some(mut first) = forgotten.pop() {
            first.start.get_or_insert(Box::new(state));
            self.count(&first, true);
            self.frames.push_front(first);
        }
        self.first = frame;
    }

    fn count(&mut self, frame: &Frame, added: bool) {
        self.bytes = if added { self.bytes + frame.bytes() } else { self.bytes - frame.bytes() };
        for graph in frame.start.iter().flat_map(|start| start.graphs()) {
            match self.graphs.iter_mut().find(|known| Arc::ptr_eq(&known.0, graph)) {
                Some((_, uses)) => *uses = if added { *uses + 1 } else { *uses - 1 },
                None => self.graphs.push((graph.clone(), 1)),
            }
        }
        self.graphs.retain(|known| known.1 > 0);
    }

    /// The numbers of its frames.
    pub fn frames(&self) -> Range<FrameIx> {
        self.first..self.first + self.frames.len()
    }

    /// Whether it has no frame.
    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// About how much memory it keeps alive, with its graphs.
    pub fn bytes(&self) -> usize {
        self.bytes + self.graphs.iter().map(|known| known.0.export_size()).sum::<usize>()
    }

    pub(super) fn frame(&self, frame: FrameIx) -> Option<&Frame> {
        self.frames.get(frame.checked_sub(self.first)?)
    }

    /// Whether the frame after this one begins from a checkpoint, and not from this one.
    pub fn jumps_after(&self, frame: FrameIx) -> bool {
        self.frame(frame + 1).is_some_and(|next| next.start.is_some())
    }

    /// The seconds up to the end of a frame, or of the nearest one that it has.
    pub fn time(&self, frame: FrameIx) -> f64 {
        let nearest = frame.saturating_sub(self.first).min(self.frames.len().saturating_sub(1));
        self.frames.get(nearest).map_or(0.0, |frame| frame.time)
    }

    /// The seconds that a frame lasts.
    pub fn length_of(&self, frame: FrameIx) -> f32 {
        self.frame(frame).map_or(0.0, |frame| frame.inputs.dt)
    }

    /// The frame during which a time passes, or the nearest one that it has.
    pub fn frame_at(&self, time: f64) -> FrameIx {
        self.first
            + self.frames.partition_point(|frame| frame.time < time).min(self.frames.len().saturating_sub(1))
    }

    /// The graphs that the character itself played, the first one first.
    pub fn graphs(&self) -> impl DoubleEndedIterator<Item = &Arc<Graph>> {
        self.frames.iter().filter_map(|frame| Some(frame.start.as_ref()?.graph()))
    }
}
