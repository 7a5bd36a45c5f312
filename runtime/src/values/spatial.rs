//! Vectors and targets. Angles on wires are in degrees.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Compute;
use crate::program::{Program, ValueIx};
use crate::run::Run;
use crate::{Target, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SpatialDef {
    MakeVector([ValueIx; 3]),
    Component(ValueIx, u8),
    Length(ValueIx),
    /// From the character's facing to a vector: upwards, or to the left.
    VectorAngle {
        vector: ValueIx,
        in_world: bool,
        upwards: bool,
    },
    TargetIsSet(ValueIx),
    TargetDistance(ValueIx),
    TargetAngle {
        target: ValueIx,
        upwards: bool,
    },
    TargetPoint {
        target: ValueIx,
        in_world: bool,
    },
    /// Moves a target along its own axes.
    OffsetTarget {
        target: ValueIx,
        offset: ValueIx,
    },
    PointTarget {
        point: ValueIx,
        in_world: bool,
    },
}

fn angle(to: Vec3, upwards: bool) -> f32 {
    let radians = match upwards {
        true => libm::atan2f(to.y, libm::hypotf(to.x, to.z)),
        false if to.x == 0.0 && to.z == 0.0 => 0.0,
        false => libm::atan2f(to.x, to.z),
    };
    radians.to_degrees()
}

impl Run<'_> {
    /// Where a target is relative to the character. An unset one is at the character.
    fn locate(&mut self, target: ValueIx) -> Vec3 {
        let skeleton = self.graph.skeleton();
        match self.target(target) {
            Target::World(at, _) => self.character.world.inverse().transform_point3(at),
            Target::Character(at, _) => at,
            Target::Joint(joint, at, _) if usize::from(joint) < skeleton.len() => {
                let pose = self.character.last_pose.as_ref().unwrap_or(skeleton.rest_pose());
                Affine3A::transform_point3(&pose.model_transform(skeleton, joint.into()), at)
            }
            _ => Vec3::ZERO,
        }
    }
}

impl SpatialDef {
    pub(super) fn resolves_targets(&self) -> bool {
        matches!(self, Self::TargetDistance(_) | Self::TargetAngle { .. } | Self::TargetPoint { .. })
    }
}

impl Compute for SpatialDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::MakeVector(parts) => parts.into_iter().for_each(visit),
            Self::OffsetTarget { target, offset } => [target, offset].into_iter().for_each(visit),
            Self::Component(input, _)
            | Self::Length(input)
            | Self::VectorAngle { vector: input, .. }
            | Self::TargetIsSet(input)
            | Self::TargetDistance(input)
            | Self::TargetAngle { target: input, .. }
            | Self::TargetPoint { target: input, .. }
            | Self::PointTarget { point: input, .. } => visit(input),
        }
    }

    fn is_valid(&self, _: &Program) -> bool {
        !matches!(self, Self::Component(_, 3..))
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        let world = run.character.world;
        match *self {
            Self::MakeVector(parts) => Value::Vector(parts.map(|part| run.float(part)).into()),
            Self::Component(vector, axis) => Value::Float(run.vector(vector)[axis.into()]),
            Self::Length(vector) => Value::Float(run.vector(vector).length()),
            Self::VectorAngle { vector, in_world, upwards } => {
                let vector = run.vector(vector);
                Value::Float(angle(
                    if in_world { world.inverse().transform_vector3(vector) } else { vector },
                    upwards,
                ))
            }
            Self::TargetIsSet(target) => Value::Bool(run.target(target) != Target::Unset),
            Self::TargetDistance(target) => {
                Value::Float(world.transform_vector3(run.locate(target)).length())
            }
            Self::TargetAngle { target, upwards } => Value::Float(angle(run.locate(target), upwards)),
            Self::TargetPoint { target, in_world } => {
                let at = run.locate(target);
                Value::Vector(if in_world { world.transform_point3(at) } else { at })
            }
            Self::OffsetTarget { target, offset } => {
                let (target, offset) = (run.target(target), run.vector(offset));
                Value::Target(
                    target.placement().map_or(target, |(at, turn)| target.placed(at + turn * offset, turn)),
                )
            }
            Self::PointTarget { point, in_world } => {
                let frame = if in_world { Target::World } else { Target::Character };
                Value::Target(frame(run.vector(point), Quat::IDENTITY))
            }
        }
    }
}
