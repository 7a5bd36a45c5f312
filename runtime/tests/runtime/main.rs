//! Tests of the runtime through its public API.

mod flee;
#[cfg(feature = "rayon")]
mod hero;
#[cfg(feature = "rayon")]
mod parallel;
mod pose;
