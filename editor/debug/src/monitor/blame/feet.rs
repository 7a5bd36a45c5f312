//! Which item is behind a foot that slips, slides or sinks.

use glam::Vec3;
use limber_document::Key;
use limber_runtime::parts::{PoseDef, PoseOp, TaskKind};

use super::{Blame, Cause, weight};
use crate::monitor::feet::FootFault;

impl Blame<'_> {
    pub fn feet(&self, fault: FootFault) -> (Key, Cause) {
        let frame = &self.frames[0];
        let blends = frame.activity.transitions.iter().map(|(&way, blend)| (blend.length, way));
        let longest = blends.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|it| it.1);
        let changes_motion = |node: &&PoseDef| matches!(node.op, PoseOp::RootOverride(_) | PoseOp::Warp(_));
        let motion =
            self.running(frame).find(changes_motion).filter(|_| !matches!(fault, FootFault::Sink { .. }));
        let measure: fn(Vec3) -> f32 = match fault {
            FootFault::Slip | FootFault::Slide { .. } => Vec3::length,
            FootFault::Sink { .. } => |shift| -shift.y,
        };
        let mover = |counts: fn(&TaskKind) -> bool| self.mover(self.gauges.feet(), measure, counts);
        let mixes = |node: &&PoseDef| {
            node.op.machine().is_none()
                && !matches!(node.op, PoseOp::Layers(_))
                && self.inputs(node).into_iter().filter(|&input| weight(frame, input) > 0.0).count() > 1
        };
        self.item(motion.map(|node| node.key), Cause::Motion)
            .or_else(|| self.item(longest, Cause::LongBlend))
            .or_else(|| mover(|task| matches!(task, TaskKind::Layer { .. })))
            .or_else(|| mover(|task| matches!(task, TaskKind::Solve { .. })))
            .or_else(|| self.item(self.running(frame).find(mixes).map(|node| node.key), Cause::Mix))
            .unwrap_or_else(|| (self.state(), Cause::Unknown))
    }
}
