//! The stances that other clips start from, and the loops that keep them alive.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use crate::clip::{Clip, Reference};
use crate::curve::wave;
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::Side::{Left, Right};

pub fn clips() -> Vec<Clip> {
    let (stand, soldier, crouch) = (stand(), soldier(), crouch());
    let mut breathe = Clip::cycle("breathe", 3.0, move |phase| breathing(stand, phase, 2.2));
    breathe.additive = Some(Reference::FirstFrame);
    vec![
        Clip::cycle("idle", 4.0, move |phase| shifting(breathing(stand, phase, 1.0), phase, 1.0)),
        Clip::cycle("idle_soldier", 2.4, move |phase| {
            let mut rig = shifting(breathing(soldier, 2.0 * phase, 0.8), phase, 0.8);
            rig.hips.y += 0.008 * (wave(2.0 * phase, 0.0) - 1.0);
            rig.gaze.y += 9.0 * (TAU * phase).sin();
            rig
        }),
        Clip::cycle("crouch_idle", 3.0, move |phase| shifting(breathing(crouch, phase, 1.2), phase, 0.7)),
        breathe,
    ]
}

/// At ease, with the left foot a little ahead.
pub fn stand() -> Rig {
    Rig {
        travel: 0.0,
        heading: 0.0,
        hips: vec3(-0.008, -0.016, 0.005),
        pelvis: vec3(1.0, -7.0, -1.5),
        torso: vec3(0.5, 4.0, 2.2),
        gaze: Vec3::X,
        arms: [Arm::swung(-5.0, 11.0, 18.0, 16.0), Arm::swung(-4.0, 10.0, 21.0, 14.0)],
        legs: [Leg::planted(0.145, 0.065, 7.0), Leg::planted(0.145, -0.085, 17.0)],
    }
}

/// A fist held up by the chin.
pub fn guard_arm() -> Arm {
    Arm::swung(40.0, 10.0, 122.0, 20.0).wrist(15.0, 6.0, 0.0).grip(1.0)
}

fn soldier() -> Rig {
    stand()
        .body([0.0, -0.075, -0.005], [5.0, -28.0, 0.0], [8.0, 6.0, 0.0])
        .gaze(6.0, 0.0, 0.0)
        .leg(Left, Leg::planted(0.14, 0.2, -6.0))
        .leg(Right, Leg::planted(0.17, -0.23, 38.0))
        .both_arms(guard_arm())
        .reach(Left, [0.09, 1.39, 0.42], [0.35, -1.0, 0.0])
}

pub fn crouch() -> Rig {
    stand()
        .body([0.0, -0.43, -0.13], [26.0, -12.0, 0.0], [16.0, 8.0, 0.0])
        .gaze(5.0, 0.0, 0.0)
        .leg(Left, Leg::planted(0.16, 0.13, 8.0))
        .leg(Right, Leg { pitch: 32.0, ..Leg::planted(0.14, -0.24, 16.0) })
        .arm(Left, Arm::swung(46.0, 24.0, 78.0, 36.0).grip(0.45))
        .arm(Right, Arm::swung(22.0, 26.0, 82.0, 26.0).grip(0.45))
}

/// One breath, which starts and ends on `rig`.
pub fn breathing(mut rig: Rig, phase: f32, depth: f32) -> Rig {
    // Warping the phase makes the breath in quicker than the breath out.
    let warped = phase + 0.04 * (1.0 - wave(phase, 0.0));
    let breath = depth * (1.0 - wave(warped, 0.0)) / 2.0;
    rig.torso.x -= 1.8 * breath;
    rig.gaze.x -= 0.7 * breath;
    for arm in &mut rig.arms {
        arm.shrug += 2.0 * breath;
        arm.hand += vec3(0.004, 0.0, -0.009) * breath;
    }
    rig
}

/// One sway of the weight from foot to foot, which starts and ends on `rig`.
fn shifting(mut rig: Rig, phase: f32, amount: f32) -> Rig {
    let sway = |lag: f32| amount * (wave(phase, 0.25 + lag) - wave(0.0, 0.25 + lag));
    rig.hips.x += 0.014 * sway(0.0);
    rig.pelvis += vec3(0.0, 1.0, 1.2) * sway(0.0);
    rig.torso.z -= 1.3 * sway(0.04);
    rig.gaze.y += 2.5 * sway(0.12);
    rig.arms[0].hand.z += 0.008 * sway(0.15);
    rig.arms[1].hand.z -= 0.008 * sway(0.15);
    rig
}
