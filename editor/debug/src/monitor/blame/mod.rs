//! Which item is behind a fault. Faults with the same item are one finding.

mod feet;
mod pops;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use limber_document::Key;
use limber_runtime::parts::{PoseDef, PoseOp, TaskKind};
use limber_runtime::{Id, Instance, Scratch};

use super::frame::{Frame, Sample};
use crate::Gauges;
use crate::chart::Chart;

/// A task that moves a point by less than this share of the skeleton's size has no part in its fault.
const MOVED: f32 = 0.003;

/// What the item does.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    Cut,
    /// A behaviour matrix switches with hardly any blend.
    Switch,
    Start,
    Weight,
    /// The weight of a one-shot or of a state in a layer, which a quick blend changes quickly too.
    Overlay,
    /// A value that drives a clip.
    Time,
    Restart,
    Flip,
    Solver,
    /// Spring bones or a ragdoll, which may whip about.
    Simulation,
    LongBlend,
    Motion,
    Layer,
    Mix,
    Unknown,
}

impl Cause {
    /// The rest of a sentence that names the fault, and the cure.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Cut => " as this transition cuts. Give it a longer blend.",
            Self::Switch => " as this changes its behaviour. Give it a longer blend.",
            Self::Start => " during this transition. Check its blend, and where its target starts.",
            Self::Weight | Self::Overlay => {
                " as a weight here changes at once. Let it fade, or put an Ease node before it."
            }
            Self::Time => {
                " as this value, which is a clip's time, leaps at a small change of an input. Keep it smooth, or use a Clip node with a speed."
            }
            Self::Restart => " as this clip loops or leaps in time. Make its ends meet, or do not loop it.",
            Self::Flip => {
                " in a blend with this clip, which passes half a turn from the other pose, so that the shorter way \
                 round changes sides. Use an inertial blend, or leave or enter the clip at a closer pose."
            }
            Self::Solver | Self::Simulation => " under this node. Check its inputs and its limits.",
            Self::LongBlend => " during this transition. Shorten it, or synchronise it.",
            Self::Motion => ", since this node changes the root motion. Change it less, or add foot locking.",
            Self::Layer => ", since this plays on the legs in a layer. Mask the legs out.",
            Self::Mix => " in this blend. Synchronise it, with sync markers on the same feet in its clips.",
            Self::Unknown => " while this plays.",
        }
    }
}

pub(super) struct Blame<'a> {
    pub chart: &'a Chart<'a>,
    pub instance: &'a Instance,
    /// The latest first.
    pub frames: &'a VecDeque<Frame>,
    pub gauges: &'a Gauges,
}

impl Blame<'_> {
    /// The innermost current state under the first machine, or else the node that gives the graph's pose.
    pub fn state(&self) -> Key {
        let current = self.instance.running_states().into_iter().filter(|state| state.current);
        let innermost =
            current.map(|state| state.key).filter(|&state| self.chart.key(state).is_some()).reduce(
                |outer, state| {
                    if self.chart.states_around(state).next() == Some(outer) { state } else { outer }
                },
            );
        let program = self.chart.program();
        let place = innermost.or(program.root.map(|root| program.poses[root.at()].key));
        place.and_then(|place| self.chart.key(place)).cloned().unwrap_or_else(Key::root)
    }

    fn item(&self, id: Option<Id>, cause: Cause) -> Option<(Key, Cause)> {
        Some((self.chart.key(id?)?.clone(), cause))
    }

    /// Inputs come before their users.
    fn running<'b>(&'b self, frame: &'b Frame) -> impl Iterator<Item = &'b PoseDef> {
        self.chart.program().poses.iter().filter(|node| frame.activity.nodes.contains_key(&node.key))
    }

    fn inputs(&self, node: &PoseDef) -> Vec<Id> {
        let (program, mut inputs) = (self.chart.program(), Vec::new());
        node.op.each_input(program, &mut |input| inputs.push(program.poses[input.at()].key));
        inputs
    }

    /// The node that plays a sample's clip.
    fn player<'b>(&'b self, frame: &'b Frame, sample: &Sample) -> Option<&'b PoseDef> {
        let has_it =
            |slot| self.instance.graph().slot_clip(slot).is_some_and(|clip| Arc::ptr_eq(clip, &sample.clip));
        self.running(frame).find(|node| match &node.op {
            PoseOp::Clip(def) => has_it(def.slot),
            PoseOp::Frame(def) => has_it(def.slot),
            PoseOp::Driven(def) => has_it(def.slot),
            PoseOp::OneShot(def) => def.shots.iter().any(|shot| has_it(shot.slot)),
            _ => false,
        })
    }

    /// The solver or the layer that moves these points furthest by some measure, of the kinds that `counts` accepts.
    fn mover(
        &self,
        points: &[usize],
        measure: fn(Vec3) -> f32,
        counts: impl Fn(&TaskKind) -> bool,
    ) -> Option<(Key, Cause)> {
        let (frame, skeleton) = (&self.frames[0], self.chart.graph.skeleton());
        let (mut copy, mut scratch) = (self.instance.clone(), Scratch::new(skeleton));
        let mut places = |task: usize| {
            let pose = copy.task_pose(task, &mut scratch)?;
            Some(points.iter().map(|&point| self.gauges.place(point, skeleton, pose)).collect::<Vec<_>>())
        };
        let shifts =
            frame.tasks.iter().enumerate().filter(|(_, task)| counts(&task.kind)).filter_map(|(at, task)| {
                let (before, after) = (places(*task.inputs.first()?)?, places(at)?);
                Some((
                    task,
                    before.iter().zip(after).map(|(from, to)| measure(to - *from)).fold(0.0, f32::max),
                ))
            });
        let (task, _) =
            shifts.filter(|it| it.1 > MOVED * self.gauges.size()).max_by(|a, b| a.1.total_cmp(&b.1))?;
        if let TaskKind::Solve { node, .. } = task.kind {
            let is_springs =
                self.running(frame).any(|it| it.key == node && matches!(it.op, PoseOp::Springs(_)));
            return self.item(Some(node), if is_springs { Cause::Simulation } else { Cause::Solver });
        }
        // A layer is known by the clip that it brings in.
        let last =
            std::iter::successors(task.inputs.last(), |&&input| frame.tasks[input].inputs.last()).last()?;
        let player = self.player(frame, frame.samples.iter().find(|sample| sample.task == *last)?)?.key;
        self.item(Some(player), Cause::Layer)
    }
}

fn weight(frame: &Frame, node: Id) -> f32 {
    frame.activity.nodes.get(&node).map_or(0.0, |node| node.weight)
}
