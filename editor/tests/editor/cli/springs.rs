//! Spring bones in `new` and `merge`.

use serde_json::json;

use super::{Folder, point};

#[test]
fn a_new_graph_swings_the_springs_that_its_model_declares() {
    let folder = Folder::new();
    let keys: Vec<u8> =
        [0.0f32, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0].into_iter().flat_map(f32::to_le_bytes).collect();
    let joints = json!([{"node": 1, "gravityPower": 1, "gravityDir": [1, 0, 0]}, {"node": 2}]);
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "head", "children": [1]},
            {"name": "hair", "children": [2]},
            {"name": "end", "translation": [0, -0.2, 0]},
        ],
        "buffers": [{"uri": "keys.bin", "byteLength": 32}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "animations": [{
            "name": "stand",
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
        "extensions": {"VRMC_springBone": {"springs": [{"joints": joints}]}},
    });
    folder.write("keys.bin", keys);
    folder.write("doll.gltf", model.to_string());
    folder.limber("new . --model doll.gltf").success();

    // Gravity is as strong as the default stiffness, and at right angles to it.
    for (lod, expected) in [("full", [0.1414, -0.1414, 0.0]), ("no-physics", [0.0, -0.2, 0.0])] {
        let lines = folder.limber(&format!("run doll.graph.ron --frames 1 --joints all --lod {lod}")).lines();
        let bone = point(&lines[0]["joints"]["end"]) - point(&lines[0]["joints"]["hair"]);
        assert!(bone.distance(expected.into()) < 1e-3, "{lod}: {bone}");
    }
}

#[test]
fn edits_to_different_spring_keys_and_colliders_merge() {
    let folder = Folder::with_sample("springs");
    let ours = [("stiffness: 1.6", "stiffness: 1.7"), ("radius: 0.18", "radius: 0.19")];
    let theirs = [("at: 1.0, stiffness: 0.6", "at: 1.0, stiffness: 0.7"), ("radius: 0.14", "radius: 0.13")];
    for (name, edits) in [("ours", &ours[..]), ("theirs", &theirs), ("both", &[ours, theirs].concat())] {
        let file = format!("{name}.graph.ron");
        folder.write(&file, folder.read("springs.graph.ron"));
        edits.iter().for_each(|(old, new)| folder.edit(&file, old, new));
    }
    folder.limber("merge springs.graph.ron ours.graph.ron theirs.graph.ron").success();
    assert_eq!(
        String::from_utf8(folder.read("ours.graph.ron")),
        String::from_utf8(folder.read("both.graph.ron"))
    );
}
