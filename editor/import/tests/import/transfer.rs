//! Clips on another skeleton than their own.

use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use limber_import::{Axes, Axis, LimbPart, Mirror, Model, Side, SourceClip, Transfer, TransferSettings};
use limber_pose::{Skeleton, Transform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::people::*;
use crate::rigs::rigs;
use crate::support::*;

const TRAVEL: Vec3 = vec3(0.4, -0.2, 2.0);

fn transfer(source: &Model, character: &Model) -> (Transfer, SourceClip) {
    let transfer = Transfer::new(Arc::new(source.clone()), character, &TransferSettings::default());
    let clip = transfer.clips().next().unwrap();
    (transfer, clip)
}

fn without_ik(source: &Model, character: &Model) -> (Transfer, SourceClip) {
    let settings = TransferSettings { without_ik: true, ..TransferSettings::default() };
    let transfer = Transfer::new(Arc::new(source.clone()), character, &settings);
    let clip = transfer.clips().next().unwrap();
    (transfer, clip)
}

fn direction(joints: &[(Vec3, Quat)], from: usize, to: usize) -> Vec3 {
    (joints[to].0 - joints[from].0).normalize()
}

#[test]
fn a_copy_of_the_skeleton_hands_over_its_keys_whatever_its_prefix_case_and_units() {
    let (character, lower) = (
        PERSON.moving(1, TRAVEL),
        ("hips spine head #arm #forearm #hand #upleg #leg #foot", ["left", "right"]),
    );
    let copies = [
        Person { prefix: "mixamorig:", ..PERSON },
        Person { prefix: "mixamorig1_", unit: 0.01, ..PERSON },
        Person { prefix: "Armature|Bip01 ", names: lower, ..PERSON },
    ];
    for copy in copies {
        let (transfer, clip) = transfer(&copy.moving(1, TRAVEL), &character);
        assert!(!transfer.retargets() && transfer.unused().is_empty(), "{}", copy.prefix);
        for time in [0.0, 0.3, 1.0] {
            let [ours, expected] =
                [&clip, &character.clips[0]].map(|it| placed(&character.skeleton, it, time));
            ours.iter().zip(expected).for_each(|(ours, expected)| assert_near(ours.0, expected.0, 1e-4));
        }
    }
}

#[test]
fn joints_that_only_one_side_has_are_reported_and_rest() {
    let source = PERSON.moving(2, TRAVEL);
    let rests = source.skeleton.rest_pose().iter().enumerate().map(|(joint, rest)| {
        let name = source.skeleton.names()[joint].replace("Head", "Skull");
        (name, source.skeleton.parent(joint), rest)
    });
    let character = Model::new(Skeleton::new(rests).unwrap(), Vec::new()).unwrap();
    let (transfer, clip) = transfer(&source, &character);
    assert_eq!((transfer.map()[2], transfer.unused()), (None, vec![2]));
    assert!(clip.tracks().iter().all(|track| track.joint() != 2));

    let settings = TransferSettings { joints: vec![(2, Some(2)), (5, None)], ..TransferSettings::default() };
    let edited = Transfer::new(Arc::new(source), &character, &settings);
    assert_eq!((edited.map()[2], edited.guess()[2], edited.unused()), (Some(2), None, vec![5]));
}

#[test]
fn retargeted_limbs_point_and_twist_as_the_originals_and_travel_goes_with_leg_length() {
    for seed in 0..24 {
        let names = [MIXAMO, UNREAL, CMU];
        let from = Person { names: names[seed as usize % 3], unit: 0.01, axes: seed, ..PERSON };
        let to =
            Person { names: names[seed as usize / 3 % 3], leg: 0.4, droop: 0.8, axes: seed + 99, ..PERSON };
        let (source, character) = (from.moving(seed, TRAVEL), to.still());
        let (transfer, clip) = without_ik(&source, &character);
        assert!(transfer.retargets() && transfer.unused().is_empty(), "{transfer:?}");

        let [(ours_before, theirs_before), (ours, theirs)] = [0.0, 1.0].map(|time| {
            (placed(&character.skeleton, &clip, time), placed(&source.skeleton, &source.clips[0], time))
        });
        for bone in LIMBS.into_iter().flat_map(|limb| [limb, limb + 1]) {
            assert_near(direction(&ours, bone, bone + 1), direction(&theirs, bone, bone + 1), 1e-3);
        }
        for joint in 0..ours.len() {
            let (our_turn, turn) = (
                ours[joint].1 * ours_before[joint].1.inverse(),
                theirs[joint].1 * theirs_before[joint].1.inverse(),
            );
            assert!(our_turn.dot(turn).abs() > 0.99999, "joint {joint} with seed {seed}");
        }
        // Raising the arms into the T is a turn about Z alone, with no twist.
        let rest = character
            .skeleton
            .rest_pose()
            .model_transform(&character.skeleton, 5)
            .to_scale_rotation_translation()
            .1;
        assert_near((ours_before[5].1 * rest.inverse()) * Vec3::Z, Vec3::Z, 1e-3);
        assert_near(ours_before[8].0, [0.1, ANKLE_HEIGHT, 0.0], 1e-4);
        assert_near((ours[HIPS].0 - ours_before[HIPS].0).with_y(0.0), TRAVEL.with_y(0.0) * 0.4 / 0.8, 1e-4);
        let [our_foot, foot] = [&ours, &theirs].map(|joints| joints[8].0.y.min(joints[14].0.y));
        assert!(
            (our_foot - ANKLE_HEIGHT - (foot * 0.01 - ANKLE_HEIGHT) * 0.4 / 0.8).abs() < 1e-4,
            "seed {seed}"
        );
    }
}

#[test]
fn a_file_with_another_up_axis_is_stood_up() {
    let upright = Person { names: UNREAL, axes: 5, ..PERSON }.moving(3, TRAVEL);
    let character = Person { leg: 0.5, ..PERSON }.still();
    // This lays the figure down, with its head along +Z and its face along -Y.
    let lying = upright.placed(1.0, Axes::new(Axis::NegZ, Axis::Y)).unwrap();
    let [(_, expected), (transfer, clip)] = [&upright, &lying].map(|source| transfer(source, &character));
    assert_eq!(transfer.axes(), Axes::new(Axis::Z, Axis::NegY));
    let [ours, expected] = [clip, expected].map(|it| placed(&character.skeleton, &it, 1.0));
    ours.iter().zip(expected).for_each(|(ours, expected)| assert_near(ours.0, expected.0, 1e-4));
}

#[test]
fn a_map_made_by_hand_replaces_the_guess_and_the_limbs_follow_it() {
    let source =
        Person { names: ("a b c d# e# f# g# h# i#", ["1", "2"]), axes: 7, ..PERSON }.moving(4, TRAVEL);
    let character = Person { leg: 0.4, droop: 0.8, ..PERSON }.still();
    // Nothing shows which way the figure faces. This takes it to face -Z, so its sides change places.
    let other_side = |joint: usize| if joint < 3 { joint } else { 3 + (joint + 3) % 12 };
    let joints = (0..15).map(|it| (it, Some(other_side(it)))).collect();
    let settings = TransferSettings { joints, without_ik: true, ..Default::default() };
    let transfer = Transfer::new(Arc::new(source.clone()), &character, &settings);
    assert_eq!(transfer.guess(), (0..15).map(Some).collect::<Vec<_>>());
    let ours = placed(&character.skeleton, &transfer.clips().next().unwrap(), 1.0);
    let theirs = placed(&source.skeleton, &source.clips[0], 1.0);
    for limb in LIMBS {
        let expected = direction(&theirs, other_side(limb), other_side(limb) + 1) * vec3(-1.0, 1.0, -1.0);
        assert_near(direction(&ours, limb, limb + 1), expected, 1e-3);
    }
}

/// A person with some joints hung from other parents, collapsed or scaled to nothing.
fn mangled(seed: u64) -> Model {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut model =
        Person { names: [MIXAMO, UNREAL, CMU][seed as usize % 3], axes: seed, ..PERSON }.moving(seed, TRAVEL);
    let joints = model.skeleton.rest_pose().iter().enumerate().map(|(joint, rest)| {
        let (name, parent) = (model.skeleton.names()[joint].clone(), model.skeleton.parent(joint));
        match random.random_range(0..24) {
            0 => (name, random.random_range(0..=joint).checked_sub(1), rest),
            1 => (name, parent, Transform { translation: Vec3::ZERO, ..rest }),
            2 => (name, parent, Transform { scale: Vec3::splat(random.random_range(-1..=0) as f32), ..rest }),
            _ => (name, parent, rest),
        }
    });
    model.skeleton = Skeleton::new(joints).unwrap();
    model
}

#[test]
fn any_two_skeletons_and_any_map_give_finite_clips() {
    for seed in 0..300 {
        let (source, character) = (mangled(seed), mangled(seed + 1000 + seed % 2));
        let joints = vec![(seed as usize % 15, Some(seed as usize / 15 % 16))];
        let settings =
            TransferSettings { retarget: Some(seed % 5 > 0), joints, ..TransferSettings::default() };
        let clip = Transfer::new(Arc::new(source), &character, &settings).clips().next().unwrap();
        for clip in [Mirror::new(&character).clip(&clip), clip] {
            SourceClip::new("checked", clip.tracks().to_vec())
                .unwrap_or_else(|error| panic!("{seed}: {error}"));
        }
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_clips_play_on_the_knight_with_limbs_as_in_their_files_and_feet_on_the_ground() {
    let rigs = rigs();
    let knight = Model::load(rigs.join("Knight.glb")).unwrap();
    let limbs = "upperarm.l lowerarm.l hand.l upperleg.r lowerleg.r foot.r";
    let files = [
        ("pab_locomotions.fbx", "walk", "LeftArm LeftForeArm Lefthand RightUpLeg RightLeg RightFoot"),
        (
            "AnimationLibrary_Godot_Standard.gltf",
            "Walk_Loop",
            "DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.R DEF-shin.R DEF-foot.R",
        ),
        (
            "jumping_jacks_crlf.bvh",
            "jumping_jacks_crlf",
            "LeftShoulder LeftElbow lhand RightHip RightKnee RightAnkle",
        ),
        ("jesse_dance.bvh", "jesse_dance", "LeftArm LeftForeArm LeftHand RightUpLeg RightLeg RightFoot"),
    ];
    let find = |model: &Model, names: &str| -> Vec<usize> {
        names.split(' ').map(|name| model.skeleton.find(name).unwrap()).collect()
    };
    let (our_limbs, [head, left, right]) =
        (find(&knight, limbs), find(&knight, "head foot.l foot.r")[..].try_into().unwrap());
    let ankle = knight.skeleton.rest_pose().model_transform(&knight.skeleton, left).translation.y;
    for (file, name, limbs) in files {
        let source = Model::load(rigs.join(file)).unwrap();
        let (transfer, index, limbs) =
            (without_ik(&source, &knight).0, source.find_clip(name).unwrap(), find(&source, limbs));
        assert_eq!(
            our_limbs.iter().map(|&it| transfer.map()[it].unwrap()).collect::<Vec<_>>(),
            limbs,
            "{file}"
        );
        assert_eq!(transfer.axes(), Axes::default(), "{file}");
        let (clip, mut lowest) = (transfer.clips().nth(index).unwrap(), f32::INFINITY);
        for time in (0..40).map(|step| clip.duration * step as f32 / 40.0) {
            let (ours, theirs) =
                (placed(&knight.skeleton, &clip, time), placed(&source.skeleton, &source.clips[index], time));
            for bone in [0, 3, 4] {
                let expected = direction(&theirs, limbs[bone], limbs[bone + 1]);
                assert_near(direction(&ours, our_limbs[bone], our_limbs[bone + 1]), expected, 0.03);
            }
            assert!(direction(&ours, 1, head).y > 0.8, "{file} at {time} s");
            lowest = lowest.min(ours[left].0.y).min(ours[right].0.y);
        }
        println!("{file}: the lowest ankle is {:.1} mm from its height at rest", (lowest - ankle) * 1000.0);
        assert!((lowest - ankle).abs() < 0.005, "{file}: {lowest} m against {ankle} m");
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_fbx_characters_clips_play_on_its_mesh_as_in_their_own_file() {
    let rigs = rigs();
    let [source, character] =
        ["pab_locomotions.fbx", "pab_arnaud.fbx"].map(|it| Model::load(rigs.join(it)).unwrap());
    let (transfer, clip) = transfer(&source, &character);
    assert_eq!((transfer.retargets(), transfer.unused().len()), (false, 14));
    let (ours, theirs) =
        (placed(&character.skeleton, &clip, 0.5), placed(&source.skeleton, &source.clips[0], 0.5));
    for (ours, followed) in ours.iter().zip(transfer.map()) {
        assert_near(ours.0, theirs[followed.unwrap()].0, 0.001);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn a_rig_with_palms_for_hands_and_feet_on_its_root_holds_together() {
    let rigs = rigs();
    let [source, robot] = ["pab_locomotions.fbx", "robot.glb"].map(|it| Model::load(rigs.join(it)).unwrap());
    let (transfer, clip) = transfer(&source, &robot);
    let [arm, shin, foot] = ["UpperArm.L", "LowerLeg.L", "Foot.L"].map(|it| robot.skeleton.find(it).unwrap());
    assert_eq!(transfer.map()[arm], source.skeleton.find("LeftArm"));
    let rest = |joint| robot.skeleton.rest_pose().model_transform(&robot.skeleton, joint).translation;
    let joints = placed(&robot.skeleton, &clip, 0.5);
    assert!((joints[shin].0.distance(joints[foot].0) - rest(shin).distance(rest(foot))).abs() < 0.001);
}

#[test]
fn the_bones_of_a_worn_mesh_stretch_so_that_they_still_meet() {
    let (mut character, mut other) =
        (PERSON.still(), Person { leg: 2.5 * PERSON.leg, axes: 7, ..PERSON }.still());
    let rests = |skeleton: &Skeleton| {
        let mut matrices = vec![glam::Mat4::IDENTITY; skeleton.len()];
        skeleton.rest_pose().model_matrices(skeleton, &mut matrices);
        matrices
    };
    let (ours, theirs) = (rests(&character.skeleton), rests(&other.skeleton));
    let bind =
        |(joint, rest): (usize, &glam::Mat4)| limber_import::Binding { joint, inverse_bind: rest.inverse() };
    other.meshes = vec![limber_import::Mesh {
        bindings: theirs.iter().enumerate().map(bind).collect(),
        ..Default::default()
    }];
    character.wear(&Arc::new(other)).unwrap();
    for side in [Side::Left, Side::Right] {
        for bone in LimbPart::LEG.map(|part| character.body().joint(side.part(part)).unwrap()).windows(2) {
            let binding = character.meshes[0].bindings[bone[0]];
            let end = ours[binding.joint] * binding.inverse_bind * theirs[bone[1]].w_axis;
            assert!(end.distance(ours[bone[1]].w_axis) < 1e-3, "{end} for {bone:?}");
        }
    }
}

#[test]
fn the_trunk_of_another_body_still_meets_its_legs() {
    use crate::families::{Family, MIXAMO};
    // Its spine starts between its thighs, where the character's starts 10 cm above them.
    let joints = MIXAMO.joints.replace("Spine Hips 0 110 0", "Spine Hips 0 100 0");
    let other =
        Family { joints: joints.replace("#Leg #UpLeg 10 55", "#Leg #UpLeg 10 70").leak(), ..MIXAMO }.model();
    let spine = other.skeleton.find("Spine").unwrap();
    let vertex = other.meshes[0]
        .joints
        .iter()
        .position(|it| other.meshes[0].bindings[usize::from(it[0])].joint == spine);
    let mut character = MIXAMO.model();
    character.wear(&Arc::new(other)).unwrap();
    let (mesh, vertex) = (&character.meshes[0], vertex.unwrap());
    let binding = mesh.bindings[usize::from(mesh.joints[vertex][0])];
    let joint = character.skeleton.rest_pose().model_transform(&character.skeleton, binding.joint);
    let worn = joint.transform_point3(binding.inverse_bind.transform_point3(mesh.positions[vertex]));
    assert!(worn.distance(Vec3::Y) < 1e-3, "{worn}");
}
