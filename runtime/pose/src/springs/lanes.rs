//! Vectors and rotations of four bones at once. Each operation is exactly rounded and works lane by lane, so it gives
//! the same bits with any instruction set.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, BVec4A, Mat3A, Quat, Vec3A, Vec4};

pub(super) const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vectors {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rotations {
    pub axis: Vectors,
    pub w: Vec4,
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    let rest = |bits: &u32| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
    std::iter::successors((bits != 0).then_some(bits), rest)
        .map(|bits| bits.trailing_zeros() as usize % LANES)
}

impl Vectors {
    #[inline(always)]
    pub fn splat(vector: Vec3A) -> Self {
        Self { x: Vec4::splat(vector.x), y: Vec4::splat(vector.y), z: Vec4::splat(vector.z) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.as_ref()[lane], self.y.as_ref()[lane], self.z.as_ref()[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [x, y, z]: [f32; 3]) {
        self.x.as_mut()[lane] = x;
        self.y.as_mut()[lane] = y;
        self.z.as_mut()[lane] = z;
    }

    #[inline(always)]
    pub fn select(mask: BVec4A, yes: Self, no: Self) -> Self {
        let pick = |yes, no| Vec4::select(mask, yes, no);
        Self { x: pick(yes.x, no.x), y: pick(yes.y, no.y), z: pick(yes.z, no.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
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

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<Vec4> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: Vec4) -> Self {
        Self { x: self.x * by, y: self.y * by, z: self.z * by }
    }
}

impl Rotations {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Quat {
        Quat::from_vec4(self.axis.get(lane).extend(self.w.as_ref()[lane]))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, rotation: Quat) {
        self.axis.set(lane, rotation.xyz().to_array());
        self.w.as_mut()[lane] = rotation.w;
    }

    /// The shortest turns from unit vectors to others. They are not normalised.
    #[inline(always)]
    pub fn between(from: Vectors, to: Vectors) -> Self {
        let mut turns = Self { axis: from.cross(to), w: Vec4::ONE + from.dot(to) };
        for opposite in each_lane(turns.w.cmplt(Vec4::splat(1e-6)).bitmask()) {
            turns.axis.set(opposite, from.get(opposite).any_orthonormal_vector().to_array());
        }
        turns
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: -self.w, ..self }
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let factor = Vec4::ONE / (self.axis.dot(self.axis) + self.w * self.w).sqrt();
        Self { axis: self.axis * factor, w: self.w * factor }
    }
}

impl Mul for Rotations {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            axis: other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis),
            w: self.w * other.w - self.axis.dot(other.axis),
        }
    }
}

impl Mul<Vectors> for Rotations {
    type Output = Vectors;

    #[inline(always)]
    fn mul(self, vectors: Vectors) -> Vectors {
        let across = self.axis.cross(vectors);
        let twice = across + across;
        vectors + twice * self.w + self.axis.cross(twice)
    }
}
