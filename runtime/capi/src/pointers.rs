//! C's plain pointers as Rust values. Each function needs its pointer to be null, or valid for the length given.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Failure, LIMBER_ERROR_NULL, LIMBER_ERROR_SHORT_BUFFER, Outcome};

/// Refuses what Rust cannot make a reference of. `name` is the argument's.
pub(crate) fn check<T>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        return Err(Failure::new(LIMBER_ERROR_NULL, format_args!("`{name}` is null")));
    }
    if !pointer.is_aligned() {
        return Err(Failure::invalid(format_args!("`{name}` is not aligned to {} bytes", align_of::<T>())));
    }
    Ok(())
}

pub(crate) unsafe fn read<T: Copy>(pointer: *const T, name: &str) -> Outcome<T> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { pointer.read() })
}

/// Stores a call's result.
pub(crate) unsafe fn give<T>(out: *mut T, value: T) -> Outcome {
    check(out, "out")?;
    // SAFETY: as in `read`.
    unsafe { out.write(value) };
    Ok(())
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    check(pointer, name)?;
    // SAFETY: it is not null, and the caller vouches that it ends in a zero.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Failure::invalid(format_args!("`{name}` is not UTF-8: {text:?}")))
}

pub(crate) unsafe fn slice<'a, T>(pointer: *const T, length: usize, name: &str) -> Outcome<&'a [T]> {
    check_array(pointer, length, name)?;
    // SAFETY: as in `read`.
    Ok(unsafe { std::slice::from_raw_parts(pointer, length) })
}

/// The first `needed` places of a buffer that is to be filled.
pub(crate) unsafe fn room<'a, T>(
    out: *mut T,
    capacity: usize,
    needed: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    check_array(out, capacity, "out")?;
    if capacity < needed {
        let message = format_args!("`out` has room for {capacity}, and needs room for {needed}");
        return Err(Failure::new(LIMBER_ERROR_SHORT_BUFFER, message));
    }
    // SAFETY: as in `read`.
    Ok(unsafe { std::slice::from_raw_parts_mut(out.cast(), needed) })
}

/// Fills the start of a buffer, or nothing if it is too short.
pub(crate) unsafe fn fill<T>(
    out: *mut T,
    capacity: usize,
    items: impl ExactSizeIterator<Item: Into<T>>,
) -> Outcome {
    // SAFETY: the caller vouches for `out`.
    for (place, item) in unsafe { room(out, capacity, items.len()) }?.iter_mut().zip(items) {
        place.write(item.into());
    }
    Ok(())
}

/// Copies text, and a zero after it.
pub(crate) unsafe fn give_text(out: *mut c_char, capacity: usize, text: &str) -> Outcome {
    let bytes = (0..text.len() + 1).map(|at| text.as_bytes().get(at).copied().unwrap_or(0));
    // SAFETY: the caller vouches for `out`.
    unsafe { fill(out.cast::<u8>(), capacity, bytes) }
}

fn check_array<T>(pointer: *const T, length: usize, name: &str) -> Outcome {
    check(pointer, name)?;
    // A failed `ftell` gives -1, which arrives as a length like this.
    let too_long = |_| Failure::invalid(format_args!("`{name}` cannot have the length {length}"));
    std::alloc::Layout::array::<T>(length).map(drop).map_err(too_long)
}
