//! Real models, against poses computed elsewhere.

use std::path::PathBuf;

use limber_import::Model;
use serde_json::{Value, json};

use super::rigs::{models, size};
use super::{Folder, Outcome, bake, items, number, point};

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn poses_and_durations_match_the_references() {
    let folder = Folder::new();
    for (name, model) in models() {
        let reference = std::fs::read(model.with_added_extension("poses.json")).unwrap();
        let reference: Value = serde_json::from_slice(&reference).unwrap();
        let contents = folder.limber_on("inspect --json", &model).json();
        let (tolerance, mut worst) = (0.001_f32.max(0.0005 * size(&Model::load(&model).unwrap())), 0.0_f32);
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
#[ignore = "needs LIMBER_CORPUS"]
fn a_new_graph_for_each_model_checks_plays_and_bakes() {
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

        let mut command = folder.command("bake --frames 20 -o take.glb");
        Outcome::of(command.arg(&graph).args(["--set", &format!("clip={clip}")])).success();
        let error = bake::error(&folder.path("take.glb"), &lines);
        println!("{name}: baked to {:.4} mm", error * 1000.0);
        assert!(error <= 0.001, "{name}: {error} m");
    }
}
