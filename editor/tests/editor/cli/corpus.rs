//! Real models, against poses computed elsewhere.
//!
//! These run only when `LIMBER_CORPUS` names a folder with the models in `rigs/`, each beside its
//! `.poses.json`. Use `--nocapture` to see the measured errors.

use std::path::{Path, PathBuf};

use glam::Vec3;
use limber_import::Model;
use serde_json::{Value, json};

use super::{Folder, Outcome, items, number, point};

const MODELS: [&str; 24] = [
    "AnimationLibrary_Godot_Standard.gltf",
    "Fox.glb",
    "Fox_quantised.glb",
    "InterpolationTest.glb",
    "Knight.glb",
    "RecursiveSkeletons.glb",
    "RiggedFigure.glb",
    "RiggedFigure_draco.gltf",
    "RiggedFigure_sparse.glb",
    "RiggedSimple.gltf",
    "SimpleSkin.gltf",
    "TRex.glb",
    "kenney_character.glb",
    "mannequiny.glb",
    "robot.glb",
    "Fox_meshopt.glb",
    "blender_279_sausage_7400_binary.fbx",
    "dab.bvh",
    "jesse_dance.bvh",
    "jumping_jacks_crlf.bvh",
    "max_transformed_skin_7500_binary.fbx",
    "maya_game_sausage_7500_ascii_combined.fbx",
    "pab_arnaud.fbx",
    "pab_locomotions.fbx",
];

fn models() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let corpus = std::env::var_os("LIMBER_CORPUS").map(|folder| std::path::absolute(folder).unwrap());
    corpus.into_iter().flat_map(|corpus| MODELS.map(|name| (name, corpus.join("rigs").join(name))))
}

/// The longest side of the box around the joints at rest.
fn skeleton_size(model: &Path) -> f32 {
    let skeleton = Model::load(model).unwrap().skeleton;
    let position = |joint| Vec3::from(skeleton.rest_pose().model_transform(&skeleton, joint).translation);
    let corner = |pick| (0..skeleton.len()).map(position).reduce(pick).unwrap();
    (corner(Vec3::max as fn(Vec3, Vec3) -> Vec3) - corner(Vec3::min)).max_element()
}

#[test]
fn poses_and_durations_match_the_references() {
    let folder = Folder::new();
    for (name, model) in models() {
        let reference = std::fs::read(model.with_added_extension("poses.json")).unwrap();
        let reference: Value = serde_json::from_slice(&reference).unwrap();
        let contents = folder.limber_on("inspect --json", &model).json();
        let (tolerance, mut worst) = (0.001_f32.max(0.0005 * skeleton_size(&model)), 0.0_f32);
        for clip in items(&reference["clips"]) {
            let index = number(&clip["index"]) as usize;
            let duration = number(&contents["clips"][index]["duration"]);
            assert!((duration - number(&clip["duration"])).abs() < 1e-5, "{name}, clip {index}");
            let called = clip["name"].as_str().map_or(format!("#{index}"), str::to_owned);
            for sample in items(&clip["samples"]) {
                let mut command = folder.command(&format!("pose --time {}", sample["time"]));
                let pose = Outcome::of(command.arg(&model).args(["--clip", &called])).success().json();
                for (joint, expected) in sample["joints"].as_object().unwrap() {
                    let error = point(&pose["joints"][joint]).distance(point(expected));
                    assert!(
                        error <= tolerance,
                        "{name}, {called}, {joint} at {} s: {error} m",
                        sample["time"]
                    );
                    worst = worst.max(error);
                }
            }
        }
        println!("{name}: {:.3} mm of {:.1} mm allowed", worst * 1000.0, tolerance * 1000.0);
    }
}

#[test]
fn a_new_graph_for_each_model_checks_and_plays() {
    let folder = Folder::new();
    // That one has no clips.
    for (name, model) in models().filter(|&(name, _)| name != "pab_arnaud.fbx") {
        let graph = PathBuf::from(folder.limber_on("new . --model", &model).success().stdout.trim_end());
        let report = folder.limber_on("check --json", &graph).success().json();
        let is_in_other_units = ["Fox", ".bvh", "Recursive"].iter().any(|part| name.contains(part));
        let is_misfit =
            |problem: &Value| problem["message"].as_str().unwrap().starts_with("The character is");
        assert_eq!(report["problems"] != json!([]), is_in_other_units, "{name}");
        assert!(items(&report["problems"]).iter().all(is_misfit), "{name}");

        let contents = folder.limber_on("inspect --json", &model).json();
        let clip = items(&contents["clips"]).last().unwrap()["name"].as_str().unwrap();
        let mut command = folder.command("run --frames 20 --joints all");
        let lines = Outcome::of(command.arg(&graph).args(["--set", &format!("clip={clip}")])).lines();
        assert_eq!(lines[19]["states"], json!([clip]), "{name}");
        let joints = lines[19]["joints"].as_object().unwrap();
        assert_eq!(joints.len(), items(&contents["joints"]).len(), "{name}");
        assert!(joints.values().all(|joint| point(joint).is_finite()), "{name}");
    }
}
