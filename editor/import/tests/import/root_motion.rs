use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};
use limber_import::{CompressSettings, Model, RootSettings, SourceClip, Track, compress};
use limber_pose::Transform;

use crate::support::*;

/// One whole turn about `axis` in a second.
fn spin(joint: usize, axis: Vec3) -> Track {
    Track::rotation(
        joint,
        &[0.0, 0.25, 0.5, 0.75, 1.0].map(|time| (time, Quat::from_axis_angle(axis, TAU * time))),
    )
}

fn glide(joint: usize, from: [f32; 3], to: [f32; 3]) -> Track {
    Track::translation(joint, &[(0.0, from.into()), (1.0, to.into())])
}

#[test]
fn travel_and_yaw_leave_the_pose_under_a_scaled_z_up_parent() {
    let armature = Transform {
        rotation: Quat::from_rotation_x(-FRAC_PI_2),
        scale: Vec3::splat(0.01),
        ..at(0.0, 0.0, 0.0)
    };
    let joints = [("armature", None, armature), ("hips", Some(0), at(0.0, 0.0, 100.0))];
    let model = model(&joints, vec![glide(1, [0.0, 0.0, 100.0], [0.0, -200.0, 150.0]), spin(1, Vec3::Z)]);
    for (height, yaw) in [(false, true), (true, false)] {
        let settings = CompressSettings {
            root: Some(RootSettings { joint: 1, height, yaw, steady: false }),
            ..Default::default()
        };
        let compressed = compress(&model, 0, &settings).unwrap();
        for time in [0.0, 0.3, 0.5, 1.0] {
            let (rise, turn) = (if height { 0.5 * time } else { 0.0 }, if yaw { TAU * time } else { 0.0 });
            assert_near(compressed.root.at(time).0, [0.0, rise, 2.0 * time], 1e-5);
            assert!((compressed.root.at(time).1 - turn).abs() < 1e-4);
            let pose = pose_at(&compressed, time);
            assert_near(pose.joint(0).translation, Vec3::ZERO, 0.0);
            let hips = pose.model_transform(&model.skeleton, 1);
            assert_near(hips.translation.into(), [0.0, 1.0 + 0.5 * time - rise, 0.0], LIMIT);
            let facing = Quat::from_rotation_y(TAU * time - turn) * Vec3::X;
            assert_near(hips.transform_vector3(Vec3::X * 15.0), facing * 0.15, LIMIT);
        }
    }
}

#[test]
fn joints_beside_the_chosen_one_keep_their_place_in_the_world() {
    let joints = [
        ("hips", None, at(0.0, 1.0, 0.0)),
        ("planted", None, at(0.2, 0.0, 0.0)),
        ("prop", None, at(0.0, 0.0, 0.0)),
    ];
    let tracks = vec![
        glide(0, [0.0, 1.0, 0.0], [0.0, 1.0, 1.0]),
        spin(0, Vec3::Y),
        glide(2, [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]),
    ];
    let model = model(&joints, tracks);
    let compressed = compress(&model, 0, &rooted_at(0)).unwrap();
    for time in [0.1, 0.45, 1.0] {
        assert_near(world_position(&model, &compressed, "planted", time), [0.2, 0.0, 0.0], LIMIT);
        assert_near(world_position(&model, &compressed, "prop", time), [1.0, 0.0, time], LIMIT);
    }
}

#[test]
fn a_joint_that_turns_away_from_the_origin_stays_put_in_the_pose() {
    let model = model(&[("hips", None, at(1.0, 1.0, 0.0))], vec![spin(0, Vec3::Y)]);
    let compressed = compress(&model, 0, &rooted_at(0)).unwrap();
    assert_near(pose_at(&compressed, 0.5).joint(0).translation, [1.0, 1.0, 0.0], LIMIT);
    assert_near(compressed.root.at(0.5).0, [2.0, 0.0, 0.0], 1e-4);
    assert!((compressed.root.at(0.5).1 - PI).abs() < 1e-4);
}

#[test]
fn a_somersault_is_not_a_turn() {
    let model =
        model(&[("hips", None, at(0.0, 1.0, 0.0))], vec![spin(0, Vec3::new(1.0, 0.01, 0.0).normalize())]);
    let compressed = compress(&model, 0, &rooted_at(0)).unwrap();
    assert!((0..=100).all(|step| compressed.root.at(step as f32 / 100.0).1.abs() < 0.05));
}

#[test]
fn a_trimmed_clip_starts_at_the_origin_and_adds_its_travel() {
    let model = model(&[("root", None, at(0.0, 0.0, 0.0))], vec![glide(0, [0.0; 3], [0.0, 0.0, 2.0])]);
    let settings = CompressSettings { start: Some(0.5), travel: Vec3::X * 3.0, ..rooted_at(0) };
    let compressed = compress(&model, 0, &settings).unwrap();
    assert_near(compressed.root.at(0.5).0, [0.75, 0.0, 0.5], 1e-6);
    for time in [0.0, 0.5] {
        assert_near(pose_at(&compressed, time).joint(0).translation, Vec3::ZERO, 1e-6);
    }
    let in_pose = compress(&model, 0, &CompressSettings { root: None, ..settings }).unwrap();
    assert_near(in_pose.root.at(1.0).0, [1.5, 0.0, 0.0], 1e-6);
    assert_near(pose_at(&in_pose, 0.5).joint(0).translation, [0.0, 0.0, 2.0], 1e-5);
}

#[test]
fn a_piece_cut_from_after_a_turn_goes_forward() {
    let turn = Track::rotation(0, &[(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(FRAC_PI_2))]);
    let walk = Track::translation(0, &[(0.0, Vec3::ZERO), (1.0, Vec3::Z), (2.0, Vec3::new(3.0, 0.0, 1.0))]);
    let model = model(&[("root", None, at(0.0, 0.0, 0.0))], vec![turn, walk]);
    let compressed = compress(&model, 0, &CompressSettings { start: Some(1.0), ..rooted_at(0) }).unwrap();
    assert_near(compressed.root.at(1.0).0, [0.0, 0.0, 3.0], 1e-5);
    assert!(compressed.root.at(1.0).1.abs() < 1e-6);
    assert!(pose_at(&compressed, 0.5).joint(0).to_affine().abs_diff_eq(glam::Affine3A::IDENTITY, 1e-5));
}

#[test]
fn a_stepped_root_jumps_in_the_track_and_not_in_the_pose() {
    let keys = [(0.0, Vec3::ZERO), (0.37, Vec3::Z), (1.0, Vec3::Z * 3.0)];
    let model = model(&[("root", None, at(0.0, 0.0, 0.0))], vec![Track::translation(0, &keys).stepped()]);
    let compressed = compress(&model, 0, &rooted_at(0)).unwrap();
    for (time, z) in [(0.369, 0.0), (0.371, 1.0), (0.999, 1.0), (1.0, 3.0)] {
        assert_near(compressed.root.at(time).0, [0.0, 0.0, z], 0.0);
        assert_near(pose_at(&compressed, time).joint(0).translation, Vec3::ZERO, 0.0);
    }
}

/// A figure of 1.7 m whose hips are joint 0, or joint 1 under a root.
fn figure(with_root: bool, tracks: Vec<Track>) -> Model {
    let hips = usize::from(with_root);
    let joints = [
        ("base", None, at(0.0, 0.0, 0.0)),
        ("pelvis", with_root.then_some(0), at(0.0, 1.0, 0.0)),
        ("head", Some(hips), at(0.0, 0.7, 0.0)),
        ("left", Some(hips), at(0.1, -1.0, 0.0)),
        ("right", Some(hips), at(-0.1, -1.0, 0.0)),
    ];
    model(&joints[1 - hips..], tracks)
}

#[test]
fn the_default_joint_is_the_one_that_travels() {
    let hips = |joint, to| vec![glide(joint, [0.0, 1.0, 0.0], to)];
    let (sway, walk, fall) = ([0.05, 1.0, 0.0], [0.0, 1.0, 1.4], [0.0, 0.1, -0.9]);
    assert_eq!(root_joint(&figure(true, hips(1, sway)), 0), Some(0));
    assert_eq!(root_joint(&figure(true, vec![glide(0, [0.0; 3], [0.0, 0.0, 1.4])]), 0), Some(0));
    assert_eq!(root_joint(&figure(true, hips(1, walk)), 0), Some(1));
    assert_eq!(root_joint(&figure(false, hips(0, sway)), 0), None);
    assert_eq!(root_joint(&figure(false, hips(0, fall)), 0), None);

    let mut mixed = figure(false, hips(0, sway));
    mixed.clips.push(SourceClip::new("walk", hips(0, walk)).unwrap());
    assert_eq!([0, 1, 2].map(|clip| root_joint(&mixed, clip)), [None, Some(0), None]);
}

#[test]
fn the_swing_of_walking_hips_stays_in_the_pose_and_their_turn_does_not() {
    let joints = [("hips", None, at(0.0, 1.0, 0.0)), ("foot", Some(0), at(0.1, -1.0, 0.0))];
    let yaw_half_way = |yaws: [f32; 3]| {
        let keys: Vec<_> = [0.0, 0.5, 1.0].into_iter().zip(yaws.map(Quat::from_rotation_y)).collect();
        compress(&model(&joints, vec![Track::rotation(0, &keys)]), 0, &rooted_at(0)).unwrap().root.at(0.5).1
    };
    for (yaws, expected) in [([0.0, 0.2, 0.0], 0.0), ([0.0, 0.7, 1.0], 0.5), ([0.0, 1.5, 1.5], 1.5)] {
        assert!((yaw_half_way(yaws) - expected).abs() < 1e-4, "{yaws:?}");
    }
}

#[test]
fn hips_that_travel_under_a_control_that_stays_are_followed() {
    let joints = [
        ("control", None, at(0.0, 1.0, 0.0)),
        ("hips", Some(0), at(0.0, 0.0, 0.0)),
        ("foot", Some(1), at(0.1, -1.0, 0.0)),
    ];
    let model = model(&joints, vec![Track::translation(1, &[(0.0, Vec3::ZERO), (1.0, Vec3::Z)])]);
    assert_eq!(root_joint(&model, 0), Some(1));
}
