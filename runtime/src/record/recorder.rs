//! Writing a character's recording from a game.

use std::io::{self, Write};
use std::path::Path;

use super::capture::Capture;
use super::coder::Encoder;
use super::file::RecordingFile;
use crate::Instance;

/// Frames wait until they fill this many bytes, which is about eight of them.
const BATCH: usize = 256;

/// Records one character, for the editor's Timeline and for `limber why`. The recording holds its graphs too.
///
/// ```no_run
/// # fn play(hero: &mut limber_runtime::Instance) -> Result<(), Box<dyn std::error::Error>> {
/// let mut recorder = limber_runtime::Recorder::create("fight.limrec")?;
/// for _ in 0..600 {
///     // Set the parameters first.
///     recorder.record(hero, 1.0 / 60.0);
///     hero.update(1.0 / 60.0)?;
/// }
/// recorder.flush()?;
/// # Ok(()) }
/// ```
///
/// Dropping it writes what is left, also in a panic. A process that is killed loses about a quarter of a second,
/// unless it calls [`flush`](Self::flush).
#[derive(Debug)]
pub struct Recorder<W: Write = RecordingFile> {
    out: W,
    capture: Capture,
    encoder: Encoder,
    waiting: Vec<u8>,
    failure: Option<io::Error>,
}

impl Recorder {
    /// Records into a new file, which can replace only an earlier recording. The usual extension is `.limrec`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        RecordingFile::create(path.as_ref()).map(Self::new)
    }
}

impl<W: Write> Recorder<W> {
    /// Records into anything. It writes every few frames, on the calling thread.
    pub fn new(out: W) -> Self {
        let (capture, encoder) = Default::default();
        Self { out, capture, encoder, waiting: Vec::with_capacity(2 * BATCH), failure: None }
    }

    /// Call it just before each [`Instance::update`], with the same `dt`. It can begin, and skip, at any frame.
    ///
    /// If writing fails, the recording ends there and the game plays on; [`flush`](Self::flush) says why.
    pub fn record(&mut self, instance: &Instance, dt: f32) {
        if self.failure.is_none() && (0.0..f32::INFINITY).contains(&dt) {
            self.encoder.write(self.capture.before_update(instance, dt), &mut self.waiting);
            if self.waiting.len() >= BATCH {
                self.write_waiting();
            }
        }
    }

    /// Writes every frame so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.write_waiting();
        match &self.failure {
            Some(failure) => Err(io::Error::new(failure.kind(), failure.to_string())),
            None => self.out.flush(),
        }
    }

    fn write_waiting(&mut self) {
        if self.failure.is_none() {
            self.failure = self.out.write_all(&self.waiting).err();
        }
        self.waiting.clear();
    }
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        self.flush().ok();
    }
}
