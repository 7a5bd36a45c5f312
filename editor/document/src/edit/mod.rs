//! Every way to change a document. A [`Transaction`] records how to undo what is done through it.

mod aim;
mod align;
mod blend_space;
mod clipboard;
mod conditions;
mod datasets;
mod first_graph;
mod fold;
mod globals;
mod guards;
mod history;
mod import;
mod layering;
mod machines;
mod made_clips;
mod masks;
mod ragdolls;
mod rekey;
mod removal;
mod rigging;
mod scene;
mod springs;
mod strafe;
mod subgraphs;
mod transaction;
mod wiring;

pub use self::aim::AimPose;
pub use self::align::Alignment;
pub use self::conditions::Condition;
pub use self::history::{History, Outcome};
pub use self::machines::NewState;
pub use self::ragdolls::Extent;
pub use self::strafe::StrafeClip;
pub use self::transaction::{Change, Refusal, Transaction};
pub use crate::reflect::Socket;
