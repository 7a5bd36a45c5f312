//! The float spring.

use limber_runtime::parts::{FloatSpringDef, ValueOp};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Input, kind};

kind! {
    /// Follows a number as a critically damped spring does. Unlike an ease it keeps its velocity, so it starts
    /// gently and turns round without a corner. It is the same at any frame rate.
    FloatSpring("Float spring", Float, Spring) -> Float {
        /// The number to follow.
        value: Input<f32>;
        /// The time in which it closes half of a gap, from rest. At 0 it does not smooth.
        half_life: Input<f32> = 0.1f32 => [seconds()];
        /// Start from this number, and not from the input's.
        from: Option<Input<f32>>;
    }
}

impl Describe for FloatSpring {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (value, half_life) = (compiler.input(&self.value), compiler.input(&self.half_life));
        let from = self.from.as_ref().map(|from| compiler.input(from));
        ValueOp::Spring(FloatSpringDef { value, half_life, from }).into_compiled()
    }
}
