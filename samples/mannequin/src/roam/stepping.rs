//! Steps along a course.
//!
//! Each foot is put down beside the place that the body will pass while it stands, and swings from print to print as
//! it does in the walk and the jog. The beat never stops: at rest the prints coincide, and the steps shrink to nothing.

use glam::{FloatExt, Vec3, vec3};

use super::course::{Course, Moment};
use crate::clips::gaits::{Gait, JOG, WALK};
use crate::clips::idles::stand;
use crate::curve::smoothstep;
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::{Limb, SHIN_LENGTH, Side, THIGH_LENGTH};

/// A shorter step, in metres, is not heard.
const LEAST_STEP: f32 = 0.05;

/// Standing square, so that the mirror image is the same.
fn at_ease() -> Rig {
    let rig = stand().body([0.0, -0.016, 0.005], [1.0, 0.0, 0.0], [0.5, 0.0, 0.0]);
    Rig { legs: [Leg::planted(0.11, 0.0, 7.0); 2], ..rig.both_arms(Arm::swung(-5.0, 10.0, 19.0, 15.0)) }
}

/// The pose in which takes start and end.
pub fn standing() -> Rig {
    pose(&Course::steady(0.0, 0.0, 1.0), 0.0)
}

/// How far a speed is from walking towards jogging.
fn jogging(speed: f32) -> f32 {
    smoothstep(WALK.speed, 0.85 * JOG.speed, speed)
}

/// The seconds of two steps.
pub fn cycle(speed: f32) -> f32 {
    WALK.duration().lerp(JOG.duration(), jogging(speed))
}

/// Where a foot stands for one step.
#[derive(Clone, Copy)]
struct Print {
    place: Vec3,
    yaw: f32,
}

impl Print {
    /// That of the step which lands at a phase.
    fn new(course: &Course, side: Side, landing: f32) -> Self {
        let underfoot = |gait: Gait| gait.step.reach / (gait.speed * gait.duration());
        let delay = underfoot(WALK).lerp(underfoot(JOG), jogging(course.at_phase(landing).speed));
        let (over, wide) = (course.at_phase(landing + delay), at_ease().legs[0]);
        let out = wide.foot.x.lerp(WALK.step.half_width, smoothstep(0.0, WALK.speed, over.speed));
        let place = over.place + over.facing() * side.mirror(Vec3::X * out);
        Self { place, yaw: over.yaw + side.sign() * wide.toe_out }
    }

    /// The length of the step to another, with what turning the foot adds.
    fn step_to(self, next: Self) -> f32 {
        self.place.distance(next.place) + 0.25 * (next.yaw - self.yaw).to_radians().abs()
    }

    /// How much of a full step's lift and roll that step has.
    fn vigour(self, next: Self) -> f32 {
        let (step, full) = (self.step_to(next), WALK.speed * WALK.duration());
        smoothstep(0.0, 2.0 * LEAST_STEP, step) * 0.3.lerp(1.0, (step / full).min(1.0))
    }
}

fn landing_phase(side: Side, step: f32) -> f32 {
    step + if side == Side::Left { 0.0 } else { 0.5 }
}

/// When each foot comes down, up to a time.
pub fn landings(course: &Course, until: f32) -> Vec<(Side, f32)> {
    let steps = (0..).flat_map(|step| Side::BOTH.map(|side| (side, landing_phase(side, step as f32))));
    let steps = steps.take_while(|&(_, phase)| course.at_phase(phase).time < until - 1e-3);
    let is_heard = |&(side, phase): &(Side, f32)| {
        Print::new(course, side, phase - 1.0).step_to(Print::new(course, side, phase)) > LEAST_STEP
    };
    steps.filter(is_heard).map(|(side, phase)| (side, course.at_phase(phase).time.max(0.0))).collect()
}

/// A gait's leg at a phase of one whose toes leave at `toe_off`. Its foot's z is the share of its step.
fn leg_of(gait: Gait, phase: f32, toe_off: f32) -> Leg {
    let own = match phase <= toe_off {
        true => phase.remap(0.0, toe_off, 0.0, gait.step.toe_off),
        false => phase.remap(toe_off, 1.0, gait.step.toe_off, 1.0),
    };
    let mut leg = gait.leg(own);
    leg.foot.z = own + (leg.foot.z - gait.step.reach) / (gait.speed * gait.duration());
    leg
}

fn leg(course: &Course, now: Moment, side: Side) -> Leg {
    let landing = landing_phase(side, (now.phase - landing_phase(side, 0.0)).floor());
    let [before, print, next] = [-1.0, 0.0, 1.0].map(|steps| Print::new(course, side, landing + steps));
    let (phase, jogging) = (now.phase - landing, jogging(now.speed));
    let toe_off = WALK.step.toe_off.lerp(JOG.step.toe_off, jogging);
    let [walk, jog] = [WALK, JOG].map(|gait| leg_of(gait, phase, toe_off));
    let (swing, pitch) = (walk.foot.lerp(jog.foot, jogging), walk.pitch.lerp(jog.pitch, jogging));

    let vigour = if pitch < 0.0 && phase < toe_off { before.vigour(print) } else { print.vigour(next) };
    let place = print.place.lerp(next.place, swing.z) + Vec3::Y * swing.y * vigour;
    Leg {
        foot: side.mirror(now.facing().inverse() * (place - now.place)),
        pitch: pitch * vigour,
        toe_out: side.sign() * (print.yaw.lerp(next.yaw, swing.z.clamp(0.0, 1.0)) - now.yaw),
        airborne: walk.airborne.lerp(jog.airborne, jogging) * vigour * vigour,
        ..Leg::default()
    }
}

pub fn pose(course: &Course, time: f32) -> Rig {
    let [before, now, after] = [-0.15, 0.0, 0.15].map(|seconds| course.at(time + seconds));
    let (acceleration, turn) = ((after.speed - before.speed) / 0.3, (after.yaw - before.yaw) / 0.3);
    let gait = WALK.pose(now.phase).mixed(JOG.pose(now.phase), jogging(now.speed));
    let effort = (before.speed + after.speed) / 2.0 + 0.15 * turn.to_radians().abs();
    let mut rig = at_ease().mixed(gait, (effort / WALK.speed).min(1.0).sqrt() * smoothstep(0.0, 0.5, effort));
    // Short steps leave the knees straighter.
    rig.hips.y = at_ease().hips.y.lerp(gait.hips.y, (effort / WALK.speed).min(1.0).powi(2));
    rig.arms = rig.arms.map(|arm| arm.grip(0.4));
    rig.legs = Side::BOTH.map(|side| leg(course, now, side));

    // The body leans into what it does, and the eyes lead the shoulders round a corner.
    let sideways = now.speed * turn.to_radians();
    rig.pelvis += vec3(1.2 * acceleration, 0.0, -1.3 * sideways);
    rig.hips += vec3(0.012 * sideways, 0.0, 0.012 * acceleration);
    rig.torso.y += 0.05 * turn;
    rig.gaze.y += 0.12 * turn;
    // The pelvis stays between the feet.
    rig.pelvis.y += 0.3 * (rig.legs[0].toe_out - rig.legs[1].toe_out);
    within_reach(rig)
}

/// Lowers the hips as far as a foot that is left behind needs.
fn within_reach(mut rig: Rig) -> Rig {
    const SOFTNESS: f32 = 0.01;
    let pose = rig.solve();
    let excess = Side::BOTH.map(|side| {
        let reach = Vec3::from(pose.transform(Limb::Thigh.on(side)).translation)
            - side.mirror(rig.legs[side as usize].ankle());
        let most = 0.998 * (THIGH_LENGTH + SHIN_LENGTH);
        reach.y - (most * most - reach.with_y(0.0).length_squared()).max(0.0).sqrt()
    });
    // A smooth maximum of those and of 0.
    rig.hips.y -= SOFTNESS * (1.0 + excess.iter().map(|it| (it / SOFTNESS).exp()).sum::<f32>()).ln();
    rig
}
