//! Mixing poses joint by joint, in each joint's parent's space.

mod inertial;
mod slerp;

pub use self::inertial::{Momentum, momentum};
use crate::block::{Block, BlockSet, CHANNELS, Contents, Digest, LANES, SCALE, TRANSLATION};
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
        self.blend_blocks(BlockSet::ALL, backend, other, weight, mask);
    }

    /// The same, but it leaves the other blocks as they are.
    #[doc(hidden)]
    #[inline]
    pub fn blend_blocks(
        &mut self,
        wanted: BlockSet,
        backend: Backend,
        other: &Pose,
        weight: f32,
        mask: Option<&[f32]>,
    ) {
        backend.run(Blend(Operands { wanted, target: self, other, weight, mask }));
    }

    /// Applies `weight` of an additive pose: its rotation in the joint's own space, its translation
    /// as an offset and its scale as a factor. Rotations come out normalised.
    ///
    /// # Panics
    /// As [`Pose::blend`].
    #[doc(hidden)]
    pub fn add(&mut self, backend: Backend, difference: &Pose, weight: f32, mask: Option<&[f32]>) {
        self.add_blocks(BlockSet::ALL, backend, difference, weight, mask);
    }

    /// The same, but it leaves the other blocks as they are.
    #[doc(hidden)]
    #[inline]
    pub fn add_blocks(
        &mut self,
        wanted: BlockSet,
        backend: Backend,
        difference: &Pose,
        weight: f32,
        mask: Option<&[f32]>,
    ) {
        backend.run(Add(Operands { wanted, target: self, other: difference, weight, mask }));
    }

    /// Scales every rotation to unit length. A zero quaternion becomes the identity.
    #[doc(hidden)]
    pub fn normalize(&mut self, backend: Backend) {
        self.normalize_blocks(BlockSet::ALL, backend);
    }

    /// The same, but it leaves the other blocks as they are.
    #[doc(hidden)]
    #[inline]
    pub fn normalize_blocks(&mut self, wanted: BlockSet, backend: Backend) {
        backend.run(Normalize { wanted, pose: self });
    }
}

struct Operands<'a> {
    wanted: BlockSet,
    target: &'a mut Pose,
    other: &'a Pose,
    weight: f32,
    mask: Option<&'a [f32]>,
}

/// How two poses are combined.
trait Mixing {
    /// Whether rows with the second digest leave those with the first as they are.
    fn keeps(target: Digest, other: Digest) -> bool;
    /// It need not normalise.
    fn rotation<L: Lanes>(target: Quaternions<L>, other: Quaternions<L>, weight: L) -> Quaternions<L>;
    fn translation<L: Lanes>(target: L, other: L, weight: L) -> L;
    fn scale<L: Lanes>(target: L, other: L, weight: L) -> L;
}

impl Operands<'_> {
    #[inline(always)]
    fn mix<M: Mixing, L: Lanes>(self) {
        let Self { wanted, target, other, weight, mask } = self;
        assert_eq!(target.len(), other.len(), "the poses differ in their number of joints");
        let mask: Option<&[[f32; LANES]]> = mask.map(|mask| mask.as_chunks().0);
        assert!(
            mask.is_none_or(|mask| mask.len() >= other.blocks().len()),
            "a mask needs a weight for each joint, padded to a multiple of {LANES}"
        );
        let (blocks, contents) = target.parts_mut();
        let mut left = wanted;
        let others = other.blocks().iter().zip(other.contents());
        for (index, ((block, known), (other, theirs))) in
            blocks.iter_mut().zip(contents).zip(others).enumerate()
        {
            if left.pop_first() {
                mix_block::<M, L>(block, known, other, *theirs, weight, mask.map(|mask| &mask[index]));
            }
        }
        // Two short chains of dependent instructions overlap better than one long one.
        Normalize { wanted, pose: target }.run::<L>();
    }
}

#[inline(always)]
fn mix_block<M: Mixing, L: Lanes>(
    block: &mut Block,
    known: &mut Contents,
    other: &Block,
    theirs: Contents,
    weight: f32,
    mask: Option<&[f32; LANES]>,
) {
    if !M::keeps(known.turns, theirs.turns) {
        known.turns = Digest::UNKNOWN;
        for part in 0..L::PARTS {
            let (from, to) = (Quaternions::<L>::load(block, part), Quaternions::load(other, part));
            M::rotation(from, to, masked(weight, mask, part)).store(block, part);
        }
    }
    if !M::keeps(known.bones, theirs.bones) {
        known.bones = Digest::UNKNOWN;
        for part in 0..L::PARTS {
            let weight: L = masked(weight, mask, part);
            for row in TRANSLATION..CHANNELS {
                let (from, to) = (L::load(&block[row].0, part), L::load(&other[row].0, part));
                let mixed =
                    if row < SCALE { M::translation(from, to, weight) } else { M::scale(from, to, weight) };
                mixed.store(&mut block[row].0, part);
            }
        }
    }
}

#[inline(always)]
fn masked<L: Lanes>(weight: f32, mask: Option<&[f32; LANES]>, part: usize) -> L {
    match mask {
        Some(mask) => L::splat(weight) * L::load(mask, part),
        None => L::splat(weight),
    }
}

struct Blend<'a>(Operands<'a>);

impl Mixing for Blend<'_> {
    #[inline(always)]
    fn keeps(target: Digest, other: Digest) -> bool {
        target.matches(other)
    }

    #[inline(always)]
    fn rotation<L: Lanes>(target: Quaternions<L>, other: Quaternions<L>, weight: L) -> Quaternions<L> {
        target.lerp(other, weight)
    }

    #[inline(always)]
    fn translation<L: Lanes>(target: L, other: L, weight: L) -> L {
        target + (other - target) * weight
    }

    #[inline(always)]
    fn scale<L: Lanes>(target: L, other: L, weight: L) -> L {
        Self::translation(target, other, weight)
    }
}

impl Kernel for Blend<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.0.mix::<Self, L>();
    }
}

struct Add<'a>(Operands<'a>);

impl Mixing for Add<'_> {
    #[inline(always)]
    fn keeps(_: Digest, difference: Digest) -> bool {
        difference == Digest::IDENTITY
    }

    #[inline(always)]
    fn rotation<L: Lanes>(target: Quaternions<L>, turn: Quaternions<L>, weight: L) -> Quaternions<L> {
        target.times(turn.share(weight))
    }

    #[inline(always)]
    fn translation<L: Lanes>(target: L, offset: L, weight: L) -> L {
        target + offset * weight
    }

    #[inline(always)]
    fn scale<L: Lanes>(target: L, factor: L, weight: L) -> L {
        target * (L::splat(1.0) + (factor - L::splat(1.0)) * weight)
    }
}

impl Kernel for Add<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.0.mix::<Self, L>();
    }
}

struct Normalize<'a> {
    wanted: BlockSet,
    pose: &'a mut Pose,
}

impl Kernel for Normalize<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mut wanted, pose } = self;
        let (blocks, contents) = pose.parts_mut();
        for (block, known) in blocks.iter_mut().zip(contents) {
            if wanted.pop_first() && known.turns == Digest::UNKNOWN {
                for part in 0..L::PARTS {
                    Quaternions::<L>::load(block, part).normalized().store(block, part);
                }
            }
        }
    }
}
