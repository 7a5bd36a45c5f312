//! The instruction sets that pose kernels run on.
//!
//! A back end offers only operations that IEEE 754 rounds exactly: no fused multiply-add and no
//! estimates. Kernels fix the order of those operations, so every back end gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod columns;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod pair;
pub mod prefetch;
mod quaternion;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod vector;
mod words;

use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

use glam::Mat4;

use self::pair::Pair;
use crate::block::LANES;
pub(crate) use quaternion::{DEGENERATE, Quaternions};
pub(crate) use vector::{Vectors, each_lane};
pub(crate) use words::Words;

/// The instruction set that does the work on poses. All give bit-identical results, and a value
/// exists only for one that this processor has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend(InstructionSet);

#[derive(Clone, Copy, PartialEq, Eq)]
enum InstructionSet {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Backend {
    /// The portable reference, which handles one joint at a time.
    pub const SCALAR: Self = Self(InstructionSet::Scalar);

    /// The fastest back end that this processor has.
    #[inline]
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::SCALAR)
    }

    /// Every back end that this processor has, fastest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            avx2::Detected::new().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            Some(InstructionSet::Sse2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(InstructionSet::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(InstructionSet::Simd128),
            Some(InstructionSet::Scalar),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// A short lower-case name, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            InstructionSet::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Sse2 => "sse2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            InstructionSet::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Simd128 => "simd128",
        }
    }

    #[inline]
    pub(crate) fn run(self, kernel: impl Kernel) {
        // The bits are the same, and a page should not download every kernel twice. Tests still compare the two.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if !cfg!(debug_assertions) {
            return simd128::run(kernel);
        }
        match self.0 {
            InstructionSet::Scalar => scalar::run(kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Sse2 => sse2::run(kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(detected) => detected.run(kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            InstructionSet::Neon => neon::run(kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::Simd128 => simd128::run(kernel),
        }
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A loop over blocks, written once for all back ends.
///
/// `run` and all that it calls must be `#[inline(always)]` functions, not closures: code that is not
/// inlined into the back end's entry point is compiled without that back end's instructions.
pub(crate) trait Kernel {
    fn run<L: Lanes>(self);
}

/// The upper three rows of one matrix in each lane, indexed by column and then by row.
pub(crate) type Matrices<L> = [[L; 3]; 4];

/// As many `f32`s as a register holds. A row is handled in `PARTS` such pieces.
pub(crate) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// How many values of this type make up a row.
    const PARTS: usize;
    /// As many of them as hold a row, for a kernel that cannot take it in pieces.
    type Whole: Lanes;

    fn splat(value: f32) -> Self;
    fn load(row: &[f32; LANES], part: usize) -> Self;
    /// Bits and not numbers, which only `field` can read.
    fn load_words(words: Words<'_>, part: usize) -> Self;
    /// The bits that each lane's mask selects, left where they are, as a signed whole number.
    fn field(self, masks: &[u32; LANES], part: usize) -> Self;
    fn store(self, row: &mut [f32; LANES], part: usize);
    fn sqrt(self) -> Self;
    /// Negates the lanes in which `sign` has its sign bit set.
    fn flip_sign(self, sign: Self) -> Self;
    /// `if self < limit { below } else { otherwise }`, in each lane.
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self;
    /// A bit for each lane in which `self < limit`.
    fn below(self, limit: Self) -> u32;

    /// One lane's matrix, with anything in its last row. It is quick only if `lane` is a constant.
    fn matrix(matrices: &Matrices<Self>, lane: usize) -> Mat4;
    /// `parent` times such a matrix. Each column is `(x * parent.x_axis + y * parent.y_axis) +
    /// z * parent.z_axis`, with `parent.w_axis` added to the `z` term of the last.
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4;
}

/// Implements the arithmetic operators of a register type with one intrinsic each.
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
macro_rules! operators {
    ($type:ident: $($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl std::ops::$operator for $type {
            type Output = Self;

            #[inline(always)]
            #[cfg_attr(target_arch = "wasm32", allow(unused_unsafe, reason = "its arithmetic is safe to call"))]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a register type is used only where its instruction set is present.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
use operators;
