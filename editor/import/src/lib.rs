//! Reads model files into one plain [`Model`], and compresses its clips into what the runtime plays.
//!
//! A model is in metres, Y up and right-handed, and its skeleton's model space is the file's scene
//! space. Times are in seconds from a clip's first key.

mod anatomy;
mod compress;
mod error;
pub mod glb;
mod mirror;
mod model;
mod outfit;
mod read;
mod transfer;

pub use anatomy::axis::Axis;
pub use anatomy::footsteps::{FootstepError, Footsteps, Plant, detect_footsteps, detect_footsteps_between};
pub use anatomy::guess::BodyCorrections;
pub use anatomy::motion::{Ending, Travel};
pub use anatomy::placement::{Axes, Misfit};
pub use anatomy::sides::mirrored_name;
pub use compress::{
    AdditiveReference, CompressError, CompressSettings, CompressedClip, RootSettings, close_curve, compress,
    compress_with_progress, root_track,
};
pub use error::{ImportError, InvalidClip};
pub use limber_pose::springs::{Collider as SourceCollider, Shape as ColliderShape};
pub use mirror::Mirror;
pub use model::body::{BodyMap, BodyPart, BodyParts, Limb, LimbPart, Side};
pub use model::clip::{SourceClip, SourceEvent};
pub use model::curve::SourceCurve;
pub use model::digest::Digest;
pub use model::material::{AlphaMode, Image, Map, Material, Texture, Wrap};
pub use model::morph::{Morph, MorphOffset};
pub use model::springs::{SourceChain, SourceSprings, SpringSettings};
pub use model::track::{Interpolation, Property, Track};
pub use model::{Binding, Mesh, Model};
pub use read::forge;
pub use read::load::{MODEL_EXTENSIONS, is_model_path, referenced_files};
pub use read::reading::{Reading, is_in_use, local_file};
pub use read::text::{conflict_marker, decode, in_any_case, is_lfs_pointer};
pub use transfer::{Transfer, TransferSettings};
