//! Properties that hold for seeded random graphs, inputs and damage.

mod allocations;
mod damage;
mod playback;
mod recordings;
mod scenes;
mod snapshots;
mod sockets;
