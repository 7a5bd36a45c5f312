//! A desktop pet's pastimes, and how it answers the pointer. All are in place.

use glam::{EulerRot, Quat, vec3};

use super::idles::{breathing, stand};
use crate::clip::Clip;
use crate::curve::wave;
use crate::rig::{Arm, Leg};
use crate::skeleton::Side::{self, Left, Right};

pub fn clips() -> Vec<Clip> {
    vec![sit_ground(), sleep(), cheer(), dangle(), land(), poked(), giggle()]
}

/// Leans back on both hands with one knee up, looks about, and rocks a foot.
fn sit_ground() -> Clip {
    let seated = stand()
        .body([0.0, -0.86, -0.22], [-38.0, 0.0, 0.0], [16.0, 0.0, 0.0])
        .leg(Left, Leg { knee_out: 6.0, ..Leg::planted(0.16, 0.32, 10.0) })
        .leg(Right, Leg { pitch: -62.0, ..Leg::planted(0.2, 0.64, 14.0) });
    Clip::cycle("sit_ground", 4.0, move |phase| {
        let mut rig =
            breathing(seated, phase, 1.2).gaze(-3.0, 16.0 * wave(phase, 0.25), -3.0 * wave(phase, 0.3));
        rig.legs[Right as usize].roll = 8.0 + 8.0 * wave(2.0 * phase, 0.0);
        Side::BOTH.into_iter().fold(rig, |rig, side| {
            rig.reach(side, [0.29, 0.055, -0.53], [0.2, 0.0, -1.0]).hand(side, [0.0, -72.0, 0.0], 0.05)
        })
    })
    .at_rate(10.0)
}

/// On its back with the hands on the belly, for two slow breaths.
fn sleep() -> Clip {
    let lying = stand()
        .body([0.0, -0.885, -0.05], [-90.0, 0.0, 0.0], [3.0, 0.0, 0.0])
        .leg(Left, Leg { knee_out: 10.0, ..Leg::planted(0.13, 0.56, 10.0) })
        .leg(Right, Leg { pitch: -58.0, roll: 14.0, ..Leg::planted(0.17, 0.855, 10.0) });
    Clip::cycle("sleep", 6.0, move |phase| {
        let breath = (1.0 - wave(2.0 * phase + 0.04 * (1.0 - wave(2.0 * phase, 0.0)), 0.0)) / 2.0;
        let mut rig = lying;
        // The back arches, which lifts the ribs and leaves the head lying.
        rig.hips.y += 0.008 * breath;
        rig.pelvis.x += 5.0 * breath;
        rig.torso.x -= 8.0 * breath;
        let rolled = 28.0 + 3.0 * wave(phase, 0.4);
        let head = Quat::from_rotation_x((-94.0 - 2.0 * breath).to_radians())
            * Quat::from_rotation_y(rolled.to_radians());
        let (left, down, tilt) = head.to_euler(EulerRot::YXZ);
        rig.gaze = vec3(down, left, tilt).map(f32::to_degrees);
        [(Left, -0.1), (Right, -0.21)].into_iter().fold(rig, |rig, (side, along)| {
            rig.reach(side, [0.135, 0.235 + 0.022 * breath, along], [1.0, -0.45, 0.0]).hand(
                side,
                [10.0, 28.0, 0.0],
                0.15,
            )
        })
    })
    .at_rate(8.0)
}

/// Gathers itself, hops with both fists in the air, and pumps them once more.
fn cheer() -> Clip {
    let fists = |forward, out, bend| Arm::swung(forward, out, bend, 0.0).grip(1.0);
    let gather = stand()
        .body([0.0, -0.2, -0.05], [20.0, -4.0, 0.0], [14.0, 3.0, 0.0])
        .gaze(16.0, 0.0, 0.0)
        .both_arms(fists(14.0, 12.0, 108.0));
    let push = stand()
        .body([0.0, 0.04, 0.03], [2.0, -4.0, 0.0], [-3.0, 3.0, 0.0])
        .gaze(-8.0, 0.0, 0.0)
        .heel_up(Left, 30.0)
        .heel_up(Right, 34.0)
        .both_arms(fists(95.0, 24.0, 76.0));
    let mut top = push
        .body([0.0, 0.23, 0.03], [-2.0, -4.0, 0.0], [-11.0, 3.0, 0.0])
        .gaze(-22.0, 0.0, 0.0)
        .both_arms(fists(135.0, 28.0, 16.0));
    for leg in &mut top.legs {
        *leg = Leg { foot: leg.foot + vec3(0.03, 0.24, -0.08), pitch: 50.0, airborne: 1.0, ..*leg };
    }
    let touch = push.gaze(-14.0, 0.0, 0.0).both_arms(fists(132.0, 30.0, 24.0));
    let absorb = stand()
        .body([0.0, -0.14, -0.02], [10.0, -4.0, 0.0], [2.0, 3.0, 0.0])
        .gaze(-2.0, 0.0, 0.0)
        .both_arms(fists(112.0, 38.0, 84.0));
    let pump = stand()
        .body([0.0, -0.02, 0.01], [0.0, -6.0, 0.0], [-6.0, 3.0, 0.0])
        .gaze(-12.0, 0.0, -4.0)
        .both_arms(fists(128.0, 30.0, 36.0));
    let lower = stand().gaze(2.0, 0.0, 0.0).both_arms(fists(42.0, 22.0, 86.0).grip(0.6));
    let keys = [
        (0.0, stand()),
        (0.24, gather),
        (0.4, push),
        (0.55, top),
        (0.7, touch),
        (0.82, absorb),
        (1.02, pump),
        (1.28, lower),
        (1.6, stand()),
    ];
    Clip::keyed("cheer", &keys).at_rate(30.0)
}

/// Hangs from the back of the neck: the body swings under it, and the limbs trail.
fn dangle() -> Clip {
    Clip::cycle("dangle", 1.6, |phase| {
        let swing = |lag: f32| wave(phase, 0.25 + lag);
        let mut rig = stand()
            .body(
                [0.045 * swing(0.0), 0.17, -0.1],
                [6.0, 5.0 * swing(0.2), 5.0 * swing(0.0)],
                [20.0, 0.0, 0.0],
            )
            .gaze(20.0, 10.0 * swing(0.3), 5.0 * swing(0.15));
        for side in Side::BOTH {
            let (outward, kick) =
                (|lag| side.sign() * swing(lag), |lag| side.sign() * wave(2.0 * phase, lag));
            let arm =
                Arm::swung(26.0 - 7.0 * kick(0.1), 13.0 + 8.0 * outward(0.14), 20.0 - 6.0 * kick(0.25), 15.0);
            let ankle =
                vec3(0.11 + 0.15 * outward(0.1), 0.315 - 0.025 * kick(0.05), -0.15 + 0.13 * kick(0.0));
            let leg = Leg { pitch: 52.0 - 12.0 * kick(0.15), airborne: 1.0, ..Leg::default() };
            rig = rig.arm(side, Arm { shrug: 16.0, ..arm.grip(0.2) }).leg(side, leg.with_ankle(ankle));
        }
        rig
    })
    .at_rate(20.0)
}

fn land() -> Clip {
    let touch = stand()
        .body([0.0, 0.02, 0.0], [5.0, -4.0, 0.0], [5.0, 3.0, 0.0])
        .gaze(12.0, 0.0, 0.0)
        .heel_up(Left, 26.0)
        .heel_up(Right, 28.0)
        .both_arms(Arm::swung(28.0, 52.0, 30.0, 10.0));
    let squash = stand()
        .body([0.0, -0.33, -0.09], [30.0, -5.0, 0.0], [20.0, 3.0, 0.0])
        .gaze(24.0, 0.0, 0.0)
        .both_arms(Arm::swung(46.0, 26.0, 40.0, 20.0));
    let rise = stand()
        .body([0.0, -0.035, 0.0], [3.0, -6.0, 0.0], [-2.0, 3.0, 0.0])
        .gaze(0.0, 0.0, 0.0)
        .both_arms(Arm::swung(-8.0, 15.0, 24.0, 16.0));
    Clip::keyed("land", &[(0.0, touch), (0.17, squash), (0.45, rise), (0.6, stand())]).at_rate(30.0)
}

/// Shrinks back with the hands up, trembling.
fn poked() -> Clip {
    Clip::cycle("poked", 0.8, |phase| {
        let tremble = wave(4.0 * phase, 0.0);
        let startled = |out: f32| Arm {
            shrug: 14.0,
            ..Arm::swung(28.0, out, 118.0 + 2.0 * tremble, -8.0).wrist(75.0, -28.0, 0.0).grip(0.05)
        };
        let rig = stand()
            .body([0.0, -0.085, -0.08], [2.0, -10.0, 0.0], [-12.0, 2.0 + 0.8 * tremble, 3.0])
            .gaze(7.0, 5.0, 6.0)
            .arm(Left, startled(24.0))
            .arm(Right, startled(30.0));
        breathing(rig, phase, 0.8)
    })
    .at_rate(20.0)
}

/// One hand over the mouth and one on the belly, while the shoulders shake.
fn giggle() -> Clip {
    let laughing = |bend: f32, shrug: f32| {
        let mut rig = stand()
            .body([0.0, -0.03 - 0.002 * bend, -0.003 * bend], [0.5 * bend, -7.0, -1.5], [bend, 6.0, 4.0])
            .gaze(1.5 * bend - 4.0, 10.0, 9.0);
        rig.arms.iter_mut().for_each(|arm| arm.shrug = shrug);
        let mouth = vec3(0.085, 1.46 - 0.0055 * bend, 0.16 + 0.009 * bend);
        rig.reach(Right, mouth.into(), [0.5, -1.0, 0.2])
            .hand(Right, [-50.0, 14.0, 0.0], 0.2)
            .reach(Left, [0.13, 1.13 - 0.002 * bend, 0.15], [1.0, -0.7, -0.3])
            .hand(Left, [0.0, 25.0, 0.0], 0.2)
    };
    let halfway = |bend: f32| {
        let mut rig = stand()
            .gaze(bend, 4.0, 4.0)
            .arm(Right, Arm::swung(18.0, 12.0, 84.0, 24.0))
            .arm(Left, Arm::swung(0.0, 16.0, 50.0, 36.0));
        rig.torso.x += 0.6 * bend;
        rig
    };
    let keys = [
        (0.0, stand()),
        (0.14, halfway(-9.0)),
        (0.3, laughing(12.0, 12.0)),
        (0.4, laughing(7.0, 2.0)),
        (0.5, laughing(14.0, 12.0)),
        (0.6, laughing(8.0, 2.0)),
        (0.7, laughing(12.0, 10.0)),
        (0.9, halfway(2.0)),
        (1.1, stand()),
    ];
    Clip::keyed("giggle", &keys).at_rate(30.0)
}
