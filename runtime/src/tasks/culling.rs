//! Which blocks of each task's pose can show in the result.
//!
//! A masked layer hides its own pose outside the mask. At full weight it also hides the pose under it inside the mask.
//! What is hidden is neither sampled nor blended.

use std::ops::Range;

use limber_format::program::LayerMode;
use limber_pose::BlockSet;

use super::{Op, SourceTree, Task, TaskList};

/// Where a named mask lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaskExtent {
    /// The blocks in which some joint has weight.
    touched: BlockSet,
    /// Those in which some joint has less than all.
    open: BlockSet,
}

impl MaskExtent {
    /// That of a mask of which nothing is known.
    const ANY: Self = Self { touched: BlockSet::ALL, open: BlockSet::ALL };

    pub fn of(mask: &[f32]) -> Self {
        let blocks =
            |counts: fn(f32) -> bool| BlockSet::holding((0..mask.len()).filter(|&joint| counts(mask[joint])));
        Self { touched: blocks(|weight| weight != 0.0), open: blocks(|weight| weight != 1.0) }
    }
}

impl TaskList {
    /// Sets what is [wanted](Task::wanted) of each task in a stretch of whole trees, of whose results `all` is.
    pub(super) fn cull(
        &mut self,
        stretch: Range<usize>,
        all: BlockSet,
        joints: usize,
        tree: &mut impl SourceTree,
    ) {
        let Some(&root) = self.order[stretch.clone()].last() else { return };
        self.all[root as usize].wanted = all;
        for place in stretch.rev() {
            let task = &self.all[self.order[place] as usize];
            let ([first, second], wanted) = (task.inputs.map(|input| input as usize), task.wanted);
            let (under, over) = match task.op {
                Op::Rest | Op::Sample { .. } | Op::Supplied { .. } | Op::Frozen { .. } => continue,
                Op::Mask { .. } | Op::Drive { .. } => (wanted, None),
                Op::Blend { .. } | Op::BlendByJoint { .. } | Op::Slerp { .. } => (wanted, Some(wanted)),
                Op::Layer { mode: mode @ (LayerMode::Override | LayerMode::Additive), weight } => {
                    let layer = &self.all[second];
                    let extent = self.extent(layer, joints, tree).unwrap_or(MaskExtent::ANY);
                    let covers = mode == LayerMode::Override
                        && weight == 1.0
                        && !self.all[layer.inputs[0] as usize].masked;
                    (if covers { wanted & extent.open } else { wanted }, Some(wanted & extent.touched))
                }
                // These read other joints than they write, or keep the pose.
                Op::Layer { .. } => (all, Some(all)),
                Op::Modify { .. } | Op::Freeze { .. } => (all, None),
            };
            self.all[first].wanted = under;
            if let Some(over) = over {
                self.all[second].wanted = over;
            }
        }
    }

    /// `None` unless the task applies one named mask.
    fn extent(&self, task: &Task, joints: usize, tree: &mut impl SourceTree) -> Option<MaskExtent> {
        let Op::Mask { term } = task.op else { return None };
        let assets = tree.sources(task.path)?.assets;
        let extent = assets.mask_extents.get(self.masks.named(term)? as usize)?;
        (assets.skeleton.len() == joints).then_some(*extent)
    }
}
