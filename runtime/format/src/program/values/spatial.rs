//! Vectors, targets and masks.

use super::ValueSettings;
use crate::program::{Program, ValueIx};

#[derive(Clone, Debug)]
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

impl ValueSettings for SpatialDef {
    fn is_valid(&self, _: &Program) -> bool {
        !matches!(self, Self::Component(_, 3..))
    }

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
}

impl SpatialDef {
    pub(super) fn resolves_targets(&self) -> bool {
        matches!(self, Self::TargetDistance(_) | Self::TargetAngle { .. } | Self::TargetPoint { .. })
    }
}

#[derive(Clone, Debug)]
pub enum MaskDef {
    WholeBody,
    Named(u32),
    Blend { a: ValueIx, b: ValueIx, weight: ValueIx },
    Scale { mask: ValueIx, by: ValueIx },
}

impl ValueSettings for MaskDef {
    fn is_valid(&self, program: &Program) -> bool {
        !matches!(*self, Self::Named(mask) if mask as usize >= program.masks.len())
    }

    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::WholeBody | Self::Named(_) => {}
            Self::Blend { a, b, weight } => [a, b, weight].into_iter().for_each(visit),
            Self::Scale { mask, by } => [mask, by].into_iter().for_each(visit),
        }
    }
}
