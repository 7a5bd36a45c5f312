//! Eight joints at a time.
//!
//! [`Avx2`] is private and reaches a kernel only through [`Detected::run`], so none of its methods
//! can run on a processor without AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, MatrixBlock, Row, operators};

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Detected(());

impl Detected {
    #[inline]
    pub fn new() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub fn run(self, kernel: impl Kernel) {
        #[target_feature(enable = "avx2")]
        fn run_with_avx2(kernel: impl Kernel) {
            kernel.run::<Avx2>();
        }
        // SAFETY: `self` exists, so AVX2 was detected.
        unsafe { run_with_avx2(kernel) }
    }
}

#[derive(Clone, Copy)]
struct Avx2(__m256);

operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl Lanes for Avx2 {
    const PARTS: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: AVX2 was detected.
        Self(unsafe { _mm256_set1_ps(value) })
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], _part: usize) -> Self {
        // SAFETY: AVX2 was detected, and `row` holds the eight floats of this unaligned load.
        Self(unsafe { _mm256_loadu_ps(row.as_ptr()) })
    }

    #[inline(always)]
    fn load_u16(row: &[u16; LANES], _part: usize) -> Self {
        // SAFETY: AVX2 was detected, and `row` holds the sixteen bytes of this unaligned load.
        Self(unsafe { _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128(row.as_ptr().cast()))) })
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], _part: usize) {
        // SAFETY: AVX2 was detected, and `row` holds the eight floats of this unaligned store.
        unsafe { _mm256_storeu_ps(row.as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        // SAFETY: AVX2 was detected.
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        // SAFETY: AVX2 was detected.
        Self(unsafe { _mm256_xor_ps(self.0, _mm256_and_ps(sign.0, _mm256_set1_ps(-0.0))) })
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        // SAFETY: AVX2 was detected.
        Self(unsafe { _mm256_blendv_ps(otherwise.0, below.0, _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0)) })
    }

    #[inline(always)]
    fn compose(parent: &Mat4, [x, y, z, w]: &MatrixBlock, lane: usize) -> Mat4 {
        Mat4::from_cols(
            transform_column(parent, x, lane),
            transform_column(parent, y, lane),
            transform_column(parent, z, lane),
            transform_column(parent, w, lane) + parent.w_axis,
        )
    }
}

#[inline(always)]
fn transform_column(parent: &Mat4, [x, y, z]: &[Row; 3], lane: usize) -> Vec4 {
    x.0[lane] * parent.x_axis + y.0[lane] * parent.y_axis + z.0[lane] * parent.z_axis
}
