//! A thread that does not outlive its owner, whose code a game may unload.

use std::thread::JoinHandle;

/// Dropping it wakes the thread and waits for it, so the owner must have told it to stop.
#[derive(Debug)]
pub(crate) struct Worker(Option<JoinHandle<()>>);

impl Worker {
    pub fn new(thread: JoinHandle<()>) -> Self {
        Self(Some(thread))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}
