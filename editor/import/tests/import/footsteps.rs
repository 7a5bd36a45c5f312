use glam::Vec3;
use limber_import::{FootstepError, Model, Side, Track, detect_footsteps};

use crate::support::*;

/// A one-second walk in place at 1.2 m/s. The left foot lands at `left_lands` and the right half a
/// second later; each then slides back for 0.6 s and swings forward through the air.
fn walk(feet: [&str; 2], left_lands: f32) -> Model {
    let step = |joint: usize, lands: f32| {
        let key = |frame: usize| {
            let time = frame as f32 / 50.0;
            let since = (time - lands).rem_euclid(1.0);
            let swing = ((since - 0.6) / 0.4).max(0.0);
            let z = 0.36 - 1.2 * since.min(0.6) + 0.72 * swing;
            (time, Vec3::new(0.0, 0.6 * swing * (1.0 - swing) - 1.0, z))
        };
        Track::translation(joint, &(0..=50).map(key).collect::<Vec<_>>())
    };
    let down = at(0.0, -1.0, 0.0);
    let joints = [
        ("hips", None, at(0.0, 1.0, 0.0)),
        ("IK-foot.l", Some(0), down),
        (feet[0], Some(0), down),
        (feet[1], Some(0), down),
    ];
    model(&joints, vec![step(2, left_lands), step(3, left_lands + 0.5)])
}

#[track_caller]
fn assert_plants(model: &Model, looping: bool, expected: &[(Side, f32)]) {
    let found = detect_footsteps(model, 0, looping).unwrap();
    assert_eq!(found.plants.len(), expected.len(), "{found:?}");
    for (plant, &(side, time)) in found.plants.iter().zip(expected) {
        assert!(plant.side == side && (plant.time - time).abs() < 0.01, "{found:?}");
    }
    assert_near(found.ground_velocity, [0.0, 0.0, 1.2], 0.001);
}

#[test]
fn plants_and_ground_speed_are_found_on_common_rigs() {
    for feet in [
        ["foot.l", "foot.r"],
        ["DEF-foot.L", "DEF-foot.R"],
        ["mixamorig:LeftFoot", "mixamorig:RightFoot"],
        ["Bip01 L Foot", "Bip01 R Foot"],
        ["lfoot", "rfoot"],
        ["Ankle_L", "Ankle_R"],
    ] {
        assert_plants(&walk(feet, 0.2), true, &[(Side::Left, 0.2), (Side::Right, 0.7)]);
    }
}

#[test]
fn a_plant_on_the_seam_counts_once_in_a_loop_and_not_in_a_one_shot() {
    let model = walk(["foot_l", "foot_r"], 0.0);
    assert_plants(&model, true, &[(Side::Left, 0.0), (Side::Right, 0.5)]);
    assert_plants(&model, false, &[(Side::Right, 0.5)]);
}

#[test]
fn a_skeleton_without_feet_is_an_error() {
    assert_eq!(detect_footsteps(&walk(["foot.l", "wheel"], 0.0), 0, true), Err(FootstepError::NoFeet));
}
