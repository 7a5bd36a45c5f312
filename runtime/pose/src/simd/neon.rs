//! Four joints at a time on 64-bit Arm. This module is compiled only for targets that have NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, Matrices, Pair, Words, columns, operators};

const WIDTH: usize = 4;

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Neon>();
}

#[derive(Clone, Copy)]
struct Neon(float32x4_t);

operators!(Neon: Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);

impl From<Neon> for Vec4 {
    #[inline(always)]
    fn from(values: Neon) -> Self {
        let mut lanes = [0.0; WIDTH];
        // SAFETY: NEON is present, and `lanes` holds the four floats that are written.
        unsafe { vst1q_f32(lanes.as_mut_ptr(), values.0) };
        Self::from_array(lanes)
    }
}

impl Lanes for Neon {
    const PARTS: usize = LANES / WIDTH;
    type Whole = Pair<Self>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: NEON is present.
        Self(unsafe { vdupq_n_f32(value) })
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], part: usize) -> Self {
        let values = &row[part * WIDTH..][..WIDTH];
        // SAFETY: NEON is present, and `values` holds the four floats that are read.
        Self(unsafe { vld1q_f32(values.as_ptr()) })
    }

    #[inline(always)]
    fn load_words(words: Words<'_>, part: usize) -> Self {
        let offsets = u32::from_le_bytes(words.offsets.as_chunks().0[part]);
        let lanes: [u8; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        // SAFETY: NEON is present, and `lanes` and the half each hold the sixteen bytes that are read.
        Self(unsafe {
            let starts = vqtbl1q_u8(vreinterpretq_u8_u32(vdupq_n_u32(offsets)), vld1q_u8(lanes.as_ptr()));
            let places = vaddq_u8(starts, vreinterpretq_u8_u32(vdupq_n_u32(0x0302_0100)));
            vreinterpretq_f32_u8(vqtbl1q_u8(vld1q_u8(words.halves[part].as_ptr()), places))
        })
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], part: usize) -> Self {
        let masks = &masks[part * WIDTH..][..WIDTH];
        // SAFETY: NEON is present, and `masks` holds the four numbers that are read.
        Self(unsafe {
            let bits = vandq_u32(vreinterpretq_u32_f32(self.0), vld1q_u32(masks.as_ptr()));
            vcvtq_f32_s32(vreinterpretq_s32_u32(bits))
        })
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], part: usize) {
        let values = &mut row[part * WIDTH..][..WIDTH];
        // SAFETY: NEON is present, and `values` holds the four floats that are written.
        unsafe { vst1q_f32(values.as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: NEON is present.
        Self(unsafe { vsqrtq_f32(self.0) })
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        // SAFETY: NEON is present.
        Self(unsafe {
            let signs = vandq_u32(vreinterpretq_u32_f32(sign.0), vdupq_n_u32(1 << 31));
            vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(self.0), signs))
        })
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        // SAFETY: NEON is present.
        Self(unsafe { vbslq_f32(vcltq_f32(self.0, limit.0), below.0, otherwise.0) })
    }

    #[inline(always)]
    fn below(self, limit: Self) -> u32 {
        let bits = [1, 2, 4, 8];
        // SAFETY: NEON is present, and `bits` holds the four numbers that are read.
        unsafe { vaddvq_u32(vandq_u32(vcltq_f32(self.0, limit.0), vld1q_u32(bits.as_ptr()))) }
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
