//! The states that a character is in.

use std::ffi::c_char;

use crate::graph::item;
use crate::instance::{LimberInstance, playing};
use crate::pointers::{give, give_text, text};
use crate::status::LimberStatus;

/// The number of current states: one for each machine that runs, but for those in a state that is being left. It is
/// for logs, and allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_state_count(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.states().len()))
}

/// Copies the path of one of those states, such as "Ground/Move", and a zero after it. The outermost comes first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_state(
    instance: *const LimberInstance,
    index: usize,
    out: *mut c_char,
    capacity: usize,
) -> LimberStatus {
    call!(give_text(out, capacity, item(&playing(instance)?.states(), index, "current state")?))
}

/// Whether one of those states has this path. It does not allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_is_in_state(
    instance: *const LimberInstance,
    path: *const c_char,
    out: *mut bool,
) -> LimberStatus {
    call!(give(out, playing(instance)?.is_in_state(text(path, "path")?)))
}
