//! Sitting on a bench 0.45 m high, whose front edge is 0.2 m behind the root.

use super::idles::{breathing, stand};
use crate::clip::Clip;
use crate::curve::wave;
use crate::rig::{Arm, Rig};
use crate::skeleton::Side::{Left, Right};

pub fn clips() -> Vec<Clip> {
    let seated = seated(-6.0, 13.0);
    let hovering = stand()
        .body([0.0, -0.24, -0.2], [32.0, -4.0, 0.0], [12.0, 3.0, 0.0])
        .gaze(20.0, 0.0, 0.0)
        .both_arms(Arm::swung(36.0, 17.0, 56.0, 20.0));
    let unlocking = stand()
        .body([0.0, -0.05, -0.05], [10.0, -6.0, 0.0], [5.0, 3.0, 0.0])
        .gaze(12.0, 0.0, 0.0)
        .both_arms(Arm::swung(10.0, 10.0, 25.0, 18.0));
    let leaning = self::seated(20.0, 18.0).gaze(16.0, 0.0, 0.0);
    let sit_down = [
        (0.0, stand()),
        (0.22, unlocking),
        (0.52, hovering),
        (0.82, leaning),
        (1.15, self::seated(-8.0, 12.0)),
        (1.4, seated),
    ];
    let stand_up = [(0.0, seated), (0.32, leaning), (0.62, hovering), (0.94, unlocking), (1.2, stand())];
    vec![
        Clip::keyed("sit_down", &sit_down),
        Clip::keyed("stand_up", &stand_up),
        Clip::cycle("sit_idle", 4.0, move |phase| {
            let mut rig = breathing(seated, phase, 1.0);
            rig.gaze.y += 10.0 * wave(phase, 0.25);
            hands_on_thighs(rig)
        }),
    ]
}

fn seated(tilt: f32, slouch: f32) -> Rig {
    // The hip joints rest a thigh's radius above the seat, however the pelvis tilts about them.
    let forward = -0.37 + 0.05 * tilt.to_radians().sin();
    hands_on_thighs(
        stand().body([0.0, -0.415, forward], [tilt, -3.0, 0.0], [slouch, 3.0, 0.0]).gaze(3.0, 0.0, 0.0),
    )
}

fn hands_on_thighs(rig: Rig) -> Rig {
    [Left, Right].into_iter().fold(rig, |rig, side| {
        rig.reach(side, [0.16, 0.65, -0.13], [0.6, 0.0, -1.0]).hand(side, [70.0, -16.0, 0.0], 0.15)
    })
}
