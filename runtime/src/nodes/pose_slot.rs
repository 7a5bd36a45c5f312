//! Shows a pose that the game supplies.

use serde::{Deserialize, Serialize};

use super::Node;
use crate::program::layout::{Outlook, Presence, Room};
use crate::program::validate::Limits;
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::tasks::Op;
use crate::{Graph, RootMotion};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoseSlotDef {
    pub slot: u32,
}

impl Node for PoseSlotDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        (self.slot as usize) < limits.0.pose_slots.len()
    }

    fn outlook(&self, _: &Graph, _: Here) -> Outlook {
        Outlook::leaf(Presence::IfFilled, Room::tasks(1))
    }

    fn is_filled(&self, view: View<'_>) -> bool {
        view.character.supplied[self.slot as usize].filled
    }

    fn advance(&self, run: &mut Run<'_>, _: Here, step: Step) -> Moved {
        let supplied = &run.character.supplied[self.slot as usize];
        Share::full(if step.starting { RootMotion::NONE } else { supplied.motion })
            .filter(|_| supplied.filled)
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        if !self.is_filled(run.view()) {
            return None;
        }
        Share::full(Some(run.frame.tasks.push(run.path, Op::Supplied { slot: self.slot }, [])))
    }
}
