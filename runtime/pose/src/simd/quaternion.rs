//! Quaternion arithmetic on several joints at once.

use super::{Lanes, Vectors};
use crate::block::{Block, ROTATION, UNIT_TOLERANCE};

/// A quaternion with a smaller squared length has no direction, and stands for the identity.
pub(crate) const DEGENERATE: f32 = 1e-12;

/// One quaternion in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Quaternions<L> {
    pub x: L,
    pub y: L,
    pub z: L,
    pub w: L,
}

impl<L: Lanes> Quaternions<L> {
    #[inline(always)]
    pub fn load(block: &Block, part: usize) -> Self {
        Self {
            x: L::load(&block[ROTATION].0, part),
            y: L::load(&block[ROTATION + 1].0, part),
            z: L::load(&block[ROTATION + 2].0, part),
            w: L::load(&block[ROTATION + 3].0, part),
        }
    }

    #[inline(always)]
    pub fn store(self, block: &mut Block, part: usize) {
        self.x.store(&mut block[ROTATION].0, part);
        self.y.store(&mut block[ROTATION + 1].0, part);
        self.z.store(&mut block[ROTATION + 2].0, part);
        self.w.store(&mut block[ROTATION + 3].0, part);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        (self.x * other.x + self.y * other.y) + (self.z * other.z + self.w * other.w)
    }

    /// Interpolates along the shorter arc, without normalising.
    #[inline(always)]
    pub fn lerp(self, other: Self, weight: L) -> Self {
        self.weighted(L::splat(1.0) - weight, other, weight.flip_sign(self.dot(other)))
    }

    /// `self * keep + other * take`.
    #[inline(always)]
    pub fn weighted(self, keep: L, other: Self, take: L) -> Self {
        Self {
            x: self.x * keep + other.x * take,
            y: self.y * keep + other.y * take,
            z: self.z * keep + other.z * take,
            w: self.w * keep + other.w * take,
        }
    }

    /// Interpolates from the identity along the shorter arc, without normalising.
    #[inline(always)]
    pub fn share(self, weight: L) -> Self {
        let (keep, take) = (L::splat(1.0) - weight, weight.flip_sign(self.w));
        Self { x: self.x * take, y: self.y * take, z: self.z * take, w: keep + self.w * take }
    }

    /// Scales to unit length. A quaternion that already has it keeps its bits, so that joints which
    /// a mask leaves out do not drift.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let (zero, one, degenerate) = (L::splat(0.0), L::splat(1.0), L::splat(DEGENERATE));
        let length_squared = self.dot(self);
        let excess = length_squared - one;
        // The root and the division do not wait for each other, as they would in `1 / sqrt`.
        let factor = length_squared.sqrt() * (one / length_squared);
        let factor = excess.flip_sign(excess).if_below(L::splat(UNIT_TOLERANCE), one, factor);
        let factor = length_squared.if_below(degenerate, zero, factor);
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
            w: length_squared.if_below(degenerate, one, self.w * factor),
        }
    }

    /// Nearly undoes the shortening that interpolation causes, which would count as a lower weight in
    /// a blend. It is one Newton step, and needs no root. One of unit length keeps its bits.
    #[inline(always)]
    pub fn lengthened(self) -> Self {
        let (one, length_squared) = (L::splat(1.0), self.dot(self));
        let step = L::splat(1.5) - L::splat(0.5) * length_squared;
        let factor = length_squared.if_below(L::splat(1.0 - UNIT_TOLERANCE), step, one);
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor, w: self.w * factor }
    }

    #[inline(always)]
    pub fn new(Vectors { x, y, z }: Vectors<L>, w: L) -> Self {
        Self { x, y, z, w }
    }

    /// The same turn, negated in the lanes in which `sign` is negative.
    #[inline(always)]
    pub fn flip_sign(self, sign: L) -> Self {
        let Self { x, y, z, w } = self;
        Self { x: x.flip_sign(sign), y: y.flip_sign(sign), z: z.flip_sign(sign), w: w.flip_sign(sign) }
    }

    /// The opposite turn, for one of unit length.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: self.w.flip_sign(L::splat(-1.0)), ..self }
    }

    #[inline(always)]
    pub fn rotate(self, vectors: Vectors<L>) -> Vectors<L> {
        let axis = Vectors { x: self.x, y: self.y, z: self.z };
        let across = axis.cross(vectors);
        let twice = across + across;
        vectors + twice * self.w + axis.cross(twice)
    }

    /// `self * other`: turns by `other` in the space that `self` gives.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self {
            x: (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
            y: (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
            z: (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
            w: (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
        }
    }
}
