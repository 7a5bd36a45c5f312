//! The pose path: compressed clips in, blended poses and model-space matrices out.
//!
//! Poses are structures of arrays, eight joints to a block, and clips keep their keys in the same
//! layout. Each kernel is written once over [`simd::Lanes`] and gives the same bits on every
//! [`Backend`].

mod blend;
mod block;
mod bones;
mod buffer;
mod bytes;
mod encode;
mod error;
mod keys;
mod model_space;
mod root_track;
mod simd;
mod skeleton;
mod slerp;
mod timeline;
mod transform;

pub use buffer::Pose;
pub use error::PoseDataError;
pub use simd::Backend;
pub use skeleton::Skeleton;
pub use transform::Transform;

/// What tools need to build the data that a game only plays.
pub mod parts {
    pub use super::encode::Precision;
    pub use super::error::PoseDataError;
    pub use super::keys::ClipKeys;
    pub use super::root_track::RootTrack;
}
