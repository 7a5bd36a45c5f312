//! The objects that C holds pointers to. Each starts with a tag, so that one of another type is refused.
//!
//! A function that takes a handle needs it to be null, or to point to at least eight readable bytes. If it is one
//! of ours, it must not have been freed, nor be in use in a way that Rust's borrowing rules forbid.

use crate::pointers::{check, give};
use crate::status::{Failure, LIMBER_ERROR_WRONG_HANDLE, Outcome};

pub(crate) trait Object {
    const TAG: [u8; 8];
    /// What arguments of this type are called.
    const NAME: &'static str;
}

#[repr(C)]
struct Tagged<T> {
    tag: [u8; 8],
    object: T,
}

pub(crate) fn new<T: Object>(object: T) -> *mut T {
    Box::into_raw(Box::new(Tagged { tag: T::TAG, object })).cast()
}

/// Gives C a new object, or null if it cannot be made.
pub(crate) unsafe fn create<T: Object>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    // SAFETY: the caller vouches for `out`.
    unsafe {
        give(out, std::ptr::null_mut())?;
        give(out, new(make()?))
    }
}

unsafe fn tagged<T: Object>(handle: *const T) -> Outcome<*mut Tagged<T>> {
    let tag = handle.cast::<[u8; 8]>();
    check(tag, T::NAME)?;
    // SAFETY: it is not null, and the caller vouches for eight bytes.
    if unsafe { tag.read() } != T::TAG {
        let message = format_args!("what was passed as the {} is a handle of another type, or none", T::NAME);
        return Err(Failure::new(LIMBER_ERROR_WRONG_HANDLE, message));
    }
    Ok(handle.cast_mut().cast())
}

pub(crate) unsafe fn borrow<'a, T: Object>(handle: *const T) -> Outcome<&'a T> {
    // SAFETY: the tag shows that `new` made it for this type.
    unsafe { Ok(&(*tagged(handle)?).object) }
}

pub(crate) unsafe fn borrow_mut<'a, T: Object>(handle: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: as in `borrow`.
    unsafe { Ok(&mut (*tagged(handle)?).object) }
}

/// Null is allowed, as it is for C's `free`.
pub(crate) unsafe fn free<T: Object>(handle: *mut T) -> Outcome {
    if !handle.is_null() {
        // SAFETY: as in `borrow`, and `new` took it from a box.
        drop(unsafe { Box::from_raw(tagged(handle)?) });
    }
    Ok(())
}
