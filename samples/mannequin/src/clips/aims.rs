//! A grid of poses that turn the spine and the head, to be added to any other clip.

use glam::{Vec3, vec3};

use super::idles::stand;
use crate::clip::{Clip, Reference};
use crate::rig::{Leg, Rig};

const YAW: f32 = 60.0;
const PITCH: f32 = 45.0;
/// The shares of the yaw and the pitch that the spine takes. The neck and the head do the rest.
const SPINE_YAW: f32 = 0.6;
const SPINE_PITCH: f32 = 0.35;

const NAMES: [[&str; 3]; 3] = [
    ["aim_up_left", "aim_up", "aim_up_right"],
    ["aim_left", "aim_centre", "aim_right"],
    ["aim_down_left", "aim_down", "aim_down_right"],
];

pub fn clips() -> Vec<Clip> {
    let mut clips = Vec::new();
    for (row, down) in NAMES.into_iter().zip([-PITCH, 0.0, PITCH]) {
        for (name, left) in row.into_iter().zip([YAW, 0.0, -YAW]) {
            let mut clip = Clip::still(name, aiming(left, down));
            clip.additive = Some(Reference::Clip("aim_centre"));
            clips.push(clip);
        }
    }
    clips
}

/// The hips and legs are the same in every pose, so that adding one never moves a foot.
fn aiming(left: f32, down: f32) -> Rig {
    Rig {
        hips: Vec3::Y * -0.016,
        pelvis: Vec3::ZERO,
        torso: vec3(SPINE_PITCH * down, SPINE_YAW * left, 0.0),
        gaze: vec3(down, left, 0.0),
        legs: [Leg::planted(0.14, 0.0, 10.0); 2],
        ..stand()
    }
}
