//! Arithmetic on floats.

use serde::{Deserialize, Serialize};

use super::Compute;
use crate::Value;
use crate::nodes::defs::Easing;
use crate::program::ValueIx;
use crate::run::Run;

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

fn divided(a: f32, b: f32) -> f32 {
    if b == 0.0 { 0.0 } else { a / b }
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
            (Some(a), Some(b)) => a[1] + (b[1] - a[1]) * easing.apply(divided(x - a[0], b[0] - a[0])),
            (Some(end), None) | (None, Some(&end)) => end[1],
            (None, None) => 0.0,
        }
    }
}

impl Compute for FloatDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        match *self {
            Self::Abs(value) | Self::WrapAngle(value) | Self::Curve { value, .. } => visit(value),
            Self::Math(a, _, b) => [a, b].into_iter().for_each(visit),
            Self::Clamp { value, min, max } => [value, min, max].into_iter().for_each(visit),
            Self::Remap { value, from, to, .. } => [value].into_iter().chain(from).chain(to).for_each(visit),
        }
    }

    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        Value::Float(match *self {
            Self::Math(a, op, b) => {
                let (a, b) = (run.float(a), run.float(b));
                match op {
                    MathOp::Add => a + b,
                    MathOp::Subtract => a - b,
                    MathOp::Multiply => a * b,
                    MathOp::Divide => divided(a, b),
                    MathOp::Min => a.min(b),
                    MathOp::Max => a.max(b),
                    MathOp::DivideUnbounded => a / b,
                    MathOp::Round => (a / b).round() * b,
                    MathOp::RoundDown => (a / b).floor() * b,
                    MathOp::RoundUp => (a / b).ceil() * b,
                    MathOp::Remainder => a - (a / b).floor() * b,
                }
            }
            Self::Abs(value) => run.float(value).abs(),
            Self::Clamp { value, min, max } => run.float(value).max(run.float(min)).min(run.float(max)),
            Self::Remap { value, from, to, clamp } => {
                let (from, to) = (from.map(|end| run.float(end)), to.map(|end| run.float(end)));
                let through = divided(run.float(value) - from[0], from[1] - from[0]);
                to[0] + (to[1] - to[0]) * if clamp { through.clamp(0.0, 1.0) } else { through }
            }
            Self::Curve { value, ref points, easing } => Self::curve_at(points, easing, run.float(value)),
            Self::WrapAngle(value) => (180.0 - (180.0 - run.number(value)).rem_euclid(360.0)) as f32,
        })
    }
}
