//! What a compressed clip costs, and how true it is.

use super::{Assets, ClipForm};
use crate::markup::ClipMarkup;

/// The outcome of compressing a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipCost {
    /// The memory that its joints' keys take in a game.
    pub bytes: usize,
    /// The furthest that a joint or its skin was measured to be from the source, in millimetres.
    pub error: f32,
    /// The furthest that was allowed, in millimetres. It is more than the bound for a skeleton of over 2 m.
    pub limit: f32,
}

impl Assets {
    /// Compresses a clip if that has yet to be done. `None` if the model lacks it or its markup is at fault.
    pub fn cost(&self, name: &str, markup: &ClipMarkup) -> Option<ClipCost> {
        let clip = self.compressed(self.clip_index(name)?, markup, ClipForm::default(), &|_| {}).ok()?;
        Some(ClipCost {
            bytes: clip.keys.size_in_bytes(),
            error: 1000.0 * clip.error,
            limit: 1000.0 * clip.limit,
        })
    }
}
