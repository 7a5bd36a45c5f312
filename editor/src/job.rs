//! Work on another thread, with progress. Dropping a job cancels it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use limber_document::Document;

/// Whether work on the whole of a graph takes too long to wait for within a frame.
pub fn is_large(document: &Document) -> bool {
    document.items().len() > 5000
}

/// Frees something on another thread. A large build takes longer to free than a frame lasts.
pub fn discard(value: impl Send + 'static) {
    std::thread::Builder::new().spawn(move || drop(value)).ok();
}

#[derive(Default)]
pub struct Progress {
    /// What is being done, and how much of it is, if that is known.
    stage: Mutex<(String, Option<f32>)>,
    cancelled: AtomicBool,
}

impl Progress {
    /// Reports a stage. Returns `None` once the work should stop.
    pub fn report(&self, text: String, fraction: Option<f32>) -> Option<()> {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (text, fraction);
        (!self.cancelled.load(Ordering::Relaxed)).then_some(())
    }
}

pub enum Poll<T> {
    Working,
    Done(T),
    /// The work stopped without a result.
    Failed,
}

pub struct Job<T> {
    result: Receiver<T>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> Option<T> + Send + 'static) -> Self {
        let ((sender, result), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let shared = progress.clone();
        // If no thread can be had, the sender is dropped, and the job reads as failed.
        std::thread::Builder::new().spawn(move || work(&shared).map(|done| sender.send(done).is_ok())).ok();
        Self { result, progress }
    }

    /// Waits up to `patience`, so that quick work needs no progress bar.
    pub fn poll(&self, patience: Duration) -> Poll<T> {
        match self.result.recv_timeout(patience) {
            Ok(done) => Poll::Done(done),
            Err(RecvTimeoutError::Timeout) => Poll::Working,
            Err(RecvTimeoutError::Disconnected) => Poll::Failed,
        }
    }

    pub fn stage(&self) -> (String, Option<f32>) {
        self.progress.stage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}
