//! Shows one frame of a clip, chosen by a float.

use limber_format::program::{FrameDef, SlotIx, ValueIx};

use crate::clip::RootMotion;
use crate::graph::{Lowering, Moved, Node, Run, Share, Shown, Step};
use crate::tasks::Op;

#[derive(Debug)]
pub(super) struct Frame {
    slot: SlotIx,
    /// The clip's length, if the slot has one.
    length: Option<f32>,
    time: ValueIx,
    in_seconds: bool,
}

impl Frame {
    pub fn lower(def: &FrameDef, lowering: &mut Lowering<'_>) -> Self {
        let FrameDef { slot, time, in_seconds } = *def;
        Self { slot, length: lowering.samples(slot).map(|clip| clip.keys.duration()), time, in_seconds }
    }
}

impl Node for Frame {
    fn advance(&self, _: &mut Run<'_>, _: Step) -> Moved {
        self.length.and(Share::full(RootMotion::NONE))
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let length = self.length?;
        let time = run.float(self.time);
        let time = if self.in_seconds { time.clamp(0.0, length) } else { time.clamp(0.0, 1.0) * length };
        run.show(Op::Sample { slot: self.slot, time })
    }
}
