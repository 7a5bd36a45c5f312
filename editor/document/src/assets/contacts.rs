//! Finds when each foot is on the ground in a clip as it is exported, for foot locking.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;
use limber_import::{CompressedClip, Model};
use limber_runtime::parts::{Curve, LegDef};
use limber_runtime::{Backend, Id};

use super::{Assets, ClipForm};
use crate::kinds::contact_curves;
use crate::markup::ClipMarkup;
use crate::rig::Rest;

const SAMPLE_RATE: f32 = 60.0;
/// A point may be planted within this many leg lengths of the floor.
const LOW: f32 = 0.05;
/// The floor is the height that the lowest point is under for this share of the time, so a dip does not count.
const FLOOR_SHARE: f32 = 0.15;
/// It is at most this many leg lengths above where the feet rest.
const HIGHEST_FLOOR: f32 = 0.1;
/// A planted point moves at less than this many leg lengths a second, plus a share of the clip's own speed.
const SLOW: f32 = 0.25;
const SLOW_SHARE: f32 = 0.1;
/// In a clip whose feet slip, the share rises with their usual slip, as far as this.
const SLIPPING_SHARE: f32 = 0.7;
/// A foot stands on its heel while its ball is higher by this many leg lengths.
const TOES_UP: f32 = 0.005;
/// Contacts and gaps of fewer samples than this are noise.
const SHORTEST: usize = 3;

/// The contacts of each clip, with the keys and the feet that they were found for.
pub(super) type Contacts =
    Mutex<HashMap<(usize, ClipForm), (Arc<CompressedClip>, Vec<Foot>, Vec<[Keys; 2]>)>>;
type Keys = Vec<[f32; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Foot {
    ankle: u16,
    /// The heel and the ball, in the ankle's frame.
    points: [Vec3; 2],
    leg_length: f32,
}

/// A heel or a ball between two samples.
#[derive(Clone, Copy)]
struct Point {
    /// Above where it rests.
    height: f32,
    /// Over the ground that root motion crosses.
    velocity: Vec3,
}

impl Assets {
    /// The contact curves of each leg in a [`clip`](Self::clip), with their names.
    pub(crate) fn contacts(
        &self,
        name: &str,
        markup: &ClipMarkup,
        form: ClipForm,
        legs: &[&LegDef],
    ) -> Vec<(String, Curve)> {
        let rest = Rest(&self.model);
        let Some(index) = self.clip_index(name).filter(|_| !legs.is_empty()) else { return Vec::new() };
        let Ok(clip) = self.compressed(index, markup, form, &|_| {}) else {
            return Vec::new();
        };
        let foot = |leg: &&LegDef| Foot {
            ankle: leg.limb.joints[2],
            points: [leg.heel, leg.ball],
            leg_length: rest.reach(&leg.limb),
        };
        let feet: Vec<Foot> = legs.iter().map(foot).collect();
        // The lock is not held while detecting, so that other threads can do other clips.
        let lock = || self.contacts.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            lock().get(&(index, form)).filter(|it| Arc::ptr_eq(&it.0, &clip) && it.1 == feet).cloned();
        let found = known.map(|it| it.2).unwrap_or_else(|| {
            let keys = detect(&self.model, &clip, &feet);
            lock().insert((index, form), (clip, feet.clone(), keys.clone()));
            keys
        });
        let mut curves = Vec::new();
        for (foot, keys) in feet.iter().zip(found) {
            for (name, keys) in contact_curves(rest.name(foot.ankle)).into_iter().zip(keys) {
                let id = Id::new(&name);
                curves.push((name, Curve { id, joint: Some(foot.ankle), keys }));
            }
        }
        curves
    }
}

/// For each foot, a curve that is 1 while its heel or its ball is low and still, and one for while its toes are up too.
fn detect(model: &Model, clip: &CompressedClip, feet: &[Foot]) -> Vec<[Keys; 2]> {
    let steps = ((clip.keys.duration() * SAMPLE_RATE).round() as usize).max(1);
    let step = clip.keys.duration() / steps as f32;
    let (traces, speeds) = trace(model, clip, feet, steps, step);
    let leg_length = feet.iter().map(|foot| foot.leg_length).fold(0.0, f32::max);
    let lowest = |index: usize| {
        traces.iter().flat_map(|trace| trace[index]).min_by(|a, b| a.height.total_cmp(&b.height))
    };
    let lowest: Vec<Point> = (0..steps).filter_map(lowest).collect();
    let floor =
        quantile(lowest.iter().map(|point| point.height), FLOOR_SHARE).min(HIGHEST_FLOOR * leg_length);
    let is_low = |point: &Point| point.height < floor + LOW * leg_length;
    let bearing = || lowest.iter().filter(|point| is_low(point)).map(|point| point.velocity);

    // Under a clip that was made in place, the ground passes as the lowest point does.
    let [x, z] = [0, 2].map(|axis| quantile(bearing().map(|velocity| velocity[axis]), 0.5));
    let ground = if clip.root.is_still() { Vec3::new(x, 0.0, z) } else { Vec3::ZERO };
    let usual_slip = quantile(bearing().map(|velocity| velocity.distance(ground)), 0.5);

    let curves = |trace: &Vec<[Point; 2]>| {
        let is_planted = |(points, speed): (&[Point; 2], &f32)| {
            let speed = speed + ground.length();
            let slow =
                SLOW * leg_length + (2.0 * usual_slip).min(SLIPPING_SHARE * speed).max(SLOW_SHARE * speed);
            points.iter().any(|point| is_low(point) && point.velocity.distance(ground) < slow)
        };
        let mut planted: Vec<bool> = trace.iter().zip(&speeds).map(is_planted).collect();
        remove_short_runs(&mut planted, false);
        remove_short_runs(&mut planted, true);
        let is_on_heel = |([heel, ball], &planted): (&[Point; 2], &bool)| {
            planted && ball.height - heel.height > TOES_UP * leg_length
        };
        let on_heel: Vec<bool> = trace.iter().zip(&planted).map(is_on_heel).collect();
        [step_keys(&planted, step), step_keys(&on_heel, step)]
    };
    traces.iter().map(curves).collect()
}

fn step_keys(samples: &[bool], step: f32) -> Keys {
    let mut keys = vec![[0.0, f32::from(samples[0])]];
    for index in (1..samples.len()).filter(|&index| samples[index] != samples[index - 1]) {
        keys.extend([index - 1, index].map(|side| [index as f32 * step, f32::from(samples[side])]));
    }
    keys
}

/// Each foot's heel and ball in each step, and the root's speed in each.
fn trace(
    model: &Model,
    clip: &CompressedClip,
    feet: &[Foot],
    steps: usize,
    step: f32,
) -> (Vec<Vec<[Point; 2]>>, Vec<f32>) {
    let skeleton = &model.skeleton;
    let place = |pose: &limber_runtime::Pose, foot: &Foot| {
        let ankle = pose.model_transform(skeleton, foot.ankle.into());
        foot.points.map(|point| ankle.transform_point3(point))
    };
    let resting: Vec<[Vec3; 2]> = feet.iter().map(|foot| place(model.upright_pose(), foot)).collect();
    let (mut pose, backend) = (skeleton.rest_pose().clone(), Backend::best());
    let mut sample = |index: usize| {
        clip.keys.sample(backend, index as f32 * step, &mut pose);
        pose.normalize(backend);
        let root = clip.root.transform_at(index as f32 / steps as f32);
        (root, feet.iter().map(|foot| place(&pose, foot)).collect::<Vec<_>>())
    };
    let per_second = if step > 0.0 { step.recip() } else { 0.0 };
    let (mut traces, mut speeds) = (vec![Vec::new(); feet.len()], Vec::new());
    let mut before = sample(0);
    for index in 1..=steps {
        let now = sample(index);
        speeds.push(now.0.translation.distance(before.0.translation) * per_second);
        for (foot, trace) in traces.iter_mut().enumerate() {
            trace.push([0, 1].map(|point| {
                let (from, to) = (before.1[foot][point], now.1[foot][point]);
                let velocity = (now.0.transform_point3(to) - before.0.transform_point3(from)) * per_second;
                Point { height: from.y.max(to.y) - resting[foot][point].y, velocity }
            }));
        }
        before = now;
    }
    (traces, speeds)
}

/// The number that `share` of them lie under, or 0 if there are none.
fn quantile(numbers: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut numbers: Vec<f32> = numbers.collect();
    numbers.sort_by(f32::total_cmp);
    numbers.get((numbers.len() as f32 * share) as usize).copied().unwrap_or(0.0)
}

/// Flips the short runs of `value`. One at an end stays, since it may go on over the seam of a loop.
fn remove_short_runs(samples: &mut [bool], value: bool) {
    let mut runs: Vec<&mut [bool]> = samples.chunk_by_mut(|a, b| a == b).skip(1).collect();
    runs.pop();
    for run in runs.into_iter().filter(|run| run[0] == value && run.len() < SHORTEST) {
        run.fill(!value);
    }
}
