//! Mirrored clips.

use glam::{Quat, Vec3, vec3};
use limber_import::{CompressedClip, Mirror, Model, SourceClip, Track, compress, mirrored_name};

use crate::people::*;
use crate::rigs::{rigs, size};
use crate::support::*;

const FLIP: Vec3 = vec3(-1.0, 1.0, 1.0);

#[test]
fn only_words_for_a_side_are_exchanged() {
    let pairs = [
        ["step_left", "step_right"],
        ["FootL", "FootR"],
        ["LHandHit", "RHandHit"],
        ["LEFT.plant", "RIGHT.plant"],
        ["turnLeft90_to_right", "turnRight90_to_left"],
        ["左足", "右足"],
        ["leftover_bright_URL", "leftover_bright_URL"],
    ];
    for [one, other] in pairs {
        assert_eq!((mirrored_name(one), mirrored_name(other)), (other.to_owned(), one.to_owned()));
    }
}

#[test]
fn each_joint_goes_to_the_reflection_of_its_twin_whatever_the_axes() {
    for seed in 0..18 {
        let person =
            Person { names: [MIXAMO, UNREAL, CMU][seed as usize % 3], axes: seed, droop: 0.5, ..PERSON };
        let model = person.moving(seed, vec3(1.0, 0.2, 2.0));
        let image = Mirror::new(&model).clip(&model.clips[0]);
        let [ours, theirs] = [&image, &model.clips[0]].map(|clip| placed(&model.skeleton, clip, 0.8));
        for (joint, twin) in [0, 1, 2, 9, 10, 11, 12, 13, 14, 3, 4, 5, 6, 7, 8].into_iter().enumerate() {
            assert_near(ours[joint].0, theirs[twin].0 * FLIP, 1e-4);
        }
    }
}

#[test]
fn root_motion_is_mirrored() {
    let tracks = vec![
        Track::translation(0, &[(0.0, Vec3::ZERO), (1.0, vec3(1.0, 0.0, 2.0))]),
        Track::rotation(0, &[(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_y(0.5))]),
    ];
    let mut model = model(&[("root", None, at(0.0, 0.0, 0.0))], tracks);
    model.clips[0] = Mirror::new(&model).clip(&model.clips[0]);
    let (position, yaw) = compress(&model, 0, &rooted_at(0)).unwrap().root.at(1.0);
    assert_near(position, [-1.0, 0.0, 2.0], 1e-5);
    assert!((yaw + 0.5).abs() < 1e-5, "{yaw}");
}

#[test]
fn a_joint_that_only_one_side_has_keeps_its_own_motion() {
    let joints = [
        ("chest", None, at(0.0, 1.0, 0.0)),
        ("hand.l", Some(0), at(1.0, 0.0, 0.0)),
        ("hand.r", Some(0), at(-1.0, 0.0, 0.0)),
        ("sword", Some(2), at(0.0, 0.0, 1.0)),
    ];
    let model = model(&joints, vec![Track::translation(3, &[(0.0, Vec3::X), (1.0, Vec3::Y)])]);
    let mirror = Mirror::new(&model);
    assert_eq!([0, 1, 2, 3].map(|joint| mirror.twin(joint)), [Some(0), Some(2), Some(1), None]);
    assert_eq!(mirror.clip(&model.clips[0]), model.clips[0]);
}

/// The largest distance between a clip and the same mirrored twice and compressed.
fn round_trip_error(model: &Model, clip: &SourceClip) -> f32 {
    let mirror = Mirror::new(model);
    let twice = Model::new(model.skeleton.clone(), vec![mirror.clip(&mirror.clip(clip))]).unwrap();
    let compressed: CompressedClip = compress(&twice, 0, &Default::default()).unwrap();
    let errors = (0..=12).map(|step| clip.duration * step as f32 / 12.0).flat_map(|time| {
        let pairs =
            world_matrices(&twice, &compressed, time).into_iter().zip(placed(&model.skeleton, clip, time));
        pairs.map(|(matrix, (position, _))| matrix.w_axis.truncate().distance(position))
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn mirroring_twice_gives_the_clip_back() {
    for seed in 0..12 {
        let mut model = Person { axes: seed, ..PERSON }.moving(seed, Vec3::ONE);
        assert!(round_trip_error(&model, &model.clips[0]) <= LIMIT);

        // Also where the rest pose is some frame of a clip.
        let mut pose = limber_pose::Pose::default();
        model.clips[0].sample(&model.skeleton, 0.5, &mut pose);
        let joints = pose
            .iter()
            .enumerate()
            .map(|(it, rest)| (model.skeleton.names()[it].clone(), model.skeleton.parent(it), rest));
        model.skeleton = limber_pose::Skeleton::new(joints).unwrap();
        assert!(round_trip_error(&model, &model.clips[0]) <= LIMIT);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_clips_are_reflected_and_come_back() {
    let rigs = rigs();
    let files = [
        ("Knight.glb", "Dodge_Left", ["hand.l", "hand.r"]),
        ("AnimationLibrary_Godot_Standard.gltf", "Sword_Attack_RM", ["DEF-f_index.03.L", "DEF-f_index.03.R"]),
        ("mannequiny.glb", "run_root.001", ["ball.l", "ball.r"]),
        ("Fox.glb", "Run", ["b_LeftFoot02_018", "b_RightFoot02_022"]),
        ("pab_locomotions.fbx", "walk", ["Lefthand", "RightHand"]),
        ("jumping_jacks_crlf.bvh", "jumping_jacks_crlf", ["lhand", "rhand"]),
        ("jesse_dance.bvh", "jesse_dance", ["LeftHand", "RightHand"]),
    ];
    for (file, name, twins) in files {
        let model = Model::load(rigs.join(file)).unwrap();
        let (clip, size) = (&model.clips[model.find_clip(name).unwrap()], size(&model));
        let [left, right] = twins.map(|name| model.skeleton.find(name).unwrap());
        let image = Mirror::new(&model).clip(clip);
        let [ours, theirs] = [&image, clip].map(|it| placed(&model.skeleton, it, 0.6 * clip.duration));
        let (miss, error) = (
            (ours[left].0 - ours[0].0).distance((theirs[right].0 - theirs[0].0) * FLIP),
            round_trip_error(&model, clip),
        );
        println!(
            "{file}: reflected within {:.2}% of its size, and back within {:.3} mm",
            100.0 * miss / size,
            error * 1000.0
        );
        // The two sides of a real rig differ a little.
        assert!(miss < 0.03 * size && error <= LIMIT * (size / 2.0).max(1.0), "{file}");
    }
}
