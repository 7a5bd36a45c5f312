//! Arithmetic, eases and holds.

use limber_runtime::parts;
use limber_runtime::parts::{EaseDef, FloatDef, HoldDef, MathOp, ValueOp};

use super::{Compiled, Compiler, Describe, Easing, IntoCompiled};
use crate::reflect::{Input, choice, kind, record};

macro_rules! arithmetic {
    ($(#[doc = $doc:literal] $kind:ident $title:literal $b:literal;)*) => {$(
        kind! {
            #[doc = $doc]
            $kind($title, Float, Math) -> Float {
                /// The first number.
                a: Input<f32>;
                /// The second number.
                b: Input<f32> = $b;
            }
        }

        impl Describe for $kind {
            fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
                FloatDef::Math(compiler.input(&self.a), MathOp::$kind, compiler.input(&self.b)).into_compiled()
            }
        }
    )*};
}

arithmetic! {
    /// A plus B.
    Add "Add" 0.0f32;
    /// A minus B.
    Subtract "Subtract" 0.0f32;
    /// A times B.
    Multiply "Multiply" 1.0f32;
    /// The smaller of two numbers.
    Min "Min" 0.0f32;
    /// The larger of two numbers.
    Max "Max" 0.0f32;
}

kind! {
    /// A divided by B. Dividing by zero gives 0.
    Divide("Divide", Float, Math) -> Float {
        /// The first number.
        a: Input<f32>;
        /// The second number.
        b: Input<f32> = 1.0f32;
        /// Dividing by zero gives the largest number with A's sign instead, so that a time of 0 means at once.
        unbounded: bool;
    }
}

impl Describe for Divide {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let op = if self.unbounded { MathOp::DivideUnbounded } else { MathOp::Divide };
        FloatDef::Math(compiler.input(&self.a), op, compiler.input(&self.b)).into_compiled()
    }
}

kind! {
    /// Rounds a number to a multiple of a step. A step of 0 gives 0.
    Round("Round", Float, Math) -> Float {
        /// The number.
        value: Input<f32>;
        /// The distance between two results.
        step: Input<f32> = 1.0f32;
        /// Which of the two multiples around the number to take.
        way: Rounding => [on_node()];
    }
}

choice! {
    /// Which way a number is rounded.
    Rounding { Nearest = "Nearest", Down = "Down", Up = "Up", }
}

impl Describe for Round {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let op = match self.way {
            Rounding::Nearest => MathOp::Round,
            Rounding::Down => MathOp::RoundDown,
            Rounding::Up => MathOp::RoundUp,
        };
        FloatDef::Math(compiler.input(&self.value), op, compiler.input(&self.step)).into_compiled()
    }
}

kind! {
    /// How far a number is above the last multiple of a step: it climbs from 0 to the step and starts again,
    /// below zero too. A step of 0 gives 0.
    Remainder("Remainder", Float, Math) -> Float {
        /// The number.
        value: Input<f32>;
        /// After how much it starts again.
        step: Input<f32> = 1.0f32;
    }
}

impl Describe for Remainder {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        FloatDef::Math(compiler.input(&self.value), MathOp::Remainder, compiler.input(&self.step))
            .into_compiled()
    }
}

kind! {
    /// A number without its sign.
    Abs("Abs", Float, Math) -> Float {
        /// The number.
        value: Input<f32>;
    }
}

impl Describe for Abs {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        FloatDef::Abs(compiler.input(&self.value)).into_compiled()
    }
}

kind! {
    /// Keeps a number between two others.
    Clamp("Clamp", Float, Math) -> Float {
        /// The number.
        value: Input<f32>;
        /// The lowest result.
        min: Input<f32>;
        /// The highest result.
        max: Input<f32> = 1.0f32 => [upper_end()];
    }
}

impl Describe for Clamp {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let [value, min, max] = [&self.value, &self.min, &self.max].map(|input| compiler.input(input));
        FloatDef::Clamp { value, min, max }.into_compiled()
    }
}

kind! {
    /// Carries a number from one range over to another.
    Remap("Remap", Float, Math) -> Float {
        /// The number.
        value: Input<f32>;
        /// The start of its range.
        from_min: Input<f32>;
        /// The end of its range.
        from_max: Input<f32> = 1.0f32;
        /// The result at the start.
        to_min: Input<f32>;
        /// The result at the end.
        to_max: Input<f32> = 1.0f32;
        /// Keep the result inside its range.
        clamp: bool = true;
    }
}

impl Describe for Remap {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let value = compiler.input(&self.value);
        let [from, to] = [[&self.from_min, &self.from_max], [&self.to_min, &self.to_max]]
            .map(|ends| ends.map(|end| compiler.input(end)));
        FloatDef::Remap { value, from, to, clamp: self.clamp }.into_compiled()
    }
}

kind! {
    /// Reads a number off a curve through points. Beyond the first and last point the curve is level.
    Curve("Curve", Float, Curve) -> Float {
        /// Where to read the curve.
        value: Input<f32>;
        /// The points, in any order.
        points: Vec<CurvePoint> = [0.0, 1.0].map(|both| CurvePoint { x: both, y: both }) => [unordered()];
        /// The shape between two points.
        easing: Easing;
    }
}

record! {
    /// A point of a curve.
    CurvePoint {
        /// The input.
        x: f32 => [row_id()];
        /// The result there.
        y: f32;
    }
}

impl Curve {
    /// The points from left to right.
    pub fn sorted(&self) -> Vec<[f32; 2]> {
        let mut points: Vec<[f32; 2]> = self.points.iter().map(|point| [point.x, point.y]).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points
    }
}

impl Describe for Curve {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let value = compiler.input(&self.value);
        FloatDef::Curve { value, points: self.sorted(), easing: self.easing.into() }.into_compiled()
    }
}

kind! {
    /// Brings an angle into the range from -180 to 180 degrees.
    WrapAngle("Wrap angle", Float, Math) -> Float {
        /// The angle.
        angle: Input<f32> => [unit("°")];
    }
}

impl Describe for WrapAngle {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        FloatDef::WrapAngle(compiler.input(&self.angle)).into_compiled()
    }
}

kind! {
    /// Follows a number over time, so that it never jumps. It starts afresh with its state.
    Ease("Ease", Float, Curve) -> Float {
        /// The number to follow.
        value: Input<f32>;
        /// Smooth closes 95% of the gap in this time. Steady changes by 1 in this time.
        time: Input<f32> = 0.2f32 => [seconds()];
        /// Smooth slows down as it arrives. Steady keeps one rate.
        style: EaseStyle;
        /// Start from this number, and not from the input's.
        from: Option<Input<f32>>;
    }
}

choice! {
    /// How an ease approaches its input.
    EaseStyle { Smooth = "Smooth", Steady = "Steady", }
}

impl Describe for Ease {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let style =
            if self.style == EaseStyle::Smooth { parts::EaseStyle::Smooth } else { parts::EaseStyle::Steady };
        let (value, seconds) = (compiler.input(&self.value), compiler.input(&self.time));
        let from = self.from.as_ref().map(|from| compiler.input(from));
        ValueOp::Ease(EaseDef { value, style, seconds, from }).into_compiled()
    }
}

kind! {
    /// Keeps the value that a number had when the state was entered, or when it began to be left.
    Hold("Hold", Float, Hold) -> Float {
        /// The number.
        value: Input<f32>;
        /// When to take the value. Until its exit, a hold at exit follows the number.
        at: HoldAt => [on_node()];
    }
}

choice! {
    /// When a hold takes its value.
    HoldAt { Entry = "State entry", Exit = "State exit", }
}

impl Describe for Hold {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ValueOp::Hold(HoldDef { value: compiler.input(&self.value), at_exit: self.at == HoldAt::Exit })
            .into_compiled()
    }
}
