//! What the benchmark asks of each library.

use limber_runtime::glam::{Mat4, Quat};

use crate::Fallible;
use crate::work::Work;

/// Makes a character for each phase, which is the fraction of the cycle at which it starts.
type Spawn = fn(&Work, &[f32]) -> Fallible<Box<dyn Crowd>>;

/// One library under test.
#[derive(Clone, Copy)]
pub struct Library {
    /// As in the JSON line.
    pub name: &'static str,
    pub spawn: Spawn,
    /// Without this it plays only four clips into matrices.
    pub plays_all: bool,
    /// The library's rule for an even blend of four rotations. The rules differ by a degree or so.
    pub blend: fn([Quat; 4]) -> Quat,
    /// How far, in metres, a joint of a 2 m character may be from the source.
    pub tolerance: f32,
}

/// Characters that play the work.
pub trait Crowd {
    /// Advances each character by one frame, and leaves the work's output in its own memory.
    fn frame(&mut self);

    /// One character's matrices, or those of its local transforms, in the order of the skeleton's joints.
    fn matrices(&self, character: usize) -> Vec<Mat4>;

    /// The memory that the four clips take, if the library compresses them.
    fn clip_bytes(&self) -> Option<usize> {
        None
    }
}

/// The peers lose up to a millimetre to dropped keys, and ozz some more to its 16-bit floats.
#[cfg(feature = "crates")]
pub const PEER_TOLERANCE: f32 = 0.003;

/// ozz's rule: one weighted sum, normalised at the end.
pub fn blend_at_once([first, rest @ ..]: [Quat; 4]) -> Quat {
    rest.into_iter().fold(first, |sum, next| sum + next * sum.dot(next).signum()).normalize()
}
