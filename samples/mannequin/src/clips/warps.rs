//! Clips made to be warped: a ranged event says over which part their root motion may change.
//!
//! They are posed from where they start, and the root is then moved along under them.

use std::f32::consts::PI;

use glam::vec3;

use super::idles::stand;
use super::jump::airborne;
use crate::clip::Clip;
use crate::curve::{smoothstep, through};
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::Side::{self, Left, Right};

pub fn clips() -> Vec<Clip> {
    vec![leap(), set_off()]
}

/// A standing long jump. The root moves only in the air, so no warp can slide a foot.
fn leap() -> Clip {
    const DISTANCE: f32 = 3.0;
    const AIR: [f32; 2] = [0.45, 1.05];
    let lift = stand()
        .body([0.0, -0.02, 0.02], [0.0, -5.0, 0.0], [-3.0, 3.0, 0.0])
        .both_arms(Arm::swung(24.0, 14.0, 30.0, 10.0));
    let dip = stand()
        .body([0.0, -0.29, -0.02], [36.0, -4.0, 0.0], [16.0, 3.0, 0.0])
        .gaze(8.0, 0.0, 0.0)
        .both_arms(Arm::swung(-46.0, 14.0, 20.0, 5.0));
    let drive = dip
        .body([0.0, -0.21, 0.16], [36.0, -4.0, 0.0], [6.0, 3.0, 0.0])
        .heel_up(Left, 10.0)
        .heel_up(Right, 26.0)
        .both_arms(Arm::swung(24.0, 14.0, 32.0, 10.0));
    let push = stand()
        .body([0.0, -0.075, 0.43], [32.0, -4.0, 0.0], [-4.0, 3.0, 0.0])
        .gaze(0.0, 0.0, 0.0)
        .heel_up(Left, 40.0)
        .heel_up(Right, 62.0)
        .both_arms(Arm::swung(98.0, 16.0, 44.0, 10.0));
    let stretch = airborne(0.2, 22.0, -2.0, [[-0.4, 0.32, 80.0], [-0.5, 0.4, 90.0]])
        .both_arms(Arm::swung(135.0, 18.0, 30.0, 5.0));
    let tuck = airborne(0.33, 14.0, 0.0, [[0.02, 0.56, 45.0], [-0.1, 0.55, 55.0]])
        .both_arms(Arm::swung(105.0, 28.0, 40.0, 10.0));
    let mut reach = airborne(0.15, 6.0, -2.0, [[0.5, 0.42, -10.0], [0.38, 0.37, -4.0]])
        .gaze(14.0, 0.0, 0.0)
        .both_arms(Arm::swung(45.0, 40.0, 30.0, 5.0));
    reach.torso.x = 22.0;
    let contact = stand()
        .body([0.0, -0.15, -0.33], [14.0, -5.0, 0.0], [20.0, 3.0, 0.0])
        .gaze(14.0, 0.0, 0.0)
        .both_arms(Arm::swung(22.0, 38.0, 35.0, 10.0));
    let absorb = contact
        .body([0.0, -0.38, -0.08], [36.0, -5.0, 0.0], [22.0, 3.0, 0.0])
        .gaze(22.0, 0.0, 0.0)
        .both_arms(Arm::swung(62.0, 22.0, 42.0, 20.0));
    let recover = stand()
        .body([0.0, -0.1, 0.02], [13.0, -6.0, 0.0], [8.0, 3.0, 0.0])
        .gaze(7.0, 0.0, 0.0)
        .both_arms(Arm::swung(12.0, 14.0, 34.0, 18.0));
    let keys = [
        (0.0, stand()),
        (0.1, lift),
        (0.28, dip),
        (0.37, drive),
        (AIR[0], push),
        (0.58, stretch.ahead(0.81)),
        (0.75, tuck.ahead(1.45)),
        (0.92, reach.ahead(2.09)),
        (AIR[1], contact.ahead(DISTANCE)),
        (1.18, absorb.ahead(DISTANCE)),
        (1.42, recover.ahead(DISTANCE)),
        (1.65, stand().ahead(DISTANCE)),
    ];
    let flown = |time: f32| ((time - AIR[0]) / (AIR[1] - AIR[0])).clamp(0.0, 1.0);
    Clip::keyed("leap", &keys).followed(move |time| DISTANCE * flown(time)).range("warp", AIR)
}

/// One swing of a foot.
struct Stride {
    side: Side,
    /// When it leaves the ground, and when it lands.
    air: [f32; 2],
    length: f32,
    /// The foot's pitch at those two times.
    pitch: [f32; 2],
}

const STRIDES: [Stride; 4] = [
    Stride { side: Left, air: [0.2, 0.55], length: 0.36, pitch: [14.0, -12.0] },
    Stride { side: Right, air: [0.66, 1.02], length: 1.09, pitch: [50.0, -16.0] },
    Stride { side: Left, air: [1.13, 1.5], length: 1.14, pitch: [52.0, -14.0] },
    Stride { side: Right, air: [1.61, 1.87], length: 0.41, pitch: [36.0, 0.0] },
];

/// Three steps from a standstill, and the trailing foot drawn up.
fn set_off() -> Clip {
    const DURATION: f32 = 2.1;
    let travel = |time| {
        let keys =
            [(0.0, 0.0), (0.2, 0.02), (0.55, 0.2), (1.02, 0.73), (1.5, 1.29), (1.85, 1.48), (DURATION, 1.5)];
        through(&keys, [0.0; 2], time)
    };
    let walking = Clip::cycle("set_off", DURATION, move |phase| {
        let time = phase * DURATION;
        let curve = |keys: &[(f32, f32)]| {
            through(&[&[(0.0, 0.0)], keys, &[(DURATION, 0.0)]].concat(), [0.0; 2], time)
        };
        // 1 when the left foot leads, and when the weight is on it.
        let lead = curve(&[(0.18, -0.15), (0.58, 0.6), (1.04, -1.0), (1.52, 0.8), (1.92, -0.12)]);
        let weight = curve(&[(0.26, -1.4), (0.82, 1.0), (1.3, -1.0), (1.74, 1.0)]);
        let height = curve(&[
            (0.3, -0.008),
            (0.6, -0.026),
            (0.83, -0.004),
            (1.05, -0.04),
            (1.3, -0.004),
            (1.53, -0.034),
            (1.78, -0.006),
        ]);
        let lean = curve(&[(0.12, -1.0), (0.55, 5.0), (1.1, 3.0), (1.65, -2.0), (1.92, 1.0)]);
        let under_way = curve(&[(0.55, 1.0), (1.5, 1.0)]);

        let mut rig = stand();
        rig.hips += vec3(0.03 * weight, height, travel(time));
        rig.pelvis += vec3(lean, 7.0 * under_way - 7.0 * lead, 2.0 * weight);
        rig.torso += vec3(0.3 * lean, 12.0 * lead - 4.0 * under_way, -2.4 * weight - 1.0 * under_way);
        for side in Side::BOTH {
            let forward = -side.sign() * lead;
            let swing = Arm::swung(18.0 * forward, 10.0, 24.0 + 11.0 * forward, 15.0).hand;
            rig.arms[side as usize].hand += swing - Arm::swung(0.0, 10.0, 24.0, 15.0).hand;
        }
        STRIDES.iter().fold(rig, |rig: Rig, stride| {
            rig.leg(stride.side, stride.moved(rig.legs[stride.side as usize], time))
        })
    });
    let mut clip = walking.followed(travel).at_rate(60.0).range("turn", STRIDES[0].air);
    clip.looping = false;
    STRIDES.iter().fold(clip, |clip, stride| {
        clip.event(if stride.side == Left { "step_left" } else { "step_right" }, stride.air[1])
    })
}

impl Stride {
    /// Adds as much of this stride to a leg as has happened by `time`.
    fn moved(&self, mut leg: Leg, time: f32) -> Leg {
        let ([leaves, lands], [leaving, landing]) = (self.air, self.pitch);
        let swing = ((time - leaves) / (lands - leaves)).clamp(0.0, 1.0);
        let arc = (PI * swing).sin().max(0.0);
        leg.foot += vec3(-0.025 * arc * arc, 0.05 * arc, self.length * smoothstep(0.0, 1.0, swing));
        let pitch =
            [(leaves - 0.2, 0.0), (leaves + 0.03, leaving), (lands - 0.02, landing), (lands + 0.09, 0.0)];
        leg.pitch += through(&pitch, [0.0; 2], time);
        leg
    }
}
