//! Vectors and targets.

use glam::{Quat, Vec3};
use limber_runtime::parts::{SpatialDef, ValueOp};
use limber_runtime::{Target, Value};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Input, Wire, choice, kind, pin};

choice! {
    /// An axis of a vector.
    Axis { X = "X (left)", Y = "Y (up)", Z = "Z (ahead)", }
}

choice! {
    /// The frame that a vector or a point is in.
    Space { Character = "Character", World = "World", }
}

choice! {
    /// Which angle to measure.
    Angle { Yaw = "To the left", Pitch = "Upwards", }
}

kind! {
    /// A vector from three floats.
    MakeVector("Make vector", Spatial, Vector) -> Vector {
        /// To the left.
        x: Input<f32>;
        /// Up.
        y: Input<f32>;
        /// Ahead.
        z: Input<f32>;
    }
}

kind! {
    /// One of a vector's three floats.
    SplitVector("Split vector", Spatial, Vector) -> Float {
        /// The vector.
        vector: Input<Vec3>;
        /// Which of the three.
        axis: Axis => [on_node()];
    }
}

kind! {
    /// A vector's length: a velocity's speed.
    VectorLength("Vector length", Spatial, Vector) -> Float {
        /// The vector.
        vector: Input<Vec3>;
    }
}

kind! {
    /// The angle in degrees from the character's facing to a vector.
    VectorAngle("Vector angle", Spatial, Vector) -> Float {
        /// The vector.
        vector: Input<Vec3>;
        /// The frame that the vector is in.
        space: Space => [on_node()];
        /// Which angle: to the right and downwards are negative.
        angle: Angle => [on_node()];
    }
}

kind! {
    /// Whether a target is set.
    TargetIsSet("Target is set", Spatial, Target) -> Bool {
        /// The target.
        target: Wire<pin::Place> => [required()];
    }
}

kind! {
    /// The distance from the character to a target; 0 if it is unset.
    TargetDistance("Target distance", Spatial, Target) -> Float {
        /// The target.
        target: Wire<pin::Place> => [required()];
    }
}

kind! {
    /// The angle in degrees from the character's facing to a target; 0 if it is unset.
    TargetAngle("Target angle", Spatial, Target) -> Float {
        /// The target.
        target: Wire<pin::Place> => [required()];
        /// Which angle: to the right and downwards are negative.
        angle: Angle => [on_node()];
    }
}

kind! {
    /// Where a target is. An unset one is at the character.
    TargetPoint("Target point", Spatial, Target) -> Vector {
        /// The target.
        target: Wire<pin::Place> => [required()];
        /// The frame to give the point in.
        space: Space => [on_node()];
    }
}

kind! {
    /// Moves a target along its own axes.
    OffsetTarget("Offset target", Spatial, Target) -> Target {
        /// The target.
        target: Wire<pin::Place> => [required()];
        /// How far to move it.
        offset: Input<Vec3>;
    }
}

kind! {
    /// A target at a point.
    PointTarget("Point target", Spatial, Target) -> Target {
        /// The point.
        point: Input<Vec3>;
        /// The frame that the point is in.
        space: Space => [on_node()];
    }
}

kind! {
    /// A target on a joint. Value nodes read it from the last pose that was computed.
    JointTarget("Joint target", Spatial, Target) -> Target {
        /// The joint.
        joint: String => [required(), on_node(), joint()];
        /// A point in the joint's own frame.
        offset: Vec3;
    }
}

macro_rules! spatial {
    ($($kind:ident($node:ident, $compiler:ident) => $def:expr;)*) => {$(
        impl Describe for $kind {
            fn compile(&self, $compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
                let $node = self;
                $def.into_compiled()
            }
        }
    )*};
}

spatial! {
    MakeVector(node, compiler) => SpatialDef::MakeVector([&node.x, &node.y, &node.z].map(|part| compiler.input(part)));
    SplitVector(node, compiler) => SpatialDef::Component(compiler.input(&node.vector), node.axis as u8);
    VectorLength(node, compiler) => SpatialDef::Length(compiler.input(&node.vector));
    VectorAngle(node, compiler) => SpatialDef::VectorAngle {
        vector: compiler.input(&node.vector),
        in_world: node.space == Space::World,
        upwards: node.angle == Angle::Pitch,
    };
    TargetDistance(node, compiler) => SpatialDef::TargetDistance(compiler.wire(&node.target)?);
    TargetAngle(node, compiler) => SpatialDef::TargetAngle {
        target: compiler.wire(&node.target)?,
        upwards: node.angle == Angle::Pitch,
    };
    TargetPoint(node, compiler) => SpatialDef::TargetPoint {
        target: compiler.wire(&node.target)?,
        in_world: node.space == Space::World,
    };
    OffsetTarget(node, compiler) => SpatialDef::OffsetTarget {
        offset: compiler.input(&node.offset),
        target: compiler.wire(&node.target)?,
    };
    PointTarget(node, compiler) => SpatialDef::PointTarget {
        point: compiler.input(&node.point),
        in_world: node.space == Space::World,
    };
    JointTarget(node, compiler) => {
        let joint = compiler.joint(&node.joint)?;
        ValueOp::Constant(Value::Target(Target::Joint(joint, node.offset, Quat::IDENTITY)))
    };
}

impl Describe for TargetIsSet {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        SpatialDef::TargetIsSet(compiler.wire(&self.target)?).into_compiled()
    }
}
