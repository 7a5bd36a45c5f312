//! Measuring how far a pose is from the source, in metres.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use limber_pose::Pose;

use super::knots::Knot;
use super::target::Target;
use crate::anatomy::rig;
use crate::anatomy::rig::model_matrices;
use crate::model::track::Limit;

/// The size of skeleton, in metres, for which the error bound and the skin's distance hold. They grow with a larger one.
const STANDARD_SIZE: f32 = 2.0;
/// How far from each joint, along each of its axes, the points lie that stand for its skin.
const SKIN_DISTANCE: f32 = 0.15;
/// Hundreds of metres from the origin, `f32` cannot hold the limit; this share of the distance is
/// then the limit.
const RESOLUTION: f32 = 8.0 * f32::EPSILON;

/// Where to look between two frames. Straight interpolation strays most from a curve in the middle,
/// and most from a steady rotation at the other two.
const PROBES: [f32; 3] = [0.211, 0.5, 0.789];
/// Whatever happens in fewer seconds than this is as good as a jump.
const INSTANT: f32 = 1e-4;
/// How many of the source's matrices are kept for the next measurement at the same time, which is 64 MB.
const MOST_KEPT: usize = 1 << 20;

pub(super) struct Gauge<'a> {
    /// The largest error allowed.
    pub limit: f32,
    /// How far the skin is from its joint.
    pub skin_distance: f32,
    target: &'a Target<'a>,
    /// For each joint and axis, the skin's distance in the joint's own units.
    skin: Vec<Vec3>,
    exact: Pose,
    exact_matrices: Vec<Mat4>,
    matrices: Vec<Mat4>,
    kept: Vec<Mat4>,
    /// Where in `kept` the matrices are for the bits of a time.
    places: HashMap<u32, usize>,
}

impl<'a> Gauge<'a> {
    pub fn new(target: &'a Target<'a>, prop_reach: Option<f32>, bound: f32) -> Self {
        let growth = (rig::size(target.skeleton) / STANDARD_SIZE).max(1.0);
        let (mut exact, mut matrices) = (Pose::default(), Vec::new());
        // Each joint at its largest, since a clip may grow one from nothing.
        let mut scales = vec![Vec3::ZERO; target.skeleton.len()];
        let mut reach = 0.0_f32;
        for knot in &target.knots {
            target.clip.sample(target.skeleton, knot.time, &mut exact);
            model_matrices(&exact, target.skeleton, &mut matrices);
            for (scale, matrix) in scales.iter_mut().zip(&matrices) {
                *scale = scale.max(Vec3::new(
                    matrix.x_axis.length(),
                    matrix.y_axis.length(),
                    matrix.z_axis.length(),
                ));
                reach = reach.max(matrix.w_axis.abs().max_element());
            }
        }
        let distance = prop_reach.unwrap_or(SKIN_DISTANCE * growth);
        let skin = scales.iter().map(|scale| distance / scale.max(Vec3::splat(1e-9))).collect();
        let limit = (bound * growth).max(RESOLUTION * reach).min(f32::MAX);
        let kept = Vec::with_capacity(
            ((PROBES.len() + 1) * target.knots.len()).saturating_mul(matrices.len()).min(MOST_KEPT),
        );
        Self {
            limit,
            skin_distance: distance,
            target,
            skin,
            exact,
            exact_matrices: Vec::new(),
            matrices,
            kept,
            places: HashMap::new(),
        }
    }

    /// The largest distance of a joint or its skin in `pose` from its place in the source at `time`.
    pub fn error(&mut self, pose: &Pose, time: f32) -> f32 {
        let place = self.places.get(&time.to_bits()).copied();
        if place.is_none() {
            self.target.sample(time, Limit::After, &mut self.exact);
            model_matrices(&self.exact, self.target.skeleton, &mut self.exact_matrices);
            if self.kept.len() + self.exact_matrices.len() <= MOST_KEPT {
                self.places.insert(time.to_bits(), self.kept.len());
                self.kept.extend(&self.exact_matrices);
            }
        }
        let exact = place.map_or(&self.exact_matrices[..], |place| &self.kept[place..]);
        model_matrices(pose, self.target.skeleton, &mut self.matrices);
        let mut worst = 0.0_f32;
        for ((matrix, exact), skin) in self.matrices.iter().zip(exact).zip(&self.skin) {
            let difference = *matrix - *exact;
            if !difference.is_finite() {
                return f32::INFINITY;
            }
            let origin = difference.w_axis;
            for lever in [difference.x_axis * skin.x, difference.y_axis * skin.y, difference.z_axis * skin.z]
            {
                // The worse of the two points on opposite sides of the joint.
                worst = worst
                    .max(origin.length_squared() + lever.length_squared() + 2.0 * origin.dot(lever).abs());
            }
        }
        worst.sqrt()
    }
}

/// The times at which a clip with frames at `times` is measured: on them and between them.
pub(super) fn moments(target: &Target, times: &[f32]) -> Vec<f32> {
    let intervals = times.array_windows().filter(|[from, to]| to - from >= INSTANT);
    let moments = intervals.flat_map(|&[from, to]| probes(&target.knots, from, to).chain([from]));
    moments.chain([target.end]).collect()
}

/// The knots strictly between two times.
pub(super) fn knots_between(knots: &[Knot], from: f32, to: f32) -> &[Knot] {
    let later = &knots[knots.partition_point(|knot| knot.time <= from)..];
    &later[..later.partition_point(|knot| knot.time < to)]
}

/// The times between two frames at which the error may peak.
pub(super) fn probes(knots: &[Knot], from: f32, to: f32) -> impl Iterator<Item = f32> {
    let keys = knots_between(knots, from, to).iter().map(|knot| knot.time);
    let times = PROBES.into_iter().map(move |share| from + (to - from) * share).chain(keys);
    times.filter(move |&time| to - from >= INSTANT && time > from && to - time > 0.2 * INSTANT)
}
