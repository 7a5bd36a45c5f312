//! Tests of the C API, most of them written in C.

mod header;
#[cfg(unix)]
mod hero;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod skinning;
#[cfg(unix)]
mod sockets;
#[cfg(unix)]
mod support;
