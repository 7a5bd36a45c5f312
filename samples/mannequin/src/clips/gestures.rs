//! Clips made to be layered over others.

use super::idles::stand;
use crate::clip::Clip;
use crate::curve::wave;
use crate::rig::{Arm, Rig};
use crate::skeleton::Side::{Left, Right};

pub fn clips() -> Vec<Clip> {
    vec![waving(), reload(), flinch()]
}

fn waving() -> Clip {
    Clip::cycle("wave", 0.7, |phase| {
        let out = wave(phase, 0.25);
        let hand = [0.45 + 0.12 * out, 1.72 - 0.012 * out - 0.012 * wave(2.0 * phase, 0.5), 0.15];
        let mut rig = stand().gaze(-2.0, -4.0, -3.0);
        rig.torso.z += -3.0 + 0.5 * out;
        rig.reach(Right, hand, [0.8, -1.0, 0.05]).hand(Right, [80.0, -8.0, -18.0 * wave(phase, 0.38)], 0.04)
    })
}

/// Drops a pistol's magazine, takes another from the belt, seats it and racks the slide.
fn reload() -> Clip {
    let holding = |height: f32, bend: f32| {
        let mut rig = stand().gaze(20.0, -6.0, 2.0);
        rig.torso.x += bend;
        rig.reach(Right, [0.11, height, 0.31], [0.6, -1.0, -0.2]).hand(Right, [-15.0, -22.0, 0.0], 0.85)
    };
    let left = |rig: Rig, point: [f32; 3], turn: f32, grip: f32| {
        rig.reach(Left, point, [1.0, -0.7, -0.5]).hand(Left, [turn, -20.0, 0.0], grip)
    };
    let ready = stand().gaze(6.0, 0.0, 0.0).reach(Right, [0.055, 1.22, 0.39], [0.6, -1.0, -0.3]).hand(
        Right,
        [0.0, -20.0, -12.0],
        0.85,
    );
    let ready = left(ready, [0.05, 1.19, 0.39], -15.0, 0.65);
    let mut at_belt = holding(1.33, 6.0).gaze(26.0, 8.0, 0.0);
    at_belt.torso.y += 12.0;
    let keys = [
        (0.0, ready),
        (0.18, left(holding(1.32, 2.0), [0.04, 1.2, 0.3], -30.0, 0.4)),
        (0.42, left(at_belt, [0.23, 1.04, 0.05], 10.0, 0.3)),
        (0.5, left(at_belt, [0.23, 1.03, 0.04], 10.0, 0.85)),
        (0.72, left(holding(1.31, 4.0), [0.02, 1.15, 0.31], -60.0, 0.6)),
        (0.8, left(holding(1.36, 0.0), [0.0, 1.28, 0.32], -75.0, 0.25)),
        (0.98, left(holding(1.29, 2.0), [0.02, 1.39, 0.36], 55.0, 0.7)),
        (1.1, left(holding(1.3, -1.0), [0.05, 1.39, 0.21], 55.0, 0.85)),
        (1.4, ready),
    ];
    Clip::keyed("reload", &keys).event("reloaded", 0.8)
}

fn flinch() -> Clip {
    let shielding = |arm: Arm| Arm { shrug: 9.0, ..arm.grip(0.6) };
    let struck = stand()
        .body([0.0, -0.04, -0.06], [-5.0, -12.0, 0.0], [-13.0, -12.0, 4.0])
        .gaze(-16.0, -14.0, 6.0)
        .arm(Left, shielding(Arm::swung(22.0, 24.0, 60.0, 20.0)))
        .arm(Right, shielding(Arm::swung(14.0, 28.0, 50.0, 20.0)));
    let curled = stand()
        .body([-0.02, -0.12, -0.1], [6.0, -16.0, 0.0], [16.0, -12.0, 5.0])
        .gaze(22.0, -24.0, 6.0)
        .arm(Left, shielding(Arm::swung(55.0, 18.0, 108.0, 38.0)))
        .arm(Right, shielding(Arm::swung(22.0, 14.0, 105.0, 32.0)));
    Clip::keyed("flinch", &[(0.0, stand()), (0.08, struck), (0.22, curled), (0.6, stand())])
}
