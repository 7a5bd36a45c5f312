//! Plays its input faster or slower.

use limber_format::program::{PoseIx, SpeedDef, ValueIx};

use crate::graph::clock::Clock;
use crate::graph::{Lowering, Moved, Node, Run, Step, View};
use crate::state::{Block, Slot, state};

/// Scaled time steps stop growing here, which keeps nested scales finite.
const LONGEST_STEP: f64 = f32::MAX as f64;

#[derive(Debug)]
pub(super) struct Speed {
    input: PoseIx,
    scale: ValueIx,
    state: Slot<SpeedState>,
}

state! {
    struct SpeedState {
        /// The scale as last read. A clock computes no value node.
        rate: f32,
    }
}

impl Speed {
    pub fn lower(def: &SpeedDef, lowering: &mut Lowering<'_>) -> Self {
        Self { input: def.input, scale: def.scale, state: lowering.state(SpeedState { rate: 1.0 }) }
    }
}

impl Node for Speed {
    fn input(&self) -> Option<PoseIx> {
        Some(self.input)
    }

    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        view.clock(self.input).sped_up(view.character.block[self.state].rate)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state].rate = 1.0;
        run.start(self.input);
        self.refresh(run);
    }

    fn refresh(&self, run: &mut Run<'_>) {
        run.character.block[self.state].rate = run.float(self.scale).max(0.0);
    }

    fn advance(&self, run: &mut Run<'_>, mut step: Step) -> Moved {
        self.refresh(run);
        if step.sync.is_none() {
            step.dt = (step.dt * f64::from(run.character.block[self.state].rate)).min(LONGEST_STEP);
        }
        run.advance(self.input, step)
    }

    fn is_sound(&self, block: &Block) -> bool {
        block[self.state].rate >= 0.0
    }
}
