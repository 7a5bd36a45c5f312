//! The pose nodes that mix their inputs, or choose among them.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::Id;
use crate::program::{Limits, PoseIx, Program, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlendDef {
    pub value: ValueIx,
    pub inputs: Vec<PoseIx>,
    pub spacing: Spacing,
    pub synced: bool,
}

/// Where a blend's inputs lie along its value.
#[derive(Clone, Debug)]
pub enum Spacing {
    /// One threshold per input. With a `period`, the value wraps and the last input blends into the first.
    Thresholds { thresholds: Vec<f32>, period: Option<f32> },
    /// The inputs are clips, at their root speeds. Beyond them, playback is scaled within these rates.
    Velocity { slowest: f32, fastest: f32 },
}

impl PoseSettings for BlendDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let spaced = match &self.spacing {
            Spacing::Thresholds { thresholds, period } => {
                thresholds.len() == self.inputs.len()
                    && thresholds.iter().all(|at| at.is_finite())
                    && period.is_none_or(|period| period > 0.0 && period.is_finite())
            }
            Spacing::Velocity { slowest, fastest } => {
                (0.0..=*fastest).contains(slowest) && fastest.is_finite()
            }
        };
        spaced && limits.value(self.value) && limits.inputs(&self.inputs)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.inputs.iter().copied().for_each(visit);
    }
}

/// The node has the clock of its first input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrossfadeDef {
    pub inputs: [PoseIx; 2],
    /// The share of the second input.
    pub weight: ValueIx,
}

impl PoseSettings for CrossfadeDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.weight)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.inputs.into_iter().for_each(visit);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayersDef {
    pub base: PoseIx,
    pub layers: Vec<LayerDef>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayerDef {
    pub key: Id,
    pub source: PoseIx,
    pub mode: LayerMode,
    pub weight: ValueIx,
    pub mask: Option<ValueIx>,
    pub synced: bool,
    pub root_motion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMode {
    Override,
    ModelSpace,
    Additive,
    ModelAdditive,
}

impl LayerMode {
    pub fn is_additive(self) -> bool {
        matches!(self, Self::Additive | Self::ModelAdditive)
    }
}

impl PoseSettings for LayersDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.layers.iter().all(|layer| limits.value(layer.weight) && limits.value(layer.mask))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.base);
        self.layers.iter().for_each(|layer| visit(layer.source));
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SelectorDef {
    /// The last one with a pose is the fallback, whatever its condition.
    pub options: Vec<(ValueIx, PoseIx)>,
}

impl PoseSettings for SelectorDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.inputs(&self.options) && self.options.iter().all(|option| limits.value(option.0))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.options.iter().for_each(|option| visit(option.1));
    }
}

/// A selector that chooses in every update, and switches with an inertial blend.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SwitchDef {
    pub selector: SelectorDef,
    pub length: f32,
}

impl PoseSettings for SwitchDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.selector.is_valid(limits) && self.length.is_finite()
    }

    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.selector.inputs(program, visit);
    }
}

/// Gives a change of dataset an inertial blend.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DatasetBlendDef {
    pub input: PoseIx,
    pub length: f32,
}

impl PoseSettings for DatasetBlendDef {
    fn is_valid(&self, _: &Limits<'_>) -> bool {
        self.length.is_finite()
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RandomDef {
    /// Each with its weight.
    pub options: Vec<(ValueIx, PoseIx)>,
    /// Leave out the last choice, if any other has weight.
    pub avoid_repeats: bool,
}

impl PoseSettings for RandomDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.inputs(&self.options) && self.options.iter().all(|option| limits.value(option.0))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.options.iter().for_each(|option| visit(option.1));
    }
}
