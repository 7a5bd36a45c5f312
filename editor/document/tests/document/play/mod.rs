//! The rules of playback, each shown on a small exported graph.

mod clips;
mod machines;
