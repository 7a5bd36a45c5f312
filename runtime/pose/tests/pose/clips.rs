use limber_pose::{ClipEncoder, Precision};

use super::*;

fn along_x(keys: &[(f32, f32)]) -> ClipKeys {
    let (times, frames): (Vec<f32>, Vec<Pose>) =
        keys.iter().map(|&(time, x)| (time, single(moved(x)))).unzip();
    ClipEncoder::new(&times, &frames).unwrap().encode(|_| Precision::FULL)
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
        let clip = ClipKeys::from_frames(duration, &[single(moved(3.0))], Precision::FULL).unwrap();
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

/// Frames in which each joint changes some of its properties, or none, and each joint has its own precision.
fn patchy_clip(random: &mut Random, joints: usize) -> (Vec<Pose>, Vec<f32>) {
    let mut frames = vec![random.pose(joints); 5];
    for joint in 0..joints {
        let moves = [random.below(2), random.below(5), random.below(9)].map(|draw| draw == 0);
        for frame in &mut frames[1..4] {
            let (still, other) = (frame.joint(joint), random.pose(1).joint(0));
            let [turning, moving, growing] = moves.map(|moves| if moves { other } else { still });
            let transform = Transform {
                rotation: turning.rotation,
                translation: moving.translation,
                scale: growing.scale,
            };
            frame.set_joint(joint, transform);
        }
    }
    let finest = random.between(-7.0, -2.0);
    (frames, (0..joints).map(|_| 10.0_f32.powf(random.between(finest, -1.5))).collect())
}

#[test]
fn keys_come_back_within_their_precision_and_a_loop_ends_as_it_starts() {
    let mut random = Random::new(4);
    for joints in JOINT_COUNTS.into_iter().flat_map(|joints| [joints; 20]) {
        let (frames, steps) = patchy_clip(&mut random, joints);
        let encoder = ClipEncoder::new(&[0.0, 1.0, 2.0, 3.0, 4.0], &frames).unwrap();
        let clip = encoder.encode(|joint| Precision::uniform(steps[joint]));
        assert_eq!(clip.joints(), joints);
        for (index, frame) in frames.iter().enumerate() {
            let mut pose = random.pose(11);
            clip.sample(Backend::best(), index as f32, &mut pose);
            assert_eq!(pose.len(), joints);
            for ((got, given), step) in pose.iter().zip(frame.iter()).zip(&steps) {
                // Three half steps of angle make at most 0.87 of one, and a quaternion moves by half its angle.
                let rounding = if index % 4 == 0 { 0.0 } else { step / 2.0 };
                assert_close(got, given, rounding + 1e-6);
            }
        }
        assert_eq!(sample(&clip, 0.0), sample(&clip, 4.0));
        assert_eq!(ClipKeys::try_from(limber_pose::RawKeys::from(&clip)).unwrap(), clip);

        let time = random.between(0.0, 4.0);
        let bits = |backend| {
            let mut pose = Pose::default();
            clip.sample(backend, time, &mut pose);
            Vec::from_iter(pose.iter().map(|joint| joint.to_channels().map(f32::to_bits)))
        };
        assert!(Backend::available().all(|backend| bits(backend) == bits(Backend::SCALAR)));
    }
}

#[test]
fn a_joint_that_spins_is_followed_at_an_even_speed_and_ends_as_it_starts() {
    let axis = Vec3::new(0.6, 0.0, 0.8);
    for (start, turns) in [(0.0, 1), (-180.0, 1), (77.0, 3)] {
        let angle = |frame: f32| start + 20.0 * frame;
        let frames: Vec<Pose> =
            (0..=18 * turns).map(|frame| single(turned(axis, angle(frame as f32)))).collect();
        let length = 18.0 * turns as f32;
        let clip = ClipKeys::from_frames(length, &frames, Precision::FULL).unwrap();
        for time in (0..90 * turns).map(|step| step as f32 / 5.0) {
            // A straight line between quaternions 20 degrees apart would be 8e-5 off at a fifth of the way.
            assert_close(sample(&clip, time).joint(0), turned(axis, angle(time)), 3e-6);
        }
        let coarse = ClipKeys::from_frames(length, &frames, Precision::uniform(0.01)).unwrap();
        assert_eq!(sample(&coarse, 0.0), sample(&coarse, length));
    }
}

#[test]
fn keys_on_opposite_sides_take_the_shorter_arc() {
    let frames = [170.0, -170.0].map(|degrees| single(turned(Vec3::Z, degrees)));
    let clip = ClipKeys::from_frames(1.0, &frames, Precision::FULL).unwrap();
    assert_close(sample(&clip, 0.5).joint(0), turned(Vec3::Z, 180.0), 1e-5);
}

#[test]
fn only_numbers_that_change_cost_memory_for_each_frame() {
    let rest = Random::new(5).pose(24);
    let clip = |frames: usize| {
        let frame = |index: usize| {
            let (mut pose, swing) = (rest.clone(), (index % 2) as f32);
            pose.set_joint(
                9,
                Transform { translation: Vec3::new(swing, 0.05 * swing, 2.0), ..rest.joint(9) },
            );
            pose.set_joint(20, Transform { scale: Vec3::splat(1.0 + 4e-4 * swing), ..rest.joint(20) });
            pose
        };
        ClipKeys::from_frames(1.0, &(0..frames).map(frame).collect::<Vec<_>>(), Precision::uniform(1e-3))
            .unwrap()
    };
    // A thousand steps take ten bits, and fifty take six.
    assert_eq!(clip(65).size_in_bytes() - clip(33).size_in_bytes(), 32 * 2);
    let pose = sample(&clip(33), 15.0 / 32.0);
    assert!(pose.joint(9).translation.abs_diff_eq(Vec3::new(1.0, 0.05, 2.0), 1e-6));
    assert_eq!(pose.joint(20).scale, Vec3::ONE);
    for still in [0, 8, 23] {
        assert_eq!(pose.joint(still).translation, rest.joint(still).translation);
        assert_close(pose.joint(still), rest.joint(still), 0.0);
    }
}

#[test]
fn bad_frames_are_refused() {
    let refusal = |times: &[f32], frames: &[Pose]| ClipEncoder::new(times, frames).err().unwrap().to_string();
    let three = [Pose::new(1), Pose::new(1), Pose::new(1)];
    assert!(refusal(&[], &[]).contains("first frame"));
    assert!(refusal(&[0.0], &three).contains("3 frames"));
    assert!(refusal(&[0.0, 2.0, 1.0], &three).contains("not in order"));
    assert!(refusal(&[0.0, f32::NAN, 1.0], &three).contains("not in order"));
    assert!(refusal(&[0.0, 1.0, f32::INFINITY], &three).contains("out of range"));
    assert!(refusal(&[0.0, 1.0], &[Pose::new(1), Pose::new(2)]).contains("2 joints"));
    assert!(refusal(&[0.0], &[single(moved(f32::NAN))]).contains("joint 0"));
}
