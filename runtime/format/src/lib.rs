//! The stored forms of Limber as plain data: exports, snapshots and recordings.
//!
//! The types here are those of the current version. Each earlier version is frozen in a module of its own, with a
//! migration to the next, and reading applies those first. Nothing outside this crate knows of an earlier version,
//! and nothing writes one. The table in `tags/mod.rs` has the number and the version of every section, and the
//! number of every kind of node.
//!
//! What `limber-runtime` exports from here is stable, as are the files. The rest serves that crate and the editor,
//! and can change in any release.

mod blend_shape;
pub mod clip;
mod container;
mod encoding;
mod error;
mod event_values;
mod export;
mod far;
mod matching;
pub mod plain;
pub mod program;
pub mod recording;
pub mod snapshot;
mod socket;
mod tags;
mod v1;
mod value;

pub use blend_shape::BlendShapeDef;
pub use container::{Sections, chunk_checksum};
pub use error::Error;
pub use export::{Decoded, Export, Identity};
pub use far::FarDef;
pub use matching::{MatchIndexData, Stretch};
pub use plain::{Joint, Motion, Plain, Sink, SliceSink};
pub use socket::SocketDef;
pub use tags::{FORMAT_VERSION, Section};
pub use value::{Body, EventValue, Id, ParameterInfo, ParameterKind, Placement, Target, Value};
