//! The look-at.

use glam::{Quat, Vec3};
use limber_runtime::{Backend, Detail};
use limber_testing::assert_mentions;

use super::{DT, Game, RIGS, Rig, degrees, most_turned};

fn node(pose: &str, target: &str, fields: &str) -> String {
    let spine = "[(joint: 'CHEST', share: 0.3), (joint: 'SPINE', share: 0.2)]";
    format!("<LookAt(pose: {pose}, target: ${target}, head: 'HEAD', spine: {spine}, {fields})>")
}

fn looker(rig: &'static Rig, pose: &str, fields: &str) -> Game {
    let mut game = rig.play(&format!("Target t\n result {}", node(pose, "t", fields))).elsewhere();
    game.step(0.3);
    game
}

/// Turns a direction about the animated head's own axes: to the left, and up.
fn from_gaze(game: &Game, yaw: f32, pitch: f32) -> Vec3 {
    let gaze = game.placed("HEAD") * game.rig.at_rest("HEAD").inverse();
    let way = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z;
    gaze.transform_vector3(way).normalize()
}

#[test]
fn inside_its_limits_it_is_within_half_a_degree() {
    for rig in RIGS.iter() {
        let mut worst = 0.0f32;
        for (pose, eye) in [("@IDLE", Vec3::ZERO), ("@RUN", Vec3::new(0.0, 0.1, 0.08))] {
            let fields = format!("eye: ({}, {}, {})", eye.x, eye.y, eye.z);
            let (animated, mut game) = (looker(rig, pose, &fields), looker(rig, pose, &fields));
            let eye_of = |game: &Game| {
                let rest = rig.at_rest("HEAD");
                game.placed("HEAD").transform_point3(rest.inverse().transform_vector3(eye))
            };
            let angles =
                [(0, 0), (55, 0), (-55, 0), (0, 30), (0, -35), (30, 20), (-30, -25)].map(|it| (it, 1.2));
            let far = [(78, 0), (-78, 0), (0, 48), (0, -58), (45, 30), (-45, -35)].map(|it| (it, 30.0));
            for ((yaw, pitch), distance) in angles.into_iter().chain(far) {
                let target = eye_of(&animated) + from_gaze(&animated, yaw as f32, pitch as f32) * distance;
                game.aim("t", target).step(0.0);
                worst = worst.max(degrees(game.facing("HEAD"), target - eye_of(&game)));
            }
        }
        println!("{}: look-at misses by at most {worst:.4}°", rig.name);
        assert!(worst < 0.5, "{}: {worst}", rig.name);
    }
}

#[test]
fn a_world_target_is_seen_in_the_same_frame_at_six_metres_a_second() {
    for rig in RIGS.iter() {
        let mut game = looker(rig, "<RootMotion(pose: @RUN, speed: 6)>", "");
        for _ in 0..60 {
            let target = game.at("HEAD") + game.world.transform_vector3(Vec3::new(1.0, -0.2, 1.3));
            game.aim("t", target).step(DT);
            assert!(degrees(game.facing("HEAD"), target - game.at("HEAD")) < 0.5, "{}", rig.name);
        }
    }
}

#[test]
fn the_turn_stops_at_the_limits_and_is_shared_out_and_weighted() {
    for rig in RIGS.iter() {
        let animated = looker(rig, "@IDLE", "");
        let turned = |fields: &str, yaw: f32, pitch: f32, word: &str| {
            let mut game = looker(rig, "@IDLE", fields);
            game.aim("t", animated.at("HEAD") + from_gaze(&animated, yaw, pitch) * 1e4).step(0.0);
            Quat::from_affine3a(&(game.placed(word) * animated.placed(word).inverse()))
                .normalize()
                .angle_between(Quat::IDENTITY)
                .to_degrees()
        };
        for (angle, expected) in [
            (turned("max_sideways: 40", 70.0, 0.0, "HEAD"), 40.0),
            (turned("max_up: 20", 0.0, 60.0, "HEAD"), 20.0),
            (turned("max_down: 30", 0.0, -60.0, "HEAD"), 30.0),
            (turned("", 60.0, 0.0, "SPINE"), 12.0),
            (turned("", 60.0, 0.0, "CHEST"), 30.0),
            (turned("weight: 0.25", 60.0, 0.0, "HEAD"), 15.0),
        ] {
            assert!((angle - expected).abs() < 0.1, "{}: {angle} is not {expected}", rig.name);
        }
    }
}

#[test]
fn a_target_behind_overhead_or_in_the_head_causes_no_flip() {
    for rig in RIGS.iter() {
        let (animated, mut game) = (looker(rig, "@IDLE", ""), looker(rig, "@IDLE", "max_sideways: 120"));
        let (head, shoulder) = (game.at("HEAD"), game.at("SHOULDER"));
        let ring = |yaw: f32, pitch: f32, distance: f32| -> Vec<Vec3> {
            (0..=1440)
                .map(|step| step as f32 / 4.0)
                .map(|angle| head + from_gaze(&animated, yaw * angle, pitch * angle) * distance)
                .collect()
        };
        let line = |through: Vec3, way: Vec3| {
            (-600..=600).map(|step| through + way * 0.0005 * step as f32).collect::<Vec<_>>()
        };
        let mut worst = 0.0f32;
        let (ahead, left) = (from_gaze(&animated, 0.0, 0.0), from_gaze(&animated, 90.0, 0.0));
        for path in [
            ring(1.0, 0.0, 2.0),
            ring(0.0, 1.0, 2.0),
            ring(1.0, 1.0, 1e20),
            line(head, ahead),
            line(head, left),
            line(shoulder, ahead),
        ] {
            let mut before = game.aim("t", path[0]).step(0.0).pose.clone();
            for point in path {
                worst = worst.max(most_turned(&game.aim("t", point).step(0.0).pose, &before));
                before.copy_from(&game.pose);
            }
        }
        println!("{}: no joint turns more than {worst:.2}° in a step", rig.name);
        assert!(worst < 5.0, "{}: {worst}", rig.name);
    }
}

#[test]
fn a_transition_between_two_looks_is_the_blend_of_the_two_solved_poses() {
    for rig in RIGS.iter() {
        let targets = [Vec3::new(2.0, 2.0, 1.0), Vec3::new(-3.0, 0.5, 2.0)];
        let mut game = rig.play(&format!(
            "Target a\n Target b\n Bool go\n state m A pose: {}\n state m B pose: {}\n way A B condition: $go, length: 1",
            node("@IDLE", "a", ""),
            node("@WALK", "b", "")
        ));
        game.aim("a", targets[0]).aim("b", targets[1]).switch("go", true).step(0.0).step(0.3);
        let [mut blend, other] = [("@IDLE", targets[0]), ("@WALK", targets[1])].map(|(pose, target)| {
            let in_place = format!("<RootMotion(pose: {pose}, speed_scale: 0, turn_scale: 0)>");
            let mut solo = rig.play(&format!("Target t\n result {}", node(&in_place, "t", "")));
            solo.world = game.world;
            solo.aim("t", target).step(0.3).pose.clone()
        });
        assert!(most_turned(&blend, &other) > 20.0);
        for (joint, b) in other.iter().enumerate() {
            let a = blend.joint(joint);
            let (rotation, translation) =
                (a.rotation.lerp(b.rotation, 0.3), a.translation.lerp(b.translation, 0.3));
            blend.set_joint(joint, limber_runtime::Transform { rotation, translation, ..a });
        }
        println!(
            "{}: the transition is within {:.5}° of the blend",
            rig.name,
            most_turned(&game.pose, &blend)
        );
        assert!(most_turned(&game.pose, &blend) < 0.01, "{}", rig.name);
    }
}

#[test]
fn every_back_end_solves_to_the_same_bits_and_low_detail_not_at_all() {
    let rig = &RIGS[0];
    let pose = |backend, detail| {
        let mut game = Game { detail, ..looker(rig, "@RUN", "") };
        game.scratch = limber_runtime::Scratch::with_backend(&rig.model.skeleton, backend);
        game.aim("t", Vec3::ONE).step(0.0).pose.clone()
    };
    assert!(
        Backend::available()
            .all(|backend| pose(backend, Detail::Full) == pose(Backend::best(), Detail::Full))
    );
    assert_eq!(pose(Backend::best(), Detail::NoIk), looker(rig, "@RUN", "").pose);
}

#[test]
fn a_chain_that_cannot_look_is_an_error() {
    for (fields, words) in [
        ("spine: [(joint: 'thigh_l')]", "`thigh_l` does not lead to `head`"),
        ("spine: [(joint: 'neck', share: 0.6), (joint: 'chest', share: 0.6)]", "more than 1"),
    ] {
        let script = format!("Target t\n result <LookAt(pose: @idle, target: $t, head: 'head', {fields})>");
        assert_mentions(&RIGS[0].sketch(&script).build().problems[0].message, &[words]);
    }
}
