//! Shows one frame of a clip, chosen by a float.

use serde::{Deserialize, Serialize};

use super::Node;
use crate::program::layout::{Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{SlotIx, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step};
use crate::tasks::Op;
use crate::{Graph, RootMotion};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameDef {
    pub slot: SlotIx,
    pub time: ValueIx,
    /// `time` is in seconds, and not a fraction of the clip.
    pub in_seconds: bool,
}

impl Node for FrameDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.slot(self.slot) && limits.value(self.time)
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        Outlook::leaf(graph.slot_presence(self.slot), Room::tasks(1))
    }

    fn advance(&self, run: &mut Run<'_>, _: Here, _: Step) -> Moved {
        run.graph.clip(self.slot).and(Share::full(RootMotion::NONE))
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        let length = run.graph.clip(self.slot)?.keys.duration();
        let time = run.float(self.time);
        let time = if self.in_seconds { time.clamp(0.0, length) } else { time.clamp(0.0, 1.0) * length };
        Share::full(Some(run.frame.tasks.push(run.path, Op::Sample { slot: self.slot, time }, [])))
    }
}
