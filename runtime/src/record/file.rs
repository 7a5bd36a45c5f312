//! A file that another thread writes, so that a game never waits for the disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use limber_format::recording::MAGIC;

use super::Worker;

const PAUSE: Duration = Duration::from_millis(100);
/// With this many bytes waiting, the disk counts as hung.
const MOST_WAITING: usize = 256 << 20;

/// Where [`Recorder::create`](super::Recorder::create) writes. A thread of its own takes the bytes to the disk
/// ten times a second.
#[derive(Debug)]
pub struct RecordingFile {
    /// Dropped first, which stops the writer.
    shared: Arc<Shared>,
    _writer: Worker,
}

#[derive(Debug)]
struct Shared {
    /// The bytes that wait, or why writing has stopped. It is never held while the disk works.
    waiting: Mutex<Result<Vec<u8>, io::ErrorKind>>,
    file: Mutex<File>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn drain(&self) -> io::Result<()> {
        let mut file = lock(&self.file);
        let bytes = lock(&self.waiting).as_mut().map(std::mem::take).map_err(|kind| *kind)?;
        file.write_all(&bytes).inspect_err(|error| *lock(&self.waiting) = Err(error.kind()))
    }
}

/// A slip in a path must not cost a file that is no recording.
fn expect_replaceable(path: &Path) -> io::Result<()> {
    let Some(file) = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0) else {
        return Ok(());
    };
    let mut start = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    let (kind, what) = match file.permissions().readonly() {
        true => (io::ErrorKind::PermissionDenied, "is read-only"),
        false if !MAGIC.starts_with(&start) => (io::ErrorKind::AlreadyExists, "is not a recording"),
        false => return Ok(()),
    };
    Err(io::Error::new(
        kind,
        format!("{} {what}, so it is not replaced. Choose another name.", path.display()),
    ))
}

impl RecordingFile {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        expect_replaceable(path)?;
        let shared =
            Arc::new(Shared { waiting: Mutex::new(Ok(Vec::new())), file: Mutex::new(File::create(path)?) });
        let watched = Arc::downgrade(&shared);
        let writer = std::thread::Builder::new().name("limber recorder".into()).spawn(move || {
            while watched.upgrade().is_some_and(|shared| shared.drain().is_ok()) {
                std::thread::park_timeout(PAUSE);
            }
        })?;
        Ok(Self { shared, _writer: Worker::new(writer) })
    }
}

impl Write for RecordingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *lock(&self.shared.waiting) {
            Ok(waiting) if waiting.len() < MOST_WAITING => waiting.extend_from_slice(bytes),
            Ok(_) => return Err(io::ErrorKind::TimedOut.into()),
            Err(kind) => return Err((*kind).into()),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.shared.drain()
    }
}
