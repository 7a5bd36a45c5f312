//! The debugger's logic: recordings, their replays, the reasons for decisions, graph tests and exploring.
//!
//! A [`Recording`] holds only inputs and a few checkpoints. Everything else comes from playing it again through
//! the runtime, which gives the same bits.

mod baking;
mod bench;
mod chart;
mod controller;
mod coverage;
pub mod explore;
mod gauges;
mod headless;
mod history;
mod lanes;
mod monitor;
mod naming;
mod playhead;
mod reasons;
mod recording;
mod replay;
mod script;
pub mod test;
mod why;
mod wording;

pub use self::baking::Bake;
pub use self::bench::Bench;
pub use self::controller::{CharacterController, Steer};
pub use self::coverage::{CoveredCell, CoveredFrame, CoveredTake, MatchCoverage};
pub use self::gauges::Gauges;
pub use self::headless::{HeadlessCharacter, Simulation};
pub use self::history::{History, present_graphs};
pub use self::lanes::{Curve, EventLane, GuestLanes, Lanes, MachineLane, Span};
pub use self::naming::{find_state, place_title, state_path};
pub use self::playhead::Playhead;
pub use self::reasons::Outcome;
pub use self::recording::Recording;
pub use self::replay::Replay;
pub use self::why::{Inquiry, Verdict, has_reasons};
pub use self::wording::{carried_text, number, value_text};

/// The number of a frame in a recording. The first is 0, and keeps its number when older ones are forgotten.
pub type FrameIx = usize;
