//! Turns a program that has been validated into a plan.

use std::sync::Arc;

use limber_format::program::{CurveDef, PoseIx, PoseOp, Program, ValueIx, ValueOp, ValueType};
use limber_format::snapshot::StateOwner;
use limber_format::{Id, ParameterInfo};

use crate::clip::{Clip, MatchIndex};
use crate::error::LoadError;
use crate::graph::{Budget, Lowering, Plan, ValueGroup, ValueNode};
use crate::nodes;
use crate::tasks::{Assets, CurveEntry, sorted_entries};

pub(super) fn lower(
    program: &Program,
    assets: Assets,
    clips: &[Arc<Clip>],
    match_indices: &[Arc<MatchIndex>],
) -> Result<(Plan, Assets), LoadError> {
    let mut lowering = Lowering::new(program, outline(program, clips), assets, match_indices);
    for pose in &program.poses {
        lowering.add_node(|lowering| nodes::lower_pose(&pose.op, lowering));
    }
    lower_values(&mut lowering);

    let nodes = program.root.map_or(Budget::default(), |root| lowering.bounds_of(root).running);
    let Lowering { mut plan, assets, .. } = lowering;
    // Each machine around a mask can restart it once in an update, and so compute it again.
    let masks = program.values.iter().filter(|value| value.kind == ValueType::Mask).count();
    plan.budget = nodes + Budget::mask_terms(masks * (plan.depth + 1)) + Budget::tasks(1);
    trace_requests(program, &mut plan);
    plan.layout.finish();
    match u32::try_from(plan.layout.size()) {
        Ok(_) => Ok((plan, assets)),
        Err(_) => Err(LoadError::Damaged("a character's state would take over 4 GiB".into())),
    }
}

/// A plan without its nodes.
fn outline(program: &Program, clips: &[Arc<Clip>]) -> Plan {
    let parameters = &program.parameters;
    let parameter_ids: Vec<Id> = parameters.iter().map(|parameter| Id::new(&parameter.name)).collect();
    let parameter_indices = parameter_ids.iter().enumerate().rev().map(|(index, &id)| (id, index)).collect();
    Plan {
        root: program.root,
        parameters: parameters.clone(),
        parameter_ids,
        parameter_indices,
        fleeting: (0..parameters.len()).filter(|&index| parameters[index].is_fleeting()).collect(),
        graph_slots: program.graph_slots.clone(),
        pose_slots: program.pose_slots.clone(),
        feeds_ragdoll: slots_under_ragdolls(program),
        curves: curves(program, clips),
        reads_joints: program.values.iter().any(|value| value.op.reads_joints()),
        depth: machine_depth(program),
        ..Plan::default()
    }
}

/// Each group's nodes are lowered together, so that their results and their state are one range of the block.
fn lower_values(lowering: &mut Lowering<'_>) {
    let (program, plan) = (lowering.program, &mut lowering.plan);
    plan.groups = vec![ValueGroup::default(); 2 * program.states.len() + 1];
    plan.values.reserve_exact(program.values.len());
    let mut order = Vec::new();
    for (value, index) in program.values.iter().zip(0u32..) {
        let given = nodes::given_value(&value.op);
        if given.is_none() {
            order.push((plan.group_index(value.owner) as u32, index));
        }
        plan.values.push(given.unwrap_or(ValueNode::Parameter(0)));
    }
    order.sort_unstable();
    for members in order.chunk_by(|a, b| a.0 == b.0) {
        let start = lowering.plan.layout.size();
        for &(_, index) in members {
            lowering.begin(StateOwner::ValueNode, index, program.values[index as usize].key);
            lowering.plan.values[index as usize] = nodes::lower_value(ValueIx(index), lowering);
        }
        lowering.plan.groups[members[0].0 as usize].bytes = start..lowering.plan.layout.size();
    }
}

/// Finds the value nodes that depend on a request.
fn trace_requests(program: &Program, plan: &mut Plan) {
    if !program.parameters.iter().any(ParameterInfo::is_request) {
        return;
    }
    let mut fed: Vec<bool> = Vec::with_capacity(program.values.len());
    for (index, value) in program.values.iter().enumerate() {
        let mut is_fed = false;
        value.op.inputs(&mut |input| is_fed |= fed[input.at()]);
        match (&value.op, &plan.values[index]) {
            (&ValueOp::Parameter(parameter), _) => {
                is_fed = program.parameters[parameter as usize].is_request()
            }
            (ValueOp::Ease(_) | ValueOp::Spring(_), _) if is_fed => {
                let group = plan.group_index(value.owner);
                plan.groups[group].request_eases.push(ValueIx(index as u32));
            }
            // A node with memory takes one step in an update, and the budget has a mask computed once.
            (ValueOp::Hold(_) | ValueOp::Crossing(_) | ValueOp::Mask(_), _) => {}
            // Comparisons may also read the holds that the transition has just taken.
            (op, ValueNode::Computed(node)) if is_fed || matches!(op, ValueOp::Logic(_)) => {
                plan.request_readers.push(node.result);
            }
            _ => {}
        }
        fed.push(is_fed);
    }
}

/// The curves that a graph's clips have or its nodes read.
fn curves(program: &Program, clips: &[Arc<Clip>]) -> Vec<CurveEntry> {
    let of_clips = clips
        .iter()
        .flat_map(|clip| &clip.curves)
        .map(|curve| CurveEntry { id: curve.id, joint: curve.joint });
    let read = program.values.iter().filter_map(|value| match value.op {
        ValueOp::Curve(CurveDef(id)) => Some(CurveEntry { id, joint: None }),
        _ => None,
    });
    sorted_entries(of_clips.chain(read))
}

fn machine_depth(program: &Program) -> usize {
    let mut depths: Vec<usize> = Vec::with_capacity(program.poses.len());
    for pose in &program.poses {
        let mut deepest = 0;
        pose.op.each_input(program, &mut |input: PoseIx| deepest = deepest.max(depths[input.at()]));
        depths.push(deepest + usize::from(pose.op.machine().is_some()));
    }
    program.root.map_or(0, |root| depths[root.at()])
}

fn slots_under_ragdolls(program: &Program) -> Vec<bool> {
    let (mut under, mut slots) = (vec![false; program.poses.len()], vec![false; program.graph_slots.len()]);
    for (index, pose) in program.poses.iter().enumerate().rev() {
        let inside = under[index] || matches!(pose.op, PoseOp::Ragdoll(_));
        pose.op.each_input(program, &mut |input| under[input.at()] = inside);
        if let PoseOp::GraphSlot(def) = &pose.op {
            slots[def.slot as usize] |= inside;
        }
    }
    slots
}
