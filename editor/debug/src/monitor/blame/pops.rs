//! Which item is behind a pop.

use glam::Vec3;
use limber_document::Key;
use limber_document::kinds::Layer;
use limber_runtime::parts::{PoseDef, PoseOp, TaskKind, ValueOp};
use limber_runtime::{Backend, Id, Pose};

use super::{Blame, Cause, weight};
use crate::chart::parameters_under;
use crate::monitor::frame::{Frame, Sample};
use crate::monitor::pops::{CUT, Pop};

/// A weight that changes by more than this in one frame has snapped.
const SNAP: f32 = 0.25;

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

    /// Whether a state around a node has started in either frame.
    fn is_entered(&self, node: Id, frames: [&Frame; 2]) -> bool {
        self.chart.states_around(node).any(|state| frames.iter().any(|frame| frame.entered.contains(&state)))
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
}

fn solver_weight(frame: &Frame, key: Id) -> f32 {
    let weight = |kind: &TaskKind| match *kind {
        TaskKind::Solve { node, weight } if node == key => Some(weight),
        _ => None,
    };
    frame.tasks.iter().find_map(|task| weight(&task.kind)).unwrap_or(0.0)
}
