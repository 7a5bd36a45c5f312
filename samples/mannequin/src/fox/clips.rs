//! The fox's clips.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use crate::curve::smoothstep;

pub struct Clip {
    pub name: &'static str,
    pub duration: f32,
    /// From the share of the clip that has played.
    pub pose: fn(f32) -> Pose,
}

pub const ALL: [Clip; 3] = [
    Clip { name: "idle", duration: 2.0, pose: idle },
    Clip { name: "skip", duration: 0.8, pose: skip },
    Clip { name: "twirl", duration: 1.2, pose: twirl },
];

/// Lengths are in metres, and angles in radians.
#[derive(Default)]
pub struct Pose {
    ahead: f32,
    lift: f32,
    /// Of the hips, about the vertical.
    turn: f32,
    lean: f32,
    sway: f32,
    /// How far the left leg and the right arm are swung back.
    stride: f32,
    /// How far the arms are lifted from the sides.
    spread: f32,
}

impl Pose {
    pub fn shifts(&self) -> [(&'static str, Vec3); 2] {
        [("root", Vec3::Z * self.ahead), ("hips", Vec3::Y * self.lift)]
    }

    pub fn turns(&self) -> [(&'static str, Quat); 7] {
        let arm = |sign: f32| {
            Quat::from_rotation_x(-sign * self.stride) * Quat::from_rotation_z(sign * self.spread)
        };
        [
            ("hips", Quat::from_rotation_y(self.turn)),
            ("chest", Quat::from_rotation_x(self.lean) * Quat::from_rotation_z(self.sway)),
            ("head", Quat::from_rotation_x(-0.7 * self.lean) * Quat::from_rotation_z(self.sway)),
            ("arm_l", arm(1.0)),
            ("arm_r", arm(-1.0)),
            ("leg_l", Quat::from_rotation_x(self.stride)),
            ("leg_r", Quat::from_rotation_x(-self.stride)),
        ]
    }
}

fn idle(phase: f32) -> Pose {
    let (sin, cos) = (TAU * phase).sin_cos();
    Pose { turn: 0.12 * cos, sway: 0.05 * sin, spread: 0.3, ..Pose::default() }
}

/// Two bounds, at 2 m/s. The fox lands with its legs together.
fn skip(phase: f32) -> Pose {
    let swing = (TAU * phase).sin();
    Pose {
        ahead: 1.6 * phase,
        lift: 0.11 * swing * swing,
        turn: 0.2 * swing,
        lean: 0.18,
        stride: 0.85 * swing,
        spread: 0.35,
        ..Pose::default()
    }
}

fn twirl(phase: f32) -> Pose {
    let flight = (PI * smoothstep(0.05, 0.8, phase)).sin();
    Pose {
        lift: 0.25 * flight,
        turn: TAU * smoothstep(0.1, 0.75, phase),
        spread: 0.3 + flight,
        ..Pose::default()
    }
}
