//! Compressed clips: joint keys and root motion.

mod encode;
mod fields;
mod interpolate;
mod keys;
mod pack;
mod raw;
mod root_track;
mod sample;
mod timeline;
mod track;

pub use self::encode::{ClipEncoder, Precision};
pub use self::keys::ClipKeys;
pub use self::raw::RawKeys;
pub use self::root_track::RootTrack;
pub use self::timeline::Span;
