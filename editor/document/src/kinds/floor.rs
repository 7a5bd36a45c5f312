//! The node that keeps feet out of the floor.

use glam::Vec3;
use limber_import::{LimbPart, Side};
use limber_runtime::parts::{IkDef, PoseOp, SoleDef, Solver};

use super::ik::MAX_BEND;
use super::{Compiled, Compiler, Describe, IntoCompiled, OffDuring};
use crate::Code;
use crate::reflect::{Input, Wire, kind, pin};
use crate::rig::{Bends, Rest};

kind! {
    /// Lifts a foot whose sole would sink into flat ground, as those of blended gaits do by a few centimetres.
    /// Put it before foot placement.
    Floor("Floor", Procedural, Feet) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// How much of the lift to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

/// The heel, the ball and the tip of a foot. Without a skin, they lie on the ground under its joints.
fn sole(rest: Rest<'_>, side: Side) -> Option<SoleDef> {
    let joints = rest.body().legs[side as usize]?.joints()?.map(|joint| joint as u16);
    let (foot, toes) =
        (joints[2], rest.body().joint(side.part(LimbPart::Toes)).map_or(joints[2], |it| it as u16));
    let [heel, tip] =
        rest.body().sole_at_rest(side).unwrap_or([foot, toes].map(|it| rest.position(it).with_y(0.0)));
    let point = |(joint, place): (u16, Vec3)| (joint, rest.local(joint, place - rest.position(joint)));
    let points = [(foot, heel), (toes, rest.position(toes).with_y(heel.y)), (toes, tip)].map(point).into();
    Some(SoleDef { leg: rest.limb(joints, Bends::Automatic, MAX_BEND.to_radians()), points, floor: heel.y })
}

impl Describe for Floor {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let gate = compiler.gate(&self.pose, &self.weight, &self.off_during);
        let rest = Rest(compiler.model()?);
        let soles: Vec<SoleDef> = Side::BOTH.into_iter().filter_map(|side| sole(rest, side)).collect();
        if soles.is_empty() {
            let message =
                "The body map has no leg with a thigh, a shin and a foot. Choose them in the Body panel.";
            compiler.error(Code::UnfitJoint, message.into());
        }
        PoseOp::Ik(Box::new(IkDef { gate: gate?, solver: Solver::Floor(soles) })).into_compiled()
    }
}
