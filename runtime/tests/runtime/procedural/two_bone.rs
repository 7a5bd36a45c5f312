//! Two-bone IK, and the joint offset.

use glam::{Affine3A, Quat, Vec3};
use limber_runtime::{Detail, Skeleton, Target, Transform, Value};
use limber_testing::{Sketch, assert_mentions};

use super::{DT, Game, RIGS, Rig, degrees, directions, furthest, most_turned};

/// The arm of a character that plays `pose`, or for an empty text stands in its rest pose.
fn arm(rig: &'static Rig, pose: &str, fields: &str) -> Game {
    let pose = if pose.is_empty() { "<PoseSlot(name: 'rest')>" } else { pose };
    let script = format!(
        "Target t\n Target pole\n result <TwoBoneIk(pose: {pose}, target: $t, pole: $pole, end: 'HAND', {fields})>"
    );
    let mut game = rig.play(&script).elsewhere();
    if let Ok(slot) = game.instance.graph().pose_slot("rest") {
        game.instance.supply_pose(slot, rig.model.skeleton.rest_pose(), Default::default()).unwrap();
    }
    game.step(0.3);
    game
}

fn bones(game: &Game) -> [f32; 2] {
    [game.at("SHOULDER").distance(game.at("ELBOW")), game.at("ELBOW").distance(game.at("HAND"))]
}

#[test]
fn the_end_is_within_a_millimetre_of_any_reachable_target() {
    for rig in RIGS.iter() {
        let mut worst = 0.0f32;
        for (pose, with_pole, max_bend) in
            [("@IDLE", false, 170.0f32), ("@IDLE", false, 180.0), ("@RUN", true, 180.0), ("", false, 180.0)]
        {
            let mut game = arm(rig, pose, &format!("max_bend: {max_bend}"));
            let (shoulder, [a, b]) = (game.at("SHOULDER"), bones(&game));
            let nearest = ((a - b).powi(2) + 2.0 * a * b * (1.0 + max_bend.to_radians().cos())).sqrt();
            if with_pole {
                game.aim("pole", shoulder + Vec3::new(0.3, -1.0, 0.2));
            }
            for direction in directions(150) {
                for share in [0.0, 0.02, 0.3, 0.7, 0.98, 1.0] {
                    let target = shoulder + direction * (nearest + share * (a + b - nearest));
                    worst = worst.max(game.aim("t", target).step(0.0).at("HAND").distance(target));
                    assert!((bones(&game)[0] - a).abs() + (bones(&game)[1] - b).abs() < 1e-5);
                }
            }
        }
        println!("{}: two-bone IK misses by at most {:.4} mm", rig.name, worst * 1000.0);
        assert!(worst < 0.001, "{}: {worst}", rig.name);
    }
}

#[test]
fn a_world_target_is_hit_in_the_same_frame_at_six_metres_a_second() {
    for rig in RIGS.iter() {
        let script = "<RootMotion(pose: @RUN, speed: 6)>";
        let (mut game, mut free) = (arm(rig, script, ""), arm(rig, script, ""));
        let (start, mut worst) = (game.world.translation, 0.0f32);
        for _ in 0..60 {
            // The game knows where the shoulder will be only from a second character.
            let target = free.step(DT).at("SHOULDER") + Vec3::new(0.1, -0.15, 0.2);
            worst = worst.max(game.aim("t", target).step(DT).at("HAND").distance(target));
        }
        println!("{}: at 6 m/s it misses by at most {:.4} mm", rig.name, worst * 1000.0);
        assert!(
            worst < 0.001 && (game.world.translation.distance(start) - 6.0).abs() < 0.05,
            "{}: {worst}",
            rig.name
        );
    }
}

#[test]
fn out_of_reach_the_limb_points_at_the_target() {
    for rig in RIGS.iter() {
        let mut game = arm(rig, "@IDLE", "");
        let (shoulder, [a, b]) = (game.at("SHOULDER"), bones(&game));
        for (direction, distance) in directions(40).zip([2.0, 1e3, 1e12, 1e30].into_iter().cycle()) {
            let hand = game.aim("t", shoulder + direction * distance).step(0.0).at("HAND");
            assert!(
                hand.distance(shoulder + direction * (a + b)) < 0.001,
                "{}: {direction} {distance}",
                rig.name
            );
        }
    }
}

/// A flip is a turn of tens of degrees between two targets that lie side by side.
#[test]
fn a_target_that_passes_the_shoulder_or_behind_causes_no_flip() {
    for rig in RIGS.iter() {
        let mut worst = 0.0f32;
        for pose in ["@IDLE", "@RUN", ""] {
            let mut game = arm(rig, pose, "");
            let (shoulder, turn) = (game.at("SHOULDER"), Quat::from_affine3a(&game.world));
            let line =
                |way: Vec3| (-750..=750).map(move |step| way * 0.0002 * step as f32).collect::<Vec<_>>();
            let ring = |axis: Vec3, radius: f32| {
                let turned = |degrees: i16| Quat::from_axis_angle(axis, f32::from(degrees).to_radians());
                (-70..=70).map(|step| turned(step) * Vec3::NEG_Z * radius).collect::<Vec<_>>()
            };
            for path in
                [line(Vec3::Z), line(Vec3::Y), ring(Vec3::Y, 0.3), ring(Vec3::X, 0.3), ring(Vec3::Y, 50.0)]
            {
                let mut before = game.aim("t", shoulder + turn * path[0]).step(0.0).pose.clone();
                for point in path {
                    worst = worst
                        .max(most_turned(&game.aim("t", shoulder + turn * point).step(0.0).pose, &before));
                    before.copy_from(&game.pose);
                }
            }
        }
        println!("{}: no joint turns more than {worst:.2}° in a step", rig.name);
        assert!(worst < 5.0, "{}: {worst}", rig.name);
    }
}

#[test]
fn a_straight_arm_bends_its_elbow_back_and_a_straight_leg_its_knee_forward() {
    for rig in RIGS.iter() {
        for (end, middle, way) in [("HAND", "ELBOW", -1.0), ("LEFT_FOOT", "KNEE", 1.0)] {
            let mut game = rig.play(&format!(
                "Target t\n result <TwoBoneIk(pose: <PoseSlot(name: 'rest')>, target: $t, end: '{end}')>"
            ));
            let slot = game.instance.graph().pose_slot("rest").unwrap();
            game.instance.supply_pose(slot, rig.model.skeleton.rest_pose(), Default::default()).unwrap();
            let (tip, bend) = (game.at(end), game.at(middle));
            game.aim("t", tip.lerp(bend, 0.5)).step(0.0);
            assert!((game.at(middle).z - bend.z) * way > 0.05, "{} {middle}", rig.name);
        }
    }
}

#[test]
fn the_elbow_points_to_the_pole_and_the_hand_takes_the_targets_rotation() {
    for rig in RIGS.iter() {
        let mut game = arm(rig, "@IDLE", "rotation: AsTarget");
        let (shoulder, reach, turn) = (game.at("SHOULDER"), Vec3::X * 0.3, Quat::from_rotation_z(1.0));
        game.set("t", Value::Target(Target::World(shoulder + reach, turn)));
        for side in [Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::new(0.0, 0.6, -0.8)] {
            game.aim("pole", shoulder + reach + side).step(0.0);
            assert!(degrees((game.at("ELBOW") - shoulder).with_x(0.0), side) < 0.1, "{}", rig.name);
            assert!(
                degrees(game.placed("HAND").transform_vector3(Vec3::X), turn * Vec3::X) < 0.1,
                "{}",
                rig.name
            );
        }
    }
}

#[test]
fn a_target_where_the_hand_already_is_changes_nothing() {
    for rig in RIGS.iter() {
        let mut game = arm(rig, "@RUN", "");
        let (before, hand) = (game.pose.clone(), game.at("HAND"));
        assert!(most_turned(&game.aim("t", hand).step(0.0).pose, &before) < 0.05, "{}", rig.name);
    }
}

#[test]
fn without_a_target_a_weight_or_the_detail_the_animated_pose_passes_through() {
    for rig in RIGS.iter() {
        let animated = rig.play("result @RUN").elsewhere().step(0.3).pose.clone();
        assert_eq!(arm(rig, "@RUN", "").pose, animated);
        assert_eq!(arm(rig, "@RUN", "weight: 0").aim("t", Vec3::ONE).step(0.0).pose, animated);
        for (detail, passes) in [(Detail::NoIk, true), (Detail::NoPhysics, false), (Detail::Full, false)] {
            let mut game = Game { detail, ..arm(rig, "@RUN", "") };
            assert_eq!(game.aim("t", Vec3::ONE).step(0.0).pose == animated, passes);
        }
    }
}

#[test]
fn a_limb_under_a_mirrored_and_scaled_joint_reaches_too() {
    let at = |translation| Transform { translation, ..Transform::IDENTITY };
    let top = Transform {
        scale: Vec3::new(-0.01, 0.01, 0.01),
        rotation: Quat::from_rotation_x(1.0),
        ..at(Vec3::Y)
    };
    let joints = [("top", top), ("a", at(Vec3::ZERO)), ("b", at(Vec3::X * 30.0)), ("c", at(Vec3::X * 40.0))];
    let skeleton =
        Skeleton::new((0usize..).zip(joints).map(|(at, (name, rest))| (name, at.checked_sub(1), rest)))
            .unwrap();
    let model = limber_import::Model::new(skeleton.clone(), Vec::new()).unwrap();
    let sketch = Sketch::on(
        &model,
        "Target t\n result <TwoBoneIk(pose: <PoseSlot(name: 'p')>, target: $t, end: 'c')>",
    );
    let mut it = limber_testing::Player::new(sketch.graph("default"));
    let slot = it.graph().pose_slot("p").unwrap();
    it.supply_pose(slot, skeleton.rest_pose(), Default::default()).unwrap();
    for target in directions(20).map(|direction| Vec3::Y + direction * 0.5) {
        it.put("t", Value::Target(Target::at(target))).step(0.0);
        let end: Affine3A =
            it.instance.pose(&mut it.scratch, Detail::Full).unwrap().model_transform(&skeleton, 3);
        assert!(target.distance(end.translation.into()) < 1e-4);
    }
}

#[test]
fn an_offset_moves_and_turns_a_joint_with_or_without_its_children() {
    for rig in RIGS.iter() {
        let mut plain = rig.play("result @IDLE");
        let (chest, head) = (plain.step(0.0).at("CHEST"), plain.at("HEAD"));
        let offset = |fields: &str| {
            let mut game = rig.play(&format!("result <JointOffset(pose: @IDLE, joint: 'CHEST', shift: (0.1, 0.2, 0.3), turn: (0, 90, 0), {fields})>"));
            game.step(0.0);
            game
        };
        for (weight, shift) in [(1.0, Vec3::new(0.1, 0.2, 0.3)), (0.5, Vec3::new(0.05, 0.1, 0.15))] {
            let turned = Quat::from_rotation_y((90.0f32 * weight).to_radians()) * (head - chest);
            assert!(offset(&format!("weight: {weight}")).at("HEAD").distance(chest + shift + turned) < 1e-4);
        }
        let (alone, mut expected) = (offset("with_children: false"), plain.points());
        expected[rig.joint("CHEST")] += Vec3::new(0.1, 0.2, 0.3);
        assert!(furthest(&alone.points(), &expected) < 1e-4, "{}", rig.name);
        let along =
            plain.placed("CHEST").transform_vector3(Vec3::new(0.1, 0.2, 0.3)).normalize() * 0.14f32.sqrt();
        assert!(offset("own_axes: true").at("CHEST").distance(chest + along) < 1e-4);
    }
}

#[test]
fn joints_that_make_no_limb_are_errors() {
    for (fields, words) in [
        ("end: 'hips'", "not the end of two bones"),
        ("end: 'hand_r', middle: 'shin_l'", "not the end of two bones"),
        ("end: 'paw'", "no joint `paw`"),
        ("", "End is empty"),
    ] {
        let script = format!("Target t\n result <TwoBoneIk(pose: @idle, target: $t, {fields})>");
        assert_mentions(&RIGS[0].sketch(&script).build().problems[0].message, &[words]);
    }
}
