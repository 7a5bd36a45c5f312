//! Four joints at a time. Every x86-64 processor has SSE2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::{Mat4, Vec4, Vec4Swizzles};

use super::{Kernel, LANES, Lanes, Matrices, operators};

const WIDTH: usize = 4;

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Sse2>();
}

#[derive(Clone, Copy)]
struct Sse2(__m128);

operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);

impl Lanes for Sse2 {
    const PARTS: usize = LANES / WIDTH;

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
    fn load_u16(row: &[u16; LANES], part: usize) -> Self {
        let values = &row[part * WIDTH..][..WIDTH];
        // SAFETY: `values` holds the eight bytes that are read, and the load needs no alignment.
        Self(unsafe {
            let packed = _mm_loadl_epi64(values.as_ptr().cast());
            _mm_cvtepi32_ps(_mm_unpacklo_epi16(packed, _mm_setzero_si128()))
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
    fn store_matrices([x, y, z, w]: Matrices<Self>, out: &mut [Mat4; LANES], part: usize) {
        let (x, y, z, w) = (transpose(x), transpose(y), transpose(z), transpose(w));
        for (lane, out) in out[part * WIDTH..][..WIDTH].iter_mut().enumerate() {
            *out = Mat4::from_cols(x[lane], y[lane], z[lane], w[lane]);
        }
    }

    #[inline(always)]
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
        // glam's `Vec4` is an SSE2 register on this architecture.
        let xy = |column: Vec4| column.xxxx() * parent.x_axis + column.yyyy() * parent.y_axis;
        let z = |column: Vec4| column.zzzz() * parent.z_axis;
        Mat4::from_cols(
            xy(local.x_axis) + z(local.x_axis),
            xy(local.y_axis) + z(local.y_axis),
            xy(local.z_axis) + z(local.z_axis),
            xy(local.w_axis) + (z(local.w_axis) + parent.w_axis),
        )
    }
}

/// One vector for each lane, with an unspecified fourth element.
#[inline(always)]
fn transpose([x, y, z]: [Sse2; 3]) -> [Vec4; WIDTH] {
    // SAFETY: SSE2 is part of x86-64.
    unsafe {
        let (low, high) = (_mm_unpacklo_ps(x.0, y.0), _mm_unpackhi_ps(x.0, y.0));
        [
            _mm_shuffle_ps::<0b00_00_01_00>(low, z.0).into(),
            _mm_shuffle_ps::<0b01_01_11_10>(low, z.0).into(),
            _mm_shuffle_ps::<0b10_10_01_00>(high, z.0).into(),
            _mm_shuffle_ps::<0b11_11_11_10>(high, z.0).into(),
        ]
    }
}
