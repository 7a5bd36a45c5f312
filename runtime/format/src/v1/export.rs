//! An export of version 1 is one run of fields. Version 2 cuts it into sections, and keeps the variants' numbers.

use serde::Deserialize;

use super::schema::*;
use super::{NEXT, section};
use crate::container::{self, EXPORT_MAGIC, Sealed};
use crate::{Error, Section};

/// What the order and the sizes of a snapshot's fields depend on.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The number by which snapshots of version 1 know the export.
    pub(super) identity: u64,
    /// The one by which those of version 2 do.
    pub(super) next_identity: u64,
    pub(super) joints: usize,
    /// For each parameter, whether it is a trigger.
    pub(super) triggers: Vec<bool>,
    pub(super) graph_slots: usize,
    pub(super) pose_slots: usize,
    pub(super) states: usize,
    pub(super) poses: Vec<Cell>,
    /// The value nodes that have words, in the order of those.
    pub(super) values: Vec<Words>,
    pub(super) frozen_poses: usize,
    pub(super) reads_joints: bool,
    pub(super) curves: Vec<Id>,
}

/// The kind of state that a pose node has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    None,
    Clip,
    Blend,
    Selector,
    Random,
    Speed,
    Layers,
    Driven,
    Ik { feet: usize },
    Warp,
    Ragdoll { bodies: usize },
    Machine { states: usize },
    Matrix { states: usize, behaviours: usize },
}

/// A value node's words: the number of the update that computed it, the result, and its memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Words {
    pub node: u32,
    /// The tag of its type, which is also that of its value.
    pub kind: u8,
    pub memory: usize,
}

impl Cell {
    fn of(op: &PoseOp) -> Self {
        match op {
            PoseOp::Clip(_) => Self::Clip,
            PoseOp::Blend(_) => Self::Blend,
            PoseOp::Selector(_) => Self::Selector,
            PoseOp::Random(_) => Self::Random,
            PoseOp::Speed(_) => Self::Speed,
            PoseOp::Layers(_) => Self::Layers,
            PoseOp::Driven(_) => Self::Driven,
            PoseOp::Ik(IkDef { solver: Solver::Feet(def), .. }) => Self::Ik { feet: def.feet.len() },
            PoseOp::Ik(_) => Self::Ik { feet: 0 },
            PoseOp::Warp(_) => Self::Warp,
            PoseOp::Ragdoll(def) => Self::Ragdoll { bodies: def.bodies.len() },
            PoseOp::Machine(def) => Self::Machine { states: def.state_count as usize },
            PoseOp::Matrix(def) => {
                Self::Matrix { states: def.machine.state_count as usize, behaviours: def.behaviours.len() }
            }
            _ => Self::None,
        }
    }
}

fn can_freeze(op: &PoseOp, states: &[StateDef]) -> bool {
    let PoseOp::Machine(machine) = op else { return matches!(op, PoseOp::Matrix(_)) };
    let first = machine.first_state as usize;
    let mut own = states.iter().enumerate().skip(first).take(machine.state_count as usize);
    machine.globals.iter().any(|way| way.forced || way.restart)
        || own.any(|(index, state)| {
            state.transitions.iter().any(|way| way.forced || way.target as usize == index)
        })
}

/// The values of each state lie together, then those of each machine, then the graph's.
fn words_in_order(values: &[ValueDef]) -> Vec<Words> {
    let mut words = Vec::new();
    for (node, value) in (0..).zip(values) {
        let memory = match value.op {
            ValueOp::Constant(_) | ValueOp::Parameter(_) => continue,
            ValueOp::Ease(_) => 4,
            ValueOp::Hold(_) => 2,
            ValueOp::Crossing(_) => 1,
            _ => 0,
        };
        let group = match value.owner {
            Owner::State(state) => (0, state),
            Owner::Machine(state) => (1, state),
            Owner::Graph => (2, 0),
        };
        words.push((group, Words { node, kind: value.kind as u8, memory }));
    }
    words.sort_by_key(|(group, _)| *group);
    words.into_iter().map(|(_, words)| words).collect()
}

fn reads_joints(value: &ValueDef) -> bool {
    use SpatialDef::{TargetAngle, TargetDistance, TargetPoint};
    matches!(value.op, ValueOp::Spatial(TargetDistance(_) | TargetAngle { .. } | TargetPoint { .. }))
}

/// Takes a value off the front, and gives its bytes too.
pub(super) fn take<'a, T: Deserialize<'a>>(from: &mut &'a [u8]) -> Result<(T, &'a [u8]), Error> {
    let (value, rest) = postcard::take_from_bytes(from).map_err(|error| Error::Damaged(error.to_string()))?;
    let bytes = &from[..from.len() - rest.len()];
    *from = rest;
    Ok((value, bytes))
}

/// The same export in version 2, which has still to be validated.
pub(crate) fn migrate_export(old: &Sealed<'_>) -> Result<(Vec<u8>, Layout), Error> {
    type Interface = (Vec<ParameterInfo>, Vec<String>, Vec<String>, Vec<String>);

    let (from, mut content) = (&mut { old.content }, Vec::new());
    let ((parameters, _, graph_slots, pose_slots), bytes) = take::<Interface>(from)?;
    section(Section::Interface, &mut content, bytes);
    section(Section::Masks, &mut content, take::<Vec<Vec<f32>>>(from)?.1);
    let (values, bytes) = take::<Vec<ValueDef>>(from)?;
    section(Section::ValueNodes, &mut content, bytes);
    let (poses, pose_bytes) = take::<Vec<PoseDef>>(from)?;
    let (states, state_bytes) = take::<Vec<StateDef>>(from)?;
    section(Section::PoseNodes, &mut content, &[pose_bytes, take::<Option<PoseIx>>(from)?.1].concat());
    section(Section::States, &mut content, state_bytes);
    let program = container::fingerprint(&old.content[..old.content.len() - from.len()]);
    let next_program = container::fingerprint(&content);

    let (joints, bytes) = take::<Vec<Joint>>(from)?;
    section(Section::Skeleton, &mut content, bytes);
    section(Section::Dataset, &mut content, take::<(String, Vec<Option<u32>>)>(from)?.1);
    let (clips, bytes) = take::<Vec<Clip<'_>>>(from)?;
    section(Section::Clips, &mut content, &super::clips::migrate(bytes)?);
    section(Section::Names, &mut content, take::<Vec<String>>(from)?.1);
    let next = container::seal(EXPORT_MAGIC, NEXT, [container::unsealed(EXPORT_MAGIC), content].concat());

    let cells: Vec<Cell> = poses.iter().map(|pose| Cell::of(&pose.op)).collect();
    // Validation comes later, and machines that all claimed every state would take long to look through.
    let claimed =
        cells.iter().map(|cell| if let &Cell::Machine { states } = cell { states as u64 } else { 0 });
    if claimed.sum::<u64>() > states.len() as u64 {
        return Err(Error::damaged("its machines have more states than it does"));
    }
    let read_curves = values.iter().filter_map(|value| match value.op {
        ValueOp::Curve(CurveDef(id)) => Some(id),
        _ => None,
    });
    let layout = Layout {
        identity: container::identity(program, old).to_bits(),
        next_identity: container::identity(next_program, &Sealed::open(EXPORT_MAGIC, &next)?).to_bits(),
        joints: joints.len(),
        triggers: parameters.iter().map(|it| matches!(it.kind, ParameterKind::Trigger)).collect(),
        graph_slots: graph_slots.len(),
        pose_slots: pose_slots.len(),
        states: states.len(),
        poses: cells,
        values: words_in_order(&values),
        frozen_poses: poses.iter().filter(|pose| can_freeze(&pose.op, &states)).count(),
        reads_joints: values.iter().any(reads_joints),
        curves: clips.iter().flat_map(|clip| &clip.curves).map(|curve| curve.id).chain(read_curves).collect(),
    };
    Ok((next, layout))
}
