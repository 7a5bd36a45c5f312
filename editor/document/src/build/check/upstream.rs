//! What feeds a pose node.

use limber_runtime::parts::{Clip, PoseIx, PoseOp, Program};

use crate::build::compile::Filling;

/// The clip of a clip node.
pub(super) fn played<'a>(op: &PoseOp, filling: &'a Filling) -> Option<&'a Clip> {
    let PoseOp::Clip(def) = op else { return None };
    Some(filling.clip(def.slot)?.0)
}

/// A node, and all that feeds it.
pub(super) fn under(program: &Program, top: PoseIx) -> Vec<&PoseOp> {
    let (mut found, mut waiting) = (Vec::new(), vec![top]);
    while let Some(node) = waiting.pop() {
        let op = &program.poses[node.at()].op;
        op.each_input(program, &mut |input| waiting.push(input));
        found.push(op);
    }
    found
}
