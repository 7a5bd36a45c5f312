//! Plays the animation graphs that the Limber editor exports.
//!
//! ```
//! use std::sync::Arc;
//! use limber_runtime::glam::{Affine3A, Mat4};
//! use limber_runtime::{Detail, Graph, Id, Instance, Scratch};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/locomotion/locomotion.graph.ron");
//! # let (project, folder) = (limber_project::Project::open(sample.as_ref())?, tempfile::tempdir()?);
//! # let path = folder.path().join("locomotion.limber");
//! # std::fs::write(&path, project.build().export(&limber_document::Key::default_dataset()).unwrap())?;
//! let graph = Arc::new(Graph::open(path)?); // Once, shared by every character.
//! let speed = graph.parameter::<f32>("speed")?;
//! let mut scratch = Scratch::new(graph.skeleton()); // One for each thread.
//!
//! let mut hero = Instance::new(graph.clone()); // One for each character.
//! let mut world = Affine3A::IDENTITY;
//! let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
//! let mut left_steps = 0;
//!
//! for _frame in 0..120 {
//!     hero.set(speed, 3.0)?;
//!     hero.update(1.0 / 60.0)?;
//!
//!     world *= hero.root_motion().to_affine();
//!     for event in hero.events() {
//!         if event.id == Id::new("step_left") && event.weight > 0.5 {
//!             left_steps += 1;
//!         }
//!     }
//!     if let Some(pose) = hero.pose(&mut scratch, Detail::Full) {
//!         pose.model_matrices(graph.skeleton(), &mut matrices);
//!     }
//! }
//!
//! // Two seconds at 3 m/s: six metres along +Z, on foot and upright.
//! assert!((world.translation.z - 6.0).abs() < 0.1);
//! assert!(left_steps >= 2);
//! let head = graph.skeleton().find("head").expect("the mannequin has a head");
//! assert!(matrices[head].w_axis.y > 1.3);
//! # Ok(())
//! # }
//! ```
//!
//! That plays the `locomotion` sample. `limber export GRAPH -o FILE` makes such a file.
//!
//! # Conventions
//!
//! Metres, seconds and radians. Y is up, axes are right-handed, and a character faces +Z.
//! Neither [`Instance::update`] nor [`Instance::pose`] allocates, and the same graph, seed and
//! inputs give the same bits on every run, thread and SIMD [`Backend`].
//!
//! # Threads
//!
//! A [`Graph`] is `Sync`, and an [`Instance`] and a [`Scratch`] are `Send`, so any job system can play
//! a crowd. The `rayon` feature adds a `parallel` module that does so on rayon's threads.
//!
//! # Saving and debugging
//!
//! [`Instance::save`] and [`Instance::restore`] serve rollback and saved games. The `record` feature adds
//! `Recorder`, whose files the editor opens, and `link` adds `Link`, through which it attaches to a running game.
//!
//! # Stability
//!
//! Everything documented here keeps working in later versions, and so do exports, snapshots and recordings.
//! The `unstable-tools` feature opens the runtime's insides to the editor. Games should leave it off: what it
//! adds is hidden from these pages, and can change in any release.

// The editor's half of the runtime is unreachable without that feature. A build with it still finds dead code.
#![cfg_attr(not(feature = "unstable-tools"), allow(dead_code, unused_imports))]

mod clip;
mod error;
pub mod flee;
mod graph;
#[cfg(feature = "unstable-tools")]
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod inspect;
mod instance;
#[cfg(feature = "link")]
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod link;
mod load;
mod nodes;
#[cfg(feature = "record")]
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod record;
mod scene;
mod state;
mod tasks;

pub use clip::RootMotion;
pub use error::{InputError, LoadError, NameError, SnapshotError, SwapError};
pub use glam;
pub use graph::{Event, Graph, GraphSlot, Instance, Parameter, ParameterValue, PoseSlot, Socket, Trigger};
#[cfg(feature = "rayon")]
pub use instance::parallel;
pub use limber_format::recording::Detail;
pub use limber_format::snapshot::EventKind;
pub use limber_format::{Body, EventValue, Id, ParameterInfo, ParameterKind, Placement, Target, Value};
pub use limber_pose::{Backend, Pose, PoseDataError, Skeleton, Transform};
#[cfg(feature = "link")]
pub use link::Link;
#[cfg(feature = "record")]
pub use record::{Recorder, RecordingFile};
pub use scene::{SceneNode, SceneRig, Skin};
pub use tasks::{Drive, NewRagdoll, Physics, RagdollHandle, Scratch};

/// What the editor's compiler and debugger share with the runtime. It is not part of the stable API.
#[cfg(feature = "unstable-tools")]
#[doc(hidden)]
pub mod parts {
    pub use limber_format::clip::{ClipEvent, Curve, Marker, line_value};
    pub use limber_format::program::*;
    pub use limber_format::{
        BlendShapeDef, FORMAT_VERSION, FarDef, MatchIndexData, SocketDef, Stretch, chunk_checksum,
    };
    pub use limber_pose::matching::{Feature, FeatureIndex, Features, PATH_TIMES, PerFeature};
    pub use limber_pose::{ClipKeys, PoseDataError, Precision, RootTrack};

    pub use crate::clip::{Clip, MatchIndex};
    pub use crate::graph::trace::*;
    pub use crate::inspect::*;
    #[cfg(feature = "link")]
    pub use crate::link::parts::*;
    pub use crate::load::{Export, pack_keys, unpack_keys};
    #[cfg(feature = "record")]
    pub use crate::record::parts::*;
}

// A field that would tie one of these to a thread fails to compile here, and not in a game.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Graph>();
    crosses_threads::<Instance>();
    crosses_threads::<Scratch>();
};
