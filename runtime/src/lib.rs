//! Plays the animation graphs that the Limber editor exports.
//!
//! ```no_run
//! use std::sync::Arc;
//! use limber_runtime::glam::{Affine3A, Mat4};
//! use limber_runtime::{Detail, Graph, Instance, Scratch};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let graph = Arc::new(Graph::open("hero.limber")?); // Once, shared by every character.
//! let speed = graph.parameter::<f32>("speed")?;
//! let mut scratch = Scratch::new(graph.skeleton()); // One per thread.
//!
//! let mut hero = Instance::new(graph.clone()); // One per character.
//! let mut world = Affine3A::IDENTITY;
//! let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
//!
//! loop {
//!     hero.set(speed, 3.0)?;
//!     hero.update(1.0 / 60.0)?;
//!     world = world * hero.root_motion().to_affine();
//!     for event in hero.events() {
//!         println!("{:?} at weight {}", hero.name_of(event.id), event.weight);
//!     }
//!     if let Some(pose) = hero.pose(&mut scratch, Detail::Full) {
//!         pose.model_matrices(graph.skeleton(), &mut matrices);
//!     }
//! }
//! # }
//! ```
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

#[allow(missing_docs, reason = "only `parts` shows these types")]
mod clip;
mod clock;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod curves;
mod error;
mod event;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod export;
pub mod flee;
mod graph;
mod id;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod ik;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod inspect;
mod instance;
#[cfg(feature = "link")]
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod link;
mod motion;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod nodes;
#[cfg(feature = "rayon")]
pub mod parallel;
mod parameter;
mod physics;
mod plain;
mod pose;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod program;
mod random;
#[cfg(feature = "record")]
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod record;
mod reserved;
mod run;
mod snapshot;
mod sync;
mod target;
mod tasks;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod trace;
#[allow(missing_docs, reason = "only `parts` shows these types")]
mod values;

pub use error::{InputError, LoadError, NameError, SwapError};
pub use event::{Event, EventKind};
pub use glam;
pub use graph::{Graph, GraphSlot, PoseSlot};
pub use id::Id;
pub use instance::Instance;
#[cfg(feature = "link")]
pub use link::Link;
pub use motion::RootMotion;
pub use parameter::{Parameter, ParameterInfo, ParameterKind, ParameterValue, Trigger, Value};
pub use physics::{Body, Drive, NewRagdoll, Physics, Placement, RagdollHandle};
pub use pose::{Backend, Pose, Skeleton, Transform};
#[cfg(feature = "record")]
pub use record::{Recorder, RecordingFile};
pub use snapshot::SnapshotError;
pub use target::Target;
pub use tasks::{Detail, Scratch};

/// What the editor's compiler and debugger share with the runtime. It is not part of the stable API.
#[doc(hidden)]
pub mod parts {
    pub use crate::clip::{Clip, ClipEvent, Marker};
    pub use crate::curves::{Curve, CurveDef, line_value};
    pub use crate::export::{Export, FORMAT_VERSION};
    pub use crate::ik::defs::*;
    pub use crate::inspect::*;
    #[cfg(feature = "link")]
    pub use crate::link::parts::*;
    pub use crate::nodes::defs::*;
    pub use crate::pose::parts::*;
    pub use crate::program::*;
    #[cfg(feature = "record")]
    pub use crate::record::parts::*;
    pub use crate::trace::*;
    pub use crate::values::defs::*;
}

/// Times closer than this, in seconds, count as equal, so that rounding never costs a frame.
const TIME_TOLERANCE: f64 = 1e-5;

// A field that would tie one of these to a thread fails to compile here, and not in a game.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<Graph>();
    crosses_threads::<Instance>();
    crosses_threads::<Scratch>();
};
