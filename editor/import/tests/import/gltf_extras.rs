//! What glTF allows beyond its commonest form: extensions, VRM, and other ways to write a number.

use std::path::Path;

use limber_import::{CompressSettings, Model, compress, is_model_path};
use serde_json::{Value, json};

use crate::file::*;
use crate::support::*;

/// Makes the last clip's channel point at this.
fn point(file: &mut File, pointer: &str) {
    let clip = file.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
    clip["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    file.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    file.json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
}

/// A mesh whose morph targets are named as in VRM 0.
fn face() -> File {
    let mut file = File::new(json!([{"name": "other"}, {"name": "face", "mesh": 0}]));
    let positions = json!({"POSITION": file.floats(&TRIANGLE)});
    let extras = json!({"targetNames": ["blink", "smile"]});
    let primitive = json!({"attributes": positions, "targets": [positions, positions], "extras": extras});
    file.add("meshes", json!({"primitives": [primitive], "extras": {"other": 1}}));
    file
}

#[test]
fn a_pointer_animates_a_node_as_a_plain_channel_does() {
    let mut file = File::new(json!([{"name": "root", "children": [1]}, {"name": "arm"}]));
    file.animate("lift", 1, "translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    point(&mut file, "/nodes/1/translation");
    let model = file.load();
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    assert_near(world_position(&model, &compressed, "arm", 2.0), [0.0, 1.0, 0.0], LIMIT);

    for path in ["rotation", "scale"] {
        let mut plain = File::new(json!([{"name": "box"}]));
        match path {
            "rotation" => plain.animate("", 0, path, "STEP", &[1.0], &[[0.6, 0.0, 0.0, 0.8]]),
            _ => plain.animate("", 0, path, "STEP", &[1.0], &[[2.0; 3]]),
        }
        let mut pointed = plain.clone();
        point(&mut pointed, &format!("/nodes/0/{path}"));
        assert_eq!(pointed.load(), plain.load());
    }
}

#[test]
fn a_pointer_animates_all_of_a_mesh_s_weights_or_one() {
    let both = [[0.0], [0.0], [0.5], [1.0]];
    for (pointer, values, expected) in [
        ("/nodes/1/weights", &both[..], &[("blink", 0.25), ("smile", 0.5)][..]),
        ("/meshes/0/weights", &both, &[("blink", 0.25), ("smile", 0.5)]),
        ("/nodes/1/weights/1", &[[0.0], [1.0]], &[("smile", 0.5)]),
        ("/materials/0/alphaCutoff", &[[0.0], [1.0]], &[]),
    ] {
        let mut file = face();
        file.animate("talk", 1, "weights", "LINEAR", &[0.0, 2.0], values);
        point(&mut file, pointer);
        let model = file.load();
        let curves: Vec<_> = model.clips[0].curves.iter().map(|it| (&*it.name, it.value(1.0))).collect();
        assert_eq!((&curves[..], model.clips[0].duration), (expected, 2.0), "{pointer}");
        assert_eq!(model.warnings.len(), usize::from(expected.is_empty()), "{:?}", model.warnings);
    }
}

#[test]
fn any_integer_can_be_written_with_a_fraction() {
    fn as_floats(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(as_floats),
            Value::Object(fields) => fields.values_mut().for_each(as_floats),
            Value::Number(number) => *value = json!(number.as_f64()),
            _ => {}
        }
    }
    let mut file = File::skinned();
    let expected = file.load();
    as_floats(&mut file.json);
    assert!(file.json.to_string().contains("\"count\":3.0"));
    assert_eq!(file.load(), expected);

    file.json["accessors"][0]["count"] = json!(3.5);
    assert_mentions(file.try_load().unwrap_err(), &["hero.glb", "not valid glTF"]);
}

#[test]
fn a_required_extension_that_is_not_read_is_named() {
    let mut file = File::skinned();
    file.json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing", "KHR_texture_transform", "EXT_optional"]);
    file.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing", "KHR_texture_transform"]);
    let model = file.load();
    let [warning] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
    assert_mentions(warning, &["`EXT_mesh_gpu_instancing`", "export it without"]);
    assert_eq!(model.meshes.len(), 1);
}

#[test]
fn a_vrm_is_a_model_and_names_its_morph_targets_on_its_primitives() {
    for name in ["avatar.vrm", "AVATAR.VRM", "wave.vrma", "Wave.VrmA"] {
        assert!(is_model_path(Path::new(name)));
        let model = Model::from_bytes(Path::new(name), &face().glb()).unwrap();
        assert_eq!(Vec::from_iter(model.morph_names()), ["blink", "smile"]);
    }
}
