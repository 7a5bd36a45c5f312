//! Asking the processor for memory ahead of its use.
#![allow(unsafe_code)]

/// The bytes that a cache fetches at once.
#[doc(hidden)]
pub const CACHE_LINE: usize = 64;

/// Starts to fetch the line at an address, which need not be valid. It changes nothing.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
