//! A long jump whose flight can be joined with 15, 10 or 5 metres to go.

use glam::vec3;

use super::idles::stand;
use crate::clip::Clip;
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::Side::{Left, Right};

const DISTANCE: f32 = 15.0;
const TAKEOFF: f32 = 0.3;
/// Times in the flight.
const TOUCHDOWN: f32 = 1.2;
const RECOVERED: f32 = 1.75;

pub fn clips() -> Vec<Clip> {
    // Both clips are cut from one performance, so the body keeps its speed as it leaves the ground.
    let mut keys = takeoff();
    keys.extend(flight().into_iter().map(|(time, rig)| (TAKEOFF + time, rig)));
    let flight = Clip::keyed("jump_flight", &keys)
        .cut(TAKEOFF, RECOVERED)
        .travelling(DISTANCE / TOUCHDOWN, TOUCHDOWN)
        .marker("second", TOUCHDOWN / 3.0)
        .marker("third", TOUCHDOWN * 2.0 / 3.0)
        .event("land", TOUCHDOWN);
    vec![Clip::keyed("jump_takeoff", &keys).cut(0.0, TAKEOFF), flight]
}

/// Stretched out, with only the toes on the ground.
fn push() -> Rig {
    stand()
        .body([0.0, 0.028, 0.2], [18.0, -4.0, 0.0], [-2.0, 3.0, 0.0])
        .gaze(-4.0, 0.0, 0.0)
        .heel_up(Left, 30.0)
        .heel_up(Right, 56.0)
        .both_arms(Arm::swung(75.0, 16.0, 50.0, 10.0))
}

fn takeoff() -> Vec<(f32, Rig)> {
    let dip = stand()
        .body([0.0, -0.24, -0.03], [28.0, -4.0, 0.0], [14.0, 3.0, 0.0])
        .gaze(8.0, 0.0, 0.0)
        .both_arms(Arm::swung(-42.0, 14.0, 22.0, 5.0));
    let drive = dip
        .body([0.0, -0.15, 0.09], [26.0, -4.0, 0.0], [6.0, 3.0, 0.0])
        .heel_up(Left, 6.0)
        .heel_up(Right, 16.0)
        .both_arms(Arm::swung(18.0, 14.0, 32.0, 10.0));
    vec![(0.0, stand()), (0.15, dip), (0.225, drive)]
}

/// A pose in the air. Each leg is (forward of the hips, height under a standing body, pitch).
pub fn airborne(height: f32, lean: f32, turn: f32, legs: [[f32; 3]; 2]) -> Rig {
    let mut rig = stand().body([0.0, height, 0.1], [lean, turn, 0.0], [6.0, -2.0 * turn, 0.0]);
    rig.legs = legs.map(|[forward, up, pitch]| {
        Leg { pitch, toe_out: 5.0, airborne: 1.0, ..Leg::default() }.with_ankle(vec3(
            0.11,
            height + up,
            0.1 + forward,
        ))
    });
    rig
}

fn flight() -> Vec<(f32, Rig)> {
    // The legs run on through the air, as a long jumper's do, so any third of the flight can open it.
    let (leading, trailing) = (Arm::swung(75.0, 18.0, 70.0, 15.0), Arm::swung(-48.0, 28.0, 40.0, 0.0));
    let passing = Arm::swung(15.0, 38.0, 55.0, 10.0);
    let rise = airborne(0.3, 12.0, -8.0, [[0.22, 0.48, 25.0], [-0.52, 0.34, 85.0]]);
    let stride = airborne(0.41, 7.0, -9.0, [[0.44, 0.42, 5.0], [-0.52, 0.52, 105.0]]);
    let swap = airborne(0.45, 5.0, 0.0, [[-0.08, 0.2, 40.0], [-0.05, 0.55, 65.0]]);
    let second_stride = airborne(0.44, 6.0, 8.0, [[-0.44, 0.5, 100.0], [0.42, 0.44, 8.0]]);
    let tuck = airborne(0.44, 8.0, 0.0, [[0.14, 0.52, 35.0], [0.26, 0.5, 20.0]]);
    let mut reach = airborne(0.19, 2.0, -2.0, [[0.4, 0.3, -12.0], [0.3, 0.27, -6.0]]).gaze(14.0, 0.0, 0.0);
    reach.torso.x = 18.0;
    reach.hips.z = -0.06;
    reach.legs.iter_mut().for_each(|leg| leg.foot.z -= 0.16);
    let contact = stand()
        .body([0.0, -0.12, -0.24], [12.0, -5.0, 0.0], [16.0, 3.0, 0.0])
        .gaze(14.0, 0.0, 0.0)
        .both_arms(Arm::swung(35.0, 38.0, 35.0, 10.0));
    let absorb = contact
        .body([0.0, -0.39, -0.09], [34.0, -5.0, 0.0], [22.0, 3.0, 0.0])
        .gaze(22.0, 0.0, 0.0)
        .both_arms(Arm::swung(58.0, 22.0, 42.0, 20.0));
    let recover = stand()
        .body([0.0, -0.11, -0.01], [13.0, -6.0, 0.0], [9.0, 3.0, 0.0])
        .gaze(7.0, 0.0, 0.0)
        .both_arms(Arm::swung(12.0, 14.0, 34.0, 18.0));
    vec![
        (0.0, push()),
        (0.17, rise.arm(Left, passing).arm(Right, leading)),
        (0.36, stride.arm(Left, trailing).arm(Right, leading)),
        (0.55, swap.both_arms(passing)),
        (0.73, second_stride.arm(Left, leading).arm(Right, trailing)),
        (0.93, tuck.both_arms(Arm::swung(70.0, 35.0, 45.0, 10.0))),
        (1.09, reach.both_arms(Arm::swung(45.0, 45.0, 30.0, 5.0))),
        (TOUCHDOWN, contact),
        (1.32, absorb),
        (1.54, recover),
        (RECOVERED, stand()),
    ]
}
