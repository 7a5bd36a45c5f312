//! A small ASCII FBX file, with positions worked by hand.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Vec2, Vec3};
use limber_import::{CompressSettings, Model, compress};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::file::{PIXELS, png};
use crate::support::*;

/// Centimetres, Z up. `arm` has a pre-rotation of a quarter about Z, and `hand` lies 1 m along its X. In
/// the take, which runs from 1 s to 2 s, `arm` rises by 2 m. A skinned quad hangs from `hand`.
fn arm(image: &str) -> String {
    include_str!("arm.fbx").replace("RelativeFilename: \"grain.png\"", image)
}

fn with_embedded_image() -> String {
    arm(&format!("RelativeFilename: \"grain.png\"\n\t\tContent: , \"{}\"", STANDARD.encode(png())))
}

fn read(text: &str) -> Model {
    Model::from_bytes(Path::new("arm.fbx"), text.as_bytes()).unwrap()
}

#[test]
fn units_axes_pre_rotations_and_the_range_of_a_take_are_followed() {
    let model = read(&with_embedded_image());
    assert_eq!(model.skeleton.names(), ["arm", "hand"]);
    let [clip] = &model.clips[..] else { panic!("a take without keys is no clip") };
    assert_eq!((clip.name.as_str(), clip.first_key, clip.duration), ("rise", 1.0, 1.0));
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    assert_near(world_position(&model, &compressed, "hand", 0.0), [0.0, 2.0, -1.0], LIMIT);
    assert_near(world_position(&model, &compressed, "hand", 1.0), [0.0, 4.0, -1.0], LIMIT);
}

#[test]
fn any_line_ending_reads_the_same() {
    for ending in ["\r\n", "\r"] {
        assert_eq!(read(&with_embedded_image().replace('\n', ending)), read(&with_embedded_image()));
    }
}

#[test]
fn a_node_turns_about_its_pivot() {
    let pivot = "0,0,90\n\t\t\tP: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",50,0,0";
    let model = read(&with_embedded_image().replace("0,0,90", pivot));
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    assert_near(world_position(&model, &compressed, "hand", 0.0), [0.5, 2.0, -0.5], LIMIT);
}

#[test]
fn a_skinned_mesh_comes_with_its_embedded_texture() {
    let model = read(&with_embedded_image());
    assert_eq!(model.warnings, [""; 0]);
    let mesh = &model.meshes[0];
    assert_eq!((mesh.positions.len(), mesh.indices.len()), (4, 6));
    assert_eq!(
        model.textures[model.materials[mesh.material].base_color_map.unwrap().texture].image.rgba,
        PIXELS
    );

    // The corner at (10, 0, 0) cm has the texture's bottom right.
    let corner = mesh.uv_sets[0].iter().position(|&uv| uv == Vec2::ONE).unwrap();
    let binding = mesh.bindings[usize::from(mesh.joints[corner][0])];
    let joint = model.skeleton.rest_pose().model_transform(&model.skeleton, binding.joint);
    let placed = (joint * binding.inverse_bind).transform_point3(mesh.positions[corner]);
    assert_near(placed, Vec3::new(0.0, 0.0, -1.1), 1e-5);
}

#[test]
fn an_image_is_found_beside_the_model_and_never_on_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.FBX");
    let load = |stored: &str| {
        let text = format!("\u{feff}{}", arm(&format!("RelativeFilename: \"{stored}\"")));
        std::fs::write(&path, text.replace('\n', "\r\n")).unwrap();
        Model::load(&path).unwrap()
    };
    assert_mentions(&load(r"maps\grain.png").warnings[0], &["leather", "grain.png", "does not exist"]);
    assert_mentions(&load(r"\\localhost\maps\grain.png").warnings[0], &["never followed"]);

    let image = folder.path().join("grain.png");
    std::fs::write(&image, png()).unwrap();
    assert_eq!(load(r"C:\Users\Artist\grain.png").textures[0].image.rgba, PIXELS);
    assert_eq!(limber_import::referenced_files(&path), [image.as_path()]);

    std::fs::write(&image, b"no image").unwrap();
    let model = load("grain.png");
    assert_mentions(&model.warnings[0], &["cannot be decoded"]);
    assert_eq!((model.meshes.len(), model.clips.len()), (1, 1));
}

#[test]
fn a_take_beyond_the_limit_is_refused() {
    let text = with_embedded_image().replace("92372316000", "923723160000000000");
    let error = Model::from_bytes(Path::new("arm.fbx"), text.as_bytes()).unwrap_err();
    assert_mentions(error, &["arm.fbx", "take `rise`", "limit"]);
}

#[test]
fn random_damage_gives_an_error_or_a_usable_model() {
    let original = with_embedded_image().into_bytes();
    let digits: Vec<usize> = (0..original.len()).filter(|&at| original[at].is_ascii_digit()).collect();
    let mut loaded = 0;
    for seed in 0..600 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bytes = original.clone();
        for _ in 0..3 {
            bytes[digits[random.random_range(0..digits.len())]] =
                b"0123456789-e,"[random.random_range(0..13)];
        }
        bytes.truncate(random.random_range(0..8 * original.len()));
        match Model::from_bytes(Path::new("arm.fbx"), &bytes) {
            Ok(model) => {
                crate::bad_files::assert_usable(&model);
                loaded += 1;
            }
            Err(error) => assert_mentions(error, &["arm.fbx: ", "; "]),
        }
    }
    assert!(loaded > 100, "{loaded} files loaded, so the test proves little");
}

#[test]
fn a_blend_shape_comes_with_the_curve_of_its_channel() {
    let objects = r#"Deformer: 20, "Deformer::face", "BlendShape" {
	}
	Deformer: 21, "SubDeformer::face.puff", "BlendShapeChannel" {
	}
	Geometry: 22, "Geometry::puff", "Shape" {
		Indexes: *1 {
			a: 1
		}
		Vertices: *3 {
			a: 50,0,0
		}
	}
	AnimationCurveNode: 23, "AnimCurveNode::DeformPercent", "" {
	}
	AnimationLayer: 11"#;
    let connections = r#"C: "OO",20,4
	C: "OO",21,20
	C: "OO",22,21
	C: "OO",23,11
	C: "OP",23,21, "DeformPercent"
	C: "OP",13,23, "d|DeformPercent"
	C: "OO",1,0"#;
    let text =
        with_embedded_image().replace("AnimationLayer: 11", objects).replace("C: \"OO\",1,0", connections);
    let model = read(&text);
    let (mesh, curve) = (&model.meshes[0], &model.clips[0].curves[0]);
    let [offset] = mesh.morphs[0].offsets[..] else { panic!("one corner moves") };
    assert_eq!((mesh.morphs[0].name.as_str(), curve.name.as_str()), ("puff", "puff"));
    assert_eq!(mesh.uv_sets[0][offset.vertex as usize], Vec2::ONE);
    assert_near(offset.position, [0.5, 0.0, 0.0], 1e-6);
    // The channel shares the arm's curve, which is at 200 and 400 per cent at the take's ends.
    assert_near(Vec3::from([0.0, 0.5, 1.0].map(|time| curve.value(time))), [2.0, 3.0, 4.0], 1e-4);
}
