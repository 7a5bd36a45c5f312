//! Shows a pose that the game supplies.

use limber_format::program::PoseSlotDef;

use crate::clip::RootMotion;
use crate::graph::{Bounds, Budget, Lowering, Moved, Node, Presence, Run, Share, Shown, Step, View};
use crate::tasks::Op;

#[derive(Debug)]
pub(super) struct PoseSlot {
    slot: u32,
}

impl PoseSlot {
    pub fn lower(def: &PoseSlotDef, lowering: &mut Lowering<'_>) -> Self {
        lowering.bounds = Bounds::leaf(Presence::IfFilled, Budget::tasks(1));
        Self { slot: def.slot }
    }
}

impl Node for PoseSlot {
    fn is_filled(&self, view: View<'_>) -> bool {
        view.character.supplied[self.slot as usize].filled
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let supplied = &run.character.supplied[self.slot as usize];
        Share::full(if step.starting { RootMotion::NONE } else { supplied.motion })
            .filter(|_| supplied.filled)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        if !self.is_filled(run.view()) {
            return None;
        }
        run.show(Op::Supplied { slot: self.slot })
    }
}
