//! The target warp and the orientation warp.

use glam::{Quat, Vec3};
use limber_import::Track;
use limber_runtime::{RootMotion, Target, Value};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions};

use super::{Game, RIGS, Rig, degrees};

/// A state that is blended into while the warp's event has already begun.
fn leaper(rig: &'static Rig, node: &str) -> Game {
    let script = format!(
        "Target t\n Float angle\n Trigger go\n markup LEAP looping: false, events: [(id: 'warp', time: 0.1, length: 0.25), (id: 'warp', time: 0.5, length: 0.4)]
         state m Idle pose: @IDLE\n state m Leap pose: {node}\n way Idle Leap condition: $go, length: 0.2"
    );
    rig.play(&script).elsewhere()
}

#[test]
fn a_target_warp_ends_within_a_centimetre_and_a_degree_at_any_frame_rate() {
    for rig in RIGS.iter() {
        let (mut miss, mut off) = (0.0f32, 0.0f32);
        for rate in [30, 60, 144] {
            for (at, yaw, in_world) in [
                ([0.0, 0.0, 2.0], 0.0f32, true),
                ([2.2, 0.5, 3.9], 30.0, true),
                ([-1.0, 0.0, 2.5], -100.0, false),
            ] {
                let mut game = leaper(rig, "<TargetWarp(pose: @LEAP, target: $t, max_shift: 9)>");
                let (at, turn) = (Vec3::from(at), Quat::from_rotation_y(yaw.to_radians()));
                let (end, facing) =
                    (game.world.transform_point3(at), Quat::from_affine3a(&game.world) * turn);
                let target = if in_world { Target::World(end, facing) } else { Target::Character(at, turn) };
                game.set("t", Value::Target(target)).switch("go", true);
                for _ in 0..3 * rate {
                    game.step(1.0 / rate as f32);
                }
                miss = miss.max(end.distance(game.world.translation.into()));
                off = off.max(degrees(game.world.transform_vector3(Vec3::Z), facing * Vec3::Z));
            }
        }
        println!("{}: a target warp misses by at most {:.3} mm and {off:.4}°", rig.name, miss * 1000.0);
        assert!(miss < 0.01 && off < 1.0, "{}: {miss} m, {off}°", rig.name);
    }
}

/// A clip that walks 4 m ahead in 2 s, and can be bent in its middle second.
fn walker(node: &str) -> Player {
    let script = format!(
        "Target t\n Float angle\n markup A events: [(id: 'warp', time: 0.5, length: 1), (id: 'turn', time: 0.5, length: 1)]\n result {node}"
    );
    let walk = Track::translation(Sketch::ROOT, &[(0.0, Vec3::ZERO), (2.0, Vec3::Z * 4.0)]);
    Player::new(Sketch::with_clips(&script, [("A", vec![walk])]).graph("default"))
}

/// Moves on by half a second, and returns that motion.
fn half_second(it: &mut Player, place: &mut RootMotion) -> RootMotion {
    (0..25).fold(RootMotion::NONE, |sum, _| {
        it.set_world_transform(place.to_affine()).unwrap();
        *place = place.then(it.step(0.02).root_motion());
        sum.then(it.root_motion())
    })
}

/// X, Y, Z and the yaw in hundreds of degrees, at the clip's end.
fn end_of(node: &str, target: Target) -> [f32; 4] {
    let (mut it, mut place) = (walker(node), RootMotion::NONE);
    it.put("t", Value::Target(target));
    for _ in 0..4 {
        half_second(&mut it, &mut place);
    }
    place.translation().extend(place.yaw().to_degrees() / 100.0).to_array()
}

#[test]
fn only_the_time_inside_the_event_is_bent() {
    let (mut it, mut place) = (walker("<TargetWarp(pose: @A, target: $t)>"), RootMotion::NONE);
    it.put("t", Value::Target(Target::at(Vec3::new(1.0, 0.0, 6.0))));
    let halves = [(); 4].map(|()| half_second(&mut it, &mut place).translation());
    assert_all_near(halves.map(|half| half.z), &[1.0, 2.0, 2.0, 1.0]);
    assert_all_near(halves.map(|half| half.x), &[0.0, 0.5, 0.5, 0.0]);
}

#[test]
fn limits_weight_and_settings_decide_where_it_ends() {
    let turned =
        |x, y, z, yaw: f32| Target::World(Vec3::new(x, y, z), Quat::from_rotation_y(yaw.to_radians()));
    for (fields, target, expected) in [
        ("", Target::Unset, [0.0, 0.0, 4.0, 0.0]),
        ("", Target::Joint(1, Vec3::X, Quat::IDENTITY), [0.0, 0.0, 4.0, 0.0]),
        ("max_shift: 1.5", turned(0.0, 0.0, 9.0, 0.0), [0.0, 0.0, 5.5, 0.0]),
        ("max_turn: 20", turned(1.0, 0.0, 4.0, 90.0), [1.0, 0.0, 4.0, 0.2]),
        ("weight: 0.5", turned(2.0, 1.0, 2.0, 0.0), [1.0, 0.5, 3.0, 0.0]),
        ("match_height: false", turned(0.0, 1.0, 3.0, 0.0), [0.0, 0.0, 3.0, 0.0]),
        ("facing: AlongTheWay", turned(3.0, 0.0, 3.0, -90.0), [3.0, 0.0, 3.0, 0.45]),
        ("facing: AsClip", turned(2.0, 0.0, 3.0, -90.0), [2.0, 0.0, 3.0, 0.0]),
        ("arrive: EventEnd", turned(1.0, 0.0, 2.0, 90.0), [2.0, 0.0, 2.0, 0.9]),
    ] {
        assert_all_near(end_of(&format!("<TargetWarp(pose: @A, target: $t, {fields})>"), target), &expected);
    }
}

#[test]
fn a_target_that_moves_is_still_met_and_the_drawn_path_ends_on_it() {
    let (mut it, mut place) =
        (walker("<TargetWarp(pose: <SpeedScale(pose: @A)>, target: $t)>"), RootMotion::NONE);
    for target in [
        Vec3::new(2.0, 0.0, 3.0),
        Vec3::new(1.0, 0.0, 5.0),
        Vec3::new(-1.0, 0.0, 4.0),
        Vec3::new(-1.0, 0.0, 4.0),
    ] {
        it.put("t", Value::Target(Target::World(target, Quat::from_rotation_y(0.5))));
        half_second(&mut it, &mut place);
        let drawn = place.to_affine().transform_point3(*it.warp_paths()[0].warped.last().unwrap());
        assert_all_near(drawn.to_array(), &target.to_array());
    }
}

#[test]
fn an_orientation_warp_leaves_in_the_direction_asked() {
    for angle in [0.0f32, 35.0, -90.0, 180.0, -180.0] {
        let (mut it, mut place) = (walker("<OrientationWarp(pose: @A, angle: $angle)>"), RootMotion::NONE);
        it.float("angle", angle);
        let turns = [(); 4].map(|()| half_second(&mut it, &mut place).yaw() / std::f32::consts::PI);
        assert_all_near(turns, &[0.0, angle / 360.0, angle / 360.0, 0.0]);
    }
    let [x, _, z, yaw] =
        end_of("<OrientationWarp(pose: @A, target: $t)>", Target::at(Vec3::new(20.0, 0.0, 0.0)));
    assert!(
        degrees(Vec3::new(20.0 - x, 0.0, -z), Quat::from_rotation_y((yaw * 100.0).to_radians()) * Vec3::Z)
            < 0.5
    );
    assert_all_near(
        end_of("<OrientationWarp(pose: @A, target: $t, angle: 90)>", Target::Unset),
        &[0.0, 0.0, 4.0, 0.0],
    );
}

#[test]
fn an_orientation_warp_turns_real_clips_through_a_blend() {
    for rig in RIGS.iter() {
        let node = "<OrientationWarp(pose: @LEAP, angle: $angle, event: 'warp')>";
        let leaves = |angle: f32| {
            let mut game = leaper(rig, node);
            game.float("angle", angle).switch("go", true).play(180).world.transform_vector3(Vec3::Z)
        };
        assert!(
            degrees(Quat::from_rotation_y(130f32.to_radians()) * leaves(0.0), leaves(130.0)) < 0.1,
            "{}",
            rig.name
        );
    }
}

#[test]
fn a_warp_over_a_clip_without_its_event_is_pointed_out() {
    let problems =
        Sketch::new("clip A 0 1 1\n result <OrientationWarp(pose: @A, event: 'pivot')>").build().problems;
    assert_mentions(&problems[0].message, &["ranged event `pivot`", "Clips panel"]);
}
