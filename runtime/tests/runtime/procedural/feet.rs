//! Foot placement.

use glam::{Quat, Vec3};
use limber_runtime::Value;

use super::{DT, Game, RIGS, Rig, degrees};

fn stander(rig: &'static Rig, fields: &str) -> Game {
    let feet = "[(joint: 'LEFT_FOOT', height: $left, normal: $slope), (joint: 'RIGHT_FOOT', height: $right)]";
    let node =
        format!("<FootPlacement(pose: <Pose(slot: 'slot-IDLE')>, hips: 'HIPS', feet: {feet}, {fields})>");
    rig.play(&format!("Float left\n Float right\n Vector slope\n slot IDLE\n result {node}")).elsewhere()
}

#[test]
fn each_foot_stands_on_its_ground_and_the_hips_follow_the_lowest() {
    for rig in RIGS.iter() {
        let mut flat = stander(rig, "");
        flat.step(DT);
        for (left, right, expected) in [
            (0.1, -0.05, [0.1, -0.05, -0.05]),
            (0.02, 0.12, [0.02, 0.12, 0.02]),
            (-9.0, 0.0, [-0.15, 0.0, -0.15]),
        ] {
            let mut game = stander(rig, "max_step: 0.15");
            game.float("left", left).float("right", right).step(DT);
            for (word, rise) in ["LEFT_FOOT", "RIGHT_FOOT", "HIPS"].into_iter().zip(expected) {
                assert!(
                    game.at(word).distance(flat.at(word) + Vec3::Y * rise) < 0.001,
                    "{} {word}",
                    rig.name
                );
                assert!(degrees(game.facing(word), flat.facing(word)) < 0.1);
            }
        }
    }
}

#[test]
fn a_foot_tilts_to_its_slope_up_to_the_limit() {
    for rig in RIGS.iter() {
        let mut flat = stander(rig, "");
        flat.step(DT);
        for (slope, tilt) in [(20.0f32, 20.0f32), (-70.0, -35.0)] {
            let mut game = stander(rig, "space: World");
            game.set("slope", Value::Vector(Quat::from_rotation_x(slope.to_radians()) * Vec3::Y * 3.0))
                .step(DT);
            let expected = Quat::from_rotation_x(tilt.to_radians()) * flat.facing("LEFT_FOOT");
            assert!(degrees(game.facing("LEFT_FOOT"), expected) < 0.1, "{}", rig.name);
        }
    }
}

#[test]
fn world_heights_count_from_where_the_character_ends_up_and_changes_are_smoothed() {
    let (mut flat, mut game) = (stander(&RIGS[0], ""), stander(&RIGS[0], "space: World, smoothing: 0.5"));
    let floor = flat.step(DT).at("LEFT_FOOT").y;
    game.world.translation.y = 5.0;
    assert!(
        (game.float("left", 5.0).float("right", 5.0).step(DT).at("LEFT_FOOT").y - floor - 5.0).abs() < 0.001
    );
    assert!((game.float("left", 5.2).play(30).at("LEFT_FOOT").y - floor - 5.19).abs() < 0.001);
}
