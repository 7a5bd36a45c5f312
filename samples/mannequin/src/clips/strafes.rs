//! The walk and the jog in seven more directions, with the chest and the gaze kept ahead.
//!
//! Neighbouring directions must blend, which sets three rules. Every foot lands and leaves at the same
//! phases as in the forward gait, so it stays planted in a blend. The stance turns towards the line of travel:
//! up to straight sideways the legs walk forwards along it. And between that and walking backwards the feet
//! shuffle without crossing, since a crossing step would have to pass through the other leg.

use glam::{Quat, Vec3, vec3};

use super::gaits::{ArmSwing, Carriage, Gait, JOG, Step, WALK};
use crate::clip::Clip;
use crate::curve::wave;
use crate::rig::Rig;
use crate::skeleton::Side;

/// The share of the pelvis's turn that is left in the chest.
const CHEST_TURN: f32 = 0.25;

/// A gait whose steps are laid along another line than straight ahead.
#[derive(Clone, Copy)]
struct Strafe {
    /// Its "forward" is the way of travel.
    gait: Gait,
    /// The way of travel, to the left of ahead.
    heading: f32,
    /// The way that the stance faces: the feet's two tracks lie to either side of this line.
    facing: f32,
    /// How far the pelvis and the feet follow that. With more, a planted foot slides in a blend; with less, the knees meet.
    turn: f32,
    /// How far the hips rise as the feet close, and sink as they part.
    rise: f32,
    /// How far the body leans to the left.
    bank: f32,
}

/// Toes first, rolling down to the heel.
const WALK_BACK: Gait = Gait {
    frames: 50,
    step: Step {
        flat: 0.2,
        heel_off: 0.45,
        reach: 0.38,
        half_width: 0.095,
        landing_pitch: 34.0,
        leaving_pitch: -14.0,
        swing: [[0.22, -0.29, 0.135, -6.0], [0.52, 0.06, 0.185, 20.0], [0.8, 0.39, 0.2, 38.0]],
        ..WALK.step
    },
    carriage: Carriage {
        height: -0.052,
        bob: 0.016,
        lowest: 0.06,
        lean: 4.0,
        hip_turn: 4.0,
        ..WALK.carriage
    },
    arms: ArmSwing { swing: [-14.0, 12.0], bend: [22.0, 40.0], peak: 0.03, ..WALK.arms },
    ..WALK
};

const WALK_SHUFFLE: Gait = Gait {
    frames: 34,
    step: Step {
        flat: 0.2,
        heel_off: 0.36,
        reach: 0.238,
        half_width: 0.26,
        toe_out: 8.0,
        landing_pitch: 14.0,
        leaving_pitch: 22.0,
        swing: [[0.22, -0.21, 0.15, 22.0], [0.52, 0.02, 0.165, 18.0], [0.8, 0.225, 0.145, 15.0]],
        ..WALK.step
    },
    carriage: Carriage {
        height: -0.084,
        bob: 0.005,
        sway: 0.0,
        lean: 6.0,
        hunch: 2.0,
        hip_turn: 0.0,
        hip_drop: 1.5,
        shoulder_turn: 1.5,
        ..WALK.carriage
    },
    arms: ArmSwing { swing: [-4.0, 4.0], bend: [36.0, 44.0], out: 14.0, ..WALK.arms },
    ..WALK
};

const JOG_BACK: Gait = Gait {
    frames: 38,
    step: Step {
        flat: 0.14,
        heel_off: 0.24,
        reach: 0.37,
        half_width: 0.09,
        landing_pitch: 32.0,
        leaving_pitch: 10.0,
        swing: [[0.25, -0.27, 0.21, 8.0], [0.55, 0.14, 0.28, 38.0], [0.83, 0.45, 0.28, 48.0]],
        ..JOG.step
    },
    carriage: Carriage {
        height: -0.08,
        bob: 0.022,
        lean: 5.0,
        hip_turn: 4.0,
        shoulder_turn: 7.0,
        ..JOG.carriage
    },
    arms: ArmSwing { swing: [-30.0, 12.0], bend: [82.0, 98.0], peak: -0.06, ..JOG.arms },
    ..JOG
};

const JOG_SHUFFLE: Gait = Gait {
    frames: 28,
    step: Step {
        flat: 0.14,
        heel_off: 0.2,
        reach: 0.238,
        half_width: 0.345,
        toe_out: 8.0,
        landing_pitch: 16.0,
        leaving_pitch: 28.0,
        swing: [[0.25, -0.22, 0.2, 30.0], [0.55, 0.04, 0.24, 26.0], [0.83, 0.26, 0.185, 18.0]],
        ..JOG.step
    },
    carriage: Carriage {
        height: -0.125,
        bob: 0.01,
        sway: 0.0,
        lean: 9.0,
        hip_turn: 0.0,
        hip_drop: 1.5,
        shoulder_turn: 2.5,
        ..JOG.carriage
    },
    arms: ArmSwing { swing: [-14.0, -2.0], bend: [86.0, 96.0], out: 18.0, ..JOG.arms },
    ..JOG
};

/// The same gait at the same speed in fewer frames, and so with shorter steps. Its feet are set wider and its hips lower.
fn quickened(mut gait: Gait, frames: u32, wider: f32, lower: f32) -> Gait {
    let scale = frames as f32 / gait.frames as f32;
    gait.frames = frames;
    gait.step.reach *= scale;
    gait.step.half_width += wider;
    gait.step.swing.iter_mut().for_each(|key| key[1] *= scale);
    gait.carriage.bob *= scale;
    gait.carriage.height -= lower;
    gait
}

/// The clips of one speed, by way of the left from 45° to 315°.
fn ring(names: [&'static str; 7], left: [Strafe; 3], back: Gait) -> Vec<Clip> {
    let right = left.into_iter().rev().map(Strafe::mirrored);
    let all = left.into_iter().chain([Strafe::upright(back, 180.0, 0.0, 0.0)]).chain(right);
    all.zip(names).map(|(strafe, name)| strafe.clip(name)).collect()
}

fn rings() -> [Vec<Clip>; 2] {
    macro_rules! names {
        ($gait:literal) => {
            names!($gait: "forward_left" "left" "back_left" "back" "back_right" "right" "forward_right")
        };
        ($gait:literal: $($way:literal)*) => { [$(concat!($gait, "_", $way)),*] };
    }
    let walks = [
        Strafe::upright(quickened(WALK, 46, 0.07, 0.0), 45.0, 35.0, 13.9),
        Strafe::upright(quickened(WALK, 46, 0.121, 0.0), 90.0, 72.0, 36.5),
        Strafe { rise: 0.03, bank: 2.0, ..Strafe::upright(WALK_SHUFFLE, 135.0, 48.0, 18.8) },
    ];
    let jogs = [
        Strafe::upright(quickened(JOG, 36, 0.07, 0.0), 45.0, 35.0, 11.8),
        Strafe::upright(quickened(JOG, 30, 0.184, 0.069), 90.0, 77.0, 31.5),
        Strafe {
            rise: 0.03,
            bank: 5.0,
            ..Strafe::upright(quickened(JOG_SHUFFLE, 22, -0.055, 0.027), 135.0, 42.5, 16.3)
        },
    ];
    [ring(names!("walk"), walks, WALK_BACK), ring(names!("jog"), jogs, JOG_BACK)]
}

pub fn clips() -> Vec<Clip> {
    rings().into_iter().flatten().collect()
}

/// Each two clips that stand side by side in a ring, the forward gaits included.
pub fn neighbours() -> Vec<[Clip; 2]> {
    let mut pairs = Vec::new();
    for ((gait, firsts), seconds) in [WALK, JOG].into_iter().zip(rings()).zip(rings()) {
        let forward = || [gait.clip(0.0, move |phase| gait.pose(phase))];
        let (firsts, seconds) = (forward().into_iter().chain(firsts), seconds.into_iter().chain(forward()));
        pairs.extend(firsts.zip(seconds).map(<[Clip; 2]>::from));
    }
    pairs
}

impl Strafe {
    fn upright(gait: Gait, heading: f32, facing: f32, turn: f32) -> Self {
        Self { gait, heading, facing, turn, rise: 0.0, bank: 0.0 }
    }

    fn mirrored(self) -> Self {
        // The left foot lands at the widest going left, and at the narrowest going right.
        Self {
            heading: -self.heading,
            facing: -self.facing,
            turn: -self.turn,
            rise: -self.rise,
            bank: -self.bank,
            ..self
        }
    }

    fn clip(self, name: &'static str) -> Clip {
        Gait { name, ..self.gait }.clip(self.heading, move |phase| self.pose(phase))
    }

    fn pose(&self, phase: f32) -> Rig {
        let [heading, facing] =
            [self.heading, self.facing].map(|angle| Quat::from_rotation_y(angle.to_radians()));
        let (mut rig, turn) = (self.gait.pose(phase), self.turn);
        for (side, leg) in Side::BOTH.into_iter().zip(&mut rig.legs) {
            let across = facing * side.mirror(leg.foot.with_z(0.0));
            leg.foot = side.mirror(across + heading * Vec3::Z * leg.foot.z);
            leg.toe_out += side.sign() * turn;
        }
        rig.hips = facing * rig.hips - Vec3::Y * self.rise * wave(phase, 0.04);
        rig.pelvis += vec3(0.0, turn, -0.5 * self.bank);
        rig.torso += vec3(0.0, (CHEST_TURN - 1.0) * turn, -0.5 * self.bank);
        rig
    }
}
