//! Properties that hold for seeded random graphs, inputs and damage.

mod allocations;
mod damage;
mod playback;
mod recordings;
mod snapshots;
mod sockets;
