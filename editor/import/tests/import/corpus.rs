//! Real files, checked against poses computed elsewhere.

use glam::{Mat4, Vec3};
use limber_import::{CompressSettings, Model, Side, compress, detect_footsteps, detect_footsteps_between};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::rigs::{MODELS, rigs, size};
use crate::support::*;

const KNIGHT: &str = "Knight.glb";
const QUATERNIUS: &str = "AnimationLibrary_Godot_Standard.gltf";
const MANNEQUINY: &str = "mannequiny.glb";
const DRACO: &str = "RiggedFigure_draco.gltf";

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn rest_matrices(model: &Model) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::IDENTITY; model.skeleton.len()];
    model.skeleton.rest_pose().model_matrices(&model.skeleton, &mut matrices);
    matrices
}

fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

pub fn skinned_bounds(model: &Model) -> (Vec3, Vec3) {
    let matrices = &rest_matrices(model);
    bounds(model.meshes.iter().flat_map(|mesh| {
        (0..mesh.positions.len()).map(move |vertex| {
            let influences = mesh.joints[vertex].into_iter().zip(mesh.weights[vertex]);
            let moved = influences.map(|(binding, weight)| {
                let binding = mesh.bindings[usize::from(binding)];
                (matrices[binding.joint] * binding.inverse_bind).transform_point3(mesh.positions[vertex])
                    * weight
            });
            moved.sum()
        })
    }))
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn compressed_poses_match_the_references() {
    let rigs = rigs();
    for file in MODELS {
        let model = Model::load(rigs.join(file)).unwrap();
        let reference = std::fs::read(rigs.join(format!("{file}.poses.json"))).unwrap();
        let reference: Value = serde_json::from_slice(&reference).unwrap();
        let tolerance = 0.001 * (size(&model) / 2.0).max(1.0);
        let mut worst = 0.0_f32;
        for clip in reference["clips"].as_array().unwrap() {
            let index = number(&clip["index"]) as usize;
            if let Some(name) = clip["name"].as_str() {
                assert_eq!(model.find_clip(name), Some(index), "{file}");
            }
            let compressed = compress(&model, index, &CompressSettings::default()).unwrap();
            assert!(
                (compressed.keys.duration() - number(&clip["duration"])).abs() < 1e-5,
                "{file}, clip {index}"
            );
            for sample in clip["samples"].as_array().unwrap() {
                let time = number(&sample["time"]);
                for (joint, expected) in sample["joints"].as_object().unwrap() {
                    let expected = Vec3::from_array([0, 1, 2].map(|axis| number(&expected[axis])));
                    let error = world_position(&model, &compressed, joint, time).distance(expected);
                    assert!(error <= tolerance, "{file}, clip {index}, {joint} at {time} s: {error} m");
                    worst = worst.max(error);
                }
            }
        }
        println!("{file}: {:.3} mm of {:.1} mm allowed", worst * 1000.0, tolerance * 1000.0);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn every_clip_keeps_its_joints_in_place_when_root_motion_is_taken_out() {
    let rigs = rigs();
    for file in MODELS {
        let model = Model::load(rigs.join(file)).unwrap();
        let limit = LIMIT * (size(&model) / 2.0).max(1.0);
        let mut exact = model.skeleton.rest_pose().clone();
        let (mut worst, mut bytes) = (0.0_f32, 0);
        for (index, clip) in model.clips.iter().enumerate() {
            let settings = root_joint(&model, index).map(rooted_at).unwrap_or_default();
            let compressed =
                compress(&model, index, &settings).unwrap_or_else(|error| panic!("{}: {error}", clip.name));
            bytes += compressed.keys.size_in_bytes();
            for time in (0..=47).map(|step| clip.duration * step as f32 / 47.0) {
                clip.sample(&model.skeleton, time, &mut exact);
                for (joint, matrix) in world_matrices(&model, &compressed, time).iter().enumerate() {
                    let expected = exact.model_transform(&model.skeleton, joint).translation;
                    let error = matrix.w_axis.truncate().distance(expected.into());
                    assert!(error <= limit, "{file}, {}, joint {joint} at {time} s: {error} m", clip.name);
                    worst = worst.max(error);
                }
            }
        }
        println!(
            "{file}: {} clips in {} KB, within {:.3} mm",
            model.clips.len(),
            bytes / 1000,
            worst * 1000.0
        );
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn default_root_joints_give_the_known_distances() {
    let rigs = rigs();
    let check = |file: &str, joint: &str, clips: &[(&str, [f32; 3])], tolerance: f32| {
        let model = Model::load(rigs.join(file)).unwrap();
        for &(name, distance) in clips {
            let clip = model.find_clip(name).unwrap();
            assert_eq!(root_joint(&model, clip), model.skeleton.find(joint), "{file}, {name}");
            let compressed = compress(&model, clip, &rooted_at(root_joint(&model, clip).unwrap())).unwrap();
            assert_near(compressed.root.at(1.0).0, distance, tolerance);
        }
    };
    let dodges = [
        ("Dodge_Forward", [0.0, 0.0, 0.25]),
        ("Dodge_Backward", [0.0, 0.0, -0.65]),
        ("Dodge_Left", [0.5, 0.0, 0.0]),
        ("Dodge_Right", [-0.5, 0.0, 0.0]),
        ("Walking_A", [0.0; 3]),
    ];
    check(KNIGHT, "root", &dodges, 0.001);
    let attacks =
        [("Roll_RM", [0.0, 0.0, 4.991]), ("Sword_Attack_RM", [0.0, 0.0, 1.501]), ("Roll", [0.0; 3])];
    check(QUATERNIUS, "root", &attacks, 0.001);
    // This distance is known to the centimetre.
    check(MANNEQUINY, "pelvis", &[("dash_root.001", [0.0, 0.0, 3.53])], 0.005);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn walks_and_runs_plant_each_foot_in_turn() {
    let rigs = rigs();
    let knight = ["Walking_A", "Walking_B", "Walking_C", "Walking_Backwards", "Running_A", "Running_B"];
    let quaternius = ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop"];
    for (file, clips, idle) in [(KNIGHT, &knight[..], "Idle"), (QUATERNIUS, &quaternius[..], "Idle_Loop")] {
        let model = Model::load(rigs.join(file)).unwrap();
        for &name in clips {
            let clip = model.find_clip(name).unwrap();
            let steps = detect_footsteps(&model, clip, true).unwrap();
            println!("{name}: {steps:?}");
            let count = steps.plants.len();
            assert!(count >= 2 && count.is_multiple_of(2), "{name}");
            let stride = 2.0 * model.clips[clip].duration / count as f32;
            for [one, next] in steps.plants.array_windows() {
                assert_ne!(one.side, next.side, "{name}");
                assert!(((next.time - one.time) / stride - 0.5).abs() < 0.1, "{name} limps");
            }
            assert!(steps.plants.iter().any(|plant| plant.side == Side::Left));
            let heading = if name.ends_with("Backwards") { Vec3::NEG_Z } else { Vec3::Z };
            assert!(steps.ground_velocity.normalize().dot(heading) > 0.95, "{name}");
        }
        assert_eq!(detect_footsteps(&model, model.find_clip(idle).unwrap(), true).unwrap().plants, []);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn meshes_and_textures_are_read_without_warnings() {
    let rigs = rigs();
    for file in MODELS {
        let model = Model::load(rigs.join(file)).unwrap();
        assert_eq!(model.warnings, [""; 0], "{file}");
        let is_bare = file.ends_with(".bvh") || file == "pab_locomotions.fbx";
        assert_eq!(model.meshes.is_empty(), is_bare, "{file}");
        if [KNIGHT, "Fox.glb", "kenney_character.glb"].contains(&file) {
            assert_eq!(model.textures.len(), 1, "{file}");
        }
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn compressed_and_sparse_meshes_skin_like_their_originals() {
    let rigs = rigs();
    for files in [
        ["Fox.glb", "Fox_quantised.glb"],
        ["Fox.glb", "Fox_meshopt.glb"],
        ["RiggedFigure.glb", DRACO],
        ["RiggedFigure.glb", "RiggedFigure_sparse.glb"],
    ] {
        let [(low, high), packed] = files.map(|file| skinned_bounds(&Model::load(rigs.join(file)).unwrap()));
        assert_near(packed.0, low, 0.001 * low.distance(high));
        assert_near(packed.1, high, 0.001 * low.distance(high));
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn footsteps_in_a_part_of_a_take_are_those_of_the_whole() {
    let rigs = rigs();
    let model = Model::load(rigs.join(KNIGHT)).unwrap();
    let clip = model.find_clip("Walking_A").unwrap();
    let [_, right] = detect_footsteps(&model, clip, true).unwrap().plants[..] else { panic!() };
    let part = detect_footsteps_between(&model, clip, [0.2, 0.8], false).unwrap().plants;
    assert!(
        matches!(part[..], [plant] if plant.side == Side::Right && (plant.time - right.time).abs() < 0.02),
        "{part:?}"
    );
}

fn damaged(original: &[u8], within: std::ops::Range<usize>, seed: u64) -> Vec<u8> {
    let (mut bytes, mut random) = (original.to_vec(), Xoshiro256PlusPlus::seed_from_u64(seed));
    (0..1 + seed % 3).for_each(|_| bytes[random.random_range(within.clone())] = random.random());
    bytes
}

/// `LIMBER_THOROUGH` multiplies it.
fn rounds() -> u64 {
    150 * std::env::var("LIMBER_THOROUGH").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn damage_to_binary_fbx_or_meshopt_gives_an_error_or_a_usable_model() {
    let rigs = rigs();
    for file in ["max_transformed_skin_7500_binary.fbx", "Fox_meshopt.glb"] {
        let (original, mut refused) = (std::fs::read(rigs.join(file)).unwrap(), 0);
        for seed in 0..rounds() {
            match Model::from_bytes(&rigs.join(file), &damaged(&original, 0..original.len(), seed)) {
                Ok(mut model) => {
                    model.clips.truncate(usize::from(seed % 10 == 0));
                    crate::bad_files::assert_usable(&model);
                }
                Err(error) => {
                    assert_mentions(error, &[file, "; "]);
                    refused += 1;
                }
            }
        }
        assert!(refused > 0 && refused < rounds(), "{file}");
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn damage_to_a_draco_mesh_costs_at_most_the_mesh() {
    let rigs = rigs();
    let [text, buffer] = [DRACO, "RiggedFigure0.bin"].map(|file| std::fs::read(rigs.join(file)).unwrap());
    let json: Value = serde_json::from_slice(&text).unwrap();
    let compression = &json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"];
    let view = &json["bufferViews"][number(&compression["bufferView"]) as usize];
    let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0) as usize);
    let (folder, whole, mut warned) =
        (tempfile::tempdir().unwrap(), Model::load(rigs.join(DRACO)).unwrap(), 0);
    for seed in 0..rounds() {
        std::fs::write(
            folder.path().join("RiggedFigure0.bin"),
            damaged(&buffer, start..start + length, seed),
        )
        .unwrap();
        let model = Model::from_bytes(&folder.path().join(DRACO), &text).unwrap();
        assert_eq!((&model.clips, model.meshes.len() + model.warnings.len()), (&whole.clips, 1));
        warned += model.warnings.len();
    }
    assert!(warned > 0);
}
