//! The body map, and retargeting between the families of rigs.

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use limber_import::{
    Axes, Axis, BodyPart, LimbPart, Mirror, Model, Side, SourceClip, Transfer, TransferSettings,
};
use limber_pose::Skeleton;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::families::Keys::{Shift, Turn};
use crate::families::*;
use crate::rigs::rigs;
use crate::support::assert_near;

/// A model that has not been asked for its body yet, with every joint called by its number.
fn numbered(model: &Model) -> Model {
    let joints = model.skeleton.rest_pose().iter().enumerate();
    let skeleton = Skeleton::new(
        joints.map(|(joint, rest)| (format!("joint{joint}"), model.skeleton.parent(joint), rest)),
    );
    let mut bare = Model::new(skeleton.unwrap(), model.clips.clone()).unwrap();
    (bare.meshes, bare.tips) = (model.meshes.clone(), model.tips.clone());
    bare
}

fn main_parts(side: Side) -> impl Iterator<Item = BodyPart> {
    let limbs = LimbPart::ARM.into_iter().chain(LimbPart::LEG).map(move |part| side.part(part));
    [BodyPart::Hips, BodyPart::Chest, BodyPart::Head].into_iter().chain(limbs)
}

/// `model` has the family's joints, whatever it calls them.
#[track_caller]
fn assert_parts(family: Family, model: &Model, context: &str) {
    let names = family.model().skeleton;
    // A family that faces -Z has its right side first.
    let faces_back = family.sides[0] == "右";
    for (side, word) in
        Side::BOTH.into_iter().zip(if faces_back { [family.sides[1], family.sides[0]] } else { family.sides })
    {
        let found =
            main_parts(side).map(|part| model.body().joint(part).map_or("-", |it| &names.names()[it]));
        assert_eq!(found.collect::<Vec<_>>().join(" "), family.parts.replace('#', word), "{context}");
    }
}

fn retarget(source: &Model, character: &Model) -> (Transfer, SourceClip) {
    let transfer = Transfer::new(Arc::new(source.clone()), character, &TransferSettings::default());
    let clip = transfer.clips().next().unwrap();
    (transfer, clip)
}

#[test]
fn each_family_gets_its_parts_with_its_names_or_its_skin() {
    for family in PEOPLE.into_iter().chain([STUMPS, DOG]) {
        assert_parts(family, &family.model(), "with both");
        assert_parts(family, &numbered(&family.model()), "numbered");
        assert_parts(family, &family.moving("clip", &[]), "without a skin");
        assert_eq!(family.model().body().on_four_legs, family.parts == DOG.parts);
    }
    assert_eq!(DOG.model().body().standing_limbs().count(), 4);
}

/// `hair` is joints that hang from the unnamed skull, `spine.003`.
#[track_caller]
fn assert_skull_is_head(hair: &str) {
    let joints = format!(
        "spine - 0 100 0, spine.001 spine 0 135 0, spine.002 spine.001 0 160 0, spine.003 spine.002 0 170 0, {hair},
        upper_arm.# spine.001 20 155 0, forearm.# upper_arm.# 45 145 0, hand.# forearm.# 68 135 0,
        thigh.# spine 10 100 0, shin.# thigh.# 10 54 2, foot.# shin.# 10 8 0, toe.# foot.# 10 2 11"
    );
    // With no head named in its parts, every joint gets the same skin.
    let model = Family { sides: ["L", "R"], joints: joints.leak(), parts: "- - -" }.model();
    assert_eq!(model.body().joint(BodyPart::Head), model.skeleton.find("spine.003"));
}

#[test]
fn a_ponytail_with_as_much_skin_as_the_skull_is_no_head() {
    assert_skull_is_head(
        "tuft.0 spine.003 0 190 -11, tuft.1 tuft.0 0 180 -16, tuft.2 tuft.1 0 170 -18, tuft.3 tuft.2 0 160 -19",
    );
}

#[test]
fn a_single_joint_of_hair_on_the_skull_is_no_head() {
    assert_skull_is_head("Ponytail.00 spine.003 0 190 -11");
}

#[test]
fn the_parts_hold_at_any_size_and_proportions_and_along_any_axes() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for seed in 0..400 {
        let family = PEOPLE[seed % PEOPLE.len()];
        let stretch = vec3(random.random_range(0.8..1.3), random.random_range(0.8..1.2), 1.0);
        let [up, forward] = [0; 2].map(|_| Axis::ALL[random.random_range(0..6)]);
        let (axes, scale) = (Axes::new(up, forward), 10_f32.powf(random.random_range(-2.0..2.0)));
        let model = numbered(&family.shaped(|place| place * stretch)).placed(scale, axes).unwrap();
        assert_parts(family, &model, &format!("{stretch} {axes:?} {scale}"));
    }
}

#[test]
fn a_body_faces_the_way_that_its_toes_point() {
    for forward in [Axis::Z, Axis::X, Axis::NegZ, Axis::NegX] {
        let turn = Quat::from_rotation_arc(Vec3::Z, forward.vector());
        let turn = if forward == Axis::NegZ { Quat::from_rotation_y(std::f32::consts::PI) } else { turn };
        for family in [UNREAL, DOG] {
            let model = numbered(&family.shaped(|place| turn * place));
            assert_near(model.body().facing * Vec3::Z, forward.vector(), 1e-5);
        }
    }
}

#[test]
fn a_fist_lies_under_the_palm_and_points_a_blade_ahead() {
    for (side, x) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
        // The wrist is 75 cm out and 145 up, and the palm is 10 long and faces down.
        let grip = MIXAMO.model().body().grip(side).unwrap();
        assert!(grip.translation.abs_diff_eq(vec3(0.835 * x, 1.42, 0.0).into(), 1e-4), "{grip}");
        assert!(grip.transform_vector3(Vec3::Y).abs_diff_eq(Vec3::Z, 1e-4), "{grip}");
        for family in PEOPLE {
            let model = family.model();
            let blade = model.body().grip(side).unwrap().transform_vector3(Vec3::Y);
            assert!(blade.dot(model.body().forward()) > 0.9, "{}: {blade}", family.parts);
        }
    }
}

#[test]
fn a_correction_takes_its_joint_from_any_other_part() {
    let model = MIXAMO.model();
    let [neck, head] = ["Neck", "Head"].map(|name| model.skeleton.find(name));
    let toes = BodyPart::Left(LimbPart::Toes);
    let body = model.corrected_body(&[(BodyPart::Chest, head), (toes, None)].into());
    assert_eq!([BodyPart::Chest, BodyPart::Head, toes].map(|part| body.joint(part)), [head, None, None]);
    assert!(body.spine.contains(&neck.unwrap()));
}

#[test]
fn a_biped_s_fingers_follow_the_thumb_and_the_index() {
    let (source, character) = (MIXAMO.moving("clip", &[]), BIPED.model());
    let transfer = retarget(&source, &character).0;
    for (ours, theirs) in
        [("L_Finger0", "LeftHandThumb1"), ("L_Finger1", "LeftHandIndex1"), ("R_Finger2", "RightHandMiddle1")]
    {
        assert_eq!(transfer.map()[character.skeleton.find(ours).unwrap()], source.skeleton.find(theirs));
    }
}

fn squat() -> Model {
    // Thighs and shins of 0.45 m, each 60 degrees from upright.
    let legs = ["LeftUpLeg", "RightUpLeg"].map(|thigh| Turn(thigh, Vec3::X, vec![0.0, -60.0]));
    let shins = ["LeftLeg", "RightLeg"].map(|shin| Turn(shin, Vec3::X, vec![0.0, 120.0]));
    let feet = ["LeftFoot", "RightFoot"].map(|foot| Turn(foot, Vec3::X, vec![0.0, -60.0]));
    let trunk =
        [Shift("Hips", vec![Vec3::ZERO, Vec3::NEG_Y * 0.45]), Turn("Spine1", Vec3::X, vec![0.0, 40.0])];
    MIXAMO.moving("squat", &legs.into_iter().chain(shins).chain(feet).chain(trunk).collect::<Vec<_>>())
}

#[test]
fn no_family_tears_in_a_squat() {
    for family in PEOPLE {
        let character = family.model();
        let settings =
            TransferSettings { retarget: Some(true), without_ik: true, ..TransferSettings::default() };
        let clip = Transfer::new(Arc::new(squat()), &character, &settings).clips().next().unwrap();
        let parts: Vec<String> =
            family.parts.split(' ').map(|part| part.replace('#', family.sides[0])).collect();
        let at = |joint: &str, time: f32| place(&character, &clip, joint, time).0;
        let thigh = at(&parts[7], 1.0) - at(&parts[6], 1.0);
        assert!((thigh.angle_between(Vec3::NEG_Y).to_degrees() - 60.0).abs() < 0.1, "{}", family.parts);

        let nose = character.skeleton.find("DEF-nose").map(|_| [parts[2].as_str(), "DEF-nose"]);
        let links = [[0, 6], [6, 7], [7, 8], [1, 3], [3, 4], [1, 2]]
            .map(|link| link.map(|part| parts[part].as_str()));
        for [one, other] in links.into_iter().chain(nose) {
            let stretch = at(one, 1.0).distance(at(other, 1.0)) - at(one, 0.0).distance(at(other, 0.0));
            assert!(stretch.abs() < 1e-4, "from {one} to {other}: {stretch} m");
        }
    }
}

#[test]
fn unreal_s_ik_joints_follow_their_limbs() {
    let character = UNREAL.model();
    let clip = retarget(&squat(), &character).1;
    for (control, limb) in
        [("ik_foot_l", "foot_l"), ("ik_hand_l", "hand_l"), ("ik_hand_r", "hand_r"), ("ik_hand_gun", "hand_r")]
    {
        let [control, limb] = [control, limb].map(|joint| place(&character, &clip, joint, 1.0));
        assert_near(control.0, limb.0, 1e-5);
        assert!(control.1.angle_between(limb.1) < 2e-3);
    }
}

#[test]
fn unreal_s_ik_joints_follow_their_limbs_in_a_mirrored_clip() {
    let character = UNREAL.model();
    let wave = retarget(&MIXAMO.moving("wave", &[Turn("LeftArm", Vec3::Z, vec![0.0, 90.0])]), &character).1;
    let image = Mirror::new(&character).clip(&wave);
    for (control, limb) in [("ik_hand_l", "hand_l"), ("ik_hand_r", "hand_r"), ("ik_hand_gun", "hand_r")] {
        assert_near(place(&character, &image, control, 1.0).0, place(&character, &image, limb, 1.0).0, 1e-5);
    }
}

#[test]
fn a_rig_of_the_same_names_is_retargeted_if_only_its_legs_differ() {
    let source = CHARACTER_CREATOR.moving("nod", &[Turn("Head", Vec3::X, vec![0.0, 20.0])]);
    let long_shins =
        CHARACTER_CREATOR.shaped(|place| place + Vec3::Y * if place.y > 0.3 { 0.1 } else { 0.0 });
    assert!(retarget(&source, &long_shins).0.retargets());
    assert!(!retarget(&source, &CHARACTER_CREATOR.model()).0.retargets());
}

#[test]
fn a_copy_of_the_skeleton_walks_the_way_that_the_character_faces() {
    let source = MIXAMO.moving("walk", &[Shift("Hips", vec![Vec3::ZERO, Vec3::Z])]);
    let character = MIXAMO.model().placed(1.0, Axes::new(Axis::Y, Axis::NegZ)).unwrap();
    let (transfer, clip) = retarget(&source, &character);
    assert!(!transfer.retargets());
    assert_near(place(&character, &clip, "LeftToeBase", 1.0).0, [-0.1, 0.02, -1.14], 1e-5);
}

#[test]
fn capture_that_rests_in_a_t_pose_is_still_moved_to_the_origin_and_turned_ahead() {
    let start = vec3(3.0, 0.0, 3.0);
    let keys = [Shift("Hips", vec![start, start + Vec3::X]), Turn("Hips", Vec3::Y, vec![90.0; 2])];
    let character = MIXAMO.shaped(|place| place * vec3(1.5, 1.0, 1.0));
    let clip = retarget(&MIXAMO.moving("take", &keys), &character).1;
    assert_near(place(&character, &clip, "Hips", 1.0).0, [0.0, 1.0, 1.0], 1e-3);
}

#[test]
fn twist_joints_take_their_share_of_a_roll() {
    let roll = |character: &Model, turned: &str, joint: &str| {
        let clip = retarget(&MIXAMO.moving("roll", &[Turn(turned, Vec3::X, vec![0.0, 120.0])]), character).1;
        let [before, after] = [0.0, 1.0].map(|time| place(character, &clip, joint, time).1);
        let turn = after * before.inverse();
        (turn * turn.w.signum()).to_scaled_axis() * 1_f32.to_degrees()
    };
    for (family, half_way, hand) in [
        (UNREAL, "lowerarm_twist_01_l", "hand_l"),
        (RIGIFY, "DEF-forearm.L.001", "DEF-hand.L"),
        (BIPED, "L_ForeTwist1", "L_Hand"),
        (CHARACTER_CREATOR, "L_ForearmTwist02", "L_Hand"),
    ] {
        assert_near(roll(&family.model(), "LeftHand", half_way), Vec3::X * 60.0, 0.1);
        assert_near(roll(&family.model(), "LeftHand", hand), Vec3::X * 120.0, 0.1);
    }
    assert_near(roll(&UNREAL.model(), "LeftArm", "upperarm_twist_01_l"), Vec3::X * 30.0, 0.1);
}

#[test]
fn a_rig_without_hands_and_feet_retargets() {
    let keys =
        [Turn("arm_L_lower", Vec3::Y, vec![0.0, -90.0]), Turn("leg_R_lower", Vec3::X, vec![0.0, 90.0])];
    let character = UNREAL.model();
    let (transfer, clip) = retarget(&STUMPS.moving("bend", &keys), &character);
    let bone =
        |from, to| (place(&character, &clip, to, 1.0).0 - place(&character, &clip, from, 1.0).0).normalize();
    assert!(!transfer.hardly_matches());
    assert_near(bone("lowerarm_l", "hand_l"), Vec3::Z, 1e-3);
    assert_near(bone("calf_r", "foot_r"), Vec3::NEG_Z, 0.03);
}

#[test]
fn a_file_hardly_matches_if_few_of_its_joints_do() {
    let snake = Family {
        sides: ["", ""],
        joints: "head - 0 0 0, a head 0 0 -9, b a 0 0 -19, c b 0 0 -29",
        parts: "- - head",
    };
    let source = snake.moving("slither", &[Turn("a", Vec3::Y, vec![0.0, 30.0])]);
    assert!(retarget(&source, &UNREAL.model()).0.hardly_matches());
    assert!(!retarget(&source, &snake.model()).0.hardly_matches());
}

#[test]
fn a_joint_turned_in_the_matching_pose_is_turned_in_every_frame_with_all_it_carries() {
    let (source, character) =
        (MIXAMO.moving("swing", &[Turn("LeftArm", Vec3::Y, vec![0.0, -90.0])]), UNREAL.model());
    let pose =
        vec![(character.skeleton.find("upperarm_l").unwrap(), Quat::from_rotation_z(30_f32.to_radians()))];
    let transfer = Transfer::new(
        Arc::new(source),
        &character,
        &TransferSettings { pose, ..TransferSettings::default() },
    );
    let clip = transfer.clips().next().unwrap();
    let arm = |time| {
        (place(&character, &clip, "hand_l", time).0 - place(&character, &clip, "upperarm_l", time).0)
            .normalize()
    };
    assert_near(arm(0.0), [0.75_f32.sqrt(), 0.5, 0.0], 1e-3);
    assert_near(arm(1.0), [0.0, 0.5, 0.75_f32.sqrt()], 1e-3);
}

#[test]
fn a_clip_is_mirrored_on_a_rig_whose_names_are_numbers() {
    let named = MIXAMO.moving(
        "wave",
        &[Turn("LeftArm", Vec3::Z, vec![0.0, 90.0]), Turn("LeftHandThumb1", Vec3::X, vec![0.0, 9.0])],
    );
    let image = Mirror::new(&numbered(&named)).clip(&named.clips[0]);
    assert_near(place(&named, &image, "RightHand", 1.0).0, [-0.2, 2.0, 0.0], 1e-5);
    assert_eq!(image, Mirror::new(&named).clip(&named.clips[0]));
}

/// A glTF file of bare nodes, in which only the right arm turns: 90 degrees about -Z.
fn bare_nodes(model: &Model, extensions: Value, name: &str) -> Model {
    let skeleton = &model.skeleton;
    let node = |joint: usize| {
        let children: Vec<usize> =
            (0..skeleton.len()).filter(|&it| skeleton.parent(it) == Some(joint)).collect();
        json!({"name": skeleton.names()[joint], "children": children, "translation": skeleton.rest_pose().joint(joint).translation.to_array()})
    };
    let arm = model.body().joint(BodyPart::Right(LimbPart::UpperArm));
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": (0..skeleton.len()).map(node).collect::<Vec<_>>(),
        "extensions": extensions,
        "buffers": [{"uri": "keys.bin", "byteLength": 40}],
        "bufferViews": [{"buffer": 0, "byteLength": 40}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC4"}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": arm, "path": "rotation"}}]}],
    });
    let (folder, half) = (tempfile::tempdir().unwrap(), 0.5_f32.sqrt());
    let keys = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -half, half].map(f32::to_le_bytes);
    std::fs::write(folder.path().join("keys.bin"), keys.as_flattened()).unwrap();
    std::fs::write(folder.path().join(name), file.to_string()).unwrap();
    Model::load(folder.path().join(name)).unwrap()
}

#[test]
fn a_clip_file_without_a_skin_has_its_whole_skeleton() {
    let character = UNREAL.model();
    let clip = retarget(&bare_nodes(&MIXAMO.model(), json!({}), "wave.gltf"), &character).1;
    let [shoulder, hand] = ["upperarm_r", "hand_r"].map(|joint| place(&character, &clip, joint, 1.0).0);
    assert_near((hand - shoulder).normalize(), Vec3::Y, 1e-3);
}

#[test]
fn what_a_vrm_declares_is_taken_as_it_is() {
    let model = MIXAMO.model();
    let bones =
        [("hips", "Hips"), ("chest", "Spine"), ("head", "Neck"), ("leftThumbProximal", "RightHandIndex1")];
    let node = |name: &str| model.skeleton.find(name);
    let table: serde_json::Map<_, _> =
        bones.iter().map(|&(bone, name)| (bone.to_owned(), json!({"node": node(name)}))).collect();
    let list = bones.map(|(bone, name)| json!({"bone": bone, "node": node(name)}));
    for (extension, bones) in
        [("VRM", json!(list)), ("VRMC_vrm", json!(table)), ("VRMC_vrm_animation", json!(table))]
    {
        let read = bare_nodes(&model, json!({extension: {"humanoid": {"humanBones": bones}}}), "avatar.gltf");
        let names: Vec<&str> =
            read.body().parts.values().map(|&joint| read.skeleton.names()[joint].as_str()).collect();
        assert_eq!(names, ["Hips", "Spine", "Neck", "RightHandIndex1"], "{extension}");
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_humanoids_get_the_same_parts_with_every_joint_renamed_to_a_number() {
    let humanoids = [
        (
            "AnimationLibrary_Godot_Standard.gltf",
            "DEF-hips DEF-spine.003 DEF-head DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.L DEF-shin.L DEF-foot.L",
        ),
        ("Knight.glb", "hips chest head upperarm.l lowerarm.l hand.l upperleg.l lowerleg.l foot.l"),
        ("mannequiny.glb", "pelvis spine_02 head upperarm.l lowerarm.l hand.l thigh.l calf.l foot.l"),
        (
            "RiggedFigure.glb",
            "torso_joint_1 torso_joint_3 neck_joint_2 arm_joint_L_1 arm_joint_L_2 arm_joint_L_3 leg_joint_L_1 leg_joint_L_2 leg_joint_L_3",
        ),
        ("robot.glb", "Body Torso Head UpperArm.L LowerArm.L Palm3.L UpperLeg.L LowerLeg.L Foot.L"),
        ("kenney_character.glb", "torso - antenna arm-left - - leg-left - -"),
        ("pab_arnaud.fbx", "Pelvis Spine3 Head LeftArm LeftForeArm Lefthand LeftUpLeg LeftLeg LeftFoot"),
        ("pab_locomotions.fbx", "Pelvis Spine3 Head LeftArm LeftForeArm Lefthand LeftUpLeg LeftLeg LeftFoot"),
        ("dab.bvh", "Hips Spine3 Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot"),
        ("jesse_dance.bvh", "Hips Spine2 Head LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot"),
        (
            "jumping_jacks_crlf.bvh",
            "Hips Chest2 Head LeftShoulder LeftElbow lhand LeftHip LeftKnee LeftAnkle",
        ),
    ];
    for (file, expected) in humanoids {
        let model = Model::load(rigs().join(file)).unwrap();
        let found = main_parts(Side::Left)
            .map(|part| model.body().joint(part).map_or("-", |it| &model.skeleton.names()[it]));
        assert_eq!(found.collect::<Vec<_>>().join(" "), expected);
        let [named, numbered] = [&model, &numbered(&model)].map(|model| {
            let parts = Side::BOTH.into_iter().flat_map(main_parts).map(|part| model.body().joint(part));
            (parts.collect::<Vec<_>>(), model.body().spine.clone(), model.body().neck.clone())
        });
        assert_eq!(named, numbered, "{file}");
    }
}
