//! Models as Godot's own importer reads them, against `limber run`.

use std::path::Path;

use limber_runtime::glam::Vec3;
use serde_json::{Map, Value};

use crate::project::{CRATE, Project, corpus};

const FRAMES: usize = 40;

fn points(json: &Value) -> impl Iterator<Item = (&String, Vec3)> {
    let point = |at: &Value| Vec3::from_array([0, 1, 2].map(|axis| at[axis].as_f64().unwrap() as f32));
    json.as_object().into_iter().flat_map(Map::iter).map(move |(name, at)| (name, point(at)))
}

/// Plays `model`, and gives what Godot has printed. With `by_name`, a joint's bone must bear its name too.
fn assert_joints_agree(project: &Project, model: &str, import: &str, clip: &str, by_name: bool) -> Value {
    let stem = model.rsplit_once('.').unwrap().0;
    project.write(&format!("{stem}.clips.ron"), format!("(version: 1, {import})"));
    let graph = format!(
        r#"(version: 1, model: {model:?}, pose: "clip", slots: {{"only": Slot(name: "only")}},
        datasets: {{"default": Dataset(name: "default", slots: {{"only": Clip({clip:?})}})}},
        graphs: {{"root/pose": {{"clip": Clip(slot: "only")}}}})"#
    );
    project.write("model.graph.ron", graph);
    project.limber("export model.graph.ron -o model.limber");
    let run = project.limber(&format!("run model.limber --frames {FRAMES} --joints all"));
    let expected: Value = serde_json::from_str(run.lines().last().unwrap()).unwrap();

    let printed = project.run("tests/godot/scripts/joints.gd", &[model, &FRAMES.to_string()]);
    assert!(!printed.errors.contains("lacks"), "{}", printed.errors);
    let found: Value =
        serde_json::from_str(printed.out.lines().find(|it| it.starts_with('{')).unwrap()).unwrap();
    let plain = |name: &str| name.replace(|letter: char| !letter.is_alphanumeric(), "");
    let mut worst = 0.0f32;
    for (joint, place) in points(&expected["joints"]).filter(|(joint, _)| *joint != "scene") {
        let namesakes =
            points(&found["places"]).filter(|(name, _)| !by_name || plain(name).starts_with(&plain(joint)));
        let distance = namesakes.map(|(_, at)| at.distance(place)).fold(f32::INFINITY, f32::min);
        assert!(distance < 1e-3, "{model} ({import}): {joint} is {distance} m off");
        worst = worst.max(distance);
    }
    assert!(points(&expected["joints"]).count() > 1);
    println!("{model} ({import}): within {:.4} mm", worst * 1e3);
    found
}

/// It has a scaled and turned armature, a node between two bones, bones without names, joints and other nodes of one
/// name, a moving part without a skin, and blend shapes.
#[test]
fn an_awkward_model_moves_as_in_limber_under_any_import_settings() {
    let (project, awkward) = (Project::new(), Path::new(CRATE).join("../bevy/tests/bevy/awkward.gltf"));
    let mut file: Value = serde_json::from_slice(&std::fs::read(awkward).unwrap()).unwrap();
    // The mask's shapes are named as a VRM's are, where Godot does not look.
    let names = file["meshes"][3].as_object_mut().unwrap().remove("extras").unwrap();
    file["meshes"][3]["primitives"][0]["extras"] = names;
    project.write("awkward.gltf", file.to_string());
    project.import();
    for import in ["", "import: (scale: 2.5, up: Z, forward: NegY)"] {
        let clip = file["animations"][0]["name"].as_str().unwrap();
        let found = assert_joints_agree(&project, "awkward.gltf", import, clip, false);
        // In a second the head's go to 1 and 0.5. The mask shares its `smile`, and has a `frown` that no clip moves.
        let played = FRAMES as f64 / 60.0;
        for (mesh, weights) in [("Head", [played, played / 2.0]), ("mask", [0.0, played])] {
            for (index, weight) in weights.into_iter().enumerate() {
                assert!((found["shapes"][mesh][index].as_f64().unwrap() - weight).abs() < 2e-3, "{found}");
            }
        }
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_characters_end_within_a_millimetre() {
    let project = Project::new();
    // Godot reads a VRM as the glTF that it is.
    for (from, name) in [
        ("rigs/Knight.glb", "knight.glb"),
        ("rigs/Fox.glb", "fox.glb"),
        ("rigs/pab_arnaud.fbx", "arnaud.fbx"),
        ("vrm/Godette_vrm_v4.vrm", "godette.glb"),
    ] {
        project.copy(corpus(from), name);
    }
    project.copy(Path::new(CRATE).join("../../samples/mannequin.glb"), "clips.glb");
    project.import();
    let borrowed = r#"files: {"clips.glb": (prefix: "b_")}"#;
    assert_joints_agree(&project, "knight.glb", "", "Running_A", true);
    assert_joints_agree(&project, "fox.glb", "import: (scale: 0.01)", "Run", true);
    assert_joints_agree(&project, "godette.glb", borrowed, "b_run", true);
    assert_joints_agree(&project, "arnaud.fbx", borrowed, "b_run", true);
}
