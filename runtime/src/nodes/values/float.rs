//! Arithmetic on floats.

use limber_format::program::{FloatDef, MathOp};

use super::float;
use crate::graph::Compute;

fn divided(a: f32, b: f32) -> f32 {
    if b == 0.0 { 0.0 } else { a / b }
}

fn calculate(a: f32, op: MathOp, b: f32) -> f32 {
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

pub(super) fn lower(def: &FloatDef) -> Compute {
    match def.clone() {
        FloatDef::Math(a, op, b) => float(move |run| calculate(run.float(a), op, run.float(b))),
        FloatDef::Abs(value) => float(move |run| run.float(value).abs()),
        FloatDef::Clamp { value, min, max } => {
            float(move |run| run.float(value).max(run.float(min)).min(run.float(max)))
        }
        FloatDef::Remap { value, from, to, clamp } => float(move |run| {
            let [from_start, from_end] = from.map(|end| run.float(end));
            let [to_start, to_end] = to.map(|end| run.float(end));
            let through = divided(run.float(value) - from_start, from_end - from_start);
            to_start + (to_end - to_start) * if clamp { through.clamp(0.0, 1.0) } else { through }
        }),
        FloatDef::Curve { value, points, easing } => {
            float(move |run| FloatDef::curve_at(&points, easing, run.float(value)))
        }
        FloatDef::WrapAngle(value) => {
            float(move |run| (180.0 - (180.0 - run.number(value)).rem_euclid(360.0)) as f32)
        }
    }
}
