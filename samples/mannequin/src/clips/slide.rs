//! A slide on the hip, and the two ways into it.

use glam::vec3;

use super::idles::{crouch, stand};
use crate::clip::Clip;
use crate::curve::wave;
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::Side::{Left, Right};

const SPEED: f32 = 3.0;
const ENTRY: f32 = 28.0 / 60.0;
const LOOP: f32 = 0.8;

pub fn clips() -> Vec<Clip> {
    let slide = slide();
    let impact =
        Rig { hips: slide.hips + vec3(0.0, -0.012, 0.0), torso: slide.torso + vec3(7.0, 0.0, 0.0), ..slide };
    let kick = |height: f32| Leg { foot: vec3(0.12, height, 0.5), pitch: -20.0, ..stand().legs[0] };
    let folding = Leg {
        foot: vec3(0.1, 0.014, -0.02),
        pitch: 22.0,
        toe_out: 18.0,
        knee_out: 10.0,
        roll: 6.0,
        airborne: 0.0,
    };
    let drop = stand()
        .body([0.0, -0.3, -0.04], [-14.0, -12.0, 3.0], [14.0, 0.0, 0.0])
        .leg(Left, kick(0.12))
        .leg(Right, folding)
        .arm(Left, Arm::swung(55.0, 25.0, 55.0, 20.0))
        .arm(Right, Arm::swung(-25.0, 35.0, 35.0, 0.0));
    let tip_back = drop
        .body([0.0, -0.54, -0.12], [-10.0, -14.0, 4.0], [22.0, 0.0, 0.0])
        .leg(Left, kick(0.05))
        .arm(Left, Arm::swung(40.0, 25.0, 65.0, 30.0));
    let entry = |name, from: Rig, via: Rig| {
        Clip::keyed(name, &[(0.0, from), (0.18, via), (0.36, impact), (ENTRY, slide)])
            .travelling(SPEED, ENTRY)
    };
    let sliding = Clip::cycle("slide_loop", LOOP, move |phase| {
        let wobble = |turns: f32, peak: f32| wave(turns * phase, peak) - wave(0.0, peak);
        let mut rig = slide;
        rig.hips.y += 0.003 * wobble(3.0, 0.25);
        rig.torso += vec3(1.2 * wobble(2.0, 0.3), 1.5 * wobble(1.0, 0.25), 0.0);
        rig.arms[0].hand += vec3(0.02 * wobble(1.0, 0.35), 0.018 * wobble(2.0, 0.45), 0.0);
        rig.legs[0].pitch += 3.0 * wobble(2.0, 0.25);
        rig
    });
    vec![
        entry("slide_from_stand", stand(), drop),
        entry("slide_from_crouch", crouch(), tip_back),
        sliding.travelling(SPEED, LOOP),
    ]
}

/// The left leg leads, the right is folded under it, and the right hand skims the ground.
fn slide() -> Rig {
    let folded = Leg { roll: 68.0, knee_out: 64.0, ..Leg::planted(0.0, 0.2, -4.0) };
    stand()
        .body([0.0, -0.82, -0.14], [-48.0, -14.0, 8.0], [20.0, -4.0, 4.0])
        .gaze(2.0, 0.0, 3.0)
        .leg(Left, Leg { pitch: -48.0, ..Leg::planted(0.1, 0.72, 4.0) })
        .leg(Right, folded)
        .arm(Left, Arm::swung(42.0, 32.0, 50.0, 25.0).grip(0.2))
        .reach(Right, [0.44, 0.1, -0.5], [0.3, 0.3, -1.0])
        .hand(Right, [10.0, -45.0, 0.0], 0.1)
}
