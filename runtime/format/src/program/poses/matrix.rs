//! A behaviour matrix's settings.

use serde::{Deserialize, Serialize};

use super::{MachineDef, PoseSettings};
use crate::program::{Limits, PoseIx, Program, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatrixDef {
    /// Holds a state for each behaviour, and then one for each [`Hook`]. It starts in its entry state.
    pub machine: MachineDef,
    pub behaviours: Vec<Behaviour>,
    /// The behaviour that `activation` acts on, and that follows a hook.
    pub rest: u16,
    pub activation: ValueIx,
    pub min_hold: f32,
    pub blend: f32,
    pub next: ValueIx,
    pub previous: ValueIx,
    pub pressed: ValueIx,
    pub dragged: ValueIx,
    pub landed: ValueIx,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Behaviour {
    pub enabled: ValueIx,
    pub scale: ValueIx,
    pub mobility: i8,
    /// Its row: the weight of each behaviour to follow it.
    pub weights: Vec<f32>,
}

/// What the player can do to the character, from the lowest priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    ClickStart,
    ClickEnd,
    Drop,
    Drag,
}

impl Hook {
    pub const ALL: [Self; 4] = [Self::ClickStart, Self::ClickEnd, Self::Drop, Self::Drag];
}

impl MatrixDef {
    /// The most behaviours that a matrix can have.
    pub const MAX_BEHAVIOURS: usize = 64;

    /// What an activation does to the weight of the rest state.
    pub fn activation_factor(activation: f64) -> f64 {
        (2.0 - activation.clamp(0.0, 16.0) / 8.0).max(0.05)
    }
}

impl PoseSettings for MatrixDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let count = self.behaviours.len();
        let amount = |number: &f32| (0.0..f32::INFINITY).contains(number);
        let inputs = [self.activation, self.next, self.previous, self.pressed, self.dragged, self.landed];
        self.machine.is_valid(limits)
            && self.machine.state_count as usize == count + Hook::ALL.len()
            && (usize::from(self.rest) + 1..=Self::MAX_BEHAVIOURS).contains(&count)
            && self.machine.entry.at() < self.machine.first_state.at() + count
            && [self.min_hold, self.blend].iter().all(amount)
            && inputs.into_iter().all(|input| limits.value(input))
            && self.behaviours.iter().all(|it| {
                limits.value(it.enabled)
                    && limits.value(it.scale)
                    && it.weights.len() == count
                    && it.weights.iter().all(amount)
            })
    }

    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.machine.inputs(program, visit);
    }
}
