//! Proof that a library does the work: its poses beside those worked out from the source.

use limber_runtime::Transform;
use limber_runtime::glam::{Mat4, Vec3};

use crate::Fallible;
use crate::library::Library;
use crate::work::{STEP, Work, compose, phases};
use crate::workload::{Anatomy, Workload};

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
    let anatomy = work.workload.has_layers().then(|| Anatomy::of(&work.model)).transpose()?;
    let mut worst = 0.0_f32;
    for frame in 1..=FRAMES {
        crowd.frame();
        for (character, &start) in phases.iter().enumerate() {
            let time = f64::from(start * work.cycle()) + f64::from(frame) * f64::from(STEP);
            let phases = std::array::from_fn(|clip| (time / f64::from(work.period(clip))).fract());
            if phases.iter().all(|phase| (SEAM..1.0 - SEAM).contains(phase)) {
                let expected = expected(work, library, anatomy.as_ref(), phases);
                let actual = crowd.matrices(character);
                worst = worst.max(match anatomy.as_ref().filter(|_| work.workload == Workload::Solvers) {
                    Some(anatomy) => miss(work, anatomy, &actual, &expected),
                    None => distance(&actual, &expected),
                });
            }
        }
    }
    // The errors of an additive clip and of those under it add up.
    let limit =
        library.tolerance * if anatomy.is_some() { 2.0 } else { 1.0 } * (size(work) / STANDARD_SIZE).max(1.0);
    if worst > limit {
        let (name, worst, limit) = (library.name, worst * 1000.0, limit * 1000.0);
        return Err(format!("{name} is {worst:.2} mm from the source, and the limit is {limit:.2} mm").into());
    }
    Ok(worst)
}

/// The pose before any solver, with each clip at its phase.
fn expected(work: &Work, library: &Library, layers: Option<&Anatomy>, phases: [f64; 4]) -> Vec<Mat4> {
    let pose_at = |clip: usize, phase: f64| {
        work.source_pose(&work.clips[clip], phase as f32 * work.clips[clip].duration)
    };
    let poses: [_; 4] = std::array::from_fn(|clip| pose_at(clip, phases[clip]));
    let first_frame = pose_at(3, 0.0);
    let local = |joint: usize| {
        // With fewer than four clips, each stands for several.
        let four: [_; 4] = std::array::from_fn(|it| poses[it * work.workload.blended() / 4].joint(joint));
        let blended = Transform {
            translation: four.iter().map(|one| one.translation).sum::<Vec3>() / 4.0,
            rotation: (library.blend)(four.map(|one| one.rotation)),
            scale: four.iter().map(|one| one.scale).sum::<Vec3>() / 4.0,
        };
        let Some(Anatomy { mask, .. }) = layers else { return blended };
        let under = if mask[joint] > 0.0 { poses[2].joint(joint) } else { blended };
        let (added, reference) = (poses[3].joint(joint), first_frame.joint(joint));
        Transform {
            translation: under.translation + added.translation - reference.translation,
            rotation: under.rotation * reference.rotation.inverse() * added.rotation,
            scale: under.scale * added.scale / reference.scale,
        }
    };
    compose(work.skeleton(), (0..work.skeleton().len()).map(local))
}

/// Solvers differ in how they bend a limb, so this is how far their ends are from where any solver must put them: each
/// foot as near to its target as the leg reaches, and the gaze through its target.
fn miss(work: &Work, anatomy: &Anatomy, actual: &[Mat4], animated: &[Mat4]) -> f32 {
    let place = |matrices: &[Mat4], joint: usize| matrices[joint].w_axis.truncate();
    let of_leg = |(&[hip, knee, foot], &target): (&[usize; 3], &Vec3)| {
        let bone = |from, to| place(animated, from).distance(place(animated, to));
        let short = (place(actual, hip).distance(target) - bone(hip, knee) - bone(knee, foot)).max(0.0);
        (place(actual, foot).distance(target) - short).abs()
    };
    let head = anatomy.gaze[0];
    let at_rest = work.skeleton().rest_pose().model_transform(work.skeleton(), head);
    let forward = at_rest.inverse().transform_vector3(work.model.body().forward());
    let gaze = |matrices: &[Mat4]| matrices[head].transform_vector3(forward).normalize();
    let wanted = (anatomy.look_target - place(actual, head)).normalize();
    // Limber's look-at has limits, which only a large turn meets.
    let is_free = gaze(animated).angle_between(wanted) < 0.6;
    let of_gaze = if is_free { gaze(actual).distance(wanted) * SKIN_DISTANCE } else { 0.0 };
    anatomy.legs.iter().zip(&anatomy.foot_targets).map(of_leg).fold(of_gaze, f32::max)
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
    let matrices = compose(work.skeleton(), work.skeleton().rest_pose().iter());
    let places = || matrices.iter().map(|matrix| matrix.w_axis.truncate());
    (places().fold(Vec3::MIN, Vec3::max) - places().fold(Vec3::MAX, Vec3::min)).max_element()
}
