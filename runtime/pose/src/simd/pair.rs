//! Two registers as one of twice the width, so that every back end can hold a whole row.

use std::ops::{Add, Div, Mul, Sub};

use super::{LANES, Lanes, Words};

#[derive(Clone, Copy)]
pub(crate) struct Pair<L>(L, L);

macro_rules! by_halves {
    ($($operator:ident $method:ident),+) => {$(
        impl<L: Lanes> $operator for Pair<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )+};
}
by_halves!(Add add, Sub sub, Mul mul, Div div);

impl<L: Lanes> Lanes for Pair<L> {
    const PARTS: usize = L::PARTS / 2;
    type Whole = L::Whole;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(L::splat(value), L::splat(value))
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], part: usize) -> Self {
        Self(L::load(row, 2 * part), L::load(row, 2 * part + 1))
    }

    #[inline(always)]
    fn load_words(words: Words<'_>, part: usize) -> Self {
        Self(L::load_words(words, 2 * part), L::load_words(words, 2 * part + 1))
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], part: usize) -> Self {
        Self(self.0.field(masks, 2 * part), self.1.field(masks, 2 * part + 1))
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], part: usize) {
        self.0.store(row, 2 * part);
        self.1.store(row, 2 * part + 1);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1.sqrt())
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        Self(self.0.flip_sign(sign.0), self.1.flip_sign(sign.1))
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        Self(self.0.if_below(limit.0, below.0, otherwise.0), self.1.if_below(limit.1, below.1, otherwise.1))
    }

    #[inline(always)]
    fn below(self, limit: Self) -> u32 {
        self.0.below(limit.0) | self.1.below(limit.1) << (LANES / L::PARTS)
    }

    #[inline(always)]
    fn matrix(locals: &super::Matrices<Self>, lane: usize) -> glam::Mat4 {
        let width = LANES / L::PARTS;
        let half = locals.map(|column| column.map(|pair| if lane < width { pair.0 } else { pair.1 }));
        L::matrix(&half, lane % width)
    }

    #[inline(always)]
    fn compose(parent: &glam::Mat4, local: &glam::Mat4) -> glam::Mat4 {
        L::compose(parent, local)
    }
}
