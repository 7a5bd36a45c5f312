//! Generated ragdolls in a rapier world.

use glam::Vec3;
use limber_runtime::{Detail, Transform};

use super::{DT, Game, RIGS, Rig, furthest, most_turned};

const WALK: &str = "<RootMotion(pose: @WALK, speed: 1.2)>";
const STILL: &str = "<Pose(slot: 'slot-IDLE')>";

fn whole(pose: &str, fields: &str) -> String {
    format!("<PoweredRagdoll(pose: {pose}, ragdoll: 'whole', {fields})>")
}

fn play(rig: &'static Rig, script: &str) -> Game {
    rig.play(&format!("Ragdoll whole\n Ragdoll upper\n slot IDLE\n {script}")).elsewhere()
}

/// How far apart the two sides of the widest ball joint are.
fn widest_gap(game: &Game) -> f32 {
    let world = &game.physics.world;
    let balls =
        world.impulse_joints().map(|(_, joint)| joint).filter(|joint| !joint.data.locked_axes.is_empty());
    let gap = |joint: &limber_rapier::rapier3d::prelude::ImpulseJoint| {
        let sides =
            [(joint.body1(), joint.data.local_anchor1()), (joint.body2(), joint.data.local_anchor2())];
        let [a, b] = sides.map(|(body, anchor)| world.bodies[body].position() * anchor);
        a.distance(b)
    };
    balls.map(gap).reduce(f32::max).unwrap()
}

#[test]
fn at_full_strength_a_ragdoll_follows_a_walk_within_five_centimetres() {
    for rig in RIGS.iter() {
        for rate in [30, 60, 144] {
            let mut game = play(rig, &format!("result {}", whole(WALK, "strength: 1")));
            let mut animated = play(rig, &format!("result {WALK}"));
            let dt = 1.0 / rate as f32;
            let worst = (0..4 * rate)
                .map(|_| furthest(&game.step(dt).points(), &animated.step(dt).points()))
                .fold(0.0, f32::max);
            println!(
                "{} at {rate} Hz: {} bodies follow within {:.1} mm",
                rig.name,
                game.physics.ragdoll_bodies().count(),
                worst * 1000.0
            );
            assert!(worst < 0.05 && worst > 1e-4, "{}: {worst}", rig.name);
        }
    }
}

#[test]
fn at_zero_strength_it_falls_and_rests_whole_above_the_ground() {
    for rig in RIGS.iter() {
        let running = "<Pose(slot: 'slot-RUN', time: 0.3)>";
        for (pose, impulse) in [(STILL, "(0, 0, 0)"), (STILL, "(0, 0, -80)"), (running, "(90, 0, 30)")] {
            let mut game = play(
                rig,
                &format!("slot RUN\n result {}", whole(pose, &format!("strength: 0, impulse: {impulse}"))),
            );
            let standing = game.step(DT).at("HEAD").y;
            let gap = (0..480).map(|_| widest_gap(game.step(DT))).fold(0.0, f32::max);
            let resting = game.points();
            let jitter = (0..120).map(|_| furthest(&game.step(DT).points(), &resting)).fold(0.0, f32::max);
            let world = &game.physics.world;
            let colliders =
                game.physics.ragdoll_bodies().map(|body| &world.colliders[world.bodies[body].colliders()[0]]);
            let lowest = colliders.map(|collider| collider.compute_aabb().mins.y).fold(f32::MAX, f32::min);
            let lowest_joint = ["HIPS", "CHEST", "HEAD", "HAND", "KNEE", "LEFT_FOOT"]
                .map(|word| game.at(word).y)
                .into_iter()
                .fold(f32::MAX, f32::min);
            println!(
                "{} {impulse}: head at {:.2} m, lowest capsule {:.1} mm, lowest joint {:.0} mm, jitter {:.3} mm, widest gap {:.1} mm and then {:.1}",
                rig.name,
                game.at("HEAD").y,
                lowest * 1e3,
                lowest_joint * 1e3,
                jitter * 1e3,
                gap * 1e3,
                widest_gap(&game) * 1e3
            );
            assert!(game.at("HEAD").y < 0.55 * standing, "{}", rig.name);
            assert!(lowest.abs() < 0.01 && lowest_joint > 0.0 && jitter < 0.001, "{}", rig.name);
            assert!(gap < 0.02 && widest_gap(&game) < 0.005, "{}", rig.name);
        }
    }
}

#[test]
fn an_upper_body_ragdoll_gives_way_to_a_push_and_recovers_while_the_legs_are_animated() {
    for rig in RIGS.iter() {
        let node = format!(
            "<PoweredRagdoll(pose: {WALK}, ragdoll: 'upper', strength: 0.3, impulse: (0, 0, -60), push: $hit)>"
        );
        let mut game = play(rig, &format!("Trigger hit\n result {node}"));
        let mut animated = play(rig, &format!("result {WALK}"));
        let mut behind = |game: &mut Game, frames: usize| {
            let mut frame = || {
                assert!(game.step(DT).at("LEFT_FOOT").distance(animated.step(DT).at("LEFT_FOOT")) < 1e-5);
                (animated.at("HEAD") - game.at("HEAD")).dot(game.world.transform_vector3(Vec3::Z))
            };
            (0..frames).map(|_| frame()).fold(0.0, f32::max)
        };
        behind(&mut game, 60);
        let (calm, struck) = (behind(&mut game, 60), behind(game.switch("hit", true), 90));
        let after = behind(&mut game, 60);
        println!("{}: the head is {calm:.3} m behind, {struck:.3} when hit, and {after:.3} after", rig.name);
        assert!(struck > calm + 0.03 && after < calm + 0.01, "{}", rig.name);
    }
}

#[test]
fn ik_after_a_ragdoll_reaches_from_where_the_bodies_are() {
    for rig in RIGS.iter() {
        let mut game = play(
            rig,
            &format!(
                "Target t\n result <TwoBoneIk(pose: {}, target: $t, end: 'HAND')>",
                whole(STILL, "strength: 0")
            ),
        );
        let mut limp = play(rig, &format!("result {}", whole(STILL, "strength: 0")));
        for _ in 0..120 {
            let target = limp.step(DT).at("SHOULDER") + Vec3::new(0.1, 0.25, 0.0);
            assert!(game.aim("t", target).step(DT).at("HAND").distance(target) < 0.001, "{}", rig.name);
        }
        assert!(game.at("SHOULDER").y < 0.7 * rig.at_rest("SHOULDER").translation.y);
    }
}

#[test]
fn a_blend_of_two_ragdolls_is_the_blend_of_each_by_itself() {
    for rig in RIGS.iter() {
        let nodes = [
            whole(STILL, "strength: 0.3, impulse: (0, 0, -60)"),
            whole(STILL, "strength: 0.35, impulse: (60, 0, 0)"),
        ];
        let mut both = play(
            rig,
            &format!(
                "result <RangeBlend(value: 0.25, inputs: [(pose: {}), (pose: {}, at: 1)])>",
                nodes[0], nodes[1]
            ),
        );
        let [mut a, mut b] = nodes.map(|node| play(rig, &format!("result {node}")));
        let (mut blend, other) = (a.play(12).pose.clone(), &b.play(12).pose);
        for (joint, b) in other.iter().enumerate() {
            let a = blend.joint(joint);
            let (rotation, translation) =
                (a.rotation.lerp(b.rotation, 0.25), a.translation.lerp(b.translation, 0.25));
            blend.set_joint(joint, Transform { rotation, translation, ..a });
        }
        let (apart, off) = (most_turned(&a.pose, other), most_turned(&both.play(12).pose, &blend));
        println!("{}: two ragdolls {apart:.1}° apart blend to within {off:.3}°", rig.name);
        assert!(apart > 3.0 && off < 0.05 * apart, "{}", rig.name);
        assert_eq!(both.physics.ragdoll_bodies().count(), 2 * a.physics.ragdoll_bodies().count());
    }
}

#[test]
fn after_a_thousand_entries_and_exits_no_body_is_left() {
    for rig in RIGS.iter() {
        let mut game = play(
            rig,
            &format!(
                "Bool down\n state m Up pose: @IDLE\n state m Down pose: {}
             way Up Down condition: $down, length: 0.03, forced: true
             way Down Up condition: <Not(input: $down)>, length: 0.03, forced: true",
                whole("@IDLE", "")
            ),
        );
        for entry in 0..1000 {
            assert!(game.switch("down", true).play(2).instance.has_ragdolls());
            // Every other entry comes while the last is still blending out.
            game.switch("down", false).play(1 + 2 * (entry % 2));
        }
        let world = &game.physics.world;
        assert_eq!((world.bodies.len(), world.impulse_joints.len(), world.colliders.len()), (0, 0, 1));
        assert!(!game.instance.has_ragdolls());
    }
}

#[test]
fn at_lower_detail_the_bodies_go_and_the_animated_pose_passes_through() {
    for rig in RIGS.iter() {
        for detail in [Detail::NoPhysics, Detail::NoIk, Detail::NoPose] {
            let mut game = play(rig, &format!("result {}", whole(WALK, "strength: 0")));
            let mut animated = play(rig, &format!("result {WALK}"));
            assert!(furthest(&game.play(30).points(), &animated.play(30).points()) > 0.2);
            game.detail = detail;
            assert!(game.play(1).physics.world.bodies.is_empty());
            assert!(detail == Detail::NoPose || game.pose == animated.play(1).pose);
            assert_eq!(game.world, animated.play(usize::from(detail == Detail::NoPose)).world);
        }
    }
}

#[test]
fn a_teleported_character_takes_its_ragdoll_along_and_a_ray_pushes_it() {
    let mut game = play(&RIGS[0], &format!("result {}", whole(STILL, "strength: 0.3")));
    let head = game.play(30).at("HEAD");
    game.world.translation.x += 500.0;
    assert!(game.play(2).at("HEAD").distance(head + Vec3::X * 500.0) < 0.005);

    let chest = game.at("CHEST");
    assert!(!game.physics.push(chest + Vec3::new(-3.0, 2.0, 0.0), Vec3::X, 0.0, Vec3::X * 60.0));
    assert!(game.physics.push(chest + Vec3::new(-3.0, 0.1, 0.0), Vec3::X, 0.0, Vec3::X * 60.0));
    assert!(game.play(8).at("CHEST").x > chest.x + 0.03);
}
