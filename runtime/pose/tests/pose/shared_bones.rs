//! Kernels skip translations and scales that they know to be equal. That must never show.

use limber_pose::Precision;

use super::*;

/// Nine joints, of which the last is alone in its block and goes from `from` to `to` along X.
fn clip(from: f32, to: f32) -> ClipKeys {
    let frame = |x: f32| (0..9).map(|joint| moved(if joint == 8 { x } else { 1.0 })).collect();
    ClipKeys::from_frames(1.0, &[frame(from), frame(to)], Precision::FULL).unwrap()
}

fn last_x(pose: &Pose) -> f32 {
    assert_eq!(pose.joint(0).translation.x, 1.0);
    pose.joint(8).translation.x
}

#[test]
fn a_sample_replaces_whatever_the_pose_held() {
    let (backend, two, mut pose) = (Backend::best(), clip(2.0, 2.0), Pose::default());
    let changes: [&dyn Fn(&mut Pose); 6] = [
        &|pose| pose.set_joint(8, moved(5.0)),
        &|pose| clip(3.0, 3.0).sample(backend, 0.5, pose),
        &|pose| clip(2.0, 4.0).sample(backend, 0.5, pose),
        &|pose| pose.copy_from(&sample(&clip(3.0, 3.0), 0.0)),
        &|pose| pose.blend(backend, &sample(&clip(4.0, 4.0), 0.0), 0.5, None),
        &|pose| pose.add(backend, &sample(&two, 0.0), 0.5, None),
    ];
    for change in changes {
        two.sample(backend, 0.5, &mut pose);
        change(&mut pose);
        assert_ne!(pose.joint(8).translation.x, 2.0);
        two.sample(backend, 0.5, &mut pose);
        assert_eq!(last_x(&pose), 2.0);
    }
}

#[test]
fn two_samples_of_one_moving_clip_still_blend() {
    let moving = clip(2.0, 4.0);
    let mut pose = sample(&moving, 0.0);
    pose.blend(Backend::best(), &sample(&moving, 1.0), 0.25, None);
    assert_eq!(last_x(&pose), 2.5);
}

#[test]
fn a_blend_no_longer_counts_as_its_first_input() {
    let (two, four) = (sample(&clip(2.0, 2.0), 0.0), sample(&clip(4.0, 4.0), 0.0));
    let mut pose = two.clone();
    pose.blend(Backend::best(), &four, 0.5, None);
    pose.blend(Backend::best(), &two, 0.5, None);
    assert_eq!(last_x(&pose), 2.5);
}
