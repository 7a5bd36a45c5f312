//! Eight joints at a time.
//!
//! [`Avx2`] is private and reaches a kernel only through [`Detected::run`], so none of its methods
//! can run on a processor without AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, Matrices, operators};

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
    fn store_matrices([x, y, z, w]: Matrices<Self>, out: &mut [Mat4; LANES], _part: usize) {
        const LOW_HALVES: i32 = 0x20;
        const HIGH_HALVES: i32 = 0x31;
        let (low, high) = out.split_at_mut(LANES / 2);
        store_four(low, column_pairs::<LOW_HALVES>(x, y), column_pairs::<LOW_HALVES>(z, w));
        store_four(high, column_pairs::<HIGH_HALVES>(x, y), column_pairs::<HIGH_HALVES>(z, w));
    }

    #[inline(always)]
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
        let [left, right] = halves(local);
        let ([left_xy, left_z], [right_xy, right_z]) = (terms(parent, left), terms(parent, right));
        // Adding negative zero changes no number, not even the sign of a zero.
        let offset = pair(Vec4::splat(-0.0), parent.w_axis);
        from_halves([left_xy + left_z, right_xy + (right_z + offset)])
    }
}

/// Two columns of a matrix in each register.
#[inline(always)]
fn halves(matrix: &Mat4) -> [Avx2; 2] {
    // SAFETY: both types are sixteen floats, and any bits are valid for either.
    unsafe { std::mem::transmute(*matrix) }
}

#[inline(always)]
fn from_halves(halves: [Avx2; 2]) -> Mat4 {
    // SAFETY: both types are sixteen floats, and any bits are valid for either.
    unsafe { std::mem::transmute(halves) }
}

#[inline(always)]
fn store_four(out: &mut [Mat4], left: [Avx2; 4], right: [Avx2; 4]) {
    for (lane, out) in out.iter_mut().enumerate() {
        *out = from_halves([left[lane], right[lane]]);
    }
}

/// Two columns side by side, for each of the four joints that `HALVES` picks.
#[inline(always)]
fn column_pairs<const HALVES: i32>(first: [Avx2; 3], second: [Avx2; 3]) -> [Avx2; 4] {
    // SAFETY: AVX2 was detected.
    unsafe {
        let x = _mm256_permute2f128_ps::<HALVES>(first[0].0, second[0].0);
        let y = _mm256_permute2f128_ps::<HALVES>(first[1].0, second[1].0);
        let z = _mm256_permute2f128_ps::<HALVES>(first[2].0, second[2].0);
        let (low, high) = (_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y));
        [
            Avx2(_mm256_shuffle_ps::<0b00_00_01_00>(low, z)),
            Avx2(_mm256_shuffle_ps::<0b01_01_11_10>(low, z)),
            Avx2(_mm256_shuffle_ps::<0b10_10_01_00>(high, z)),
            Avx2(_mm256_shuffle_ps::<0b11_11_11_10>(high, z)),
        ]
    }
}

/// For two columns at once, `x * parent.x_axis + y * parent.y_axis` and `z * parent.z_axis`.
#[inline(always)]
fn terms(parent: &Mat4, columns: Avx2) -> [Avx2; 2] {
    // SAFETY: AVX2 was detected.
    unsafe {
        let x = Avx2(_mm256_permute_ps::<0x00>(columns.0)) * pair(parent.x_axis, parent.x_axis);
        let y = Avx2(_mm256_permute_ps::<0x55>(columns.0)) * pair(parent.y_axis, parent.y_axis);
        let z = Avx2(_mm256_permute_ps::<0xAA>(columns.0)) * pair(parent.z_axis, parent.z_axis);
        [x + y, z]
    }
}

#[inline(always)]
fn pair(low: Vec4, high: Vec4) -> Avx2 {
    // SAFETY: AVX2 was detected.
    Avx2(unsafe { _mm256_set_m128(high.into(), low.into()) })
}
