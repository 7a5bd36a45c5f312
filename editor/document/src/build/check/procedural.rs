//! Ragdolls that feed ragdolls, and conditions that depend on the pose.

use limber_runtime::parts::{PoseOp, ValueOp};
use limber_runtime::{Target, Value};

use crate::build::compile::Logic;
use crate::{Code, Document, Problem};

pub(crate) fn procedural(document: &Document, logic: &Logic, problems: &mut Vec<Problem>) {
    nested_ragdolls(document, logic, problems);
    joint_readers(logic, problems);
}

fn nested_ragdolls(document: &Document, logic: &Logic, problems: &mut Vec<Problem>) {
    // For each pose node, the outermost ragdolls in it.
    let mut within: Vec<Vec<usize>> = Vec::with_capacity(logic.pose_keys.len());
    for (node, pose) in logic.program.poses.iter().enumerate() {
        let mut found = Vec::new();
        pose.op.each_input(&logic.program, &mut |input| found.append(&mut within[input.0 as usize]));
        if matches!(pose.op, PoseOp::Ragdoll(_)) {
            for inner in std::mem::replace(&mut found, vec![node]) {
                let message = format!(
                    "The ragdoll `{}` feeds the ragdoll `{}`, but its pose is known only after the physics step. Blend \
                     the two, or put them in different states.",
                    document.path(&logic.pose_keys[inner]),
                    document.path(&logic.pose_keys[node])
                );
                problems.push(Problem::error(Code::PoseDependence, &logic.pose_keys[node], message));
            }
        }
        within.push(found);
    }
}

/// An IK node reads a joint of the pose being built, but a value node has only the last one.
fn joint_readers(logic: &Logic, problems: &mut Vec<Problem>) {
    // For each value node, the joint target that it depends on.
    let mut sources: Vec<Option<usize>> = Vec::with_capacity(logic.value_keys.len());
    for (node, value) in logic.program.values.iter().enumerate() {
        let mut source =
            matches!(value.op, ValueOp::Constant(Value::Target(Target::Joint(..)))).then_some(node);
        value.op.inputs(&mut |input| source = source.or(sources[input.0 as usize]));
        if let Some(source) = source.take_if(|_| value.op.reads_joints()) {
            let message = "It reads a joint of the last pose, so the graph can behave differently when the game skips the pose. \
                           Have the game pass a target, if that matters.";
            problems.push(Problem::warning(Code::PoseDependence, &logic.value_keys[source], message));
        }
        sources.push(source);
    }
}
