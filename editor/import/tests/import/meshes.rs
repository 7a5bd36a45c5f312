//! Meshes, materials, and the files that a model refers to.

use std::fs;

use glam::{Mat4, Vec2, Vec3};
use limber_import::{AlphaMode, Binding, Image, Map, Material, Model, Texture, Wrap, is_model_path};
use serde_json::json;

use crate::file::*;
use crate::support::*;

#[test]
fn a_skinned_mesh_keeps_its_weights_material_and_texture() {
    let model = File::skinned().load();
    assert_eq!(model.warnings, [""; 0]);
    assert_eq!(model.skeleton.names(), ["hip", "knee"]);
    let [mesh] = model.meshes.as_slice() else { panic!("expected one mesh") };
    assert_eq!((mesh.name.as_str(), &mesh.indices), ("body", &vec![0, 1, 2]));
    assert_eq!(mesh.positions, TRIANGLE.map(Vec3::from));
    assert!(mesh.normals.is_empty(), "without normals it is flat");
    assert_eq!(mesh.uv_sets, [[Vec2::ZERO, Vec2::X, Vec2::Y]]);
    assert_eq!(mesh.joints, [[1, 0, 0, 0], [1, 0, 0, 0], [0; 4]]);
    assert_eq!(mesh.weights[1], [0.75, 0.25, 0.0, 0.0]);
    let knee = Binding { joint: 1, inverse_bind: Mat4::from_translation(Vec3::NEG_Y) };
    assert_eq!(mesh.bindings, [knee, Binding { joint: 0, inverse_bind: Mat4::IDENTITY }]);
    let cloth = Material {
        base_color: [1.0, 0.5, 0.25, 1.0],
        base_color_map: Some(Map::default()),
        alpha_mode: AlphaMode::Mask(0.5),
        double_sided: false,
        metallic: 1.0,
        roughness: 1.0,
        ..Material::PLAIN
    };
    assert_eq!(model.materials[mesh.material], cloth);
    let image = Image { width: 2, height: 1, rgba: PIXELS.into() }.into();
    assert_eq!(model.textures, [Texture { image, nearest: true, wrap: [Wrap::Repeat; 2] }]);
}

#[test]
fn rigid_parts_hang_from_their_joint_and_scenery_from_the_scene() {
    let mut file = File::new(json!([
        {"name": "hand", "children": [1]},
        {"name": "grip", "children": [2], "scale": [1, 2, 3]},
        {"name": "sword", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "floor", "mesh": 0, "translation": [4, 0, 0]},
        {"name": "in another scene", "mesh": 0},
    ]));
    let positions = file.floats(&TRIANGLE);
    file.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    file.add("scenes", json!({"nodes": [0, 3]}));
    file.animate("hold", 0, "scale", "STEP", &[0.0], &[[1.0; 3]]);
    let model = file.load();
    assert_eq!(model.skeleton.names(), ["hand", "scene"]);
    let [sword, floor] = model.meshes.as_slice() else { panic!("expected two meshes") };
    assert_eq!((sword.bindings.len(), sword.bindings[0].joint, floor.bindings[0].joint), (1, 0, 1));
    assert_near(sword.bindings[0].inverse_bind.transform_point3(Vec3::ONE), [1.0, 4.0, 3.0], 0.0);
    assert_near(floor.bindings[0].inverse_bind.transform_point3(Vec3::ONE), [5.0, 1.0, 1.0], 0.0);
    assert_eq!(sword.weights, [[1.0, 0.0, 0.0, 0.0]; 3]);
    assert_eq!(model.materials[sword.material], Material::default());
}

#[test]
fn strips_and_fans_become_triangles() {
    for (mode, expected) in [(5, [0, 1, 2, 1, 3, 2]), (6, [1, 2, 0, 2, 3, 0])] {
        let mut file = File::new(json!([{"mesh": 0}]));
        let attributes =
            json!({"POSITION": file.floats(&[[0.0; 3]; 4]), "COLOR_0": file.floats(&[[0.5; 3]; 4])});
        file.add("meshes", json!({"primitives": [{"attributes": attributes, "mode": mode}]}));
        let mesh = &file.load().meshes[0];
        assert_eq!(mesh.indices, expected);
        assert_eq!(mesh.colors, [[0.5, 0.5, 0.5, 1.0]; 4]);
    }
}

#[test]
fn a_texture_transform_is_applied_to_the_coordinates() {
    let mut file = File::skinned();
    let transform = json!({"offset": [0, 1], "scale": [2, 3], "rotation": std::f32::consts::FRAC_PI_2});
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": transform});
    let uvs = &file.load().meshes[0].uv_sets[0];
    // A quarter turn counter-clockwise, with V pointing down, takes +U to -V and +V to +U.
    assert!(uvs[1].abs_diff_eq(Vec2::new(0.0, -1.0), 1e-6) && uvs[2].abs_diff_eq(Vec2::new(3.0, 1.0), 1e-6));
}

#[test]
fn every_packaging_gives_the_same_model() {
    let mut file = File::skinned();
    let expected = file.load();
    file.json["images"][0] = json!({"uri": data_uri(&png())});
    assert_eq!(from_bytes(&file.text(&data_uri(&file.buffer))).unwrap(), expected);

    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("角色 files");
    fs::create_dir_all(folder.join("maps")).unwrap();
    fs::write(folder.join("hero data.bin"), &file.buffer).unwrap();
    fs::write(folder.join("maps/cloth.png"), png()).unwrap();
    file.json["images"][0] = json!({"uri": "maps\\cloth.png"});
    let text = String::from_utf8(file.text("hero%20data.bin")).unwrap().replace('\n', "\r\n");
    let path = folder.join("HERO.GLTF");
    fs::write(&path, format!("\u{feff}{text}")).unwrap();
    assert!(is_model_path(&path) && !is_model_path(&folder.join("hero data.bin")));
    assert_eq!(Model::load(&path).unwrap(), expected);
}

#[test]
fn a_bad_texture_costs_only_a_warning() {
    for (uri, problem) in [
        ("gone.png", "`gone.png` does not exist"),
        (&data_uri(&png()[..40]), "cannot be decoded"),
        ("data:image/png;base64,!", "base64"),
    ] {
        let mut file = File::skinned();
        file.json["images"][0] = json!({"uri": uri});
        let model = file.load();
        assert_eq!((model.meshes.len(), model.materials[0].base_color_map), (1, None));
        assert_mentions(&model.warnings[0], &["material `cloth`", problem]);
    }
}

#[test]
fn a_bad_mesh_costs_only_a_warning() {
    let mut file = File::skinned();
    let indices = file.accessor(&[0, 1, 3], U8, "SCALAR", 3);
    file.json["meshes"][0]["primitives"][0]["indices"] = json!(indices);
    let model = file.load();
    assert_eq!((model.meshes.len(), model.clips.len()), (0, 3));
    assert_mentions(&model.warnings[0], &["node `body`", "vertex that does not exist"]);
}
