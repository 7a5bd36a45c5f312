//! The float spring: the closed form of a critically damped spring, which is the same at any frame rate.

use limber_format::program::FloatSpringDef;

use super::float;
use crate::graph::{Compute, Lowering, finite};
use crate::state::{Flag, state};

/// The rate times the half-life: the root of `(1 + x) exp(-x) = 1/2`.
const HALVING: f64 = 1.678_346_990_016_661;

state! {
    /// Doubles keep the small changes of short steps.
    struct SpringState {
        started: Flag,
        value: f64,
        velocity: f64,
        /// The character's time when it was last read.
        time: f64,
    }
}

pub(super) fn lower(def: &FloatSpringDef, lowering: &mut Lowering<'_>) -> Compute {
    let FloatSpringDef { value, half_life, from } = *def;
    let state = lowering.state(SpringState::default());
    float(move |run| {
        let (goal, half_life) = (run.number(value), run.number(half_life));
        let (before, time) = (run.character.block[state], run.character.time);
        let (value, velocity) = if before.started.get() {
            before.moved(goal, half_life, time).unwrap_or((goal, 0.0))
        } else {
            (from.map_or(goal, |from| run.number(from)), 0.0)
        };
        run.character.block[state] = SpringState { started: Flag::ON, value, velocity, time };
        finite(value as f32)
    })
}

impl SpringState {
    /// The value and the velocity at a later time, unless the spring is too stiff to have any.
    fn moved(self, goal: f64, half_life: f64, time: f64) -> Option<(f64, f64)> {
        let (rate, seconds) = (HALVING / half_life, time - self.time);
        let gap = self.value - goal;
        let growth = self.velocity + gap * rate;
        let decay = libm::exp(-rate * seconds);
        let value = goal + (gap + growth * seconds) * decay;
        let velocity = (self.velocity - growth * rate * seconds) * decay;
        (half_life > 0.0 && value.is_finite() && velocity.is_finite()).then_some((value, velocity))
    }
}
