use limber_pose::{BlockSet, HeldJoints, Precision};

use super::*;

/// A blend of two clips, with the third added under a mask, and then the first again in model space.
fn mixed(backend: Backend, seed: u64, skeleton: &Skeleton, held: Option<&HeldJoints>) -> Pose {
    let (mut random, joints) = (Random::new(seed), skeleton.len());
    let wanted = held.map_or(BlockSet::ALL, HeldJoints::animated);
    let [mut pose, second, third, mut fourth] = [(); 4].map(|()| {
        let frames: Vec<Pose> = (0..3).map(|_| random.pose(joints)).collect();
        let clip = ClipKeys::from_frames(1.0, &frames, Precision::uniform(0.02)).unwrap();
        let mut pose = random.pose(joints);
        clip.sample_blocks(wanted, backend, 0.3, &mut pose);
        pose
    });
    pose.blend_blocks(wanted, backend, &second, 0.4, None);
    pose.add_blocks(wanted, backend, &third, 0.7, Some(&random.mask(joints)));
    pose.blend_in_model_space(backend, skeleton, &mut fourth, 0.5, None);
    if let Some(held) = held {
        held.apply(backend, &mut pose);
    }
    pose
}

#[test]
fn held_joints_are_at_rest_and_the_others_keep_their_bits_on_every_back_end() {
    for joints in JOINT_COUNTS {
        // Parents come first, so no joint before the first held one has a held ancestor.
        for first_held in 0..=joints {
            let skeleton = Random::new(1).skeleton(joints);
            let held = HeldJoints::new(&skeleton, |joint| joint >= first_held);
            let full = mixed(Backend::SCALAR, 2, &skeleton, None);
            let expected: Pose =
                full.iter().take(first_held).chain(skeleton.rest_pose().iter().skip(first_held)).collect();
            for backend in Backend::available() {
                let pose = mixed(backend, 2, &skeleton, Some(&held));
                assert!(pose == expected, "{backend:?}, from {first_held} of {joints}");
            }
        }
    }
}

#[test]
fn a_buffer_that_has_held_joints_serves_a_whole_pose_again() {
    let skeleton = Skeleton::new((0..8).map(|joint| (joint.to_string(), None, moved(1.0)))).unwrap();
    let quarter = Transform { translation: Vec3::X, ..turned(Vec3::Z, 90.0) };
    let turning: Pose = [quarter; 8].into_iter().collect();
    let clip = ClipKeys::from_frames(0.0, std::slice::from_ref(&turning), Precision::FULL).unwrap();
    let (backend, held, mut pose) = (Backend::best(), HeldJoints::new(&skeleton, |_| true), Pose::new(8));

    clip.sample_blocks(held.animated(), backend, 0.0, &mut pose);
    held.apply(backend, &mut pose);
    let mut other = pose.clone();
    other.blend(backend, &turning, 0.5, None);
    assert_close(other.joint(7), Transform { translation: Vec3::X, ..turned(Vec3::Z, 45.0) }, 1e-5);

    clip.sample_blocks(held.animated(), backend, 0.0, &mut pose);
    clip.sample(backend, 0.0, &mut pose);
    pose.blend(backend, skeleton.rest_pose(), 0.5, None);
    assert_close(pose.joint(7), other.joint(7), 1e-4);
}
