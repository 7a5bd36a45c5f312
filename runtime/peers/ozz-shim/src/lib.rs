//! Lets ozz-animation-rs 0.11 compile, unchanged, with Rust 1.95.
//!
//! Its `math` module calls the unstable `Mask::to_int`, which has been renamed `to_simd`. That module
//! also uses `const_assert_eq!` of `static_assertions`. This crate stands in for that one, and its
//! macro brings the old name into scope. The other macros are those that `compact_str` uses.
#![feature(portable_simd)]

use std::simd::{i32x4, mask32x4};

pub trait ToInt {
    fn to_int(self) -> i32x4;
}

impl ToInt for mask32x4 {
    #[inline(always)]
    fn to_int(self) -> i32x4 {
        self.to_simd()
    }
}

#[macro_export]
macro_rules! const_assert_eq {
    ($left:expr, $right:expr $(,)?) => {
        use $crate::ToInt as _;
        const _: () = assert!($left == $right);
    };
}

#[macro_export]
macro_rules! assert_eq_size {
    ($first:ty $(, $other:ty)+ $(,)?) => {
        $(const _: () = assert!(size_of::<$first>() == size_of::<$other>());)+
    };
}

#[macro_export]
macro_rules! assert_eq_align {
    ($first:ty $(, $other:ty)+ $(,)?) => {
        $(const _: () = assert!(align_of::<$first>() == align_of::<$other>());)+
    };
}

#[macro_export]
macro_rules! const_assert {
    ($condition:expr $(,)?) => {
        const _: () = assert!($condition);
    };
}
