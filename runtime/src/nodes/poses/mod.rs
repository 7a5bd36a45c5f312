//! The pose nodes, one kind to a file.

mod blend;
mod blend_space;
mod clip;
mod crossfade;
mod dataset_blend;
mod driven;
mod emit;
mod foot_lock;
mod foot_placement;
mod frame;
mod gate;
mod graph_slot;
mod ik;
mod inertia;
mod layers;
mod machine;
mod matching;
mod matrix;
mod one_shot;
mod pose_slot;
mod ragdoll;
mod random;
mod root_override;
mod selector;
mod speed;
mod springs;
mod stride_warp;
mod warp;

use limber_format::program::{IkDef, PoseOp, Solver};

pub(crate) use self::blend_space::BlendSpace;
pub(crate) use self::foot_lock::FootLock;
pub(crate) use self::graph_slot::GraphSlot;
pub(crate) use self::layers::Layers;
pub(crate) use self::machine::{Machine, Stack};
pub(crate) use self::matching::Matching;
pub(crate) use self::matrix::Matrix;
pub(crate) use self::ragdoll::{Ragdoll, RagdollGoal};
pub(crate) use self::springs::SpringBones;
pub(crate) use self::stride_warp::StrideWarp;
pub(crate) use self::warp::Warp;
use crate::graph::{Lowering, Node};

/// Makes the node that plays these settings.
pub(crate) fn lower_pose(op: &PoseOp, lowering: &mut Lowering<'_>) -> Box<dyn Node> {
    match op {
        PoseOp::Clip(def) => Box::new(clip::Clip::lower(def, lowering)),
        PoseOp::Frame(def) => Box::new(frame::Frame::lower(def, lowering)),
        PoseOp::Driven(def) => Box::new(driven::Driven::lower(def, lowering)),
        PoseOp::GraphSlot(def) => Box::new(GraphSlot::lower(def, lowering)),
        PoseOp::PoseSlot(def) => Box::new(pose_slot::PoseSlot::lower(def, lowering)),
        PoseOp::Blend(def) => Box::new(blend::Blend::lower(def, lowering)),
        PoseOp::BlendSpace(def) => Box::new(BlendSpace::lower(def, lowering)),
        PoseOp::Crossfade(def) => Box::new(crossfade::Crossfade::lower(def, lowering)),
        PoseOp::Layers(def) => Box::new(Layers::lower(def, lowering)),
        PoseOp::Selector(def) => Box::new(selector::Selector::lower(def, lowering)),
        PoseOp::Switch(def) => Box::new(selector::Selector::switching(def, lowering)),
        PoseOp::DatasetBlend(def) => Box::new(dataset_blend::DatasetBlend::lower(def, lowering)),
        PoseOp::Random(def) => Box::new(random::Random::lower(def, lowering)),
        PoseOp::Machine(def) => Box::new(Machine::lower(def, lowering)),
        PoseOp::Matrix(def) => Box::new(Matrix::lower(def, lowering)),
        PoseOp::Speed(def) => Box::new(speed::Speed::lower(def, lowering)),
        PoseOp::RootOverride(def) => Box::new(root_override::RootOverride::lower(def, lowering)),
        PoseOp::Emit(def) => Box::new(emit::Emit::lower(def, lowering)),
        PoseOp::Warp(def) => Box::new(Warp::lower(def, lowering)),
        PoseOp::Ragdoll(def) => Box::new(Ragdoll::lower(def, lowering)),
        PoseOp::Springs(def) => Box::new(SpringBones::lower(def, lowering)),
        PoseOp::OneShot(def) => Box::new(one_shot::OneShot::lower(def, lowering)),
        PoseOp::FootLock(def) => Box::new(FootLock::lower(def, lowering)),
        PoseOp::StrideWarp(def) => Box::new(StrideWarp::lower(def, lowering)),
        PoseOp::Matching(def) => Box::new(Matching::lower(def, lowering)),
        PoseOp::Ik(ik) => lower_ik(ik, lowering),
    }
}

fn lower_ik(IkDef { gate, solver }: &IkDef, lowering: &mut Lowering<'_>) -> Box<dyn Node> {
    match solver {
        Solver::LookAt(def) => Box::new(ik::look_at(gate, def, lowering)),
        Solver::TwoBone(def) => Box::new(ik::two_bone(gate, def, lowering)),
        Solver::Floor(soles) => Box::new(ik::floor(gate, soles, lowering)),
        Solver::Offset(def) => Box::new(ik::offset(gate, def, lowering)),
        Solver::Feet(def) => Box::new(foot_placement::FootPlacement::lower(gate, def, lowering)),
    }
}
