//! Which item is behind a fault. Faults with the same item are one finding.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use limber_document::Key;
use limber_document::kinds::Layer;
use limber_runtime::parts::{PoseDef, PoseOp, TaskKind, ValueOp};
use limber_runtime::{Backend, Id, Instance, Pose, Scratch};

use super::feet::FootFault;
use super::frame::{Frame, Sample};
use super::pops::{CUT, Pop};
use crate::Gauges;
use crate::chart::{Chart, parameters_under};

/// A weight that changes by more than this in one frame has snapped.
const SNAP: f32 = 0.25;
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
    /// For a jump of a point that has ended one frame ago.
    pub fn pop(&self, pop: &Pop) -> (Key, Cause) {
        // A cut also ends the blends that have just started inside its source. Those were noted before it.
        let started = self.frames.iter().skip(1).flat_map(|frame| frame.started.iter().rev());
        let shortest = started.min_by(|a, b| a.1.total_cmp(&b.1));
        let ragdoll = self.running(&self.frames[0]).find(|node| matches!(node.op, PoseOp::Ragdoll(_)));
        let steps = || self.frames.iter().zip(self.frames.iter().skip(1)).skip(1).take(2);
        let restarted = |(later, earlier): (&Frame, &Frame)| {
            let leapt = |sample: &&Sample| {
                earlier.advance_of(sample).is_some() && earlier.steady_advance_of(sample).is_none()
            };
            let players = later.samples.iter().filter(leapt).filter_map(|sample| self.player(later, sample));
            // A state that starts again takes its clips back to their start, under its blend.
            players.map(|node| node.key).find(|&node| !self.is_entered(node, [later, earlier]))
        };
        let was_nudged = self.frames.iter().skip(1).take(2).any(|frame| frame.inputs.have_changed);
        let driving_time = |node: &PoseDef| {
            let (PoseOp::Driven(driven), program) = (&node.op, self.chart.program()) else { return None };
            (was_nudged && !parameters_under(program, driven.time).is_empty())
                .then(|| program.values[driven.time.at()].key)
        };
        let cuts = |node: &&PoseDef| {
            let PoseOp::Matrix(matrix) = &node.op else { return false };
            let mut states = matrix.machine.states().map(|state| self.chart.program().states[state.at()].key);
            matrix.blend < CUT
                && states.any(|state| self.frames.iter().skip(1).any(|it| it.entered.contains(&state)))
        };
        self.item(shortest.filter(|way| way.1 < CUT).map(|way| way.0), Cause::Cut)
            .or_else(|| {
                self.item(self.running(&self.frames[0]).find(cuts).map(|node| node.key), Cause::Switch)
            })
            .or_else(|| self.item(steps().find_map(|step| self.snapped(step)), Cause::Weight))
            .or_else(|| self.item(steps().find_map(|step| self.snapped_over(step)), Cause::Overlay))
            .or_else(|| {
                let time = self.running(&self.frames[0]).find_map(driving_time);
                self.item(time.filter(|_| shortest.is_none()), Cause::Time)
            })
            .or_else(|| self.item(steps().find_map(restarted), Cause::Restart))
            .or_else(|| self.item(self.flipped(pop.joint), Cause::Flip))
            .or_else(|| self.item(shortest.map(|way| way.0), Cause::Start))
            .or_else(|| self.item(ragdoll.map(|node| node.key), Cause::Simulation))
            .or_else(|| self.item(self.blend(true), Cause::Start))
            .or_else(|| self.mover(&[pop.point], Vec3::length, |task| matches!(task, TaskKind::Solve { .. })))
            .or_else(|| self.item(self.blend(false), Cause::Start))
            .unwrap_or_else(|| (self.state(), Cause::Unknown))
    }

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

    /// Whether a state around a node has started in either frame.
    fn is_entered(&self, node: Id, frames: [&Frame; 2]) -> bool {
        self.chart.states_around(node).any(|state| frames.iter().any(|frame| frame.entered.contains(&state)))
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

    /// The nodes that play a clip in a layer or as a shot, each with the weight that it is laid on with.
    fn layered<'b>(&'b self, frame: &'b Frame) -> Vec<(&'b PoseDef, f32)> {
        let mut found = Vec::new();
        for task in &frame.tasks {
            let TaskKind::Layer { weight, .. } = task.kind else { continue };
            let mut waiting = Vec::from_iter(task.inputs.last().copied());
            while let Some(at) = waiting.pop() {
                waiting.extend(&frame.tasks[at].inputs);
                let sample = frame.samples.iter().find(|sample| sample.task == at);
                found.extend(sample.and_then(|sample| self.player(frame, sample)).map(|node| (node, weight)));
            }
        }
        found
    }

    /// The one-shot, or the state in a layer, whose weight has snapped between two frames.
    fn snapped_over(&self, (later, earlier): (&Frame, &Frame)) -> Option<Id> {
        let both = [later, earlier].map(|frame| self.layered(frame));
        let snaps = |node: &&PoseDef| {
            let weight = |all: &Vec<(&PoseDef, f32)>| {
                all.iter().filter(|it| it.0.key == node.key).map(|it| it.1).reduce(f32::max)
            };
            let [now, before] = both.each_ref().map(weight);
            // A state that comes or goes does so by a transition, whose fault that is.
            let runs_on = [later, earlier].iter().all(|frame| frame.activity.nodes.contains_key(&node.key));
            runs_on && (now.unwrap_or(0.0) - before.unwrap_or(0.0)).abs() > SNAP
        };
        // States that blend share one weight, so the cause is the state that computes its own.
        let has_wired_weight = |&state: &Id| {
            let weight = self.chart.state(state).and_then(|state| state.layer_weight);
            weight.is_some_and(|weight| {
                !matches!(self.chart.program().values[weight.at()].op, ValueOp::Constant(_))
            })
        };
        both.iter().flatten().map(|it| it.0).filter(snaps).find_map(|node| match node.op {
            PoseOp::OneShot(_) => Some(node.key),
            _ => self.chart.states_around(node.key).find(has_wired_weight),
        })
    }

    /// The layer, the blend or the solver whose weight has snapped between two frames.
    fn snapped(&self, (later, earlier): (&Frame, &Frame)) -> Option<Id> {
        let snaps = |id: &Id| {
            let [now, before] = [later, earlier].map(|frame| weight(frame, *id));
            (now - before).abs() > SNAP
        };
        let runs_on = |id: &Id| [later, earlier].iter().all(|frame| frame.activity.nodes.contains_key(id));
        let is_layer =
            |id: &Id| self.chart.key(*id).is_some_and(|key| self.chart.document.get::<Layer>(key).is_some());
        let layer = later.activity.nodes.keys().copied().filter(is_layer).filter(runs_on).filter(snaps).min();
        let is_cause = |node: &&PoseDef| {
            let [now, before] = [later, earlier].map(|frame| solver_weight(frame, node.key));
            let mixes = node.op.machine().is_none() && self.inputs(node).iter().any(snaps);
            let solves = matches!(node.op, PoseOp::Ik(_) | PoseOp::FootLock(_) | PoseOp::StrideWarp(_));
            // A state that has just started has no weight, and so runs none of its solvers.
            let solves = solves && !self.is_entered(node.key, [later, earlier]);
            runs_on(&node.key) && (mixes || (solves && (now - before).abs() > SNAP))
        };
        layer.or_else(|| self.running(later).find(is_cause).map(|node| node.key))
    }

    /// An inertial blend, or a crossfade, that was under way one frame ago.
    fn blend(&self, is_inertial: bool) -> Option<Id> {
        let styles = &self.chart.program().blend_styles;
        let fits = |way: &Id| styles.get(way).is_some_and(|style| style.inertial) == is_inertial;
        self.frames.get(1)?.activity.transitions.keys().copied().filter(fits).min()
    }

    /// Of two clips that have a joint, or one above it, nearly half a turn apart, the node of the one that has it
    /// further from rest. That clip flips in its blends with any other.
    fn flipped(&self, joint: usize) -> Option<Id> {
        /// The cosine of half of 140°.
        const OPPOSED: f32 = 0.34;
        let (frame, skeleton) = (self.frames.get(1)?, self.chart.graph.skeleton());
        let posed = |sample: &Sample| {
            let mut pose = skeleton.rest_pose().clone();
            sample.clip.keys.sample(Backend::best(), sample.time, &mut pose);
            pose
        };
        let poses: Vec<(&Sample, Pose)> =
            frame.samples.iter().filter(|it| !it.is_additive).map(|it| (it, posed(it))).collect();
        let pairs = || {
            poses.iter().enumerate().flat_map(|(at, one)| poses[..at].iter().map(move |other| [one, other]))
        };
        let chain = std::iter::successors(Some(joint), |&joint| skeleton.parent(joint));
        let likeness =
            |a: &Pose, b: &Pose, joint: usize| a.joint(joint).rotation.dot(b.joint(joint).rotation).abs();
        let candidates =
            chain.flat_map(|joint| pairs().map(move |[a, b]| (likeness(&a.1, &b.1, joint), joint, [a, b])));
        let (_, joint, pair) = candidates.filter(|it| it.0 < OPPOSED).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let [first, second] = pair.map(|(_, pose)| likeness(pose, skeleton.rest_pose(), joint));
        Some(self.player(frame, pair[usize::from(second < first)].0)?.key)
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

fn solver_weight(frame: &Frame, key: Id) -> f32 {
    let weight = |kind: &TaskKind| match *kind {
        TaskKind::Solve { node, weight } if node == key => Some(weight),
        _ => None,
    };
    frame.tasks.iter().find_map(|task| weight(&task.kind)).unwrap_or(0.0)
}
