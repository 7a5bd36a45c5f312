//! Joints that are not animated, because the character is too far away for them to be seen.

use crate::block::{Block, Bones, LANES};
use crate::{Pose, Skeleton};

/// The joints of a skeleton that keep their rest transforms, and so move rigidly with their parents.
///
/// Sample with [`ClipKeys::sample_without`](crate::ClipKeys::sample_without), blend as usual, and finish with
/// [`apply`](Self::apply). Blocks in which every joint is held are then neither decoded nor blended.
#[derive(Clone, Debug, Default)]
pub struct HeldJoints {
    blocks: Vec<Holding>,
}

/// What is held of one block.
#[derive(Clone, Debug)]
pub(crate) struct Holding {
    pub rest: Block,
    /// Those of `rest`.
    pub bones: Bones,
    /// All ones in the lane of a held joint.
    lanes: [u32; LANES],
    share: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Share {
    None,
    Some,
    All,
}

impl HeldJoints {
    /// Holds the joints of a skeleton for which `is_held` is true.
    pub fn new(skeleton: &Skeleton, is_held: impl Fn(usize) -> bool) -> Self {
        let holding = |(index, rest): (usize, &Block)| {
            let joints = index * LANES..skeleton.len().min((index + 1) * LANES);
            let mut lanes = [0; LANES];
            let mut count = 0;
            for joint in joints.clone().filter(|&joint| is_held(joint)) {
                lanes[joint % LANES] = u32::MAX;
                count += 1;
            }
            let share = match count {
                0 => Share::None,
                _ if count == joints.len() => Share::All,
                _ => Share::Some,
            };
            Holding { rest: *rest, bones: Bones::of(rest), lanes, share }
        };
        Self { blocks: skeleton.rest_pose().blocks().iter().enumerate().map(holding).collect() }
    }

    /// Puts the held joints of a pose of that skeleton at rest.
    pub fn apply(&self, pose: &mut Pose) {
        let (blocks, bones) = pose.parts_mut();
        for ((block, bones), holding) in blocks.iter_mut().zip(bones).zip(&self.blocks) {
            match holding.share {
                Share::None => {}
                Share::Some => {
                    holding.replace_lanes(block);
                    *bones = Bones::UNKNOWN;
                }
                Share::All => {
                    *block = holding.rest;
                    *bones = holding.bones;
                }
            }
        }
    }

    /// A block, if all its joints are held.
    #[inline(always)]
    pub(crate) fn whole_block(&self, index: usize) -> Option<&Holding> {
        self.blocks.get(index).filter(|holding| holding.share == Share::All)
    }
}

impl Holding {
    /// It chooses by bits, which compiles to vector instructions and no branches.
    fn replace_lanes(&self, block: &mut Block) {
        for (row, rest) in block.iter_mut().zip(&self.rest) {
            row.0 = std::array::from_fn(|lane| {
                let held = self.lanes[lane];
                f32::from_bits(rest.0[lane].to_bits() & held | row.0[lane].to_bits() & !held)
            });
        }
    }
}
