//! Recording what a game tells a character, so that the editor can play it again bit for bit.
//!
//! A recording is a list of entries: a checkpoint, then each frame's inputs and a digest of its results.
//! Whatever is not an input, such as a
//! reload or a graph being plugged in, starts again with another checkpoint.

mod capture;
mod checkpoint;
mod coder;
mod digest;
mod file;
mod inputs;
mod recorder;
mod worker;

pub use self::file::RecordingFile;
pub use self::recorder::Recorder;
pub(crate) use self::worker::Worker;

/// The pieces that the debugger builds on.
#[allow(missing_docs, reason = "only `parts` shows these types")]
pub mod parts {
    pub use limber_format::recording::{Change, FrameEnd, Inputs};

    pub use super::capture::{Capture, Entry};
    pub use super::checkpoint::Checkpoint;
    pub use super::coder::{Decoder, Encoder, RecordingError};
}
