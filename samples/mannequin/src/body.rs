//! The mannequin's shape: light shells over dark joints, modelled in the zero pose.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::loft::{Loft, Section, Surface};
use crate::skeleton::{CHEST, HEAD, HIPS, Limb, NECK, SPINE, Side, position};

/// The part of the body that has one material.
pub struct Tone {
    pub name: &'static str,
    /// Linear RGB.
    pub color: Vec3,
    pub surface: Surface,
}

pub fn build() -> [Tone; 2] {
    let (mut shell, mut core) = (Surface::default(), Surface::default());
    trunk(&mut shell, &mut core);
    head(&mut shell, &mut core);
    for side in Side::BOTH {
        arm(&mut shell, &mut core, side);
        hand(&mut shell, &mut core, side);
        leg(&mut shell, &mut core, side);
        foot(&mut shell, side);
    }
    [
        Tone { name: "shell", color: vec3(0.72, 0.73, 0.74), surface: shell },
        Tone { name: "core", color: vec3(0.035, 0.1, 0.18), surface: core },
    ]
}

/// Adds an upright shape whose sections are placed by their height above the ground.
fn upright(surface: &mut Surface, x: f32, squareness: f32, binding: &[(usize, f32)], sections: &[Section]) {
    surface.add(&Loft { sections, placement: Affine3A::from_translation(Vec3::X * x), squareness, binding });
}

fn ball(surface: &mut Surface, joint: usize, radius: f32) {
    // A regular hexagon's B-spline is very nearly its inscribed circle.
    let (rim, waist) = (radius * 0.577, radius * 1.155);
    surface.add(&Loft {
        sections: &[[-radius, rim, rim, 0.0], [0.0, waist, waist, 0.0], [radius, rim, rim, 0.0]],
        placement: Affine3A::from_translation(position(joint)),
        squareness: 2.0,
        binding: &[(joint, 0.0)],
    });
}

fn trunk(shell: &mut Surface, core: &mut Surface) {
    let pelvis = [
        [0.865, 0.04, 0.055, -0.008],
        [0.92, 0.11, 0.106, -0.014],
        [0.99, 0.156, 0.114, -0.01],
        [1.05, 0.152, 0.103, -0.002],
        [1.08, 0.139, 0.096, 0.002],
    ];
    upright(shell, 0.0, 2.3, &[(HIPS, 0.0)], &pelvis);
    let waist = [
        [1.02, 0.128, 0.086, 0.0],
        [1.08, 0.13, 0.089, 0.003],
        [1.13, 0.12, 0.085, 0.008],
        [1.22, 0.128, 0.09, 0.008],
        [1.3, 0.13, 0.09, 0.005],
    ];
    upright(core, 0.0, 2.3, &[(HIPS, 1.06), (SPINE, 1.15), (CHEST, 1.27)], &waist);
    let chest = [
        [1.165, 0.128, 0.096, 0.01],
        [1.21, 0.14, 0.106, 0.01],
        [1.3, 0.158, 0.124, 0.014],
        [1.385, 0.176, 0.13, 0.012],
        [1.462, 0.178, 0.095, -0.006],
        [1.503, 0.115, 0.072, -0.016],
        [1.538, 0.062, 0.057, -0.02],
    ];
    upright(shell, 0.0, 2.5, &[(SPINE, 1.1), (CHEST, 1.29)], &chest);
}

fn head(shell: &mut Surface, core: &mut Surface) {
    let neck = [
        [1.47, 0.06, 0.055, -0.018],
        [1.53, 0.048, 0.05, -0.014],
        [1.58, 0.043, 0.047, -0.004],
        [1.66, 0.05, 0.052, 0.0],
    ];
    upright(core, 0.0, 2.0, &[(CHEST, 1.49), (NECK, 1.55), (HEAD, 1.62)], &neck);
    let skull = [
        [1.568, 0.03, 0.03, 0.06],
        [1.605, 0.066, 0.076, 0.033],
        [1.665, 0.081, 0.1, 0.013],
        [1.728, 0.087, 0.108, 0.006],
        [1.778, 0.068, 0.084, 0.004],
        [1.8, 0.028, 0.036, 0.004],
    ];
    upright(shell, 0.0, 2.2, &[(HEAD, 0.0)], &skull);
    // The visor shows which way the head faces.
    let visor = [
        [1.648, 0.058, 0.058, 0.052],
        [1.672, 0.076, 0.072, 0.049],
        [1.708, 0.08, 0.075, 0.045],
        [1.724, 0.073, 0.07, 0.042],
    ];
    upright(core, 0.0, 2.4, &[(HEAD, 0.0)], &visor);
}

fn arm(shell: &mut Surface, core: &mut Surface, side: Side) {
    let [upper_arm, forearm, hand] = [Limb::UpperArm, Limb::Forearm, Limb::Hand].map(|limb| limb.on(side));
    let x = position(upper_arm).x;
    // The socket sits inside the deltoid, and shows as a seam between it and the chest.
    let socket = [[1.365, 0.03, 0.045, 0.0], [1.43, 0.055, 0.082, 0.0], [1.497, 0.035, 0.048, 0.0]];
    upright(core, x - side.sign() * 0.035, 2.0, &[(Limb::Shoulder.on(side), 0.0)], &socket);
    let upper = [
        [1.168, 0.035, 0.037, 0.0],
        [1.21, 0.04, 0.043, 0.0],
        [1.28, 0.049, 0.056, 0.003],
        [1.35, 0.046, 0.05, 0.0],
        [1.42, 0.064, 0.068, 0.0],
        [1.475, 0.054, 0.058, 0.0],
        [1.497, 0.024, 0.026, 0.0],
    ];
    upright(shell, x, 2.0, &[(upper_arm, 0.0)], &upper);
    ball(core, forearm, 0.038);
    let lower = [
        [0.902, 0.023, 0.029, 0.0],
        [0.95, 0.025, 0.031, 0.0],
        [1.07, 0.047, 0.049, 0.0],
        [1.132, 0.038, 0.04, 0.0],
    ];
    upright(shell, x, 2.0, &[(forearm, 0.0)], &lower);
    ball(core, hand, 0.024);
}

fn hand(shell: &mut Surface, core: &mut Surface, side: Side) {
    let [hand, fingers, tips, thumb] =
        [Limb::Hand, Limb::Fingers, Limb::Fingertips, Limb::Thumb].map(|limb| limb.on(side));
    let x = position(hand).x;
    let palm = [[0.788, 0.015, 0.045, 0.0], [0.83, 0.021, 0.048, 0.0], [0.882, 0.02, 0.03, 0.0]];
    upright(shell, x, 2.8, &[(hand, 0.0)], &palm);
    for (z, tip) in [(0.031, 0.712), (0.0105, 0.705), (-0.0105, 0.711), (-0.031, 0.726)] {
        let finger = [
            [tip, 0.009, 0.009, z],
            [tip + 0.02, 0.01, 0.01, z],
            [0.775, 0.012, 0.011, z],
            [0.812, 0.013, 0.011, z],
        ];
        upright(core, x, 2.0, &[(tips, 0.747), (fingers, 0.767)], &finger);
    }
    core.add(&Loft {
        sections: &[[-0.082, 0.01, 0.01, 0.0], [-0.05, 0.012, 0.012, 0.004], [0.008, 0.017, 0.017, 0.0]],
        placement: Affine3A::from_rotation_translation(Quat::from_rotation_x(-0.6), position(thumb)),
        squareness: 2.0,
        binding: &[(thumb, 0.0)],
    });
}

fn leg(shell: &mut Surface, core: &mut Surface, side: Side) {
    let [thigh, shin, foot] = [Limb::Thigh, Limb::Shin, Limb::Foot].map(|limb| limb.on(side));
    let x = position(thigh).x;
    let upper = [
        [0.538, 0.05, 0.054, 0.002],
        [0.59, 0.056, 0.061, 0.004],
        [0.73, 0.078, 0.088, 0.01],
        [0.86, 0.085, 0.092, 0.004],
        [0.95, 0.082, 0.086, 0.0],
        [1.01, 0.062, 0.062, 0.0],
        [1.03, 0.03, 0.03, 0.0],
    ];
    upright(shell, x, 2.1, &[(thigh, 0.0)], &upper);
    ball(core, shin, 0.052);
    let lower = [
        [0.108, 0.032, 0.036, 0.0],
        [0.17, 0.031, 0.035, 0.0],
        [0.28, 0.046, 0.05, -0.006],
        [0.39, 0.063, 0.071, -0.016],
        [0.46, 0.05, 0.054, -0.002],
        [0.494, 0.049, 0.052, 0.0],
    ];
    upright(shell, x, 2.0, &[(shin, 0.0)], &lower);
    ball(core, foot, 0.036);
}

fn foot(shell: &mut Surface, side: Side) {
    let [foot, toe] = [Limb::Foot, Limb::Toe].map(|limb| limb.on(side));
    // Lying along +Z, depth points down, so an offset of minus the depth puts the sole on the ground.
    let section = |z: f32, half_width: f32, height: f32| [z, half_width, height / 2.0, -height / 2.0];
    shell.add(&Loft {
        sections: &[
            section(-0.068, 0.03, 0.068),
            section(-0.025, 0.039, 0.08),
            section(0.04, 0.042, 0.092),
            section(0.1, 0.049, 0.056),
            section(0.16, 0.052, 0.044),
            section(0.21, 0.034, 0.032),
        ],
        placement: Affine3A::from_rotation_translation(
            Quat::from_rotation_x(FRAC_PI_2),
            Vec3::X * position(foot).x,
        ),
        squareness: 3.0,
        binding: &[(foot, 0.11), (toe, 0.155)],
    });
}
