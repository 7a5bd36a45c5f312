//! Arithmetic on floats, and the floats that remember or tell the time.

use serde::{Deserialize, Serialize};

use super::ValueSettings;
use crate::Id;
use crate::program::{Easing, ValueIx};

#[derive(Clone, Debug)]
pub enum FloatDef {
    Math(ValueIx, MathOp, ValueIx),
    Abs(ValueIx),
    Clamp {
        value: ValueIx,
        min: ValueIx,
        max: ValueIx,
    },
    Remap {
        value: ValueIx,
        from: [ValueIx; 2],
        to: [ValueIx; 2],
        clamp: bool,
    },
    /// Points in order of their first number. The curve is level beyond its ends.
    Curve {
        value: ValueIx,
        points: Vec<[f32; 2]>,
        easing: Easing,
    },
    /// Into -180 to 180 degrees.
    WrapAngle(ValueIx),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    /// Dividing by zero overflows, and so gives the largest float.
    DivideUnbounded,
    /// These three give a multiple of the second number.
    Round,
    RoundDown,
    RoundUp,
    /// What is left above the multiple below.
    Remainder,
}

impl ValueSettings for FloatDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::Abs(value) | Self::WrapAngle(value) | Self::Curve { value, .. } => visit(value),
            Self::Math(a, _, b) => [a, b].into_iter().for_each(visit),
            Self::Clamp { value, min, max } => [value, min, max].into_iter().for_each(visit),
            Self::Remap { value, from, to, .. } => [value].into_iter().chain(from).chain(to).for_each(visit),
        }
    }
}

impl FloatDef {
    /// The inputs, for the compiler to rewire a copy.
    pub fn inputs_mut(&mut self) -> Vec<&mut ValueIx> {
        match self {
            Self::Abs(value) | Self::WrapAngle(value) | Self::Curve { value, .. } => vec![value],
            Self::Math(a, _, b) => vec![a, b],
            Self::Clamp { value, min, max } => vec![value, min, max],
            Self::Remap { value, from, to, .. } => [value].into_iter().chain(from).chain(to).collect(),
        }
    }

    /// The height of a curve at `x`.
    pub fn curve_at(points: &[[f32; 2]], easing: Easing, x: f32) -> f32 {
        let next = points.partition_point(|point| point[0] <= x);
        match (next.checked_sub(1).map(|before| points[before]), points.get(next)) {
            (Some(a), Some(b)) => {
                a[1] + (b[1] - a[1])
                    * easing.apply(if a[0] == b[0] { 0.0 } else { (x - a[0]) / (b[0] - a[0]) })
            }
            (Some(end), None) | (None, Some(&end)) => end[1],
            (None, None) => 0.0,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EaseDef {
    pub value: ValueIx,
    pub style: EaseStyle,
    pub seconds: ValueIx,
    /// Where it starts; without it, at the input's value.
    pub from: Option<ValueIx>,
}

/// Both give the same result at any frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EaseStyle {
    /// Closes 95% of the gap in the given time.
    Smooth,
    /// Changes by 1 in the given time.
    Steady,
}

impl ValueSettings for EaseDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        [self.value, self.seconds].into_iter().chain(self.from).for_each(visit);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HoldDef {
    pub value: ValueIx,
    /// Follow the input until the state is left, and not only until it has started.
    pub at_exit: bool,
}

impl ValueSettings for HoldDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        visit(self.value);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockDef {
    Now,
    /// As it stood in the last update. In the first, that is now.
    Before,
}

impl ValueSettings for ClockDef {}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrossingDef {
    pub value: ValueIx,
    pub level: ValueIx,
    /// What the value and the level were; without them, what they were when last read.
    pub before: Option<[ValueIx; 2]>,
}

impl ValueSettings for CrossingDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        [self.value, self.level].into_iter().chain(self.before.into_iter().flatten()).for_each(visit);
    }
}

/// The value node that reads a curve, as the last update left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurveDef(pub Id);

impl ValueSettings for CurveDef {}
