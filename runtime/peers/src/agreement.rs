//! Proof that a library does the work: its poses beside those worked out from the source.

use limber_runtime::Transform;
use limber_runtime::glam::{Mat4, Vec3};

use crate::Fallible;
use crate::library::Library;
use crate::work::{STEP, Work, phases};

const CHARACTERS: usize = 5;
const FRAMES: u16 = 150;
/// Tolerances hold for a character of this many metres, and grow with a larger one.
const STANDARD_SIZE: f32 = 2.0;
/// Points this many metres out from each joint are compared too, so that a leaf's rotation counts.
const SKIN_DISTANCE: f32 = 0.1;
/// So near the end of the cycle, rounding decides which side of the seam a library is on.
const SEAM: f64 = 1e-4;

/// The largest distance, in metres, between the library's poses and the source's.
pub fn error(work: &Work, library: &Library) -> Fallible<f32> {
    let phases = phases(CHARACTERS);
    let mut crowd = (library.spawn)(work, &phases)?;
    let mut worst = 0.0_f32;
    for frame in 1..=FRAMES {
        crowd.frame();
        for (character, &start) in phases.iter().enumerate() {
            let played = f64::from(frame) * f64::from(STEP) / f64::from(work.cycle());
            let phase = (f64::from(start) + played).fract();
            if (SEAM..1.0 - SEAM).contains(&phase) {
                worst =
                    worst.max(distance(&crowd.matrices(character), &expected(work, library, phase as f32)));
            }
        }
    }
    let limit = library.tolerance * (size(work) / STANDARD_SIZE).max(1.0);
    if worst > limit {
        let (name, worst, limit) = (library.name, worst * 1000.0, limit * 1000.0);
        return Err(format!("{name} is {worst:.2} mm from the source, and the limit is {limit:.2} mm").into());
    }
    Ok(worst)
}

fn expected(work: &Work, library: &Library, phase: f32) -> Vec<Mat4> {
    let poses = work.clips.each_ref().map(|clip| work.source_pose(clip, phase * clip.duration));
    work.matrices((0..work.skeleton().len()).map(|joint| {
        let four = poses.each_ref().map(|pose| pose.joint(joint));
        Transform {
            translation: four.iter().map(|one| one.translation).sum::<Vec3>() / 4.0,
            rotation: (library.blend)(four.map(|one| one.rotation)),
            scale: four.iter().map(|one| one.scale).sum::<Vec3>() / 4.0,
        }
    }))
}

fn distance(actual: &[Mat4], expected: &[Mat4]) -> f32 {
    if actual.len() != expected.len() || !actual.iter().all(Mat4::is_finite) {
        return f32::INFINITY;
    }
    let distances = actual.iter().zip(expected).flat_map(|(actual, expected)| {
        let reach = SKIN_DISTANCE / expected.x_axis.length().max(1e-9);
        [Vec3::ZERO, Vec3::X * reach, Vec3::Y * reach, Vec3::Z * reach]
            .map(|point| actual.transform_point3(point).distance(expected.transform_point3(point)))
    });
    distances.fold(0.0, f32::max)
}

/// The longest side of the box around the rest pose's joints.
fn size(work: &Work) -> f32 {
    let matrices = work.matrices(work.skeleton().rest_pose().iter());
    let places = || matrices.iter().map(|matrix| matrix.w_axis.truncate());
    (places().fold(Vec3::MIN, Vec3::max) - places().fold(Vec3::MAX, Vec3::min)).max_element()
}
