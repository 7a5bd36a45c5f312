//! The C API of the Limber runtime. `include/limber.h` is generated from this crate, and the doc comments of
//! what it exports are written for that header.
//!
//! To grow the API, add a function or a constant and raise [`LIMBER_API_VERSION`]. Never change a signature,
//! a number or a struct.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header gives one contract for every function")]

#[macro_use]
mod status;

mod crowd;
mod debugging;
mod graph;
mod handle;
mod instance;
mod math;
mod names;
mod parameters;
mod physics;
mod pointers;
mod pose;
mod results;
mod rig;
mod skin;
mod slots;
mod snapshot;
mod socket;
mod states;
mod target;

use std::ffi::c_char;

pub use self::crowd::*;
pub use self::debugging::*;
pub use self::graph::*;
pub use self::instance::*;
pub use self::math::*;
pub use self::names::*;
pub use self::parameters::*;
pub use self::physics::*;
pub use self::pose::*;
pub use self::results::*;
pub use self::rig::*;
pub use self::skin::*;
pub use self::slots::*;
pub use self::snapshot::*;
pub use self::socket::*;
pub use self::states::*;
pub use self::status::*;
pub use self::target::*;

/// Rises whenever this header gains something.
pub const LIMBER_API_VERSION: u32 = 2;

/// The `LIMBER_API_VERSION` of the library. It serves any header whose number is not greater.
#[unsafe(no_mangle)]
pub extern "C" fn limber_api_version() -> u32 {
    LIMBER_API_VERSION
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn limber_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
