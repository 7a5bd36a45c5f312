//! Gives a change of dataset an inertial blend.

use limber_format::program::{DatasetBlendDef, PoseIx, RootMotionFrom};

use super::inertia::Inertia;
use crate::graph::{Lowering, Moved, Node, Previous, Run, Shown, Step};
use crate::state::Block;

#[derive(Debug)]
pub(super) struct DatasetBlend {
    input: PoseIx,
    length: f32,
    inertia: Inertia,
}

impl DatasetBlend {
    pub fn lower(def: &DatasetBlendDef, lowering: &mut Lowering<'_>) -> Self {
        Self { input: def.input, length: def.length, inertia: Inertia::lower(lowering) }
    }
}

impl Node for DatasetBlend {
    fn input(&self) -> Option<PoseIx> {
        Some(self.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.inertia.start(&mut run.character.block);
        run.start(self.input);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = run.advance(self.input, step);
        self.inertia.advance(&mut run.character.block, step.dt, moved)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let shown = run.record(self.input);
        self.inertia.record(run, shown)
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        if let Some(before) = previous.node::<Self>() {
            self.inertia.take_over(run, &before.inertia, previous.view);
        }
    }

    fn change_dataset(&self, block: &mut Block, _: &dyn Node) {
        self.inertia.begin(block, self.length, None, RootMotionFrom::Blend);
    }
}
