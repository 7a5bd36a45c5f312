//! Lets ozz-animation-rs 0.11 compile, unchanged, with Rust 1.95.
//!
//! Its `math` module calls the unstable `Mask::to_int`, which has been renamed `to_simd`. That module
//! also uses one macro of `static_assertions`, which nothing else here needs. This crate stands in
//! for that one, and its macro brings the old name into scope.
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
    ($left:expr, $right:expr) => {
        use $crate::ToInt as _;
        const _: () = assert!($left == $right);
    };
}
