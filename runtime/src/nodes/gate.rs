//! What IK nodes, warps and ragdolls share: a weight, and an event that switches them off.

use serde::{Deserialize, Serialize};

use crate::plain::plain;
use crate::program::validate::Limits;
use crate::program::{PoseIx, ValueIx};
use crate::run::{Moved, Run, Step};
use crate::{EventKind, Id};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub input: PoseIx,
    pub weight: ValueIx,
    /// A lasting event under the node.
    pub off_during: Option<Id>,
    /// The seconds that switching off or on takes.
    pub fade: f32,
}

/// How far on a gate is. It has no level until the node first advances, and so starts without a fade.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level(Option<f32>);

plain!(Level { 0 });

impl Level {
    pub fn get(self) -> f32 {
        self.0.unwrap_or(1.0)
    }
}

impl Gate {
    pub(super) fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.weight) && (0.0..f32::INFINITY).contains(&self.fade)
    }

    /// Advances the input, and returns its motion and the new level.
    pub(super) fn advance(&self, run: &mut Run<'_>, level: Level, step: Step) -> (Moved, Level) {
        let first = run.frame.events.len();
        let moved = run.advance(self.input, step);
        // An event counts by its clip's share of the input, so a clip at weight zero switches nothing off.
        let off: f32 = run.frame.events[first..]
            .iter()
            .filter(|event| Some(event.id) == self.off_during && event.kind != EventKind::Instant)
            .map(|event| if step.weight > 0.0 { event.weight / step.weight } else { 1.0 })
            .sum();
        let goal = 1.0 - off.min(1.0);
        let level = level.0.filter(|_| self.fade > 0.0).map_or(goal, |level| {
            let most = step.dt as f32 / self.fade;
            goal.min(level + most).max(level - most)
        });
        (moved, Level(Some(level)))
    }
}
