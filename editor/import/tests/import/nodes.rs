//! From glTF nodes and animations to joints and clips.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use limber_import::{CompressSettings, Model, compress};
use serde_json::json;

use crate::file::*;
use crate::support::*;

const QUARTER_ABOUT_Z: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

fn position(model: &Model, joint: &str, time: f32) -> Vec3 {
    world_position(model, &compress(model, 0, &CompressSettings::default()).unwrap(), joint, time)
}

#[test]
fn a_clip_starts_at_its_first_key() {
    let model = File::sliding().load();
    let clip = &model.clips[0];
    assert_eq!((clip.duration, clip.first_key), (1.0, 0.5));
    assert_near(position(&model, "box", 0.5), [2.0, 0.0, 0.0], 1e-5);

    let compressed =
        compress(&model, 0, &CompressSettings { start: Some(-clip.first_key), ..Default::default() })
            .unwrap();
    assert_eq!(compressed.keys.duration(), 1.5);
    assert_near(world_position(&model, &compressed, "box", 0.4), [1.0, 0.0, 0.0], 1e-5);
    assert_near(world_position(&model, &compressed, "box", 1.0), [2.0, 0.0, 0.0], 1e-5);
}

#[test]
fn an_evenly_scaled_ancestor_is_folded_into_cubic_keys() {
    let mut file = File::new(json!([
        {"name": "armature", "children": [1, 2], "translation": [0, 0, 5], "rotation": QUARTER_ABOUT_Z, "scale": [2, 2, 2]},
        {"name": "bone"},
        {"name": "lamp"},
    ]));
    // From 0 with slope 3 to 2 with slope -1, over 2 s: x = 3t - t².
    let keys = [9.0, 0.0, 3.0, -1.0, 2.0, 9.0].map(|x| [x, 0.0, 0.0]);
    file.animate("arc", 1, "translation", "CUBICSPLINE", &[0.0, 2.0], &keys);
    let model = file.load();
    assert_eq!(model.skeleton.names(), ["bone"]);
    for time in [0.0, 0.37, 1.0, 1.5, 2.0] {
        assert_near(position(&model, "bone", time), [0.0, 2.0 * (3.0 * time - time * time), 5.0], LIMIT);
    }
}

#[test]
fn an_unevenly_scaled_ancestor_stays_a_joint() {
    let mut file = File::new(json!([
        {"name": "stretch", "children": [1], "matrix": [1, 0, 0, 0, 0, 3, 0, 0, 0, 0, -1, 0, 0, 0, 7, 1]},
        {"name": "arm", "children": [2]},
        {"name": "spacer", "children": [3], "translation": [0.5, 0, 0]},
        {"name": "hand", "translation": [0.5, 0, 1]},
    ]));
    file.add("skins", json!({"joints": [3]}));
    file.animate("raise", 1, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER_ABOUT_Z]);
    let model = file.load();
    assert_eq!(model.skeleton.names(), ["stretch", "arm", "hand"]);
    assert_near(position(&model, "hand", 1.0 / 3.0), [0.75_f32.sqrt(), 1.5, 6.0], LIMIT);
}

#[test]
fn missing_and_repeated_names_become_unique_and_the_others_stay() {
    let mut file = File::new(json!([{"name": "a"}, {"name": "a"}, {"name": "a_2"}, {}, {"name": "joint_3"}]));
    file.add("skins", json!({"joints": [0, 1, 2, 3, 4]}));
    for name in ["", "run", "run"] {
        file.animate(name, 0, "scale", "STEP", &[0.0], &[[1.0; 3]]);
    }
    let model = file.load();
    assert_eq!(model.skeleton.names(), ["a", "a_3", "a_2", "joint_3_2", "joint_3"]);
    let found = ["clip_0", "run", "run_2", "walk"].map(|name| model.find_clip(name));
    assert_eq!(found, [Some(0), Some(1), Some(2), None]);
}

#[test]
fn quantised_rotations_are_decoded() {
    let mut file = File::new(json!([{}]));
    file.animate("turn", 0, "rotation", "STEP", &[0.0], &[[0.0; 4]]);
    let key = file.accessor([0_i16, -19_660, 0, 26_214].map(i16::to_le_bytes).as_flattened(), I16, "VEC4", 1);
    file.json["accessors"][key]["normalized"] = json!(true);
    file.json["animations"][0]["samplers"][0]["output"] = json!(key);
    let pose = pose_at(&compress(&file.load(), 0, &CompressSettings::default()).unwrap(), 0.0);
    assert!(pose.joint(0).rotation.abs_diff_eq(Quat::from_xyzw(0.0, -0.6, 0.0, 0.8), 1.0 / 32_767.0));
}

#[test]
fn sparse_and_interleaved_keys_are_decoded() {
    let mut file = File::sliding();
    let (indices, values) = (file.view(&[1]), file.view(&float_bytes(&[0.0, 8.0, 0.0])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    file.json["accessors"][1]["sparse"] = sparse;
    assert_near(position(&file.load(), "box", 0.5), [0.5, 4.0, 0.0], 1e-4);

    let mut file = File::sliding();
    let view = file.view(&float_bytes(&[9.0, 0.0, 0.0, 2.0, 9.0, 0.0, 0.0, 4.0]));
    file.json["bufferViews"][view]["byteStride"] = json!(16);
    file.json["accessors"][1]["bufferView"] = json!(view);
    file.json["accessors"][1]["byteOffset"] = json!(4);
    assert_near(position(&file.load(), "box", 0.5), [0.0, 0.0, 3.0], 1e-4);
}

#[test]
fn channels_that_move_no_joint_do_not_stop_the_import() {
    let mut file = File::sliding();
    file.animate("blink", 0, "weights", "LINEAR", &[1.0, 3.0], &[[0.0], [1.0]]);
    let channels = file.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({"sampler": 0, "target": {"path": "pointer"}}));
    file.add("scenes", json!({"name": "empty"}));
    let model = file.load();
    assert_eq!((model.clips[0].tracks().len(), model.clips[1].duration), (1, 2.0));
    assert_mentions(&model.warnings[0], &["morph"]);
}

#[test]
fn a_very_deep_hierarchy_needs_no_recursion() {
    let depth = 30_000;
    let node = |index: usize| json!({"translation": [1, 0, 0], "children": [index + 1]});
    let mut file = File::new((0..depth).map(node).chain([json!({"name": "tip"})]).collect());
    file.animate("hold", depth, "scale", "STEP", &[0.0], &[[1.0; 3]]);
    assert_near(position(&file.load(), "tip", 0.0), [30_000.0, 0.0, 0.0], 0.0);
}
