//! The pose nodes that run a solver.

use serde::{Deserialize, Serialize};

use super::{Gate, PoseSettings};
use crate::program::{Limits, PoseIx, Program, ValueIx};
use glam::Vec3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IkDef {
    pub gate: Gate,
    pub solver: Solver,
}

#[derive(Clone, Debug)]
pub enum Solver {
    LookAt(LookAtDef),
    TwoBone(TwoBoneDef),
    Offset(OffsetDef),
    Feet(FeetDef),
    Floor(Vec<SoleDef>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoleDef {
    pub leg: Limb,
    /// Each with the joint in whose frame it is.
    pub points: Vec<(u16, Vec3)>,
    /// Their height when the foot stands flat.
    pub floor: f32,
}

impl PoseSettings for IkDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && match &self.solver {
                Solver::LookAt(def) => {
                    limits.value(def.target)
                        && limits.joints(def.spine.iter().map(|link| link.0).chain([def.head]))
                }
                Solver::TwoBone(def) => {
                    limits.value(def.target)
                        && limits.value(def.offset)
                        && limits.value(def.pole)
                        && limits.joints(def.limb.joints)
                }
                Solver::Offset(def) => {
                    limits.value(def.shift) && limits.value(def.degrees) && limits.joints([def.joint])
                }
                Solver::Floor(soles) => soles.iter().all(|sole| {
                    limits.joints(sole.points.iter().map(|point| point.0).chain(sole.leg.joints))
                }),
                Solver::Feet(def) => {
                    limits.joints([def.hips])
                        && limits.inputs(&def.feet)
                        && def.feet.iter().all(|foot| {
                            limits.value(foot.height)
                                && limits.value(foot.normal)
                                && limits.joints(foot.leg.joints)
                        })
                }
            }
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LookAtDef {
    pub target: ValueIx,
    /// The joints that lead to the head, from the lowest, each with its share of the turn.
    pub spine: Vec<(u16, f32)>,
    pub head: u16,
    /// These three are in the head's frame.
    pub forward: Vec3,
    pub up: Vec3,
    pub eye: Vec3,
    /// How far it may turn from the animated gaze, in radians: less than a half turn sideways, and less than
    /// a quarter up or down.
    pub sideways: f32,
    pub upwards: f32,
    pub downwards: f32,
    /// The turn fades out for a target nearer to the eye than this.
    pub near: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TwoBoneDef {
    pub limb: Limb,
    pub target: ValueIx,
    /// Added to the target, in the character's space.
    pub offset: ValueIx,
    /// Where the middle joint points.
    pub pole: Option<ValueIx>,
    pub rotation: EndRotation,
}

/// How the end of a limb is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndRotation {
    WithLimb,
    AsAnimated,
    AsTarget,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Limb {
    /// Shoulder, elbow and hand. Each is an ancestor of the next.
    pub joints: [u16; 3],
    /// The way that the lower bone swings when the straight limb bends, in the first joint's frame.
    pub folds: Vec3,
    /// The middle of the limb's range, in the frame of the first joint's parent. Every rule for aiming a limb
    /// spins it at some direction; here that is the opposite one, which leads through the body.
    pub home: Vec3,
    /// How far from straight the middle joint can fold, in radians. A limb that can fold onto its own root has to
    /// spin round for a target that passes there.
    pub max_bend: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OffsetDef {
    pub joint: u16,
    pub shift: ValueIx,
    /// About Z, then X, then Y.
    pub degrees: ValueIx,
    /// The axes are the joint's own, and not the character's.
    pub own_axes: bool,
    pub with_children: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FeetDef {
    pub hips: u16,
    pub feet: Vec<FootDef>,
    /// Heights and normals are in the world, and not relative to the character.
    pub in_world: bool,
    /// How far up or down a foot may go.
    pub max_step: f32,
    /// In radians, and less than a quarter turn.
    pub max_tilt: f32,
    /// The seconds in which a foot closes 95% of a change in its ground.
    pub smoothing: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FootDef {
    pub leg: Limb,
    pub height: ValueIx,
    pub normal: ValueIx,
    /// How high the ankle of a flat foot is.
    pub ankle: f32,
}
