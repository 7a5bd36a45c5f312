use limber_pose::Precision;

use super::*;

fn along_x(keys: &[(f32, f32)]) -> ClipKeys {
    let (times, frames): (Vec<f32>, Vec<Pose>) =
        keys.iter().map(|&(time, x)| (time, single(moved(x)))).unzip();
    ClipKeys::from_timed_frames(&times, &frames, Precision::Float).unwrap()
}

#[track_caller]
fn assert_x(clip: &ClipKeys, expected: &[(f32, f32)]) {
    for &(time, x) in expected {
        assert_close(sample(clip, time).joint(0), moved(x), 1e-5);
    }
}

#[test]
fn time_is_clamped_to_the_clip() {
    let clip = along_x(&[(0.0, 1.0), (2.0, 5.0)]);
    assert_eq!(clip.duration(), 2.0);
    assert_x(
        &clip,
        &[(-1.0, 1.0), (0.5, 2.0), (2.0, 5.0), (9.0, 5.0), (f32::INFINITY, 5.0), (f32::NAN, 1.0)],
    );
}

#[test]
fn a_single_frame_is_a_pose_of_any_length() {
    for duration in [0.0, 2.0] {
        let clip = ClipKeys::from_frames(duration, &[single(moved(3.0))], Precision::Bits16).unwrap();
        assert_eq!(clip.duration(), duration);
        assert_x(&clip, &[(0.0, 3.0), (0.1, 3.0), (5.0, 3.0)]);
    }
}

#[test]
fn a_jump_between_frames_stays_sharp() {
    let clip = along_x(&[(0.0, 0.0), (0.25, 0.0), (0.3, 0.0), (0.3, 8.0), (1.0, 8.0), (1.0, 2.0)]);
    assert_x(&clip, &[(0.2999, 0.0), (0.3, 8.0), (0.9999, 8.0), (1.0, 2.0)]);
    // A clock that rounding has left just short still sees the jump.
    assert_x(&clip, &[(0.3_f32.next_down(), 8.0), (1.0_f32.next_down(), 2.0)]);
}

#[test]
fn frames_at_any_times_are_interpolated_linearly() {
    let mut random = Random::new(3);
    for _ in 0..50 {
        let mut keys = vec![(0.0, 0.0)];
        for _run in 0..5 {
            let spacing = random.between(0.05, 0.2);
            for _ in 0..=random.below(4) {
                keys.push((keys[keys.len() - 1].0 + spacing, random.between(-1.0, 1.0)));
            }
        }
        let clip = along_x(&keys);
        for &[(start, from), (end, to)] in keys.array_windows() {
            let share = random.between(0.0, 1.0);
            let pose = sample(&clip, start + (end - start) * share);
            // A frame may lie a ten-thousandth of an interval off its grid, over a swing of up to 2.
            assert_close(pose.joint(0), moved(from + (to - from) * share), 2e-4);
        }
    }
}

#[test]
fn keys_come_back_within_their_precision() {
    let mut random = Random::new(4);
    // Channels span at most 2, so rounding to 16 bits moves them by at most 1 / 65,535; normalising a
    // quaternion can double that.
    for (precision, tolerance) in [(Precision::Bits16, 2.0 / 65_535.0), (Precision::Float, 1e-6)] {
        for joints in JOINT_COUNTS {
            let frames: Vec<Pose> = (0..5).map(|_| random.pose(joints)).collect();
            let clip = ClipKeys::from_frames(1.0, &frames, precision).unwrap();
            assert_eq!(clip.joints(), joints);
            for (index, frame) in frames.iter().enumerate() {
                let mut pose = random.pose(11);
                clip.sample(Backend::best(), index as f32 / 4.0, &mut pose);
                assert_eq!(pose.len(), joints);
                pose.iter().zip(frame.iter()).for_each(|(got, given)| assert_close(got, given, tolerance));
            }
        }
    }
}

#[test]
fn keys_on_opposite_sides_take_the_shorter_arc() {
    let frames = [170.0, -170.0].map(|degrees| single(turned(Vec3::Z, degrees)));
    let clip = ClipKeys::from_frames(1.0, &frames, Precision::Bits16).unwrap();
    assert_close(sample(&clip, 0.5).joint(0), turned(Vec3::Z, 180.0), 1e-5);
}

#[test]
fn only_properties_that_change_cost_memory_for_each_frame() {
    let rest = Random::new(5).pose(24);
    let clip = |frames: usize| {
        let frame = |index: usize| {
            let mut pose = rest.clone();
            pose.set_joint(9, turned(Vec3::Y, index as f32));
            let noise = Vec3::splat(1.0 + f32::EPSILON * (index % 2) as f32);
            pose.set_joint(20, Transform { scale: noise, ..rest.joint(20) });
            pose
        };
        ClipKeys::from_frames(1.0, &(0..frames).map(frame).collect::<Vec<_>>(), Precision::Bits16).unwrap()
    };
    // One block's rotations: four rows of eight two-byte keys.
    assert_eq!(clip(65).size_in_bytes() - clip(33).size_in_bytes(), 32 * 4 * 8 * 2);
    let pose = sample(&clip(33), 0.5);
    assert_close(pose.joint(9), turned(Vec3::Y, 16.0), 1e-5);
    for still in [0, 8, 23] {
        assert_eq!(pose.joint(still).translation, rest.joint(still).translation);
        assert_close(pose.joint(still), rest.joint(still), 0.0);
    }
}

#[test]
fn bad_frames_are_refused() {
    let refusal = |times: &[f32], frames: &[Pose]| {
        ClipKeys::from_timed_frames(times, frames, Precision::Bits16).unwrap_err().to_string()
    };
    let three = [Pose::new(1), Pose::new(1), Pose::new(1)];
    assert!(refusal(&[], &[]).contains("first frame"));
    assert!(refusal(&[0.0], &three).contains("3 frames"));
    assert!(refusal(&[0.0, 2.0, 1.0], &three).contains("not in order"));
    assert!(refusal(&[0.0, f32::NAN, 1.0], &three).contains("not in order"));
    assert!(refusal(&[0.0, 1.0, f32::INFINITY], &three).contains("out of range"));
    assert!(refusal(&[0.0, 1.0], &[Pose::new(1), Pose::new(2)]).contains("2 joints"));
    assert!(refusal(&[0.0], &[single(moved(f32::NAN))]).contains("joint 0"));
}
