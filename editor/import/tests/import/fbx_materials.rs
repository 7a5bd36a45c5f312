//! FBX's materials, put in glTF's terms.

use glam::{Vec2, Vec3};
use limber_import::{AlphaMode, Map, Material, Model, Wrap};

use crate::file::png_of;
use crate::scene::*;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const CLEAR: [u8; 4] = [255, 0, 0, 0];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A scene of one mesh, and the ID of its material.
fn painted(geometry: &str, list: &[Property]) -> (Scene, usize) {
    let mut scene = Scene::default();
    let [node, _] = scene.mesh("card", ROOT, geometry, &[]);
    let material = scene.material(node, list);
    (scene, material)
}

fn material(model: &Model) -> Material {
    model.materials[model.meshes[0].material]
}

fn pixels(model: &Model, map: Option<Map>) -> &[[u8; 4]] {
    model.textures[map.unwrap().texture].image.rgba.as_chunks().0
}

#[test]
fn a_hair_card_is_cut_out_by_its_own_alpha_or_by_an_opacity_image() {
    let (mut own, paint) = painted(&square(), &[]);
    let texture = own.texture(paint, "DiffuseColor", &png_of(&[RED, CLEAR]), "");
    assert_eq!(material(&own.load()).alpha_mode, AlphaMode::Opaque, "alpha that nothing uses");
    own.connect(texture, paint, "TransparentColor");

    let apart = [("TransparencyFactor", [WHITE, BLACK]), ("TransparentColor", [BLACK, CLEAR])];
    let apart = apart.map(|(property, mask)| {
        let (mut scene, paint) = painted(&square(), &[]);
        scene.texture(paint, "DiffuseColor", &png_of(&[RED]), "");
        scene.texture(paint, property, &png_of(&mask), "");
        scene
    });
    for model in apart.iter().chain([&own]).map(Scene::load) {
        assert_eq!(material(&model).alpha_mode, AlphaMode::Mask(0.5));
        assert_eq!(pixels(&model, material(&model).base_color_map), [RED, CLEAR]);
    }
}

#[test]
fn glass_is_blended_however_its_opacity_is_written() {
    let (factor, color) = ("TransparencyFactor", "TransparentColor");
    let ways: [(&[Property], f32); 5] = [
        (&[("Opacity", &[0.25])], 0.25),
        (&[(factor, &[0.75]), (color, &[1.0; 3])], 0.25),
        (&[(factor, &[1.0]), (color, &[0.75; 3])], 0.25),
        (&[(factor, &[1.0]), (color, &[0.0; 3])], 1.0),
        (&[(factor, &[1.0]), (color, &[1.0; 3])], 1.0),
    ];
    for (list, alpha) in ways {
        let glass = material(&painted(&square(), list).0.load());
        let mode = if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        assert_eq!((glass.base_color[3], glass.alpha_mode), (alpha, mode), "{list:?}");
    }
    let (mut veil, paint) = painted(&square(), &[]);
    veil.texture(paint, color, &png_of(&[[128, 128, 128, 255]]), "");
    assert_eq!(material(&veil.load()).alpha_mode, AlphaMode::Blend);
}

#[test]
fn vertex_colours_count_only_where_nothing_else_gives_a_colour() {
    let tinted = |color: [f32; 4], diffuse: [f32; 3], is_textured: bool| {
        let geometry = square() + &layer("Color", 0, "colors", "Colors", &color.repeat(4));
        let (mut scene, paint) = painted(&geometry, &[("DiffuseColor", &diffuse)]);
        if is_textured {
            scene.texture(paint, "DiffuseColor", &png_of(&[RED]), "");
        }
        scene.load().meshes[0].colors.first().copied()
    };
    let (black, green) = ([0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(tinted(green, [0.8; 3], false), Some(green));
    assert_eq!(tinted(black, [0.8; 3], true), None);
    assert_eq!(tinted(green, [0.8; 3], true), None);
    assert_eq!(tinted(black, [0.8; 3], false), None);
    assert_eq!(tinted(green, [1.0, 0.0, 0.0], false), None);
}

#[test]
fn a_texture_is_found_in_any_letter_case_and_a_missing_one_leaves_grey() {
    let (mut scene, paint) = painted(&square(), &[("DiffuseColor", &[0.0; 3])]);
    scene.add(["Texture", "", ""], r#"RelativeFilename: "..\art\Skin.PNG""#, Some((paint, "DiffuseColor")));
    for place in ["", "TEXTURES", "Hero.FBM"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.fbx");
        std::fs::write(&path, scene.text()).unwrap();
        assert_eq!(material(&Model::load(&path).unwrap()).base_color, [0.5, 0.5, 0.5, 1.0]);

        std::fs::create_dir_all(folder.path().join(place)).unwrap();
        std::fs::write(folder.path().join(place).join("skin.png"), png_of(&[RED])).unwrap();
        let model = Model::load(&path).unwrap();
        assert_eq!(model.warnings, [""; 0]);
        assert_eq!(pixels(&model, material(&model).base_color_map), [RED]);
    }
}

#[test]
fn maps_keep_their_wrapping_and_their_coordinates() {
    let (mut scene, paint) = painted(&(square() + &layer("UV", 1, "second", "UV", &[0.25; 8])), &[]);
    scene.texture(paint, "DiffuseColor", &png_of(&[RED]), &properties(&[("WrapModeU", &[1.0])]));
    let second = "Properties70: {\nP: \"UVSet\", \"KString\", \"\", \"\", \"second\"\n}";
    scene.texture(paint, "NormalMap", &png_of(&[[128, 128, 255, 255]]), second);
    scene.texture(paint, "ShininessExponent", &png_of(&[[200, 200, 200, 255]]), "");
    let model = scene.load();
    let [Some(color), rough, Some(normals), None] = material(&model).maps() else {
        panic!("a map is missing")
    };
    assert_eq!(model.textures[color.texture].wrap, [Wrap::Clamp, Wrap::Repeat]);
    assert_eq!(model.meshes[0].uv_sets[color.uv_set][0], Vec2::Y);
    assert_eq!(model.meshes[0].uv_sets[normals.uv_set], [Vec2::new(0.25, 0.75); 4]);
    assert_eq!((pixels(&model, rough)[0][1], material(&model).metallic), (55, 0.0));
}

#[test]
fn only_an_inverted_hull_loses_its_back_faces() {
    let corners = array("Vertices", &[0, 0, 0, 100, 0, 0, 0, 100, 0, 0, 0, 100]);
    let outwards = [0, 2, -2, 0, 1, -4, 0, 3, -3, 1, 2, -4];
    let inwards = [0, 1, -3, 0, 3, -2, 0, 2, -4, 1, 3, -3];
    let card = [0, 1, -3, 0, 2, -2];
    for (faces, double_sided) in
        [(&outwards[..], true), (&inwards, false), (&inwards[..9], true), (&card, true)]
    {
        let model = painted(&(corners.clone() + &array("PolygonVertexIndex", faces)), &[]).0.load();
        assert_eq!(material(&model).double_sided, double_sided, "{faces:?}");
    }
}

#[test]
fn a_dual_quaternion_skin_is_said_to_be_drawn_as_a_linear_one() {
    let blend = |weight| {
        format!("SkinningType: \"Blend\"\n{}{}", array("Indexes", &[0]), array("BlendWeights", &[weight]))
    };
    let kind = |name: &str| format!("SkinningType: \"{name}\"");
    for (body, warns) in
        [(kind("DualQuaternion"), true), (blend(0.5), true), (blend(0.0), false), (kind("Linear"), false)]
    {
        let mut scene = Scene::default();
        let bone = scene.bone("arm", ROOT, NORMAL, &[]);
        let [_, geometry] = scene.mesh("sleeve", ROOT, &square(), &[]);
        scene.skin(geometry, bone, Vec3::ZERO, &body);
        let warnings = scene.load().warnings;
        assert_eq!(warnings.len(), usize::from(warns), "{body}");
        warnings
            .iter()
            .for_each(|warning| assert_mentions(warning, &["`sleeve`", "dual-quaternion", "linear"]));
    }
}
