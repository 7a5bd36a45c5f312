//! Plays its input faster or slower.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::clock::Clock;
use crate::instance::reload::Previous;
use crate::program::layout::Layout;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Step, View};

/// Scaled time steps stop growing here, which keeps nested scales finite.
const LONGEST_STEP: f64 = f32::MAX as f64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpeedDef {
    pub input: PoseIx,
    /// Below 0 it counts as 0.
    pub scale: ValueIx,
}

impl Node for SpeedDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.scale)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.rates, 1.0)
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.input)
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        view.clock(self.input).sped_up(view.character.cells.rates[here.cell])
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.rates[here.cell] = 1.0;
        run.start(self.input);
        self.refresh(run, here);
    }

    fn refresh(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.rates[here.cell] = run.float(self.scale).max(0.0);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, mut step: Step) -> Moved {
        self.refresh(run, here);
        if step.sync.is_none() {
            step.dt = (step.dt * f64::from(run.character.cells.rates[here.cell])).min(LONGEST_STEP);
        }
        run.advance(self.input, step)
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let old = previous.view;
        run.character.cells.rates[here.cell] = old.character.cells.rates[old.graph.here(was).1.cell];
    }
}
