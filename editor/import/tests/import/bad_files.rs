//! Files that are missing, damaged or of the wrong kind.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;

use limber_import::{CompressSettings, Model, compress};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::file::*;
use crate::support::*;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";

#[test]
fn the_wrong_kind_of_file_is_named_with_its_cure() {
    let cases: [(&[u8], &[&str]); 8] = [
        (b"", &["empty", "export"]),
        (LFS_POINTER, &["Git LFS pointer", "git lfs pull"]),
        (b"Kaydara FBX Binary  \0", &["cut short", "export"]),
        (&png(), &["not a glTF, VRM, FBX or BVH model", ".glb"]),
        (br#"{"name": "package"}"#, &["not a glTF model", ".glb"]),
        (br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, &["version 1.0", "glTF 2.0"]),
        (br#"{"asset": {"version": "2.0"}}"#, &["no skin, animation or mesh"]),
        (b"{\n<<<<<<< HEAD", &["merge conflict markers", "line 2"]),
    ];
    for (bytes, parts) in cases {
        let error = from_bytes(bytes).unwrap_err();
        assert_mentions(&error, &["hero.glb"]);
        assert_mentions(&error, parts);
    }
}

#[test]
fn missing_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, buffer) = (folder.path().join("hero.gltf"), folder.path().join("keys.bin"));
    assert_mentions(Model::load(&path).unwrap_err(), &["hero.gltf", "does not exist"]);
    assert_mentions(Model::load(folder.path()).unwrap_err(), &["folder"]);

    let file = File::sliding();
    fs::write(&path, file.text("keys.bin")).unwrap();
    assert_mentions(Model::load(&path).unwrap_err(), &["hero.gltf", "keys.bin", "does not exist"]);
    fs::write(&buffer, &file.buffer[..5]).unwrap();
    assert_mentions(Model::load(&path).unwrap_err(), &["keys.bin", "cut short"]);
    fs::write(&buffer, LFS_POINTER).unwrap();
    assert_mentions(Model::load(&path).unwrap_err(), &["keys.bin", "git lfs pull"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = File::sliding();
    for bytes in [file.glb(), file.text(&data_uri(&file.buffer))] {
        for length in 4..bytes.len() {
            assert_mentions(from_bytes(&bytes[..length]).unwrap_err(), &["hero.glb", "cut short"]);
        }
    }
}

#[test]
fn a_url_is_never_followed() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    for uri in [format!("http://{address}/keys.bin"), format!("//{address}/keys.bin")] {
        assert_mentions(from_bytes(&File::sliding().text(&uri)).unwrap_err(), &[&uri, "never followed"]);
    }
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn damage_to_nodes_or_keys_is_an_error_that_names_the_place() {
    let meshopt = json!({"buffer": 0, "byteLength": 8, "extensions": {"EXT_meshopt_compression": {}}});
    let cases = [
        ("/nodes/0", json!({"name": "box", "children": [0]}), "node `box` form a cycle"),
        ("/nodes", json!([{}, {"children": [0]}, {"children": [0]}]), "node 0 has two parents"),
        ("/nodes/0", json!({"rotation": [0, 0, 0, 0]}), "node 0 has an invalid transform"),
        ("/animations/0/channels/0/target/node", json!(7), "node 7 is used but does not exist"),
        ("/accessors/1/count", json!(1), "animation `slide`: channel 0, for joint `box`"),
        ("/accessors/1/count", json!(u64::MAX), "accessor 1 does not fit"),
        ("/accessors/1/type", json!("VEC2"), "accessor 1 has 2 components"),
        ("/accessors/1", json!({"type": "VEC3", "componentType": F32, "count": 4e9 as u64}), "far more data"),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), "buffer view 1 runs past"),
        ("/bufferViews/0", meshopt, "meshopt compression of buffer view 0"),
    ];
    for (place, value, expected) in cases {
        let mut file = File::sliding();
        *file.json.pointer_mut(place).unwrap() = value;
        assert_mentions(file.try_load().unwrap_err(), &["hero.glb", expected, "export"]);
    }
    for (times, expected) in
        [([1.0, 0.0], "not in order"), ([0.0, f32::NAN], "finite"), ([0.0, 1e9], "limit")]
    {
        let mut file = File::sliding();
        file.animate("bad", 0, "scale", "LINEAR", &times, &[[1.0; 3]; 2]);
        assert_mentions(file.try_load().unwrap_err(), &["animation `bad`", expected]);
    }
}

/// Replaces a random value somewhere inside `value`.
fn damage(value: &mut Value, random: &mut Xoshiro256PlusPlus) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if children.is_empty() {
        let odd = json!([
            0,
            1,
            2,
            3,
            5,
            12,
            255,
            5120,
            5123,
            5125,
            u32::MAX,
            u64::MAX,
            -1,
            1e30,
            "",
            "VEC4",
            "scale"
        ]);
        *value = odd[random.random_range(0..17)].clone();
        return;
    }
    let index = random.random_range(0..children.len());
    if random.random_ratio(1, 12) {
        match value {
            Value::Array(items) => drop(items.remove(index)),
            Value::Object(fields) => drop(fields.remove(&fields.keys().nth(index).unwrap().clone())),
            _ => {}
        }
    } else {
        damage(children[index], random);
    }
}

/// What a renderer and a compiler rely on.
pub fn assert_usable(model: &Model) {
    for mesh in &model.meshes {
        let vertices = mesh.positions.len();
        assert_eq!([mesh.joints.len(), mesh.weights.len()], [vertices; 2]);
        assert!([0, vertices].contains(&mesh.normals.len()));
        assert!(mesh.indices.iter().all(|&index| (index as usize) < vertices));
        assert!(mesh.joints.as_flattened().iter().all(|&binding| usize::from(binding) < mesh.bindings.len()));
        assert!(mesh.bindings.iter().all(|binding| binding.joint < model.skeleton.len()));
        for map in model.materials[mesh.material].maps().into_iter().flatten() {
            assert!(map.texture < model.textures.len() && mesh.uv_sets[map.uv_set].len() == vertices);
        }
    }
    for clip in 0..model.clips.len() {
        let rooted = rooted_at(root_joint(model, clip).unwrap_or(0));
        for compressed in [&CompressSettings::default(), &rooted]
            .into_iter()
            .flat_map(|settings| compress(model, clip, settings))
        {
            assert!(world_matrices(model, &compressed, 0.4).iter().all(|matrix| matrix.is_finite()));
        }
    }
}

#[test]
fn random_damage_gives_an_error_or_a_usable_model() {
    let original = File::skinned();
    let rounds = 1500;
    let mut loaded = 0;
    for seed in 0..rounds {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut file = original.clone();
        let kind = seed % 4;
        for _ in 0..random.random_range(1..4) {
            match kind {
                0 | 1 => damage(&mut file.json, &mut random),
                2 => file.buffer[random.random_range(0..original.buffer.len())] = random.random(),
                _ => {}
            }
        }
        let mut bytes = file.glb();
        if kind == 3 {
            let reach = if random.random() { 24 } else { bytes.len() };
            bytes[random.random_range(0..reach)] = random.random();
        }
        match from_bytes(&bytes) {
            Ok(model) => {
                assert_usable(&model);
                loaded += 1;
            }
            Err(error) => assert_mentions(error, &["hero.glb: ", "; "]),
        }
    }
    assert!(
        loaded > rounds / 5 && loaded < rounds * 4 / 5,
        "{loaded} files loaded, so the test proves little"
    );
}

#[test]
fn a_path_that_was_stored_on_windows_is_found_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("Textures/Épée")).unwrap();
    std::fs::write(folder.path().join("Textures/Épée/Blade.png"), "blade").unwrap();
    let read =
        |stored| std::fs::read_to_string(limber_import::local_file(folder.path(), stored).unwrap()).ok();
    assert_eq!(read("textures\\épée\\BLADE.PNG").as_deref(), Some("blade"));
    assert_eq!(read("textures/../TEXTURES/Épée/blade.png").as_deref(), Some("blade"));
    assert_eq!(read("textures/blade.png"), None);
}
