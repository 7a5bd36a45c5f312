//! Four joints at a time. Every x86-64 processor has SSE2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, Matrices, Pair, Words, columns, operators};

const WIDTH: usize = 4;

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Sse2>();
}

#[derive(Clone, Copy)]
struct Sse2(__m128);

operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);

impl From<Sse2> for Vec4 {
    #[inline(always)]
    fn from(values: Sse2) -> Self {
        values.0.into()
    }
}

impl Lanes for Sse2 {
    const PARTS: usize = LANES / WIDTH;
    type Whole = Pair<Self>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        Self(unsafe { _mm_set1_ps(value) })
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], part: usize) -> Self {
        let values = &row[part * WIDTH..][..WIDTH];
        // SAFETY: `values` holds the four floats that are read, and the load needs no alignment.
        Self(unsafe { _mm_loadu_ps(values.as_ptr()) })
    }

    #[inline(always)]
    fn load_words(words: Words<'_>, part: usize) -> Self {
        let word = |lane: usize| words.unless_zero(part * WIDTH + lane) as i32;
        let offsets = i32::from_le_bytes(words.offsets.as_chunks().0[part]);
        // SAFETY: SSE2 is part of x86-64.
        Self(unsafe {
            // Of the offsets, only that of a zero has its highest bit set.
            let is_zero = _mm_cmplt_epi8(_mm_cvtsi32_si128(offsets), _mm_setzero_si128());
            let is_zero = _mm_unpacklo_epi8(is_zero, is_zero);
            let words = _mm_setr_epi32(word(0), word(1), word(2), word(3));
            _mm_castsi128_ps(_mm_andnot_si128(_mm_unpacklo_epi16(is_zero, is_zero), words))
        })
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], part: usize) -> Self {
        let masks = &masks[part * WIDTH..][..WIDTH];
        // SAFETY: `masks` holds the sixteen bytes that are read, and the load needs no alignment.
        Self(unsafe {
            _mm_cvtepi32_ps(_mm_and_si128(_mm_castps_si128(self.0), _mm_loadu_si128(masks.as_ptr().cast())))
        })
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], part: usize) {
        let values = &mut row[part * WIDTH..][..WIDTH];
        // SAFETY: `values` holds the four floats that are written, and the store needs no alignment.
        unsafe { _mm_storeu_ps(values.as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        Self(unsafe { _mm_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        Self(unsafe { _mm_xor_ps(self.0, _mm_and_ps(sign.0, _mm_set1_ps(-0.0))) })
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        Self(unsafe {
            let mask = _mm_cmplt_ps(self.0, limit.0);
            _mm_or_ps(_mm_and_ps(mask, below.0), _mm_andnot_ps(mask, otherwise.0))
        })
    }

    #[inline(always)]
    fn below(self, limit: Self) -> u32 {
        // SAFETY: SSE2 is part of x86-64.
        unsafe { _mm_movemask_ps(_mm_cmplt_ps(self.0, limit.0)) as u32 }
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
