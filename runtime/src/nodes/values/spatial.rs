//! Vectors and targets. Angles on wires are in degrees.

use glam::{Affine3A, Quat, Vec3};
use limber_format::program::{SpatialDef, ValueIx};
use limber_format::{Target, Value};
use limber_pose::portable;

use super::{bool, float};
use crate::graph::{Compute, Run};

fn angle(to: Vec3, upwards: bool) -> f32 {
    let radians = match upwards {
        true => libm::atan2f(to.y, libm::hypotf(to.x, to.z)),
        false if to.x == 0.0 && to.z == 0.0 => 0.0,
        false => libm::atan2f(to.x, to.z),
    };
    radians.to_degrees()
}

/// Where a target is relative to the character. An unset one is at the character.
fn locate(run: &mut Run<'_>, target: ValueIx) -> Vec3 {
    let skeleton = run.graph.skeleton();
    match run.target(target) {
        Target::World(at, _) => portable::inverse_affine(run.character.world).transform_point3(at),
        Target::Character(at, _) => at,
        Target::Joint(joint, at, _) if usize::from(joint) < skeleton.len() => {
            let pose = run.character.last_pose.as_ref().unwrap_or(skeleton.rest_pose());
            Affine3A::transform_point3(&pose.model_transform(skeleton, joint.into()), at)
        }
        _ => Vec3::ZERO,
    }
}

pub(super) fn lower(def: &SpatialDef) -> Compute {
    match *def {
        SpatialDef::MakeVector(parts) => {
            Box::new(move |run| Value::Vector(parts.map(|part| run.float(part)).into()))
        }
        SpatialDef::Component(vector, axis) => float(move |run| run.vector(vector)[axis.into()]),
        SpatialDef::Length(vector) => float(move |run| run.vector(vector).length()),
        SpatialDef::VectorAngle { vector, in_world, upwards } => float(move |run| {
            let vector = run.vector(vector);
            let own = if in_world {
                portable::inverse_affine(run.character.world).transform_vector3(vector)
            } else {
                vector
            };
            angle(own, upwards)
        }),
        SpatialDef::TargetIsSet(target) => bool(move |run| run.target(target) != Target::Unset),
        SpatialDef::TargetDistance(target) => float(move |run| {
            let at = locate(run, target);
            run.character.world.transform_vector3(at).length()
        }),
        SpatialDef::TargetAngle { target, upwards } => float(move |run| angle(locate(run, target), upwards)),
        SpatialDef::TargetPoint { target, in_world } => Box::new(move |run| {
            let at = locate(run, target);
            Value::Vector(if in_world { run.character.world.transform_point3(at) } else { at })
        }),
        SpatialDef::OffsetTarget { target, offset } => Box::new(move |run| {
            let (target, offset) = (run.target(target), run.vector(offset));
            Value::Target(
                target
                    .placement()
                    .map_or(target, |(at, turn)| target.placed(at + portable::rotate(turn, offset), turn)),
            )
        }),
        SpatialDef::PointTarget { point, in_world } => {
            let frame = if in_world { Target::World } else { Target::Character };
            Box::new(move |run| Value::Target(frame(run.vector(point), Quat::IDENTITY)))
        }
    }
}
