//! Blends two poses that both run all the time, turning each joint at a steady rate.

use serde::{Deserialize, Serialize};

use super::Node;
use crate::program::layout::{Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::tasks::Op;
use crate::{Graph, RootMotion};

/// The node has the clock of its first input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrossfadeDef {
    pub inputs: [PoseIx; 2],
    /// The share of the second input.
    pub weight: ValueIx,
}

impl Node for CrossfadeDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.weight)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.inputs.into_iter().for_each(visit);
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        graph.outlook(self.inputs[0]).both(graph.outlook(self.inputs[1])).plus(Room::tasks(1))
    }

    fn branches(&self, _: View<'_>, _: Here) -> usize {
        self.inputs.len()
    }

    fn branch(&self, _: View<'_>, _: Here, index: usize) -> Option<PoseIx> {
        self.inputs.get(index).copied()
    }

    fn branch_weight(&self, view: View<'_>, _: Here, index: usize) -> f32 {
        let weight = view.last_weight(self.weight);
        [1.0 - weight, weight][index]
    }

    fn start(&self, run: &mut Run<'_>, _: Here) {
        self.inputs.into_iter().for_each(|input| run.start(input));
    }

    fn seek(&self, run: &mut Run<'_>, _: Here, sync: f64) {
        run.seek(self.inputs[0], sync);
    }

    fn advance(&self, run: &mut Run<'_>, _: Here, step: Step) -> Moved {
        let first = run.advance(self.inputs[0], step);
        let second = run.advance(self.inputs[1], Step { sync: None, ..step });
        Share::mix(first, second, run.weight(self.weight), RootMotion::lerp)
    }

    fn record(&self, run: &mut Run<'_>, _: Here) -> Shown {
        let [first, second] = self.inputs.map(|input| run.record(input));
        Share::mix(first, second, run.weight(self.weight), |a, b, weight| match (a, b) {
            (Some(a), Some(b)) if weight > 0.0 && weight < 1.0 => {
                Some(run.frame.tasks.push(run.path, Op::Slerp { weight }, [a, b]))
            }
            _ => run.frame.tasks.blend(a, b, weight),
        })
    }
}
