//! The fox's shape.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::skeleton::{CAPE_JOINTS, STRANDS, Skeleton, TAIL_BONE, TAIL_JOINTS, cape_point};
use crate::body::Tone;
use crate::loft::{Loft, Section, Surface, Vertex};

pub fn build(skeleton: &Skeleton) -> [Tone; 4] {
    let [mut fur, mut cream, mut dark] = [(); 3].map(|()| Surface::default());
    let [hips, chest, head] = ["hips", "chest", "head"].map(|name| skeleton.find(name));
    let upright = |x: f32, z: f32| Affine3A::from_translation(vec3(x, 0.0, z));
    let level = |angle: f32, at: Vec3| Affine3A::from_rotation_translation(Quat::from_rotation_x(angle), at);

    let trunk = [[0.24, 0.16, 0.15, 0.0], [0.48, 0.18, 0.17, 0.01], [0.84, 0.09, 0.085, 0.0]];
    add(&mut fur, upright(0.0, 0.0), &[(hips, 0.42), (chest, 0.66)], &trunk);
    add(&mut fur, upright(0.0, 0.01), &[(head, 0.0)], &[[0.8, 0.17, 0.15, 0.0], [1.08, 0.14, 0.13, 0.0]]);
    let snout = level(FRAC_PI_2, vec3(0.0, 0.89, 0.0));
    add(&mut cream, snout, &[(head, 0.0)], &[[0.06, 0.1, 0.065, 0.0], [0.26, 0.03, 0.028, 0.0]]);
    bead(&mut dark, head, vec3(0.0, 0.9, 0.255), 0.019);
    for (side, sign) in [("l", 1.0), ("r", -1.0)] {
        let joint = |stem: &str, end: &str| skeleton.find(&format!("{stem}_{side}{end}"));
        bead(&mut dark, head, vec3(0.062 * sign, 0.97, 0.132), 0.017);
        let ear = [[1.0, 0.045, 0.025, 0.0], [1.11, 0.058, 0.024, 0.0], [1.26, 0.012, 0.008, 0.0]];
        let binding = [(head, 1.0), (joint("ear", "_1"), 1.08), (joint("ear", "_2"), 1.19)];
        add(&mut fur, upright(0.09 * sign, 0.0), &binding, &ear);
        let arm = [[0.47, 0.036, 0.036, 0.0], [0.75, 0.044, 0.044, 0.0]];
        add(&mut dark, upright(0.15 * sign, 0.03), &[(joint("arm", ""), 0.0)], &arm);
        let leg = [[0.0, 0.058, 0.095, 0.03], [0.08, 0.042, 0.045, 0.0], [0.36, 0.058, 0.058, 0.0]];
        add(&mut dark, upright(0.085 * sign, 0.0), &[(joint("leg", ""), 0.0)], &leg);
    }

    let first = skeleton.find("tail_1");
    let binding: Vec<_> = (0..TAIL_JOINTS).map(|it| (first + it, (it as f32 + 0.5) * TAIL_BONE)).collect();
    let behind = level(-FRAC_PI_2, skeleton.joints[first].position);
    let round = |(along, radius): (f32, f32)| [along, radius, radius, 0.0];
    add(&mut fur, behind, &binding, &[(-0.04, 0.03), (0.1, 0.045), (0.26, 0.085), (0.46, 0.07)].map(round));
    add(&mut cream, behind, &binding, &[(0.38, 0.072), (0.48, 0.055), (0.58, 0.012)].map(round));
    [
        Tone { name: "fur", color: vec3(0.8, 0.24, 0.04), surface: fur },
        Tone { name: "cream", color: vec3(0.85, 0.8, 0.7), surface: cream },
        Tone { name: "dark", color: vec3(0.07, 0.035, 0.025), surface: dark },
        Tone { name: "cape", color: vec3(0.04, 0.17, 0.42), surface: cape(skeleton) },
    ]
}

fn add(surface: &mut Surface, placement: Affine3A, binding: &[(usize, f32)], sections: &[Section]) {
    surface.add(&Loft { sections, placement, squareness: 2.0, binding });
}

fn bead(surface: &mut Surface, joint: usize, at: Vec3, radius: f32) {
    let sections = [-radius, radius].map(|along| [along, radius, radius, 0.0]);
    add(surface, Affine3A::from_translation(at), &[(joint, 0.0)], &sections);
}

/// A sheet with two faces, and a vertex of each at every joint.
fn cape(skeleton: &Skeleton) -> Surface {
    const ROWS: usize = CAPE_JOINTS + 1;
    let mut surface = Surface::default();
    for side in [1.0, -1.0] {
        let first = surface.vertices.len();
        for (strand, degrees) in STRANDS {
            let top = skeleton.find(&format!("cape_{strand}_1"));
            surface.vertices.extend((0..ROWS).map(|row| {
                let point = cape_point(degrees, row);
                let normal = side * (point.with_y(0.0).normalize() + 0.4 * Vec3::Y).normalize();
                let joints = [row.saturating_sub(1), row.min(CAPE_JOINTS - 1)].map(|joint| top + joint);
                let blend = if joints[0] == joints[1] { 0.0 } else { 0.5 };
                Vertex { position: point + 0.002 * normal, normal, joints, blend }
            }));
        }
        for a in (0..STRANDS.len() - 1)
            .flat_map(|strand| (0..ROWS - 1).map(move |row| first + strand * ROWS + row))
        {
            let [b, d] = if side > 0.0 { [a + ROWS, a + 1] } else { [a + 1, a + ROWS] };
            surface.triangles.extend([[a, b, a + ROWS + 1], [a, a + ROWS + 1, d]]);
        }
    }
    surface
}
