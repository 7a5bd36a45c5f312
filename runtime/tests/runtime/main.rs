//! Tests of the runtime through its public API.

#[path = "../../../editor/import/tests/import/families.rs"]
mod families;
mod flee;
mod hero;
#[cfg(feature = "link")]
mod link;
mod matching;
#[cfg(feature = "rayon")]
mod parallel;
mod play;
mod procedural;
mod random;
mod springs;
mod versions;
