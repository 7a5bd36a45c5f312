//! The C API as a WebAssembly module. It adds the one thing that JavaScript lacks: memory to pass arguments in.

use std::alloc::Layout;

use limber_capi as _;

/// Enough for any type of the C API.
const ALIGNMENT: usize = 16;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), ALIGNMENT).ok()
}

/// A block of `size` bytes, or null if the memory cannot grow so far.
#[unsafe(no_mangle)]
pub extern "C" fn limber_web_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { std::alloc::alloc(layout) })
}

/// Frees a block.
///
/// # Safety
///
/// [`limber_web_allocate`] must have given `block` for this `size`, and it must not have been freed since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_web_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: the caller vouches that the block was allocated with this layout.
        unsafe { std::alloc::dealloc(block, layout) }
    }
}
