//! Mixing poses joint by joint, in each joint's parent's space.

mod inertial;
mod slerp;

pub use self::inertial::{Momentum, momentum};
use crate::block::Bones;
use crate::block::{Block, CHANNELS, LANES, SCALE, TRANSLATION};
use crate::simd::{Kernel, Lanes, Quaternions};
use crate::{Backend, Pose};

impl Pose {
    /// Moves towards `other` by `weight`, from 0 to 1. Rotations take the shorter arc and come out
    /// normalised. A normalised joint with no weight keeps its value exactly.
    ///
    /// `mask` holds a factor of `weight` for each joint, padded to a multiple of eight.
    ///
    /// # Panics
    /// If the poses differ in length, or the mask is too short.
    #[doc(hidden)]
    #[inline]
    pub fn blend(&mut self, backend: Backend, other: &Pose, weight: f32, mask: Option<&[f32]>) {
        backend.run(Blend(Operands::new(self, other, weight, mask)));
    }

    /// Applies `weight` of an additive pose: its rotation in the joint's own space, its translation
    /// as an offset and its scale as a factor. Rotations come out normalised.
    ///
    /// # Panics
    /// As [`Pose::blend`].
    #[doc(hidden)]
    pub fn add(&mut self, backend: Backend, difference: &Pose, weight: f32, mask: Option<&[f32]>) {
        backend.run(Add(Operands::new(self, difference, weight, mask)));
    }

    /// Scales every rotation to unit length. A zero quaternion becomes the identity.
    #[doc(hidden)]
    pub fn normalize(&mut self, backend: Backend) {
        let (blocks, bones) = self.parts_mut();
        backend.run(Normalize(blocks, bones));
    }
}

struct Operands<'a> {
    target: &'a mut [Block],
    target_bones: &'a mut [Bones],
    other: &'a [Block],
    other_bones: &'a [Bones],
    weights: Weights<'a>,
}

impl<'a> Operands<'a> {
    #[inline(always)]
    fn new(target: &'a mut Pose, other: &'a Pose, weight: f32, mask: Option<&'a [f32]>) -> Self {
        assert_eq!(target.len(), other.len(), "the poses differ in their number of joints");
        let mask = mask.map(|mask| mask.as_chunks().0);
        assert!(
            mask.is_none_or(|mask| mask.len() >= other.blocks().len()),
            "a mask needs a weight for each joint, padded to a multiple of {LANES}"
        );
        let ((target, target_bones), weights) = (target.parts_mut(), Weights { weight, mask });
        Self { target, target_bones, other: other.blocks(), other_bones: other.bones(), weights }
    }
}

struct Weights<'a> {
    weight: f32,
    mask: Option<&'a [[f32; LANES]]>,
}

impl Weights<'_> {
    #[inline(always)]
    fn load<L: Lanes>(&self, block: usize, part: usize) -> L {
        match self.mask {
            Some(mask) => L::splat(self.weight) * L::load(&mask[block], part),
            None => L::splat(self.weight),
        }
    }
}

struct Blend<'a>(Operands<'a>);

impl Kernel for Blend<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Operands { target, target_bones, other, other_bones, weights } = self.0;
        let blocks = target.iter_mut().zip(other).zip(target_bones.iter_mut().zip(other_bones));
        for (block, ((target, other), (bones, &other_bones))) in blocks.enumerate() {
            let only_turns = bones.matches(other_bones);
            if only_turns && bones.is_skipped() {
                continue;
            }
            for part in 0..L::PARTS {
                let weight: L = weights.load(block, part);
                let rotation = Quaternions::load(target, part).lerp(Quaternions::load(other, part), weight);
                rotation.store(target, part);
                if only_turns {
                    continue;
                }
                *bones = Bones::UNKNOWN;
                for channel in TRANSLATION..CHANNELS {
                    let (from, to) = (L::load(&target[channel].0, part), L::load(&other[channel].0, part));
                    (from + (to - from) * weight).store(&mut target[channel].0, part);
                }
            }
        }
        // Two short chains of dependent instructions overlap better than one long one.
        Normalize(target, target_bones).run::<L>();
    }
}

struct Add<'a>(Operands<'a>);

impl Kernel for Add<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Operands { target, target_bones, other, other_bones, weights } = self.0;
        let one = L::splat(1.0);
        let blocks = target.iter_mut().zip(other).zip(target_bones.iter_mut().zip(other_bones));
        for (block, ((target, difference), (bones, &difference_bones))) in blocks.enumerate() {
            if difference_bones.is_skipped() {
                continue;
            }
            for part in 0..L::PARTS {
                let weight: L = weights.load(block, part);
                let turn = Quaternions::load(difference, part).share(weight);
                Quaternions::load(target, part).times(turn).store(target, part);
                if difference_bones == Bones::IDENTITY {
                    continue;
                }
                *bones = Bones::UNKNOWN;
                for channel in TRANSLATION..SCALE {
                    let offset = L::load(&difference[channel].0, part) * weight;
                    (L::load(&target[channel].0, part) + offset).store(&mut target[channel].0, part);
                }
                for channel in SCALE..CHANNELS {
                    let factor = one + (L::load(&difference[channel].0, part) - one) * weight;
                    (L::load(&target[channel].0, part) * factor).store(&mut target[channel].0, part);
                }
            }
        }
        Normalize(target, target_bones).run::<L>();
    }
}

struct Normalize<'a>(&'a mut [Block], &'a [Bones]);

impl Kernel for Normalize<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (block, bones) in self.0.iter_mut().zip(self.1) {
            if bones.is_skipped() {
                continue;
            }
            for part in 0..L::PARTS {
                Quaternions::<L>::load(block, part).normalized().store(block, part);
            }
        }
    }
}
