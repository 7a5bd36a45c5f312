//! Measuring how far a pose is from the source, in metres.

use glam::{Mat4, Vec3};
use limber_pose::Pose;

use super::knots::Knot;
use super::target::Target;
use crate::anatomy::rig;
use crate::anatomy::rig::model_matrices;
use crate::model::track::Limit;

/// The size of skeleton, in metres, for which the next two lengths hold. They grow with a larger one.
const STANDARD_SIZE: f32 = 2.0;
const ERROR_LIMIT: f32 = 0.0005;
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

pub(super) struct Gauge<'a> {
    /// The largest error allowed.
    pub limit: f32,
    target: &'a Target<'a>,
    /// For each joint and axis, the skin's distance in the joint's own units.
    skin: Vec<Vec3>,
    exact: Pose,
    exact_matrices: Vec<Mat4>,
    matrices: Vec<Mat4>,
}

impl<'a> Gauge<'a> {
    pub fn new(target: &'a Target<'a>, prop_reach: Option<f32>) -> Self {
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
        let limit = (ERROR_LIMIT * growth).max(RESOLUTION * reach).min(f32::MAX);
        Self { limit, target, skin, exact, exact_matrices: Vec::new(), matrices }
    }

    /// The largest distance of a joint or its skin in `pose` from its place in the source at `time`.
    pub fn error(&mut self, pose: &Pose, time: f32) -> f32 {
        self.target.sample(time, Limit::After, &mut self.exact);
        model_matrices(&self.exact, self.target.skeleton, &mut self.exact_matrices);
        model_matrices(pose, self.target.skeleton, &mut self.matrices);
        let mut worst = 0.0_f32;
        for ((matrix, exact), skin) in self.matrices.iter().zip(&self.exact_matrices).zip(&self.skin) {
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

    /// The largest error of the poses that `sample` gives, on frames at `times` and between them.
    pub fn worst_error(&mut self, times: &[f32], mut sample: impl FnMut(f32, &mut Pose)) -> f32 {
        let target = self.target;
        let intervals = times.array_windows().filter(|[from, to]| to - from >= INSTANT);
        let moments = intervals.flat_map(|&[from, to]| probes(&target.knots, from, to).chain([from]));
        let mut pose = Pose::default();
        moments.chain([target.end]).fold(0.0, |worst, time| {
            sample(time, &mut pose);
            self.error(&pose, time).max(worst)
        })
    }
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
