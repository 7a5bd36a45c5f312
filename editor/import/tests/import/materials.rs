//! glTF's materials, as they are read and as a bake writes them.

use glam::{Affine3A, Vec2};
use limber_import::glb::Take;
use limber_import::{AlphaMode, Map, Material, Model, Wrap};
use serde_json::{Value, json};

use crate::file::*;

/// [`File::skinned`] with this material, a second set of coordinates, and a second texture that clamps and mirrors.
fn with(material: Value) -> File {
    let mut file = File::skinned();
    file.json["materials"][0] = material;
    file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = json!(file.floats(&[[0.5; 2]; 3]));
    file.add("samplers", json!({"wrapS": 33071, "wrapT": 33648}));
    file.add("textures", json!({"source": 0, "sampler": 1}));
    file
}

fn with_everything() -> File {
    let doubled = json!({"KHR_texture_transform": {"scale": [2, 2]}});
    with(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0, 0, 1, 0.4], "baseColorTexture": {"index": 0},
            "metallicFactor": 0.75, "roughnessFactor": 0.25, "metallicRoughnessTexture": {"index": 1, "texCoord": 1},
        },
        "normalTexture": {"index": 1, "scale": 0.5, "extensions": doubled},
        "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0},
        "alphaMode": "BLEND",
    }))
}

fn baked(model: &Model) -> Vec<u8> {
    let mut take = Take::new(model, None);
    take.push(0.0, Affine3A::IDENTITY, model.skeleton.rest_pose(), std::iter::empty()).unwrap();
    take.to_glb("take").unwrap()
}

#[test]
fn every_factor_and_map_is_read_with_its_sampler_and_its_coordinates() {
    let model = with_everything().load();
    let map = |texture, uv_set| Some(Map { texture, uv_set });
    let expected = Material {
        base_color: [0.0, 0.0, 1.0, 0.4],
        base_color_map: map(0, 0),
        alpha_mode: AlphaMode::Blend,
        double_sided: false,
        unlit: false,
        metallic: 0.75,
        roughness: 0.25,
        metallic_roughness_map: map(1, 1),
        normal_map: map(1, 2),
        normal_scale: 0.5,
        emissive: [1.0, 0.5, 0.0],
        emissive_map: map(0, 0),
    };
    assert_eq!(model.materials, [expected]);
    assert_eq!(
        Vec::from_iter(model.textures.iter().map(|it| it.wrap)),
        [[Wrap::Repeat; 2], [Wrap::Clamp, Wrap::Mirror]]
    );
    let second_corner = model.meshes[0].uv_sets.iter().map(|set| set[1]);
    assert_eq!(Vec::from_iter(second_corner), [Vec2::X, Vec2::splat(0.5), Vec2::X * 2.0]);
}

#[test]
fn a_bake_keeps_all_of_a_material() {
    let unlit = json!({"extensions": {"KHR_materials_unlit": {}}, "doubleSided": true, "alphaMode": "MASK"});
    for model in [with_everything().load(), with(unlit).load()] {
        let bytes = baked(&model);
        let back = from_bytes(&bytes).unwrap();
        assert_eq!((&back.materials, &back.textures), (&model.materials, &model.textures));
        assert_eq!(back.meshes[0].uv_sets, model.meshes[0].uv_sets);
        assert!(back.meshes[0].normals.is_empty(), "it stays flat");

        let written = gltf::Gltf::from_slice(&bytes).unwrap();
        assert_eq!(written.images().len(), model.textures.len().min(1), "textures share their image");
        assert_eq!(written.extensions_used().len(), usize::from(model.materials[0].unlit));
    }
}

#[test]
fn specular_glossiness_shows_its_diffuse_texture_and_its_gloss() {
    let load =
        |stored: Value| with(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": stored}})).load();
    let model = load(
        json!({"diffuseFactor": [1, 0.5, 0.5, 1], "diffuseTexture": {"index": 0}, "glossinessFactor": 0.25}),
    );
    let Material { base_color, base_color_map, metallic, roughness, .. } = model.materials[0];
    assert_eq!((base_color, metallic, roughness), ([1.0, 0.5, 0.5, 1.0], 0.0, 0.75));
    assert_eq!(model.textures[base_color_map.unwrap().texture].image.rgba, PIXELS);

    // The image's alphas are 255 and 128.
    let model = load(json!({"specularGlossinessTexture": {"index": 0}}));
    let rough = &model.textures[model.materials[0].metallic_roughness_map.unwrap().texture].image.rgba;
    assert_eq!((rough[1], rough[5], model.materials[0].roughness), (0, 127, 1.0));

    let gold = load(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]})).materials[0];
    assert_eq!((gold.base_color, gold.metallic), ([1.0, 0.75, 0.25, 1.0], 1.0));
}

#[test]
fn mtoon_of_either_version_is_its_base_colour_without_vertex_colours() {
    let mut old = with(json!({}));
    old.json["extensions"] = json!({"VRM": {"materialProperties": [{"shader": "VRM/MToon"}]}});
    for mut file in [old, with(json!({"extensions": {"VRMC_materials_mtoon": {}}}))] {
        file.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(file.floats(&[[0.0; 3]; 3]));
        let model = file.load();
        assert!(model.materials[0].unlit && model.meshes[0].colors.is_empty());
    }
}

#[test]
fn clear_glass_is_seen_through() {
    let glass = with(json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})).load();
    assert!(glass.materials[0].alpha_mode == AlphaMode::Blend && glass.materials[0].base_color[3] < 0.5);
}

#[test]
fn a_missing_texture_over_black_leaves_grey() {
    let mut file = with(
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "baseColorTexture": {"index": 0}}}),
    );
    file.json["images"][0] = json!({"uri": "gone.png"});
    assert_eq!(file.load().materials[0].base_color, [0.5, 0.5, 0.5, 1.0]);
}
