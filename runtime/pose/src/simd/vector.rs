//! Vector arithmetic on several joints at once.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, Mat3A, Vec3A};

use super::Lanes;
use crate::block::{Block, LANES, Row};

/// One vector in each lane. Those of [`Row`]s lie in memory, where single lanes can be reached.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vectors<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

/// The lanes whose bits are set.
#[inline(always)]
pub(crate) fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    let rest = |bits: &u32| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    std::iter::successors((bits != 0).then_some(bits), rest)
        .map(|bits| bits.trailing_zeros() as usize % LANES)
}

impl Row {
    /// Into a register that holds a [whole](Lanes::Whole) row.
    #[inline(always)]
    pub fn load<W: Lanes>(&self) -> W {
        const { assert!(W::PARTS == 1) };
        W::load(&self.0, 0)
    }

    #[inline(always)]
    pub fn of<W: Lanes>(values: W) -> Self {
        const { assert!(W::PARTS == 1) };
        let mut row = Self::ZERO;
        values.store(&mut row.0, 0);
        row
    }
}

impl Vectors<Row> {
    #[inline(always)]
    pub fn load<W: Lanes>(&self) -> Vectors<W> {
        Vectors { x: self.x.load(), y: self.y.load(), z: self.z.load() }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [x, y, z]: [f32; 3]) {
        self.x.0[lane] = x;
        self.y.0[lane] = y;
        self.z.0[lane] = z;
    }
}

impl<L: Lanes> Vectors<L> {
    #[inline(always)]
    pub fn splat(vector: Vec3A) -> Self {
        Self { x: L::splat(vector.x), y: L::splat(vector.y), z: L::splat(vector.z) }
    }

    /// From the three rows that start at `row`.
    #[inline(always)]
    pub fn load_at(block: &Block, row: usize) -> Self {
        Self { x: block[row].load(), y: block[row + 1].load(), z: block[row + 2].load() }
    }

    #[inline(always)]
    pub fn store_at(self, block: &mut Block, row: usize) {
        Vectors { x: block[row], y: block[row + 1], z: block[row + 2] } = self.rows();
    }

    #[inline(always)]
    pub fn rows(self) -> Vectors<Row> {
        Vectors { x: Row::of(self.x), y: Row::of(self.y), z: Row::of(self.z) }
    }

    /// `self` in the lanes in which `value` is below `limit`.
    #[inline(always)]
    pub fn where_below(self, value: L, limit: L, otherwise: Self) -> Self {
        Self {
            x: value.if_below(limit, self.x, otherwise.x),
            y: value.if_below(limit, self.y, otherwise.y),
            z: value.if_below(limit, self.z, otherwise.z),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Axis by axis.
    #[inline(always)]
    pub fn scaled(self, by: Self) -> Self {
        Self { x: self.x * by.x, y: self.y * by.y, z: self.z * by.z }
    }

    #[inline(always)]
    pub fn mapped(self, by: &Mat3A) -> Self {
        Self::splat(by.x_axis) * self.x + Self::splat(by.y_axis) * self.y + Self::splat(by.z_axis) * self.z
    }

    /// As points.
    #[inline(always)]
    pub fn transformed(self, by: &Affine3A) -> Self {
        self.mapped(&by.matrix3) + Self::splat(by.translation)
    }
}

impl<L: Lanes> Add for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<L: Lanes> Sub for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<L: Lanes> Mul<L> for Vectors<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: L) -> Self {
        Self { x: self.x * by, y: self.y * by, z: self.z * by }
    }
}
