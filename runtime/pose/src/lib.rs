//! Skeletons, poses, compressed clips and IK solvers: the part of Limber's runtime that knows no graph.
//!
//! ```
//! use limber_pose::glam::{Mat4, Vec3};
//! use limber_pose::{Backend, ClipKeys, Pose, Precision, Skeleton, Transform};
//!
//! let raised = |y| Transform { translation: Vec3::Y * y, ..Transform::IDENTITY };
//! let skeleton = Skeleton::new([("hips", None, raised(1.0)), ("head", Some(0), raised(0.5))])?;
//! let crouched: Pose = [raised(0.6), raised(0.5)].into_iter().collect();
//! let clip = ClipKeys::from_frames(2.0, &[skeleton.rest_pose().clone(), crouched], Precision::FULL)?;
//!
//! let (mut pose, mut matrices) = (Pose::new(2), [Mat4::IDENTITY; 2]);
//! clip.sample(Backend::best(), 1.0, &mut pose);
//! pose.model_matrices(&skeleton, &mut matrices);
//! assert!((matrices[1].w_axis.y - 1.3).abs() < 1e-4);
//! # Ok::<(), limber_pose::PoseDataError>(())
//! ```
//!
//! Poses are structures of arrays, eight joints to a block, and clips are decoded a block at a time. Each
//! kernel is written once over a small SIMD trait, and gives the same bits on every [`Backend`].
//!
//! What `limber-runtime` exports from here is stable. The rest serves that crate and the editor, and can change
//! in any release. Such methods of the stable types, blending among them, are hidden from these pages.

mod blend;
mod block;
mod clip;
mod error;
mod held;
mod hierarchy;
pub mod ik;
pub mod matching;
mod model_space;
pub mod portable;
mod pose;
mod simd;
mod skeleton;
pub mod springs;
mod transform;

pub use blend::{Momentum, momentum};
pub use block::BlockSet;
pub use clip::{ClipEncoder, ClipKeys, Precision, RawKeys, RootTrack, Span};
pub use error::PoseDataError;
pub use glam;
pub use held::HeldJoints;
pub use pose::Pose;
pub use simd::Backend;
#[doc(hidden)]
pub use simd::prefetch;
pub use skeleton::Skeleton;
pub use transform::Transform;
