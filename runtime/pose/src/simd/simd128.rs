//! Four joints at a time in WebAssembly. A module cannot ask what its engine has, so this is compiled only with
//! `-C target-feature=+simd128`.
#![allow(unsafe_code)]

use std::arch::wasm32::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, Matrices, Pair, Words, columns, operators};

const WIDTH: usize = 4;

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Simd128>();
}

#[derive(Clone, Copy)]
struct Simd128(v128);

operators!(Simd128: Add add f32x4_add, Sub sub f32x4_sub, Mul mul f32x4_mul, Div div f32x4_div);

impl From<Simd128> for Vec4 {
    #[inline(always)]
    fn from(values: Simd128) -> Self {
        values.0.into()
    }
}

impl Lanes for Simd128 {
    const PARTS: usize = LANES / WIDTH;
    type Whole = Pair<Self>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x4_splat(value))
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], part: usize) -> Self {
        let values = &row[part * WIDTH..][..WIDTH];
        // SAFETY: `values` holds the four floats that are read, and the load needs no alignment.
        Self(unsafe { v128_load(values.as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_words(words: Words<'_>, part: usize) -> Self {
        let offsets = u32x4_splat(u32::from_le_bytes(words.offsets.as_chunks().0[part]));
        let starts = i8x16_shuffle::<0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3>(offsets, offsets);
        // SAFETY: the half holds the sixteen bytes that are read, and the load needs no alignment.
        let bytes = unsafe { v128_load(words.halves[part].as_ptr().cast()) };
        Self(i8x16_swizzle(bytes, u8x16_add(starts, u32x4_splat(0x0302_0100))))
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], part: usize) -> Self {
        let masks = &masks[part * WIDTH..][..WIDTH];
        // SAFETY: `masks` holds the four numbers that are read, and the load needs no alignment.
        Self(f32x4_convert_i32x4(v128_and(self.0, unsafe { v128_load(masks.as_ptr().cast()) })))
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], part: usize) {
        let values = &mut row[part * WIDTH..][..WIDTH];
        // SAFETY: `values` holds the four floats that are written, and the store needs no alignment.
        unsafe { v128_store(values.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(f32x4_sqrt(self.0))
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        Self(v128_xor(self.0, v128_and(sign.0, f32x4_splat(-0.0))))
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        Self(v128_bitselect(below.0, otherwise.0, f32x4_lt(self.0, limit.0)))
    }

    #[inline(always)]
    fn below(self, limit: Self) -> u32 {
        i32x4_bitmask(f32x4_lt(self.0, limit.0)).into()
    }

    #[inline(always)]
    fn matrix(matrices: &Matrices<Self>, lane: usize) -> Mat4 {
        columns::matrix(matrices, lane)
    }

    #[inline(always)]
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
        columns::compose(parent, local)
    }
}
