use super::*;

#[test]
fn rotations_blend_along_the_shorter_arc() {
    let mut pose = single(turned(Vec3::Z, 170.0));
    pose.blend(Backend::best(), &single(turned(Vec3::Z, -170.0)), 0.5, None);
    assert_close(pose.joint(0), turned(Vec3::Z, 180.0), 1e-6);
}

#[test]
fn an_additive_rotation_turns_in_the_joints_own_space() {
    let (base, difference) = (single(turned(Vec3::Z, 90.0)), single(turned(Vec3::X, 90.0)));
    let mut pose = base.clone();
    pose.add(Backend::best(), &difference, 0.0, None);
    assert_eq!(pose, base);
    pose.add(Backend::best(), &difference, 1.0, None);
    assert!((pose.joint(0).rotation * Vec3::Y).abs_diff_eq(Vec3::Z, 1e-6));
    assert!((pose.joint(0).rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn blend_and_add_follow_their_definitions_for_each_joint() {
    let mut random = Random::new(1);
    for joints in JOINT_COUNTS {
        let (base, other, mask) = (random.pose(joints), random.pose(joints), random.mask(joints));
        let (mut blended, mut added) = (base.clone(), base.clone());
        blended.blend(Backend::best(), &other, 0.8, Some(&mask));
        added.add(Backend::best(), &other, 0.8, Some(&mask));
        for (joint, (a, b)) in base.iter().zip(other.iter()).enumerate() {
            let weight = 0.8 * mask[joint];
            let blend = Transform {
                translation: a.translation.lerp(b.translation, weight),
                rotation: a.rotation.lerp(b.rotation, weight),
                scale: a.scale.lerp(b.scale, weight),
            };
            let sum = Transform {
                translation: a.translation + b.translation * weight,
                rotation: a.rotation * Quat::IDENTITY.lerp(b.rotation, weight),
                scale: a.scale * Vec3::ONE.lerp(b.scale, weight),
            };
            assert_close(blended.joint(joint), blend, 2e-6);
            assert_close(added.joint(joint), sum, 2e-6);
            if weight == 0.0 {
                assert_eq!((blended.joint(joint), added.joint(joint)), (a, a));
            }
        }
    }
}

#[test]
fn a_blend_normalises_even_the_joints_that_it_leaves_out() {
    let turn = turned(Vec3::Y, 40.0);
    let mut pose = single(Transform { rotation: turn.rotation * 0.9, ..turn });
    pose.blend(Backend::best(), &Pose::new(1), 1.0, Some(&[0.0; 8]));
    assert_close(pose.joint(0), turn, 1e-6);
}

#[test]
fn a_zero_quaternion_normalises_to_the_identity() {
    let mut pose = single(Transform { rotation: Quat::from_array([0.0; 4]), ..moved(2.0) });
    pose.normalize(Backend::best());
    assert_eq!(pose.joint(0), moved(2.0));
}

#[test]
fn a_model_space_blend_keeps_the_layers_facing_whatever_the_hips_do() {
    let names = ["hips", "chest", "head"].into_iter();
    let joints =
        names.zip([None, Some(0), Some(1)]).map(|(name, parent)| (name, parent, Transform::IDENTITY));
    let skeleton = Skeleton::new(joints).unwrap();
    let base = Pose::from_iter([turned(Vec3::Y, 60.0), moved(0.0), moved(0.0)]);
    let layer = Pose::from_iter([turned(Vec3::Y, -10.0), moved(4.0), turned(Vec3::X, 20.0)]);
    let upper_body = [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

    let mut pose = base.clone();
    pose.blend_in_model_space(Backend::best(), &skeleton, &mut layer.clone(), 1.0, Some(&upper_body));
    assert_close(pose.joint(0), turned(Vec3::Y, 60.0), 1e-6);
    assert_close(pose.joint(1), moved(4.0) * turned(Vec3::Y, -70.0), 1e-6);
    assert_close(pose.joint(2), turned(Vec3::X, 20.0), 1e-6);

    let mut pose = base.clone();
    pose.blend_in_model_space(Backend::best(), &skeleton, &mut layer.clone(), 0.5, Some(&upper_body));
    assert_close(pose.joint(1), moved(2.0) * turned(Vec3::Y, -35.0), 1e-6);
}

#[test]
fn a_reused_pose_equals_a_fresh_one() {
    let mut random = Random::new(2);
    let (mut reused, small) = (random.pose(20), random.pose(3));
    reused.reshape(3);
    for (joint, transform) in small.iter().enumerate() {
        assert_ne!(reused, small);
        reused.set_joint(joint, transform);
    }
    assert_eq!(reused, small);
    let large = random.pose(40);
    reused.copy_from(&large);
    assert_eq!(reused, large);
}

#[test]
#[should_panic(expected = "padded to a multiple of 8")]
fn a_short_mask_is_refused() {
    Pose::new(9).blend(Backend::best(), &Pose::new(9), 0.5, Some(&[1.0; 9]));
}

#[test]
fn a_sample_between_frames_has_its_full_weight_in_a_blend() {
    let frames = [0.0, 60.0].map(|degrees| single(turned(Vec3::Z, degrees)));
    let clip = ClipKeys::from_frames(1.0, &frames, limber_pose::Precision::FULL).unwrap();
    let mut pose = Pose::default();
    clip.sample(Backend::best(), 0.5, &mut pose);
    pose.blend(Backend::best(), &single(turned(Vec3::Z, 120.0)), 0.5, None);
    // Left at its length of cos 15°, the sample would give 75.8°, which is 0.006 away.
    assert_close(pose.joint(0), turned(Vec3::Z, 75.0), 1e-3);
}
