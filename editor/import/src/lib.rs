//! Reads model files into one plain [`Model`], and bakes its clips into what the runtime plays.
//!
//! A model is in metres, Y up and right-handed, and its skeleton's model space is the file's scene
//! space. Times are in seconds from a clip's first key.

mod bake;
mod bvh;
mod clip;
mod curve;
mod error;
mod fbx;
mod footsteps;
pub mod forge;
mod gltf;
mod hierarchy;
mod load;
mod model;
mod morph;
mod names;
mod rig;
mod text;
mod texture;
mod track;

pub use bake::{AdditiveReference, BakeError, BakeSettings, Baked, RootSettings, bake};
pub use clip::{SourceClip, SourceEvent};
pub use curve::SourceCurve;
pub use error::{ImportError, InvalidClip};
pub use footsteps::{FootstepError, Footsteps, Plant, Side, detect_footsteps};
pub use load::{MODEL_EXTENSIONS, Reading, is_model_path, local_file, referenced_files};
pub use model::{Binding, Material, Mesh, Model, Texture};
pub use morph::{Morph, MorphOffset};
pub use text::{conflict_marker, in_any_case};
pub use track::{Interpolation, Property, Track};
