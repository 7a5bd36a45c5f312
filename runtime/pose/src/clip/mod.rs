//! Compressed clips: joint keys and root motion.

mod encode;
mod keys;
mod raw;
mod root_track;
mod timeline;

pub use self::encode::Precision;
pub use self::keys::ClipKeys;
pub use self::raw::RawKeys;
pub use self::root_track::RootTrack;
pub use self::timeline::Span;
