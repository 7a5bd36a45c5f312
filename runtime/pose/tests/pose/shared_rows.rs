//! Kernels skip rows that they know to be equal. That must never show.

use limber_pose::ik::{ModelCache, Rig};
use limber_pose::{BlockSet, Precision};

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

#[test]
fn a_still_rotation_is_sampled_again_after_anything_has_turned_it() {
    let (backend, mut pose) = (Backend::best(), Pose::default());
    let still =
        |degrees| ClipKeys::from_frames(0.0, &[single(turned(Vec3::Z, degrees))], Precision::FULL).unwrap();
    let skeleton = Skeleton::new([("joint", None, Transform::IDENTITY)]).unwrap();
    let turn = |pose: &mut Pose| {
        let cache = &mut ModelCache::new(1);
        Rig::new(pose, &skeleton, Default::default(), cache)
            .turn(0, Quat::from_rotation_z(20f32.to_radians()));
    };
    let changes: [&dyn Fn(&mut Pose); 5] = [
        &turn,
        &|pose| still(50.0).sample(backend, 0.0, pose),
        &|pose| pose.blend(backend, &sample(&still(70.0), 0.0), 0.5, None),
        &|pose| pose.add(backend, &sample(&still(20.0), 0.0), 1.0, None),
        &|pose| pose.add_in_model_space(backend, &skeleton, &mut sample(&still(20.0), 0.0), 1.0, None),
    ];
    for change in changes {
        still(30.0).sample(backend, 0.0, &mut pose);
        change(&mut pose);
        assert_close(pose.joint(0), turned(Vec3::Z, 50.0), 1e-5);
        still(30.0).sample(backend, 0.0, &mut pose);
        assert_close(pose.joint(0), turned(Vec3::Z, 30.0), 1e-5);
    }
}

#[test]
fn only_the_chosen_blocks_change_and_the_64th_stands_for_all_later_ones() {
    let (joints, far) = (70 * 8, 66 * 8);
    let mut pose: Pose = vec![moved(1.0); joints].into_iter().collect();
    let other: Pose = vec![moved(3.0); joints].into_iter().collect();
    pose.blend_blocks(BlockSet::holding([9, far]), Backend::best(), &other, 0.5, None);
    for (joint, transform) in pose.iter().enumerate() {
        let is_chosen = joint / 8 == 1 || joint / 8 >= 63;
        assert_eq!(transform.translation.x, if is_chosen { 2.0 } else { 1.0 }, "{joint}");
    }
}
