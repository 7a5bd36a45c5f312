//! Foot locks and stride warps that have nothing to work with, or that come in the wrong order.

use limber_runtime::parts::{Clip, PoseOp, Solver};

use super::upstream::{played, under};
use crate::build::compile::{Filling, Logic};
use crate::{Code, Problem};

pub(crate) fn footwork(logic: &Logic, filling: &Filling, problems: &mut Vec<Problem>) {
    if !logic.program.poses.iter().any(|pose| matches!(pose.op, PoseOp::FootLock(_) | PoseOp::StrideWarp(_)))
    {
        return;
    }
    for (pose, key) in logic.program.poses.iter().zip(&logic.pose_keys) {
        let mut warn = |code, message: &str| problems.push(Problem::warning(code, key, message));
        match &pose.op {
            PoseOp::Ik(def)
                if matches!(def.solver, Solver::Feet(_))
                    && has_lock(&under(&logic.program, def.gate.input)) =>
            {
                let message = "A foot lock feeds it, so it tilts the feet that are pinned, and they slide on slopes. Put \
                               the foot lock after foot placement.";
                warn(Code::Misplaced, message);
            }
            PoseOp::StrideWarp(def) => {
                let nodes = under(&logic.program, def.gate.input);
                if has_lock(&nodes) {
                    let message = "A foot lock feeds it, so it moves the feet that are pinned. Put the stride warp \
                                   before the foot lock.";
                    warn(Code::Misplaced, message);
                }
                let clips: Vec<&Clip> = nodes.iter().filter_map(|op| played(op, filling)).collect();
                let has_other_motion = nodes
                    .iter()
                    .any(|op| matches!(op, PoseOp::GraphSlot(_) | PoseOp::PoseSlot(_) | PoseOp::Driven(_)));
                if !has_other_motion && !clips.is_empty() && clips.iter().all(|clip| clip.root.is_still()) {
                    let message = "No clip under it travels, so it cannot tell their speed and changes nothing. Give \
                                   clips made in place a travel velocity in the Clips panel.";
                    warn(Code::NoSpeed, message);
                }
            }
            _ => {}
        }
    }
}

fn has_lock(nodes: &[&PoseOp]) -> bool {
    nodes.iter().any(|op| matches!(op, PoseOp::FootLock(_)))
}
