//! Accuracy, trimming and additive clips.

use glam::{Quat, Vec3, Vec4};
use limber_import::{
    AdditiveReference, CompressError, CompressSettings, Interpolation, Model, Property, SourceClip, Track,
    compress,
};
use limber_pose::{Backend, Pose, Skeleton, Transform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn one_joint(tracks: Vec<Track>) -> Model {
    model(&[("joint", None, at(1.0, 0.0, 0.0))], tracks)
}

fn along_x(keys: &[(f32, f32)]) -> Track {
    Track::translation(0, &keys.iter().map(|&(time, x)| (time, Vec3::X * x)).collect::<Vec<_>>())
}

#[track_caller]
fn assert_x(model: &Model, settings: &CompressSettings, expected: &[(f32, f32)]) {
    let compressed = compress(model, 0, settings).unwrap();
    for &(time, x) in expected {
        assert_near(pose_at(&compressed, time).joint(0).translation, [x, 0.0, 0.0], LIMIT);
    }
}

#[test]
fn a_joint_without_a_track_holds_the_rest_pose() {
    let [mut blended, unanimated] = [vec![along_x(&[(0.0, 5.0)])], Vec::new()]
        .map(|tracks| pose_at(&compress(&one_joint(tracks), 0, &CompressSettings::default()).unwrap(), 0.0));
    blended.blend(Backend::best(), &unanimated, 0.5, None);
    assert_eq!((blended.joint(0).translation.x, unanimated.joint(0).translation.x), (3.0, 1.0));
}

#[test]
fn a_fast_turn_is_followed_at_constant_speed_along_the_shorter_arc() {
    let keys = [(0.0, Quat::IDENTITY), (1.0, -Quat::from_rotation_z(3.0))];
    let model = model(
        &[("arm", None, at(0.0, 0.0, 0.0)), ("hand", Some(0), at(1.0, 0.0, 0.0))],
        vec![Track::rotation(0, &keys)],
    );
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    let mut worst = 0.0_f32;
    for time in (0..=500).map(|step| step as f32 / 500.0) {
        let expected = Vec3::new((3.0 * time).cos(), (3.0 * time).sin(), 0.0);
        worst = worst.max(world_position(&model, &compressed, "hand", time).distance(expected));
    }
    assert!(
        worst <= compressed.error && compressed.error <= LIMIT,
        "found {worst}, reported {}",
        compressed.error
    );
}

#[test]
fn steps_stay_sharp_between_the_keys_of_other_tracks() {
    let growth: Vec<_> =
        (0..=30).map(|frame| (frame as f32 / 30.0, Vec3::splat(1.0 + frame as f32 / 30.0))).collect();
    let steps = along_x(&[(0.0, 0.0), (0.4142, 7.0), (1.0, 2.0)]).stepped();
    let model = one_joint(vec![steps, Track::scale(0, &growth)]);
    assert_x(
        &model,
        &CompressSettings::default(),
        &[(0.4141, 0.0), (0.4142, 7.0), (0.9999, 7.0), (1.0, 2.0)],
    );
}

#[test]
fn two_keys_at_one_time_are_a_jump() {
    let model = one_joint(vec![along_x(&[(0.0, 0.0), (0.5, 1.0), (0.5, 5.0), (1.0, 6.0)])]);
    assert_x(&model, &CompressSettings::default(), &[(0.499, 0.998), (0.5, 5.0), (0.75, 5.5)]);
}

#[test]
fn the_sources_own_keys_are_the_frames() {
    let keys: Vec<_> = (0..=24).map(|frame| (frame as f32 / 24.0, (frame % 2) as f32)).collect();
    assert_eq!(
        compress(&one_joint(vec![along_x(&keys)]), 0, &CompressSettings::default()).unwrap().keys.frames(),
        25
    );
}

#[test]
fn a_range_too_wide_for_16_bits_keeps_its_accuracy() {
    // Steps of 300 m / 65,535 would put the middle key 2 mm off.
    let model = one_joint(vec![along_x(&[(0.0, 0.0), (1.0, 0.0023), (2.0, 300.0)])]);
    assert_x(&model, &CompressSettings::default(), &[(1.0, 0.0023), (2.0, 300.0)]);
}

#[test]
fn an_hour_long_clip_keeps_its_accuracy() {
    let keys: Vec<_> = (0..=108_000).map(|frame| (frame as f32 / 30.0, (frame % 7) as f32 * 0.1)).collect();
    assert_x(&one_joint(vec![along_x(&keys)]), &CompressSettings::default(), &keys[107_900..]);
}

#[test]
fn trimming_cuts_between_keys_and_holds_beyond_them() {
    let model = one_joint(vec![along_x(&[(0.0, 0.0), (1.0, 10.0), (2.0, 0.0)])]);
    let trim =
        |start, end| CompressSettings { start: Some(start), end: Some(end), ..CompressSettings::default() };
    assert_x(&model, &trim(0.25, 1.5), &[(0.0, 2.5), (0.75, 10.0), (1.25, 5.0), (2.0, 5.0)]);
    assert_x(&model, &trim(1.5, 3.0), &[(0.25, 2.5), (0.5, 0.0), (1.5, 0.0)]);
    assert_x(&model, &trim(0.5, 0.5), &[(0.0, 5.0)]);
    for (start, end) in [(1.0, 0.5), (f32::NAN, 1.0), (0.0, f32::INFINITY)] {
        assert!(matches!(compress(&model, 0, &trim(start, end)), Err(CompressError::Trim { .. })));
    }
}

#[test]
fn an_additive_clip_holds_the_difference_from_its_reference() {
    let (base, extra) = (Quat::from_rotation_z(1.5), Quat::from_rotation_x(0.5));
    let tracks = vec![
        along_x(&[(0.0, 2.0), (1.0, 5.0)]),
        Track::rotation(0, &[(0.0, base), (1.0, base * extra)]),
        Track::scale(0, &[(0.0, Vec3::splat(2.0)), (1.0, Vec3::splat(3.0))]),
    ];
    let mut model = one_joint(tracks);
    model.clips.push(SourceClip::new("other", vec![along_x(&[(0.0, 0.0), (1.0, 8.0)])]).unwrap());
    for (reference, x, rotation, scale) in [
        (AdditiveReference::FirstFrame, 3.0, extra, 1.5),
        (AdditiveReference::Rest, 4.0, base * extra, 3.0),
        (AdditiveReference::Frame { clip: 1, time: 0.75 }, -1.0, base * extra, 3.0),
    ] {
        let compressed =
            compress(&model, 0, &CompressSettings { additive: Some(reference), ..Default::default() })
                .unwrap();
        let difference = pose_at(&compressed, 1.0).joint(0);
        assert_near(difference.translation, [x, 0.0, 0.0], 1e-5);
        assert_near(difference.scale, [scale; 3], 1e-5);
        assert!(difference.rotation.abs_diff_eq(rotation, 1e-5), "{reference:?}");
    }
}

#[test]
fn impossible_settings_are_refused() {
    let model = one_joint(vec![Track::scale(0, &[(0.0, Vec3::ZERO), (1.0, Vec3::ONE)])]);
    let refusal = |clip, settings| compress(&model, clip, &settings).unwrap_err();
    let additive = |reference| CompressSettings { additive: Some(reference), ..CompressSettings::default() };
    assert_eq!(refusal(1, CompressSettings::default()), CompressError::NoSuchClip(1));
    assert_eq!(refusal(0, rooted_at(1)), CompressError::NoSuchJoint(1));
    assert_eq!(
        refusal(0, additive(AdditiveReference::Frame { clip: 4, time: 0.0 })),
        CompressError::NoSuchClip(4)
    );
    assert_eq!(
        refusal(0, additive(AdditiveReference::FirstFrame)),
        CompressError::FlatReference("joint".into())
    );
    assert_mentions(refusal(0, CompressSettings { travel: Vec3::NAN, ..Default::default() }), &["travel"]);
    assert_mentions(
        refusal(0, CompressSettings { error_bound: Some(f32::NAN), ..Default::default() }),
        &["error bound"],
    );

    let stray = SourceClip::new("stray", vec![Track::scale(3, &[(0.0, Vec3::ONE)])]).unwrap();
    assert_mentions(Model::new(model.skeleton.clone(), vec![stray]).unwrap_err(), &["`stray`", "joint 3"]);
    assert_mentions(SourceClip::new("bare", vec![Track::scale(0, &[])]).unwrap_err(), &["`bare`", "no keys"]);
}

fn random_track(joint: usize, property: Property, random: &mut Xoshiro256PlusPlus) -> Track {
    let kinds = [Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline];
    let interpolation = kinds[random.random_range(0..3)];
    let (mut times, mut values) = (Vec::new(), Vec::new());
    for _ in 0..random.random_range(1..6) {
        times.push(times.last().unwrap_or(&0.0) + random.random_range(0.02..0.4));
        let mut noise = || Vec4::from_array([(); 4].map(|()| random.random_range(-1.0..1.0)));
        let value = match property {
            Property::Translation => noise() * 0.2,
            Property::Rotation => (Vec4::W + noise() * 0.6).normalize(),
            _ => Vec4::ONE + noise() * 0.1,
        };
        match interpolation {
            Interpolation::CubicSpline => values.extend([noise(), value, noise()]),
            _ => values.push(value),
        }
    }
    Track::new(joint, property, interpolation, times, values)
}

#[test]
fn random_clips_stay_within_the_limit_with_and_without_root_motion() {
    // Seed 904 strays between the samples of its root track.
    for seed in (0..40).chain([904]) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let joint = |joint: usize| ("", random.random_range(0..=joint).checked_sub(1), Transform::IDENTITY);
        let skeleton = Skeleton::new((0..5).map(joint)).unwrap();
        let properties = [Property::Translation, Property::Rotation, Property::Scale];
        let tracks =
            (0..15).map(|index| random_track(index / 3, properties[index % 3], &mut random)).collect();
        let model = Model::new(skeleton, vec![SourceClip::new("noise", tracks).unwrap()]).unwrap();
        let mut exact = Pose::default();
        for settings in [CompressSettings::default(), rooted_at(random.random_range(0..5))] {
            let compressed =
                compress(&model, 0, &settings).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            for _ in 0..40 {
                let time = random.random_range(0.0..=model.clips[0].duration);
                // A jump takes effect up to 0.00001 s early, by design.
                let mut keys = model.clips[0].tracks().iter().flat_map(Track::times);
                if keys.any(|key| (0.0..1.1e-5).contains(&(key - time))) {
                    continue;
                }
                model.clips[0].sample(&model.skeleton, time, &mut exact);
                for (joint, matrix) in world_matrices(&model, &compressed, time).iter().enumerate() {
                    let expected = exact.model_transform(&model.skeleton, joint).translation;
                    assert_near(matrix.w_axis.truncate(), expected, LIMIT);
                }
            }
        }
    }
}

/// A chain of twelve joints, 1.8 m long, each of which sways at its own pace for four seconds and then is as it began.
fn swaying_chain(seed: u64) -> Model {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let skeleton =
        Skeleton::new((0..12_usize).map(|joint| ("", joint.checked_sub(1), at(0.0, 0.15, 0.0)))).unwrap();
    let track = |joint: usize| {
        let swing = Vec3::from_array([(); 3].map(|()| random.random_range(-0.3..0.3)));
        let (period, phase) = ([30, 40, 60][joint % 3], random.random_range(0.0..6.0));
        let angle =
            |frame: u32| (phase + std::f32::consts::TAU * (frame % period) as f32 / period as f32).sin();
        let key = |frame: u32| (frame as f32 / 30.0, Quat::from_scaled_axis(swing * angle(frame)));
        Track::rotation(joint, &(0..=120).map(key).collect::<Vec<_>>())
    };
    let clip = SourceClip::new("sway", (0..12).map(track).collect()).unwrap();
    Model::new(skeleton, vec![clip]).unwrap()
}

#[test]
fn a_looser_bound_takes_less_memory_and_each_bound_holds() {
    for seed in 0..4 {
        let (model, mut exact, mut sizes) = (swaying_chain(seed), Pose::default(), Vec::new());
        for bound in [0.00005, 0.0005, 0.005] {
            let settings = CompressSettings { error_bound: Some(bound), ..Default::default() };
            let compressed = compress(&model, 0, &settings).unwrap();
            let mut worst = 0.0_f32;
            for time in (0..=840).map(|step| step as f32 / 210.0) {
                model.clips[0].sample(&model.skeleton, time, &mut exact);
                for (joint, matrix) in world_matrices(&model, &compressed, time).iter().enumerate() {
                    let exact = exact.model_transform(&model.skeleton, joint);
                    for skin in Vec3::AXES.into_iter().flat_map(|axis| [0.15 * axis, -0.15 * axis]) {
                        worst =
                            worst.max(matrix.transform_point3(skin).distance(exact.transform_point3(skin)));
                    }
                }
            }
            assert!(worst <= bound && compressed.limit == bound, "seed {seed}: {worst} of {bound}");
            assert!(
                (worst / compressed.error - 1.0).abs() < 0.05,
                "found {worst}, reported {}",
                compressed.error
            );
            assert_eq!(pose_at(&compressed, 0.0), pose_at(&compressed, 4.0), "a loop stays closed");
            sizes.push(compressed.keys.size_in_bytes());
        }
        // A tenfold step saves 3.3 bits of each of 36 numbers in 121 frames, which is 1,800 bytes.
        assert!(sizes[0] > sizes[1] + 1400 && sizes[1] > sizes[2] + 1400, "seed {seed}: {sizes:?}");
    }
}

#[test]
fn noise_on_a_bone_becomes_its_rest_length_and_a_real_offset_stays() {
    let compressed_length = |length: f32| {
        let joints = [("root", None, at(0.0, 0.0, 0.0)), ("tip", Some(0), at(0.5, 0.0, 0.0))];
        let track = Track::translation(1, &[(0.0, Vec3::X * length), (1.0, Vec3::X * length)]);
        let compressed = compress(&model(&joints, vec![track]), 0, &CompressSettings::default()).unwrap();
        pose_at(&compressed, 0.5).joint(1).translation.x
    };
    assert_eq!(compressed_length(0.500_005), 0.5);
    assert_eq!(compressed_length(0.500_1), 0.500_1);
}

#[test]
fn noise_along_a_chain_is_removed_only_while_it_stays_a_small_share_of_the_bound() {
    // The three least offsets add up to 0.06 mm, the fourth makes 0.1, and 15% of the bound is 0.075.
    let given = [0.100_05, 0.100_02, 0.100_04, 0.100_01, 0.100_03];
    let names = ["0", "1", "2", "3", "4"];
    let joints =
        Vec::from_iter((0..5).map(|joint: usize| (names[joint], joint.checked_sub(1), at(0.1, 0.0, 0.0))));
    let tracks = (0..5).map(|joint| Track::translation(joint, &[(0.0, Vec3::X * given[joint])])).collect();
    let pose = pose_at(&compress(&model(&joints, tracks), 0, &CompressSettings::default()).unwrap(), 0.0);
    let lengths = Vec::from_iter(pose.iter().map(|joint| joint.translation.x));
    assert_eq!(lengths, [given[0], 0.1, given[2], 0.1, 0.1]);
}

#[test]
fn noise_on_a_scale_counts_by_how_far_the_joints_under_it_reach() {
    // A ten-thousandth moves the skin of a tip by 0.015 mm, and that a metre further on by 0.115 mm.
    let joints = [("root", None, at(0.0, 0.0, 0.0)), ("tip", Some(0), at(1.0, 0.0, 0.0))];
    let tracks = (0..2).map(|joint| Track::scale(joint, &[(0.0, Vec3::splat(1.0001))])).collect();
    let pose = pose_at(&compress(&model(&joints, tracks), 0, &CompressSettings::default()).unwrap(), 0.0);
    assert_eq!([pose.joint(0).scale.x, pose.joint(1).scale.x], [1.0001, 1.0]);
}
