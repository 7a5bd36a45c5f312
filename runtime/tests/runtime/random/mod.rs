//! Properties that hold for seeded random graphs, inputs and damage.

pub mod allocations;
mod damage;
mod playback;
mod recordings;
mod scenes;
pub mod snapshots;
mod sockets;
