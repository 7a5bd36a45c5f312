//! Solvers on rigs that face another way, split their bones, or hang together only by constraints.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3};
use limber_import::{BodyPart, Model};
use limber_runtime::{Detail, Instance, Scratch};
use limber_testing::Sketch;

use super::{DT, Game, Rig};
use crate::families::*;

/// Each joint's transform by name, after a frame of the graph.
fn solved(mut model: Model, script: &str) -> impl Fn(&str) -> Affine3A + use<> {
    let top = model.skeleton.names()[0].clone();
    model.clips.push(clip(&model, "idle", &[Keys::Turn(&top, Vec3::Y, vec![0.0, 0.0])]));
    let graph = Sketch::on(&model, script).graph("default");
    let (mut scratch, mut instance) = (Scratch::new(graph.skeleton()), Instance::new(graph));
    instance.update(DT).unwrap();
    let pose = instance.pose(&mut scratch, Detail::Full).unwrap().clone();
    move |joint| pose.model_transform(&model.skeleton, model.skeleton.find(joint).unwrap())
}

fn position(joint: Affine3A) -> Vec3 {
    joint.translation.into()
}

#[test]
fn foot_placement_bends_a_split_leg_at_its_knee_and_lowers_a_rig_that_is_in_pieces() {
    for family in [RIGIFY, RIGIFY_WHOLE] {
        let feet = "feet: [(joint: 'DEF-foot.L', height: 0.12), (joint: 'DEF-foot.R', height: -0.1)]";
        let joint = solved(
            family.model(),
            &format!("result <FootPlacement(pose: @idle, hips: 'DEF-spine', smoothing: 0.0, {feet})>"),
        );
        let at = |name: &str| position(joint(name));
        for (name, place) in [
            ("DEF-foot.L", [0.1, 0.2, 0.0]),
            ("DEF-foot.R", [-0.1, -0.02, 0.0]),
            ("DEF-hand.L", [0.66, 1.2, 0.0]),
            ("DEF-nose", [0.0, 1.7, 0.12]),
        ] {
            assert!(at(name).distance(place.into()) < 1e-4, "{name} is at {}", at(name));
        }
        let [upper, lower] =
            [["DEF-shin.L", "DEF-shin.L.001"], ["DEF-shin.L.001", "DEF-foot.L"]].map(|[a, b]| at(b) - at(a));
        assert!(upper.angle_between(lower) < 1e-3 && at("DEF-shin.L").z > 0.25);
    }
}

#[test]
fn knees_and_heads_go_the_way_that_the_body_faces() {
    for quarters in 0..4 {
        let facing = Quat::from_rotation_y(quarters as f32 * std::f32::consts::FRAC_PI_2);
        let target = Vec3::Y * 1.6 + facing * Vec3::new(0.0, 0.5, 0.75_f32.sqrt()) * 3.0;
        let joint = solved(
            MIXAMO.shaped(|place| facing * place),
            &format!(
                "result <LookAt(head: 'Head', target: <PointTarget(point: ({}, {}, {}))>, pose: \
                 <TwoBoneIk(pose: @idle, end: 'LeftFoot', target: <JointTarget(joint: 'LeftFoot')>, offset: (0, 0.18, 0))>)>",
                target.x, target.y, target.z
            ),
        );
        // Bones of 0.45 m that span 0.72 m.
        assert!(((facing.inverse() * position(joint("LeftLeg"))).z - 0.27).abs() < 1e-3, "{quarters}");
        assert!((joint("Head").transform_vector3(facing * Vec3::Z).y - 0.5).abs() < 1e-3, "{quarters}");
    }
}

#[test]
fn twist_joints_beside_a_forearm_go_with_it() {
    let script =
        "result <TwoBoneIk(pose: @idle, end: 'L_Hand', target: <PointTarget(point: (0.3, 1.4, 0.3))>)>";
    let joint = solved(BIPED.model(), script);
    let middle = position(joint("L_Forearm")).midpoint(position(joint("L_Hand")));
    assert!(position(joint("L_ForeTwist1")).distance(middle) < 1e-4);
}

#[test]
fn a_spine_that_turns_takes_the_arms_and_leaves_the_legs() {
    for (family, spine, hand, foot) in
        [(RIGIFY, "DEF-spine.001", "DEF-hand.L", "DEF-foot.L"), (BIPED, "Spine", "L_Hand", "L_Foot")]
    {
        let script = |degrees: f32| {
            format!("result <JointOffset(pose: @idle, joint: '{spine}', turn: (0, {degrees}, 0))>")
        };
        let [before, after] = [0.0, 90.0].map(|degrees| solved(family.model(), &script(degrees)));
        let turned = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * position(before(hand));
        assert!(
            position(after(hand)).distance(turned) < 1e-4 && after(foot).abs_diff_eq(before(foot), 1e-4),
            "{spine}"
        );
    }
}

#[test]
fn a_ragdoll_of_any_family_falls_in_one_piece_and_folds_its_knees_backwards() {
    static RIGS: LazyLock<[Rig; 4]> = LazyLock::new(|| {
        [RIGIFY, RIGIFY_WHOLE, BIPED, MMD].map(|family| {
            let mut model = family.model();
            let skeleton = model.skeleton.clone();
            let tops = (0..skeleton.len()).filter(|&joint| skeleton.parent(joint).is_none());
            let lifts: Vec<Keys> =
                tops.map(|top| Keys::Shift(&skeleton.names()[top], vec![Vec3::Y * 0.3; 2])).collect();
            model.clips.push(clip(&model, "idle", &lifts));
            Rig { name: family.parts, model, words: [("", ""); 14] }
        })
    });
    for rig in RIGS.iter() {
        let mut game: Game = rig.play("Ragdoll whole\n result <PoweredRagdoll(pose: @idle, ragdoll: 'whole', strength: 0.0, support: 0.0)>");
        game.play(180);
        let (skeleton, body) = (&rig.model.skeleton, rig.model.body());
        let [rest, now] =
            [skeleton.rest_pose(), &game.pose].map(|pose| move |joint| pose.model_transform(skeleton, joint));
        let hips = body.joint(BodyPart::Hips).unwrap();
        assert!(now(hips).translation.y < 0.5, "{}", rig.name);
        for [thigh, shin, foot] in body.legs.map(|leg| leg.unwrap().joints().unwrap()) {
            let gap = position(now(hips)).distance(position(now(thigh)))
                - position(rest(hips)).distance(position(rest(thigh)));
            let swing =
                now(thigh).inverse().transform_vector3(position(now(foot)) - position(now(shin))).normalize();
            assert!(
                gap.abs() < 1e-3 && swing.dot(body.facing * Vec3::Z) < 0.15,
                "{}: {gap} m, {swing}",
                rig.name
            );
        }
    }
}
