//! Reads model files into one plain [`Model`], and compresses its clips into what the runtime plays.
//!
//! A model is in metres, Y up and right-handed, and its skeleton's model space is the file's scene
//! space. Times are in seconds from a clip's first key.

mod axis;
mod body;
mod bvh;
mod clip;
mod compress;
mod curve;
mod deferred;
mod error;
mod fbx;
mod footsteps;
pub mod forge;
pub mod glb;
mod gltf;
mod hierarchy;
mod load;
mod mirror;
mod model;
mod names;
mod placement;
mod posture;
mod reading;
mod rig;
mod sides;
mod text;
mod texture;
mod track;
mod transfer;

pub use axis::Axis;
pub use clip::{SourceClip, SourceEvent};
pub use compress::{
    AdditiveReference, CompressError, CompressSettings, CompressedClip, RootSettings, compress,
    compress_with_progress,
};
pub use curve::SourceCurve;
pub use error::{ImportError, InvalidClip};
pub use footsteps::{FootstepError, Footsteps, Plant, Side, detect_footsteps, detect_footsteps_between};
pub use load::{MODEL_EXTENSIONS, is_model_path, referenced_files};
pub use mirror::Mirror;
pub use model::morph::{Morph, MorphOffset};
pub use model::{Binding, Material, Mesh, Model, Texture};
pub use placement::{Axes, Misfit};
pub use reading::{Reading, local_file};
pub use sides::mirrored_name;
pub use text::{conflict_marker, decode, in_any_case, is_lfs_pointer};
pub use track::{Interpolation, Property, Track};
pub use transfer::{Transfer, TransferSettings};
