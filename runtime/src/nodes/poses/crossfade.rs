//! Blends two poses that both run all the time, turning each joint at a steady rate.

use limber_format::program::{CrossfadeDef, PoseIx, ValueIx};

use crate::clip::RootMotion;
use crate::graph::{Budget, Lowering, Moved, Node, Run, Share, Shown, Step, View};
use crate::tasks::Op;

#[derive(Debug)]
pub(super) struct Crossfade {
    inputs: [PoseIx; 2],
    weight: ValueIx,
}

impl Crossfade {
    pub fn lower(def: &CrossfadeDef, lowering: &mut Lowering<'_>) -> Self {
        let [first, second] = def.inputs.map(|input| lowering.bounds_of(input));
        lowering.bounds = first.both(second).plus(Budget::tasks(1));
        Self { inputs: def.inputs, weight: def.weight }
    }
}

impl Node for Crossfade {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.inputs.iter().any(|&input| view.has_pose(input))
    }

    fn branches(&self, _: View<'_>) -> usize {
        self.inputs.len()
    }

    fn branch(&self, _: View<'_>, index: usize) -> Option<PoseIx> {
        self.inputs.get(index).copied()
    }

    fn branch_weight(&self, view: View<'_>, index: usize) -> f32 {
        let weight = view.last_weight(self.weight);
        [1.0 - weight, weight][index]
    }

    fn start(&self, run: &mut Run<'_>) {
        self.inputs.into_iter().for_each(|input| run.start(input));
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        run.seek(self.inputs[0], sync);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let first = run.advance(self.inputs[0], step);
        let second = run.advance(self.inputs[1], Step { sync: None, ..step });
        Share::mix(first, second, run.weight(self.weight), RootMotion::lerp)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let [first, second] = self.inputs.map(|input| run.record(input));
        Share::mix(first, second, run.weight(self.weight), |a, b, weight| match (a, b) {
            (Some(a), Some(b)) if weight > 0.0 && weight < 1.0 => {
                Some(run.push(Op::Slerp { weight }, [a, b]))
            }
            _ => run.frame.tasks.blend(a, b, weight),
        })
    }
}
