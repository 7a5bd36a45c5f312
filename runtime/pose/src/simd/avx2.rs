//! Eight joints at a time.
//!
//! [`Avx2`] is private and reaches a kernel only through [`Detected::run`], so none of its methods
//! can run on a processor without AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use glam::{Mat4, Vec4};

use super::{Kernel, LANES, Lanes, Matrices, Words, operators};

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
    type Whole = Self;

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
    fn load_words(words: Words<'_>, _part: usize) -> Self {
        let [low, high] = words.halves;
        // SAFETY: AVX2 was detected, and each half holds the sixteen bytes of its unaligned load.
        Self(unsafe {
            let bytes = _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast());
            let offsets = _mm256_set1_epi64x(i64::from_le_bytes(*words.offsets));
            let lanes = _mm256_setr_epi64x(
                0x0101_0101 << 32,
                0x0303_0303_0202_0202,
                0x0505_0505_0404_0404,
                0x0707_0707_0606_0606,
            );
            let places = _mm256_add_epi8(_mm256_shuffle_epi8(offsets, lanes), _mm256_set1_epi32(0x0302_0100));
            _mm256_castsi256_ps(_mm256_shuffle_epi8(bytes, places))
        })
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], _part: usize) -> Self {
        // SAFETY: AVX2 was detected, and `masks` holds the eight numbers of this unaligned load.
        Self(unsafe {
            let masks = _mm256_loadu_si256(masks.as_ptr().cast());
            _mm256_cvtepi32_ps(_mm256_and_si256(_mm256_castps_si256(self.0), masks))
        })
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
    fn below(self, limit: Self) -> u32 {
        // SAFETY: AVX2 was detected.
        unsafe { _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0)) as u32 }
    }

    #[inline(always)]
    fn matrix([x, y, z, w]: &Matrices<Self>, lane: usize) -> Mat4 {
        from_halves([two_columns(x, y, lane), two_columns(z, w, lane)])
    }

    #[inline(always)]
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
        // SAFETY: both types are sixteen floats, and any bits are valid for either.
        let [left, right] = unsafe { std::mem::transmute::<Mat4, [Avx2; 2]>(*local) };
        let ([left_xy, left_z], [right_xy, right_z]) = (terms(parent, left), terms(parent, right));
        // Adding negative zero changes no number, not even the sign of a zero.
        let offset = pair(Vec4::splat(-0.0), parent.w_axis);
        from_halves([left_xy + left_z, right_xy + (right_z + offset)])
    }
}

#[inline(always)]
fn from_halves(halves: [Avx2; 2]) -> Mat4 {
    // SAFETY: both types are sixteen floats, and any bits are valid for either.
    unsafe { std::mem::transmute::<[Avx2; 2], Mat4>(halves) }
}

/// For two columns, `x * parent.x_axis + y * parent.y_axis` and `z * parent.z_axis`.
#[inline(always)]
fn terms(parent: &Mat4, Avx2(columns): Avx2) -> [Avx2; 2] {
    // SAFETY: AVX2 was detected.
    let (x, y, z) = unsafe {
        (
            _mm256_permute_ps::<0x00>(columns),
            _mm256_permute_ps::<0x55>(columns),
            _mm256_permute_ps::<0xAA>(columns),
        )
    };
    let xy = Avx2(x) * pair(parent.x_axis, parent.x_axis) + Avx2(y) * pair(parent.y_axis, parent.y_axis);
    [xy, Avx2(z) * pair(parent.z_axis, parent.z_axis)]
}

/// One lane of two columns, side by side. Lanes share all but the last step.
#[inline(always)]
fn two_columns(low: &[Avx2; 3], high: &[Avx2; 3], lane: usize) -> Avx2 {
    let (x, y, z) =
        (quads(low[0], high[0], lane), quads(low[1], high[1], lane), quads(low[2], high[2], lane));
    // SAFETY: AVX2 was detected.
    Avx2(unsafe {
        match lane % 4 {
            0 => _mm256_shuffle_ps::<0x04>(_mm256_unpacklo_ps(x, y), z),
            1 => _mm256_shuffle_ps::<0x5E>(_mm256_unpacklo_ps(x, y), z),
            2 => _mm256_shuffle_ps::<0xA4>(_mm256_unpackhi_ps(x, y), z),
            _ => _mm256_shuffle_ps::<0xFE>(_mm256_unpackhi_ps(x, y), z),
        }
    })
}

/// The four lanes of `low` that `lane` is among, and then those of `high`.
#[inline(always)]
fn quads(low: Avx2, high: Avx2, lane: usize) -> __m256 {
    // SAFETY: AVX2 was detected.
    unsafe {
        match lane / 4 {
            0 => _mm256_permute2f128_ps::<0x20>(low.0, high.0),
            _ => _mm256_permute2f128_ps::<0x31>(low.0, high.0),
        }
    }
}

#[inline(always)]
fn pair(low: Vec4, high: Vec4) -> Avx2 {
    // SAFETY: AVX2 was detected.
    Avx2(unsafe { _mm256_set_m128(high.into(), low.into()) })
}
