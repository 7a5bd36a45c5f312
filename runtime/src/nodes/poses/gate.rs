//! What IK nodes, warps and ragdolls share: a weight, and an event that switches them off.

use limber_format::Id;
use limber_format::program::{self, PoseIx, ValueIx};
use limber_format::snapshot::EventKind;

use crate::graph::{Lowering, Moved, Run, Share, Shown, Step};
use crate::state::{Maybe, Slot, state};
use crate::tasks::TaskIx;

#[derive(Debug)]
pub(super) struct Gate {
    pub input: PoseIx,
    pub weight: ValueIx,
    off_during: Option<Id>,
    fade: f32,
    state: Slot<GateState>,
}

state! {
    struct GateState {
        /// How far on it is. It has no level until the node first advances, and so starts without a fade.
        level: Maybe<f32>,
    }
}

impl Gate {
    pub fn lower(def: &program::Gate, lowering: &mut Lowering<'_>) -> Self {
        let program::Gate { input, weight, off_during, fade } = *def;
        Self { input, weight, off_during, fade, state: lowering.state(GateState::default()) }
    }

    /// Starts the input too.
    pub fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] = GateState::default();
        run.start(self.input);
    }

    /// How far the event leaves it on, from 0 to 1.
    #[inline]
    pub fn level(&self, run: &Run<'_>) -> f32 {
        run.character.block[self.state].level.get().unwrap_or(1.0)
    }

    /// The node's weight, times that.
    #[inline(always)]
    pub fn weight(&self, run: &mut Run<'_>) -> f32 {
        run.weight(self.weight) * self.level(run)
    }

    /// Advances the input, and returns its motion.
    #[inline]
    pub fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let (first, Step { dt, weight, .. }) = (run.frame.events.len(), step);
        let moved = run.advance(self.input, step);
        // An event counts by its clip's share of the input, so a clip at weight zero switches nothing off.
        let off: f32 = run.frame.events[first..]
            .iter()
            .filter(|event| Some(event.id) == self.off_during && event.kind != EventKind::Instant)
            .map(|event| if weight > 0.0 { event.weight / weight } else { 1.0 })
            .sum();
        let goal = 1.0 - off.min(1.0);
        let state = &mut run.character.block[self.state];
        let level = state.level.get().filter(|_| self.fade > 0.0).map_or(goal, |level| {
            let most = dt as f32 / self.fade;
            goal.min(level + most).max(level - most)
        });
        state.level = Some(level).into();
        moved
    }

    /// Records the input. If that has a pose and the gate any weight, `modify` gets both, and may record a task.
    #[inline]
    pub fn record(
        &self,
        run: &mut Run<'_>,
        modify: impl FnOnce(&mut Run<'_>, TaskIx, f32) -> Option<TaskIx>,
    ) -> Shown {
        let shown = run.record(self.input)?;
        let weight = self.weight(run);
        let modified = shown.of.filter(|_| weight > 0.0).and_then(|input| modify(run, input, weight));
        Some(Share { of: modified.or(shown.of), ..shown })
    }
}
