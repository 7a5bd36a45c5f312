//! Runs a tree of tasks on curves, as `execute` does on poses.

use super::values::{CurveValues, Lane};
use crate::state::Reserved;
use crate::tasks::{Assets, MaskTerms, Op, Task};

/// The frame's working memory for curves.
#[derive(Clone, Debug, Default)]
pub(crate) struct CurveStack {
    /// The character or a guest has curves.
    pub is_used: bool,
    /// Tasks are being recorded for curves, whose frozen values are there even if the frozen pose was skipped.
    pub is_recording: bool,
    /// A lane for each curve on each level.
    lanes: Reserved<Lane>,
    weights: Vec<f32>,
}

fn combine(op: Op, under: Lane, over: Lane) -> Lane {
    match op {
        Op::Layer { mode, weight } if mode.is_additive() => {
            Lane { value: under.value + over.value * weight * over.mask, ..under }
        }
        Op::Layer { weight, .. } => {
            let weight = weight * over.mask;
            let uncovered = 1.0 - weight * over.presence;
            let value = under.value * uncovered + over.value * weight;
            let presence = under.presence * uncovered + over.presence * weight;
            Lane { value, presence, ..under }
        }
        Op::Blend { weight } | Op::BlendByJoint { weight, .. } | Op::Slerp { weight } => {
            let lerp = |from: f32, to: f32| from + (to - from) * weight;
            Lane {
                value: lerp(under.value, over.value),
                presence: lerp(under.presence, over.presence),
                mask: lerp(under.mask, over.mask),
            }
        }
        _ => under,
    }
}

/// Only a damaged snapshot can lead to a number that is not finite.
fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

impl CurveStack {
    pub fn reserve(&mut self, curves: usize, tasks: usize, joints: usize) {
        self.is_used = curves > 0;
        if self.is_used {
            self.lanes.reserve_total(curves * (tasks.max(1).ilog2() as usize + 1));
            self.weights.resize(joints, 0.0);
        }
    }

    /// Runs one task on the curves that `curves` lists. `owner` is the graph and the curves that the task refers to.
    pub fn run(
        &mut self,
        task: &Task,
        curves: &CurveValues,
        owner: Option<(&Assets, &CurveValues)>,
        masks: &mut MaskTerms,
    ) {
        let Self { lanes, weights, .. } = self;
        let (entries, top) = (curves.entries(), lanes.len());
        match task.op {
            Op::Blend { .. } | Op::BlendByJoint { .. } | Op::Slerp { .. } | Op::Layer { .. } => {
                let (first, second) = lanes[top - 2 * entries.len()..].split_at_mut(entries.len());
                for (first, &mut second) in first.iter_mut().zip(second) {
                    let (under, over) = if task.swapped { (second, *first) } else { (*first, second) };
                    *first = combine(task.op, under, over);
                }
                lanes.truncate(top - entries.len());
            }
            Op::Mask { term } => {
                let weights = masks.resolve(
                    term,
                    owner.map_or(&[], |(assets, _)| &assets.masks),
                    weights.len(),
                    weights,
                );
                let greatest = weights.iter().copied().fold(0.0, f32::max);
                for (lane, entry) in lanes[top - entries.len()..].iter_mut().zip(entries) {
                    let own = entry.joint.and_then(|joint| weights.get(usize::from(joint)));
                    lane.mask *= own.copied().unwrap_or(greatest);
                }
            }
            Op::Sample { slot, time } => {
                lanes.resize(top + entries.len(), Lane::ABSENT);
                let Some(clip) = owner.and_then(|(assets, _)| assets.clip(slot)) else { return };
                for curve in &clip.curves {
                    if let Some(index) = curves.index(curve.id) {
                        lanes[top + index] = Lane { value: curve.value(time), presence: 1.0, mask: 1.0 };
                    }
                }
            }
            Op::Frozen { index } => {
                let frozen = |id| owner.map_or(Lane::ABSENT, |(_, curves)| curves.frozen_lane(index, id));
                lanes.extend(entries.iter().map(|entry| frozen(entry.id)));
            }
            Op::Rest | Op::Supplied { .. } => lanes.resize(top + entries.len(), Lane::ABSENT),
            Op::Freeze { .. } | Op::Modify { .. } | Op::Drive { .. } => {}
        }
    }

    /// Empties the stack, and gives the lane of each of so many curves after the tasks that have run.
    fn take(&mut self, count: usize) -> impl Iterator<Item = Lane> {
        self.lanes.resize(count, Lane::ABSENT);
        self.lanes.drain(..)
    }

    /// Takes the result as the curves' values.
    pub fn take_values(&mut self, curves: &mut CurveValues) {
        for (lane, value) in self.take(curves.values.len()).zip(&mut curves.values) {
            *value = finite(lane.value);
        }
    }

    /// Takes the result as the curves of a frozen pose.
    pub fn take_frozen(&mut self, curves: &mut CurveValues, pose: u32) {
        for (lane, frozen) in self.take(curves.values.len()).zip(curves.frozen_mut(pose)) {
            *frozen =
                Lane { value: finite(lane.value), presence: finite(lane.presence), mask: finite(lane.mask) };
        }
    }
}
