//! Finding when feet touch down, and how fast the ground passes under them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use limber_pose::{Pose, Skeleton};

use crate::anatomy::rig;
use crate::model::body::Landmark;
use crate::{BodyMap, InvalidClip, LimbPart, Model, Side, SourceClip};

const SAMPLE_RATE: f32 = 120.0;
/// A foot that rises by less than this share of the skeleton's size takes no step.
const LEAST_LIFT: f32 = 0.01;
/// Below this share of its lift, a foot surely bears weight.
const BEARING: f32 = 0.1;
/// Below this share of its lift, a foot may be planted.
const LOW: f32 = 0.25;
/// A planted foot moves over the ground at less than this share of its top speed.
const SLOW: f32 = 0.3;

/// A foot touching down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plant {
    /// Which foot.
    pub side: Side,
    /// Seconds from the clip's first key.
    pub time: f32,
}

/// What [`detect_footsteps`] finds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footsteps {
    /// In order of time. A clip in which no foot lifts has none.
    pub plants: Vec<Plant>,
    /// The travel velocity that would keep planted feet still. It is near zero for a clip that already
    /// travels, or that stands.
    pub ground_velocity: Vec3,
}

/// Why footsteps could not be looked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FootstepError {
    /// The clip is not in the model.
    #[error("the model has no clip {0}; choose one of its clips")]
    NoSuchClip(usize),
    /// The clip was made for another skeleton.
    #[error("{0}; use it with its own skeleton")]
    Mismatch(#[from] InvalidClip),
    /// The body map lacks a leg.
    #[error(
        "the body map has no left and right foot; choose them in the Body panel, or place the markers by hand"
    )]
    NoFeet,
}

/// Finds the moments at which each foot touches down. In a `looping` clip, a foot that is down at both
/// ends is planted once.
///
/// # Errors
/// See [`FootstepError`].
pub fn detect_footsteps(model: &Model, clip: usize, looping: bool) -> Result<Footsteps, FootstepError> {
    detect_footsteps_between(model, clip, [0.0, SourceClip::MAX_DURATION], looping)
}

/// The same for the part of a clip between two times, such as a cycle cut from a long take.
///
/// # Errors
/// See [`FootstepError`].
pub fn detect_footsteps_between(
    model: &Model,
    clip: usize,
    part: [f32; 2],
    looping: bool,
) -> Result<Footsteps, FootstepError> {
    let skeleton = &model.skeleton;
    let clip = model.clips.get(clip).ok_or(FootstepError::NoSuchClip(clip))?;
    clip.check_fits(skeleton)?;
    let soles = sole(model.body(), Side::Left).zip(sole(model.body(), Side::Right));
    let (left, right) = soles.ok_or(FootstepError::NoFeet)?;
    let [start, end] = part.map(|time| time.min(clip.duration).clamp(0.0, SourceClip::MAX_DURATION));
    let steps = ((end - start) * SAMPLE_RATE).round() as usize;
    if steps < 2 {
        return Ok(Footsteps::default());
    }
    let step = (end - start) / steps as f32;
    let mut feet = trace_feet(skeleton, clip, [(Side::Left, left), (Side::Right, right)], start, steps, step);
    let least_lift = LEAST_LIFT * rig::size(skeleton);
    feet.retain(|foot| foot.lift > least_lift);

    let bearing =
        feet.iter().flat_map(|foot| foot.samples.iter().filter(|sample| sample.height < BEARING * foot.lift));
    let ground = median_velocity(bearing.map(|sample| sample.velocity).collect());
    let mut plants = Vec::new();
    for foot in &feet {
        let times = foot.touchdowns(ground, looping).into_iter().map(|index| start + index as f32 * step);
        plants.extend(times.map(|time| Plant { side: foot.side, time }));
    }
    plants.sort_by(|one, other| one.time.total_cmp(&other.time));
    Ok(Footsteps { plants, ground_velocity: Vec3::ZERO - Vec3::new(ground.x, 0.0, ground.y) })
}

struct Foot {
    side: Side,
    samples: Vec<Sample>,
    /// The greatest height of any sample.
    lift: f32,
}

/// The lowest part of a foot at one moment.
#[derive(Clone, Copy)]
struct Sample {
    /// Above the lowest that the foot gets in the clip.
    height: f32,
    /// Over the ground plane.
    velocity: Vec2,
}

impl Foot {
    /// The samples at which the foot becomes planted after having been well off the ground.
    fn touchdowns(&self, ground: Vec2, looping: bool) -> Vec<usize> {
        let slip = |sample: &Sample| sample.velocity.distance(ground);
        let top_speed = self.samples.iter().map(slip).fold(0.0, f32::max);
        // A foot that only steps on the spot has no speed to judge by.
        let slow = (SLOW * top_speed).max(self.lift);
        let is_planted = |sample: &Sample| sample.height < LOW * self.lift && slip(sample) < slow;
        let is_swinging = |sample: &Sample| sample.height > 2.0 * LOW * self.lift;

        // A loop arrives at its start in the state in which it ends.
        let last_decided = self.samples.iter().rfind(|sample| is_planted(sample) || is_swinging(sample));
        let mut in_air =
            if looping { last_decided.is_some_and(is_swinging) } else { !is_planted(&self.samples[0]) };
        let mut touchdowns = Vec::new();
        for (index, sample) in self.samples.iter().enumerate() {
            if in_air && is_planted(sample) {
                touchdowns.push(index);
            }
            in_air = is_swinging(sample) || (in_air && !is_planted(sample));
        }
        touchdowns
    }
}

fn trace_feet(
    skeleton: &Skeleton,
    clip: &SourceClip,
    soles: [(Side, Vec<Landmark>); 2],
    start: f32,
    steps: usize,
    step: f32,
) -> Vec<Foot> {
    let rest = rig::rest_matrices(skeleton);
    let mut feet =
        Vec::from(soles.each_ref().map(|&(side, _)| Foot { side, samples: Vec::new(), lift: 0.0 }));
    let (mut pose, mut now, mut next) = (Pose::default(), Vec::new(), Vec::new());
    for index in 0..=steps {
        std::mem::swap(&mut now, &mut next);
        clip.sample(skeleton, start + index as f32 * step, &mut pose);
        rig::model_matrices(&pose, skeleton, &mut next);
        if index == 0 {
            continue;
        }
        for (foot, (_, points)) in feet.iter_mut().zip(&soles) {
            // At rest the foot is flat, so the joint that has risen least from there is nearest the ground.
            let samples = points.iter().map(|point| {
                let [rest, now, next] =
                    [&rest, &now, &next].map(|it| it[point.joint].transform_point3(point.offset));
                Sample { height: now.y - rest.y, velocity: (next - now).xz() / step }
            });
            foot.samples.extend(samples.min_by(|one, other| one.height.total_cmp(&other.height)));
        }
    }
    for foot in &mut feet {
        let floor = foot.samples.iter().map(|sample| sample.height).fold(f32::INFINITY, f32::min);
        for sample in &mut foot.samples {
            sample.height -= floor;
            foot.lift = foot.lift.max(sample.height);
        }
    }
    feet
}

pub(crate) fn median_velocity(mut velocities: Vec<Vec2>) -> Vec2 {
    Vec2::from_array([0, 1].map(|axis| {
        velocities.sort_by(|one, other| one[axis].total_cmp(&other[axis]));
        velocities.get(velocities.len() / 2).map_or(0.0, |velocity| velocity[axis])
    }))
}

/// The points of a leg that can touch the ground: its end, and the toes.
fn sole(body: &BodyMap, side: Side) -> Option<Vec<Landmark>> {
    let foot = body.joint(side.part(LimbPart::Foot)).map(Landmark::at);
    let end = foot.or(body.legs[side as usize].map(|leg| leg.points[2]))?;
    Some([end].into_iter().chain(body.joint(side.part(LimbPart::Toes)).map(Landmark::at)).collect())
}
