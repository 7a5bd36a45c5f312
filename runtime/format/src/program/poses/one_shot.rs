//! The node that plays a clip over its input when it is asked for by name.

use serde::{Deserialize, Serialize};

use super::{LayerMode, PoseSettings};
use crate::Id;
use crate::program::{Limits, PoseIx, Program, SlotIx, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OneShotDef {
    pub input: PoseIx,
    pub shots: Vec<ShotDef>,
    pub play: ValueIx,
    /// The requests that `play` reads, which starting a shot uses up.
    pub requests: Vec<u32>,
    pub stop: ValueIx,
    pub weight: ValueIx,
    pub mask: Option<ValueIx>,
    pub mode: LayerMode,
    pub fade_in: f32,
    pub fade_out: f32,
    pub interruptible: bool,
    pub root_motion: bool,
    /// The events for a shot that has played to its end, and for one that has not.
    pub finished: Id,
    pub interrupted: Id,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShotDef {
    pub name: Id,
    pub slot: SlotIx,
    pub speed: f32,
}

impl PoseSettings for OneShotDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let is_time = |seconds: f32| (0.0..=f32::MAX).contains(&seconds);
        limits.inputs(&self.shots)
            && self
                .shots
                .iter()
                .all(|shot| limits.slot(shot.slot) && shot.speed > 0.0 && shot.speed.is_finite())
            && [self.play, self.stop, self.weight].into_iter().all(|value| limits.value(value))
            && limits.value(self.mask)
            && self.requests.iter().all(|&index| (index as usize) < limits.program.parameters.len())
            && is_time(self.fade_in)
            && is_time(self.fade_out)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }
}
