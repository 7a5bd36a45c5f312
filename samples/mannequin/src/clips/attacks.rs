//! Five right-handed strikes from the standing stance, each ending in a guard of its own.

use super::idles::{guard_arm, stand};
use crate::clip::Clip;
use crate::rig::{Arm, Rig};
use crate::skeleton::Side::{Left, Right};

pub fn clips() -> Vec<Clip> {
    vec![straight(), hook(), uppercut(), hammer(), backhand()]
}

/// Knees bent and fists up, on the standing stance's footprints.
fn guard() -> Rig {
    stand()
        .body([0.0, -0.07, 0.0], [5.0, -14.0, 0.0], [6.0, 2.0, 0.0])
        .gaze(5.0, 0.0, 0.0)
        .both_arms(guard_arm())
}

fn straight() -> Clip {
    let wind_up = guard()
        .body([-0.035, -0.1, -0.06], [2.0, -28.0, 0.0], [2.0, -24.0, 3.0])
        .reach(Right, [0.3, 1.15, -0.06], [0.3, -0.5, -1.0])
        .reach(Left, [0.06, 1.33, 0.42], [0.5, -1.0, 0.0]);
    let strike = |lean: f32, reach: f32| {
        guard()
            .body([0.03, -0.095, 0.07], [lean, 16.0, 0.0], [8.0, 26.0, -4.0])
            .heel_up(Right, 18.0)
            .reach(Right, [0.03, 1.36, reach], [0.8, -1.0, 0.0])
            .hand(Right, [45.0, 0.0, 0.0], 1.0)
    };
    let keys = [
        (0.0, stand()),
        (0.2, wind_up),
        (0.34, strike(8.0, 0.858)),
        (0.44, strike(11.0, 0.885)),
        (0.66, guard().body([0.0, -0.08, -0.005], [5.0, -17.0, 0.0], [7.0, -1.0, 0.0])),
        (0.8, guard()),
    ];
    Clip::keyed("attack_a", &keys).event("hit", 0.34)
}

fn hook() -> Clip {
    let wind_up = guard()
        .body([-0.06, -0.12, -0.03], [6.0, -30.0, 0.0], [6.0, -32.0, 8.0])
        .gaze(5.0, -10.0, 3.0)
        .reach(Right, [0.52, 1.25, -0.28], [0.0, -0.4, -1.0]);
    let swing = guard().body([-0.02, -0.11, 0.01], [7.0, -2.0, 0.0], [6.0, -10.0, 0.0]).reach(
        Right,
        [0.52, 1.36, 0.33],
        [1.0, -0.1, -0.6],
    );
    let strike = guard()
        .body([0.03, -0.1, 0.04], [7.0, 18.0, 0.0], [6.0, 20.0, -6.0])
        .heel_up(Right, 16.0)
        .reach(Right, [0.04, 1.4, 0.62], [1.0, 0.1, 0.0]);
    let through = guard()
        .body([0.06, -0.12, 0.04], [9.0, 26.0, 0.0], [12.0, 40.0, -8.0])
        .gaze(10.0, 18.0, -4.0)
        .heel_up(Right, 24.0)
        .arm(Left, Arm::swung(-15.0, 18.0, 105.0, 10.0).grip(1.0))
        .reach(Right, [-0.4, 1.28, 0.3], [0.2, 0.0, 1.0]);
    let settle = through
        .body([0.03, -0.085, 0.02], [6.0, 12.0, 0.0], [7.0, 16.0, -2.0])
        .gaze(5.0, 3.0, 0.0)
        .heel_up(Right, 0.0)
        .reach(Right, [-0.08, 1.3, 0.38], [0.8, -0.7, 0.3]);
    let keys =
        [(0.0, stand()), (0.27, wind_up), (0.36, swing), (0.42, strike), (0.55, through), (0.9, settle)];
    Clip::keyed("attack_b", &keys).event("hit", 0.42)
}

fn uppercut() -> Clip {
    let dip = guard()
        .body([-0.04, -0.25, -0.06], [18.0, -26.0, 0.0], [14.0, -20.0, 10.0])
        .arm(Right, Arm::swung(-28.0, 16.0, 75.0, 0.0).wrist(-40.0, 5.0, 0.0).grip(1.0));
    let drive = guard()
        .body([0.0, -0.14, 0.03], [8.0, 2.0, 0.0], [6.0, 6.0, 4.0])
        .arm(Right, Arm::swung(42.0, 8.0, 78.0, 14.0).wrist(-65.0, 8.0, 0.0).grip(1.0));
    let top = guard()
        .body([0.025, -0.012, 0.06], [-2.0, 18.0, -2.0], [-10.0, 22.0, -8.0])
        .gaze(-22.0, 4.0, 0.0)
        .heel_up(Right, 28.0)
        .arm(Left, Arm::swung(-28.0, 16.0, 95.0, 10.0).grip(1.0))
        .reach(Right, [0.04, 1.96, 0.3], [0.2, -0.3, 1.0])
        .hand(Right, [-60.0, 10.0, 0.0], 1.0);
    let settle = top
        .body([0.015, -0.05, 0.02], [2.0, 8.0, 0.0], [-1.0, 12.0, -3.0])
        .gaze(-3.0, 0.0, 0.0)
        .heel_up(Right, 0.0)
        .reach(Right, [0.17, 1.4, 0.42], [0.2, -1.0, 0.3])
        .hand(Right, [-25.0, 6.0, 0.0], 1.0);
    let keys = [(0.0, stand()), (0.29, dip), (0.4, drive), (0.52, top), (0.62, top), (1.0, settle)];
    Clip::keyed("attack_c", &keys).event("hit", 0.44)
}

fn hammer() -> Clip {
    let fists = |rig: Rig, height: f32, forward: f32, elbow: [f32; 3]| {
        let clasp = |rig: Rig, side| {
            rig.reach(side, [0.06, height, forward], elbow).hand(side, [0.0, -24.0, 0.0], 1.0)
        };
        clasp(clasp(rig, Left), Right)
    };
    let body = |hips, bend: f32, curl: f32| guard().body(hips, [bend, -5.0, 0.0], [curl, 5.0, 0.0]);
    let gather = fists(body([0.0, -0.07, -0.01], 5.0, 5.0), 1.3, 0.38, [0.7, -1.0, 0.0]);
    let raised =
        fists(body([0.0, -0.02, 0.02], -5.0, -14.0).gaze(-12.0, 0.0, 0.0), 1.88, 0.1, [0.7, -0.4, 1.0]);
    let poised =
        fists(body([0.0, -0.022, 0.035], -6.0, -18.0).gaze(-8.0, 0.0, 0.0), 1.88, 0.0, [0.7, -0.3, 1.0]);
    let falling = fists(body([0.0, -0.1, 0.0], 12.0, 6.0), 1.6, 0.58, [0.7, -1.0, 0.4]);
    let impact =
        fists(body([0.0, -0.27, -0.1], 30.0, 22.0).gaze(26.0, 0.0, 0.0), 0.72, 0.6, [0.7, -0.6, -0.6]);
    let sunk =
        fists(body([0.0, -0.32, -0.12], 34.0, 27.0).gaze(32.0, 0.0, 0.0), 0.52, 0.48, [0.7, 0.0, -1.0]);
    let settle =
        body([0.0, -0.14, -0.05], 15.0, 10.0).both_arms(Arm::swung(18.0, 22.0, 70.0, 28.0).grip(1.0));
    let keys = [
        (0.0, stand()),
        (0.17, gather),
        (0.37, raised),
        (0.47, poised),
        (0.56, falling),
        (0.64, impact),
        (0.76, sunk),
        (1.2, settle),
    ];
    Clip::keyed("attack_d", &keys).event("hit", 0.64)
}

fn backhand() -> Clip {
    let blade = |rig: Rig, bend: f32| rig.hand(Right, [5.0, bend, 0.0], 0.05);
    let coil = guard()
        .body([0.05, -0.1, -0.02], [5.0, 18.0, 0.0], [8.0, 36.0, -4.0])
        .gaze(6.0, 10.0, 0.0)
        .arm(Left, Arm::swung(5.0, 14.0, 70.0, 40.0).grip(1.0))
        .reach(Right, [-0.27, 1.45, 0.12], [0.0, -0.2, 1.0]);
    let strike = guard()
        .body([0.0, -0.13, 0.04], [7.0, -4.0, 0.0], [5.0, 6.0, 0.0])
        .arm(Left, Arm::swung(-10.0, 16.0, 90.0, 20.0).grip(1.0))
        .reach(Right, [0.14, 1.33, 0.68], [1.0, -0.2, 0.0]);
    let through = guard()
        .body([-0.06, -0.15, 0.01], [6.0, -26.0, 0.0], [2.0, -26.0, 6.0])
        .gaze(5.0, -30.0, 0.0)
        .reach(Right, [0.75, 1.17, -0.08], [0.0, -0.3, -1.0]);
    let settle = through
        .body([-0.04, -0.11, 0.0], [5.0, -20.0, 0.0], [4.0, -10.0, 3.0])
        .gaze(4.0, -8.0, 0.0)
        .reach(Right, [0.64, 1.08, 0.1], [0.1, -0.6, -1.0]);
    let keys = [
        (0.0, stand()),
        (0.14, blade(guard().reach(Right, [0.04, 1.22, 0.36], [1.0, -0.7, 0.0]), 5.0)),
        (0.32, blade(coil, 15.0)),
        (0.45, blade(strike, 0.0)),
        (0.58, blade(through, -12.0)),
        (1.0, blade(settle, -4.0)),
    ];
    Clip::keyed("attack_e", &keys).event("hit", 0.45)
}
