use limber_pose::glam::Mat4;

use super::*;

#[test]
fn model_matrices_are_the_products_down_each_chain() {
    let mut random = Random::new(6);
    for joints in JOINT_COUNTS {
        let (skeleton, pose) = (random.skeleton(joints), random.pose(joints));
        let mut actual = vec![Mat4::NAN; joints + 1];
        pose.model_matrices(&skeleton, &mut actual);
        let mut expected: Vec<Mat4> = Vec::new();
        for (joint, local) in pose.iter().enumerate() {
            let parent = skeleton.parent(joint).map_or(Mat4::IDENTITY, |parent| expected[parent]);
            expected.push(
                parent
                    * Mat4::from_scale_rotation_translation(local.scale, local.rotation, local.translation),
            );
            assert!(actual[joint].abs_diff_eq(expected[joint], 1e-5), "joint {joint} of {joints}");
            assert!(Mat4::from(pose.model_transform(&skeleton, joint)).abs_diff_eq(expected[joint], 1e-5));
        }
        assert!(actual[joints].is_nan(), "matrices past the last joint are left alone");
    }
}

#[test]
fn a_rotation_of_any_length_gives_a_rigid_matrix() {
    let skeleton = Skeleton::new([("root", None, Transform::IDENTITY)]).unwrap();
    let turn = turned(Vec3::Z, 90.0);
    for (length, expected) in [(0.7, Mat4::from_quat(turn.rotation)), (0.0, Mat4::IDENTITY)] {
        let pose = single(Transform { rotation: turn.rotation * length, ..turn });
        let mut matrices = [Mat4::NAN];
        pose.model_matrices(&skeleton, &mut matrices);
        assert!(matrices[0].abs_diff_eq(expected, 1e-6));
        assert!(Mat4::from(pose.model_transform(&skeleton, 0)).abs_diff_eq(expected, 1e-6));
    }
}

#[test]
fn a_parent_scales_then_turns_then_moves_its_child() {
    let parent = Transform { translation: Vec3::X, scale: Vec3::splat(2.0), ..turned(Vec3::Z, 90.0) };
    assert_close(parent * moved(3.0), Transform { translation: Vec3::new(1.0, 6.0, 0.0), ..parent }, 1e-6);
}

#[test]
fn a_skeleton_may_be_one_chain_of_the_most_joints_and_no_more() {
    let chain =
        |joints: usize| Skeleton::new((0..joints).map(|joint| ("link", joint.checked_sub(1), moved(1.0))));
    let skeleton = chain(16_384).unwrap();
    let mut matrices = vec![Mat4::NAN; skeleton.len()];
    skeleton.rest_pose().model_matrices(&skeleton, &mut matrices);
    assert_eq!(matrices[16_383].w_axis.x, 16_384.0);
    assert!(chain(16_385).unwrap_err().to_string().contains("16384"));
}

#[test]
fn bad_skeletons_are_refused_by_joint_name() {
    let refusal =
        |parent, rest| Skeleton::new([("hip", None, moved(0.0)), ("knee", parent, rest)]).unwrap_err();
    let stretched = Transform { rotation: Quat::IDENTITY * 2.0, ..Transform::IDENTITY };
    for error in [refusal(Some(1), moved(0.0)), refusal(None, moved(f32::NAN)), refusal(None, stretched)] {
        assert!(error.to_string().contains("`knee`"), "{error}");
    }
    let huge = Transform { scale: Vec3::splat(1e8), ..Transform::IDENTITY };
    let overflow = Skeleton::new((0..6_usize).map(|joint| (joint.to_string(), joint.checked_sub(1), huge)));
    assert!(overflow.unwrap_err().to_string().contains("`4`"));
}

#[test]
fn local_transforms_are_those_of_each_joint() {
    for joints in JOINT_COUNTS {
        let mut random = Random::new(3);
        let mut expected: Vec<Transform> = (0..joints).map(|_| random.transform()).collect();
        let (pose, mut out) = (Pose::from_iter(expected.clone()), vec![moved(9.0); joints + 1]);
        pose.local_transforms(&mut out);
        expected.push(moved(9.0));
        assert_eq!(out, expected);
    }
}
