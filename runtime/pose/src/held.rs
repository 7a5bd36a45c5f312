//! Joints that are not animated, because the character is too far away for them to be seen.

use std::ops::Range;

use crate::block::{Block, BlockSet, CHANNELS, Contents, Digest, LANES, ROTATION, Row, TRANSLATION};
use crate::simd::{Kernel, Lanes};
use crate::{Backend, Pose, Skeleton};

/// The joints of a skeleton that keep their rest transforms, and so move rigidly with their parents.
///
/// Sample and blend only the [`animated`](Self::animated) blocks, and finish with [`apply`](Self::apply).
#[derive(Clone, Debug)]
pub struct HeldJoints {
    blocks: Vec<Holding>,
    animated: BlockSet,
}

/// A block with held joints.
#[derive(Clone, Debug)]
struct Holding {
    index: usize,
    rest: Block,
    /// Those of `rest`.
    contents: Contents,
    /// Zero in the lane of a held joint, and one in the others.
    moves: Row,
}

impl HeldJoints {
    /// Holds the joints of a skeleton for which `is_held` is true.
    pub fn new(skeleton: &Skeleton, is_held: impl Fn(usize) -> bool) -> Self {
        let moves = |&joint: &usize| joint < skeleton.len() && !is_held(joint);
        let holding = |(index, rest): (usize, &Block)| {
            let first = index * LANES;
            (first..skeleton.len().min(first + LANES)).any(&is_held).then(|| Holding {
                index,
                rest: *rest,
                contents: Contents::of(rest),
                moves: Row(std::array::from_fn(|lane| moves(&(first + lane)).into())),
            })
        };
        let blocks = skeleton.rest_pose().blocks().iter().enumerate().filter_map(holding).collect();
        Self { blocks, animated: BlockSet::holding((0..skeleton.len()).filter(moves)) }
    }

    /// The blocks in which some joint is not held.
    #[inline]
    pub fn animated(&self) -> BlockSet {
        self.animated
    }

    /// Puts the held joints of a pose of that skeleton at rest.
    pub fn apply(&self, backend: Backend, pose: &mut Pose) {
        backend.run(Hold { blocks: &self.blocks, pose });
    }
}

struct Hold<'a> {
    blocks: &'a [Holding],
    pose: &'a mut Pose,
}

impl Kernel for Hold<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (blocks, contents) = self.pose.parts_mut();
        for holding in self.blocks {
            let (Some(block), Some(known)) = (blocks.get_mut(holding.index), contents.get_mut(holding.index))
            else {
                return;
            };
            holding.hold::<L>(block, ROTATION..TRANSLATION, &mut known.turns, holding.contents.turns);
            holding.hold::<L>(block, TRANSLATION..CHANNELS, &mut known.bones, holding.contents.bones);
        }
    }
}

impl Holding {
    #[inline(always)]
    fn hold<L: Lanes>(&self, block: &mut Block, rows: Range<usize>, known: &mut Digest, at_rest: Digest) {
        if known.matches(at_rest) {
            return;
        }
        for part in 0..L::PARTS {
            let moves = L::load(&self.moves.0, part);
            for row in rows.clone() {
                let (rest, animated) = (L::load(&self.rest[row].0, part), L::load(&block[row].0, part));
                moves.if_below(L::splat(1.0), rest, animated).store(&mut block[row].0, part);
            }
        }
        *known = if self.moves == Row::ZERO { at_rest } else { Digest::UNKNOWN };
    }
}
