//! What a clip's motion says of it: whether it is a cycle, and whether the character travels, turns or climbs.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec3Swizzles};
use limber_pose::{Pose, Skeleton};

use crate::anatomy::posture::{Biped, Placed};
use crate::anatomy::rig::{self, GROUND_LEVEL};
use crate::anatomy::sides::split_side;
use crate::model::body::Landmark;
use crate::{BodyPart, Model, SourceClip};

/// A dedicated root moves only on purpose, and so do the hips from one cycle to the next. For those, this share of the
/// skeleton's size is travel.
const LEAST_TRAVEL: f32 = 0.02;
/// Where no feet tell a step from a sway, hips lean by up to this share of the skeleton's size.
const LEAN: f32 = 0.25;
/// The share of the skeleton's size that a climb rises by: less than a stair, and more than a careless seam.
const LEAST_CLIMB: f32 = 0.05;
/// In radians. The hips of a straight walk can end 10 degrees from where they started.
const LEAST_TURN: f32 = 0.2;
/// A clip is looked at this many times a second, within these counts.
const RATE: f32 = 15.0;
const SAMPLES: [usize; 2] = [24, 240];
/// The seconds over which speeds at a clip's ends are taken.
const FRAME: f32 = 1.0 / 30.0;
/// About the seconds that a step takes.
const STEP: f32 = 0.4;
/// In leg lengths a second. Hips that only sway are slower.
const LEAST_GAIT: f32 = 0.7;

/// What of a clip's motion is the character's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Travel {
    /// The joint to take it from: a dedicated root, unless that stays put while the hips go somewhere.
    pub joint: usize,
    /// Whether there is root motion to take. Otherwise `joint` is the hips, and they only sway.
    pub goes: bool,
    /// Whether the joint's turning is the character's.
    pub turns: bool,
    /// Whether its rising and falling is.
    pub climbs: bool,
}

/// How a clip's end meets its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It passes through its first pose, and moves on as it started.
    Cycle,
    /// It ends about as it starts, or nothing can be told.
    Near,
    /// It ends in quite another pose, or at quite another speed.
    Far,
}

/// The poses of a part of a clip.
struct Trace {
    /// At even times, from the start to the end.
    poses: Vec<Placed>,
    /// A frame after the start, and a frame before the end.
    inner: [Placed; 2],
    seconds: f32,
    frame: f32,
}

impl Trace {
    fn new(skeleton: &Skeleton, clip: &SourceClip, [start, end]: [f32; 2]) -> Self {
        let mut pose = Pose::default();
        let mut at = |time: f32| {
            clip.sample(skeleton, time, &mut pose);
            Placed::new(skeleton, &pose, Quat::IDENTITY)
        };
        let seconds = (end - start).max(0.0);
        let (steps, frame) =
            (((seconds * RATE) as usize).clamp(SAMPLES[0], SAMPLES[1]), FRAME.min(seconds / 8.0));
        let poses = (0..=steps).map(|step| at(start + seconds * (step as f32 / steps as f32))).collect();
        Self { poses, inner: [at(start + frame), at(end - frame)], seconds, frame }
    }

    fn ends(&self) -> [&Placed; 2] {
        [&self.poses[0], &self.poses[self.poses.len() - 1]]
    }

    fn shift(&self, point: Landmark) -> Vec3 {
        self.ends()[1].point(point) - self.ends()[0].point(point)
    }

    /// The furthest that a point gets from its start, over the ground.
    fn range(&self, point: Landmark) -> f32 {
        self.poses
            .iter()
            .map(|pose| (pose.point(point) - self.poses[0].point(point)).xz().length())
            .fold(0.0, f32::max)
    }

    /// How far a joint has turned about the vertical in each pose, counting whole turns. A joint that is upside down
    /// has no heading.
    fn yaws(&self, joint: usize) -> impl Iterator<Item = f32> {
        let from_first = self.poses[0].rotations[joint].inverse();
        self.poses.iter().scan(0.0_f32, move |yaw, pose| {
            let turn = pose.rotations[joint] * from_first;
            if turn.y * turn.y + turn.w * turn.w > 0.25 {
                *yaw += (2.0 * turn.y.atan2(turn.w) - *yaw + PI).rem_euclid(TAU) - PI;
            }
            Some(*yaw)
        })
    }

    /// Whether the hips travel at one end and hardly at the other, as in a start or a stop. That must hold over a frame,
    /// since a limp is slow for part of each cycle, and over a step, since some loops hold their last key.
    fn changes_pace(&self, hips: usize, up: Vec3, leg: f32) -> bool {
        let differ = |[after_start, before_end]: [&Placed; 2], seconds: f32| {
            let way = |from: &Placed, to: &Placed| {
                (to.position(hips) - from.position(hips)).reject_from(up).length()
            };
            let [one, other] = [way(self.ends()[0], after_start), way(before_end, self.ends()[1])];
            one.max(other) > LEAST_GAIT * leg * seconds && one.min(other) < 0.4 * one.max(other)
        };
        let last = self.poses.len() - 1;
        let between = self.seconds / last as f32;
        let poses = ((STEP / between) as usize).clamp(1, last / 3);
        differ(self.inner.each_ref(), self.frame)
            && differ([&self.poses[poses], &self.poses[last - poses]], between * poses as f32)
    }

    /// Whether a joint neither rises nor falls at both ends.
    fn is_level_at_ends(&self, joint: usize, size: f32) -> bool {
        let rises =
            |(end, inner): (&Placed, &Placed)| (end.position(joint).y - inner.position(joint).y).abs();
        self.ends().into_iter().zip(&self.inner).map(rises).all(|rise| rise <= 0.15 * size * self.frame)
    }
}

impl Model {
    /// How the part of a clip between two times ends. It is [`Ending::Near`] for anything but a body with two legs.
    pub fn ending(&self, clip: usize, part: [f32; 2]) -> Ending {
        let clip = self.clips.get(clip).filter(|clip| clip.check_fits(&self.skeleton).is_ok());
        let Some((clip, biped)) = clip.zip(Biped::of(self.body())) else { return Ending::Near };
        let trace = Trace::new(&self.skeleton, clip, part);
        let [first, last] = trace.ends();
        let (leg, hips) = (biped.leg_length(first), biped.hips);
        let ends = self.body().limbs().flat_map(|limb| [limb.points[1], limb.points[2]]);
        let points: Vec<Landmark> = ends.chain(self.body().joint(BodyPart::Head).map(Landmark::at)).collect();
        // Seen from the hips, so that travelling and turning change nothing.
        let change = |from: &Placed, to: &Placed| -> Vec<Vec3> {
            let seen = |pose: &Placed, point| {
                pose.rotations[hips].inverse() * (pose.point(point) - pose.position(hips))
            };
            points.iter().map(|&point| (seen(to, point) - seen(from, point)) / leg).collect()
        };
        let size = |change: &[Vec3]| change.iter().map(|it| it.length()).sum::<f32>() / change.len() as f32;
        let up = biped.frame(first) * Vec3::Y;
        let tilt = up.angle_between(last.rotations[hips] * first.rotations[hips].inverse() * up);
        let [leaving, arriving] = [change(first, &trace.inner[0]), change(&trace.inner[1], last)];
        let (gap, step) = (size(&change(last, first)), size(&leaving).max(size(&arriving)));
        if gap > 0.25 + step || tilt > 0.8 || trace.changes_pace(hips, up, leg) {
            return Ending::Far;
        }

        let way: f32 = trace.poses.array_windows().map(|[from, to]| size(&change(from, to))).sum();
        let usual_step = way * trace.frame / trace.seconds;
        let jerk: Vec<Vec3> = leaving.iter().zip(&arriving).map(|(a, b)| *a - *b).collect();
        let [going, coming] = [(first, &trace.inner[0]), (&trace.inner[1], last)]
            .map(|(a, b)| b.position(hips) - a.position(hips));
        let moves_on = match way > 0.01 {
            true if takes_steps(&trace, &biped) => true,
            // An attack or a hit starts and ends at rest, or turns back at its end.
            true => size(&leaving).min(size(&arriving)) > 0.4 * usual_step && size(&jerk) < 0.7 * step,
            false => {
                going.length() > 0.1 * leg * trace.frame && going.distance(coming) < 0.3 * going.length()
            }
        };
        if moves_on && gap < 0.01 + 1.5 * step && tilt < 0.2 { Ending::Cycle } else { Ending::Near }
    }

    /// The root motion of the part of a clip between two times. `None` if nothing could carry the character.
    pub fn travel(&self, clip: usize, part: [f32; 2], looping: bool) -> Option<Travel> {
        let clip = self
            .clips
            .get(clip)
            .filter(|clip| self.prop_reach.is_none() && clip.check_fits(&self.skeleton).is_ok())?;
        let (roots, hips) = self.carriers();
        let judge = |part: [f32; 2], looping: bool| Judge {
            trace: Trace::new(&self.skeleton, clip, part),
            size: rig::size(&self.skeleton),
            feet: self.body().legs.iter().flatten().map(|leg| leg.points[2]).collect(),
            looping,
        };
        // The pieces of one take all follow the same joint, so that they stand on the same spot.
        let (piece, whole) = (
            judge(part, looping),
            (part != [0.0, clip.duration]).then(|| judge([0.0, clip.duration], false)),
        );
        let judges = || [&piece].into_iter().chain(&whole);
        let root = |&joint: &usize| Travel { joint, goes: true, turns: true, climbs: piece.climbs(joint) };
        let of_hips = |&joint: &usize| Travel {
            joint,
            goes: judges().any(|it| it.travels(joint) || it.turns(joint) || it.climbs(joint)),
            // A straight piece of a take that turns still has to be turned to face ahead.
            turns: judges().any(|it| it.turns(joint)),
            climbs: piece.climbs(joint),
        };
        let moving = roots.iter().find(|&&root| judges().any(|it| it.root_moves(root)));
        let going = || hips.iter().map(of_hips).find(|travel| travel.goes);
        moving
            .map(root)
            .or_else(going)
            .or_else(|| roots.first().map(root))
            .or_else(|| hips.last().map(of_hips))
    }

    /// The joints that could carry the character: roots on the ground, and hips. Both are from the top. A control or a
    /// pelvis often lies on the hips, and any one of them may do the travelling.
    fn carriers(&self) -> (Vec<usize>, Vec<usize>) {
        let skeleton = &self.skeleton;
        let (positions, size) = (rig::rest_positions(skeleton), rig::size(skeleton));
        let ground = positions.iter().map(|position| position.y).fold(f32::INFINITY, f32::min);
        let on_ground = |joint: usize| positions[joint].y <= ground + GROUND_LEVEL * size;
        let mut counts = vec![1; skeleton.len()];
        for joint in (0..skeleton.len()).rev() {
            if let Some(parent) = skeleton.parent(joint) {
                counts[parent] += counts[joint];
            }
        }
        let carries_most = |joint: usize| counts[joint] > 1 && 2 * counts[joint] > skeleton.len();
        let (roots, mut hips): (Vec<usize>, Vec<usize>) = match self.body().joint(BodyPart::Hips) {
            Some(hips) => {
                let mut line: Vec<usize> = [hips].into_iter().chain(rig::ancestors(skeleton, hips)).collect();
                line.reverse();
                line.into_iter().partition(|&joint| self.body().root.is_some_and(|root| joint <= root))
            }
            None => {
                (0..skeleton.len()).filter(|&joint| carries_most(joint)).partition(|&joint| on_ground(joint))
            }
        };
        if self.body().joint(BodyPart::Hips).is_none() {
            let top = hips.first().map_or(Vec3::ZERO, |&joint| positions[joint]);
            hips.retain(|&joint| positions[joint].distance(top) <= GROUND_LEVEL * size);
        }
        // Some rigs keep the trajectory on a joint beside the body.
        let beside = (0..skeleton.len()).filter(|&joint| on_ground(joint) && !roots.contains(&joint));
        let beside: Vec<usize> = beside.filter(|&joint| is_named_root(&skeleton.names()[joint])).collect();
        ([roots, beside].concat(), hips)
    }
}

/// Whether the feet change places half way through, as in one cycle of a gait.
fn takes_steps(trace: &Trace, biped: &Biped) -> bool {
    let ahead = |pose: &Placed| {
        let [left, right] = biped.legs.map(|leg| pose.point(leg.points[2]));
        (left - right).reject_from(pose.direction(biped.legs[0].upper, biped.legs[1].upper))
            / biped.leg_length(pose)
    };
    let strides: Vec<Vec3> = trace.poses.iter().map(ahead).collect();
    let halves = || strides.iter().zip(&strides[strides.len() / 2..]);
    let (stride, miss): (f32, f32) =
        (halves().map(|(a, b)| a.distance(*b)).sum(), halves().map(|(a, b)| (a + b).length()).sum());
    stride > 0.3 * halves().count() as f32 && miss < 0.3 * stride
}

struct Judge {
    trace: Trace,
    size: f32,
    feet: Vec<Landmark>,
    looping: bool,
}

impl Judge {
    fn root_moves(&self, root: usize) -> bool {
        self.trace.range(Landmark::at(root)) > LEAST_TRAVEL * self.size
            || self.trace.yaws(root).any(|yaw| yaw.abs() > LEAST_TURN)
            || self.climbs(root)
    }

    fn travels(&self, hips: usize) -> bool {
        let (trace, shift) = (&self.trace, self.trace.shift(Landmark::at(hips)));
        let distance = shift.xz().length();
        if self.feet.is_empty() {
            // Hips that end much lower or higher have fallen over or stood up.
            return distance
                > if self.looping {
                    LEAST_TRAVEL * self.size
                } else {
                    (LEAN * self.size).max(3.0 * shift.y.abs())
                };
        }
        let follows = |foot: &Landmark| trace.shift(*foot).xz().dot(shift.xz()) > 0.5 * distance * distance;
        let least = LEAST_TRAVEL * self.size * if self.looping { 1.0 } else { 3.0 };
        let wanders =
            self.feet.iter().chain([&Landmark::at(hips)]).all(|&point| trace.range(point) > 0.75 * self.size);
        // Sitting or lying down takes the feet along too.
        let sinks = self.feet.iter().map(|&foot| (shift.y - trace.shift(foot).y).abs()).fold(0.0, f32::max);
        let steps =
            distance > least.max(3.0 * sinks) && self.is_upright(hips) && self.feet.iter().all(follows);
        steps || wanders
    }

    fn is_upright(&self, hips: usize) -> bool {
        let [first, last] = self.trace.ends().map(|pose| pose.rotations[hips]);
        (last * first.inverse() * Vec3::Y).y > 0.7
    }

    /// A twist of the hips over planted feet is no turn, and nor is the roll of a body that falls over.
    fn turns(&self, hips: usize) -> bool {
        let trace = &self.trace;
        let last = |joint: usize| trace.yaws(joint).last().unwrap_or(0.0);
        let yaw = last(hips);
        let least = LEAST_TURN * if self.looping { 1.0 } else { 1.5 };
        // A whole spin leaves the character facing as it did.
        let ends_turned = yaw.cos() < least.cos()
            && self.is_upright(hips)
            && self.feet.iter().all(|foot| last(foot.joint) / yaw > 0.5);
        // A long take can end facing as it began.
        let turns_back = trace.seconds > 8.0 && trace.yaws(hips).any(|yaw| yaw.abs() > 0.5 * PI);
        ends_turned || turns_back
    }

    /// Sitting down leaves the feet on the ground, and the start of a jump ends on its way up.
    fn climbs(&self, joint: usize) -> bool {
        let rise = self.trace.shift(Landmark::at(joint)).y;
        let follows = |foot: &Landmark| (0.6..1.6).contains(&(self.trace.shift(*foot).y / rise));
        let lands = !self.feet.is_empty()
            && self.trace.is_level_at_ends(joint, self.size)
            && rise.abs() > 0.15 * self.size;
        rise.abs() > LEAST_CLIMB * self.size && self.feet.iter().all(follows) && (self.looping || lands)
    }
}

fn is_named_root(name: &str) -> bool {
    matches!(split_side(name).1.concat().as_str(), "root" | "rootmotion" | "trajectory")
}
