//! Runs a tree of tasks on curves, as `tasks::execute` does on poses.

use super::values::{ABSENT, Lane};
use crate::instance::cells::Character;
use crate::nodes::defs::LayerMode;
use crate::reserved::Reserved;
use crate::run::{Run, Shown, View};
use crate::tasks::{Op, Task};

/// The frame's working memory for curves.
#[derive(Clone, Debug, Default)]
pub(crate) struct CurveRoom {
    /// The character or a guest has curves.
    pub is_used: bool,
    /// Tasks are being recorded for curves, whose frozen values are there even if the frozen pose was skipped.
    pub is_recording: bool,
    /// A stack, with a lane for each curve on each level.
    lanes: Reserved<Lane>,
    weights: Vec<f32>,
}

impl CurveRoom {
    pub(super) fn make_room(&mut self, curves: usize, tasks: usize, joints: usize) {
        self.is_used = curves > 0;
        if self.is_used {
            self.lanes.make_room(curves * (tasks.max(1).ilog2() as usize + 1));
            self.weights.resize(joints, 0.0);
        }
    }
}

fn combine(op: Op, [value, presence, mask]: Lane, over: Lane) -> Lane {
    match op {
        Op::Layer { mode: LayerMode::Additive, weight } => {
            [value + over[0] * weight * over[2], presence, mask]
        }
        Op::Layer { weight, .. } => {
            let weight = weight * over[2];
            let left = 1.0 - weight * over[1];
            [value * left + over[0] * weight, presence * left + over[1] * weight, mask]
        }
        Op::Blend { weight } | Op::Slerp { weight } => {
            let under = [value, presence, mask];
            std::array::from_fn(|part| under[part] + (over[part] - under[part]) * weight)
        }
        _ => [value, presence, mask],
    }
}

/// Only a damaged snapshot can lead to a number that is not finite.
fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

impl Run<'_> {
    /// Works out the character's curves from the nodes' present state.
    #[inline(never)]
    pub fn update_curves(&mut self) {
        let root = self.graph.program.root.filter(|_| self.character.started);
        self.blend_curves(|run| run.record(root?));
        let lanes = &self.frame.curves.lanes;
        self.character.curves.set(|index, _| finite(lanes[index][0]));
        tell_guests(self.character);
    }

    /// Keeps the curves of what `record` shows with a cached pose. Of its result, the task is no longer there.
    #[inline(never)]
    pub fn freeze_curves(&mut self, cache: u32, record: impl FnOnce(&mut Self) -> Shown) -> Shown {
        let shown = self.blend_curves(record);
        let frozen = self.character.curves.frozen_mut(cache).iter_mut();
        frozen.zip(self.frame.curves.lanes.iter()).for_each(|(frozen, lane)| *frozen = lane.map(finite));
        shown
    }

    /// Leaves a lane for each of the character's curves at the bottom of the stack, and the tasks as they were.
    fn blend_curves(&mut self, record: impl FnOnce(&mut Self) -> Shown) -> Shown {
        let tasks = &self.frame.tasks;
        let (all, order, goals) = (tasks.all.len(), tasks.order.len(), tasks.goals.len());
        self.frame.curves.is_recording = true;
        let shown = record(self);
        self.frame.curves.is_recording = false;

        self.frame.curves.lanes.clear();
        if let Some(root) = shown.and_then(|shown| shown.of) {
            self.frame.tasks.schedule(root);
        }
        for place in order..self.frame.tasks.order.len() {
            self.run_on_curves(self.frame.tasks.all[self.frame.tasks.order[place] as usize]);
        }
        self.frame.curves.lanes.resize(self.character.curves.entries().len(), ABSENT);
        let tasks = &mut self.frame.tasks;
        tasks.all.truncate(all);
        tasks.order.truncate(order);
        tasks.goals.truncate(goals);
        shown
    }

    fn run_on_curves(&mut self, task: Task) {
        let (curves, CurveRoom { lanes, weights, .. }) = (&self.character.curves, &mut self.frame.curves);
        let (entries, top) = (curves.entries(), lanes.len());
        let owner = task
            .path
            .slots()
            .skip(self.path.slots().count())
            .try_fold(View { graph: self.graph, character: self.character }, |host, slot| {
                Some(host.character.guests.get(slot)?.as_deref()?.view())
            });
        match task.op {
            Op::Blend { .. } | Op::Slerp { .. } | Op::Layer { .. } => {
                let (first, second) = lanes[top - 2 * entries.len()..].split_at_mut(entries.len());
                for (first, &mut second) in first.iter_mut().zip(second) {
                    let (under, over) = if task.swapped { (second, *first) } else { (*first, second) };
                    *first = combine(task.op, under, over);
                }
                lanes.truncate(top - entries.len());
            }
            Op::Mask { term } => {
                self.frame.tasks.masks.resolve(
                    term,
                    owner.map_or(&[], |it| &it.graph.program.masks),
                    weights,
                );
                let greatest = weights.iter().copied().fold(0.0, f32::max);
                for (lane, (_, joint)) in lanes[top - entries.len()..].iter_mut().zip(entries) {
                    lane[2] *=
                        joint.and_then(|joint| weights.get(usize::from(joint)).copied()).unwrap_or(greatest);
                }
            }
            Op::Sample { slot, time } => {
                lanes.resize(top + entries.len(), ABSENT);
                for curve in
                    owner.and_then(|owner| owner.graph.clip(slot)).iter().flat_map(|clip| &clip.curves)
                {
                    curves
                        .index(curve.id)
                        .inspect(|index| lanes[top + index] = [curve.value(time), 1.0, 1.0]);
                }
            }
            Op::Load { cache } => {
                let frozen = |id| owner.map_or(ABSENT, |owner| owner.character.curves.frozen_lane(cache, id));
                lanes.extend(entries.iter().map(|entry| frozen(entry.0)));
            }
            Op::Rest | Op::Supplied { .. } => lanes.resize(top + entries.len(), ABSENT),
            Op::Store { .. } | Op::Solve { .. } | Op::Drive { .. } | Op::Read { .. } => {}
        }
    }
}

/// A guest's nodes read the whole character's curves, as they read its joints.
fn tell_guests(Character { curves, guests, .. }: &mut Character) {
    for guest in guests.iter_mut().flatten() {
        guest.character.curves.set(|_, id| curves.value(id));
        tell_guests(&mut guest.character);
    }
}
