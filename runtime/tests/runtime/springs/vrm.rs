//! A file's own springs, imported and played beside the VRM method.

use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};
use limber_import::{Axes, Axis, Model};
use limber_testing::assert_mentions;
use serde_json::{Value, json};

use super::vrm_method::VrmMethod;
use super::{DT, Game, sketch};

/// Two strands on a turned head, of which the second has its inertia in the root's space.
fn nodes() -> Value {
    json!([
        {"name": "root", "children": [1]},
        {"name": "head", "translation": [0, 1.5, 0], "rotation": [0, 0.6, 0, 0.8], "children": [2, 6]},
        {"name": "a0", "translation": [0.15, 0, 0], "rotation": [0.28, 0, 0, 0.96], "children": [3]},
        {"name": "a1", "translation": [0.02, -0.1, 0], "children": [4]},
        {"name": "a2", "translation": [0, -0.12, 0.03], "children": [5]},
        {"name": "a3", "translation": [0, -0.15, 0]},
        {"name": "b0", "translation": [-0.15, 0, 0], "children": [7]},
        {"name": "b1", "translation": [0, -0.2, 0.01]},
    ])
}

fn version_1(colliders: Value) -> Value {
    let all: Vec<usize> = (0..colliders.as_array().unwrap().len()).collect();
    let springs = json!([
        {"colliderGroups": [0], "joints": [
            {"node": 2, "stiffness": 1.5, "dragForce": 0.3, "gravityPower": 0.2, "hitRadius": 0.02},
            {"node": 3, "stiffness": 0.7, "dragForce": 0.2, "gravityPower": 0.3, "hitRadius": 0.03},
            {"node": 4, "gravityPower": 0.2, "gravityDir": [0.6, -0.8, 0]},
            {"node": 5},
        ]},
        {"center": 0, "joints": [{"node": 6, "gravityPower": 0.5, "gravityDir": [0, 0, 1]}, {"node": 7}]},
    ]);
    let extension =
        json!({"colliders": colliders, "colliderGroups": [{"colliders": all}], "springs": springs});
    json!({"asset": {"version": "2.0"}, "nodes": nodes(), "extensions": {"VRMC_springBone": extension}})
}

fn version_0() -> Value {
    let extension = json!({
        "boneGroups": [{
            "bones": [2, 6], "center": -1, "colliderGroups": [0], "stiffiness": 0.8, "dragForce": 0.3,
            "gravityPower": 0.2, "gravityDir": {"x": 0, "y": -0.8, "z": 0.6}, "hitRadius": 0.02,
        }],
        "colliderGroups": [{"node": 1, "colliders": [{"offset": {"x": 0, "y": -0.2, "z": 0.03}, "radius": 0.11}]}],
    });
    json!({"asset": {"version": "2.0"}, "nodes": nodes(), "extensions": {"VRM": {"secondaryAnimation": extension}}})
}

fn extended(shape: Value) -> Value {
    let fallback = json!({"sphere": {"offset": [100, 0, 0]}});
    json!([{"node": 1, "shape": fallback, "extensions": {"VRMC_springBone_extended_collider": {"shape": shape}}}])
}

fn model_of(json: &Value) -> Model {
    Model::from_bytes(Path::new("built.gltf"), json.to_string().as_bytes()).unwrap()
}

fn game_of(model: &Model) -> Game {
    assert_eq!(model.warnings, [""; 0]);
    Game::new(sketch(model, "from_model: true").graph("default"))
}

/// It stands for three seconds, and then sways, bobs and turns by about `size` metres.
fn dance(frame: u16, size: f32) -> Affine3A {
    let time = DT * f32::from(frame.saturating_sub(180));
    let sway = size * Vec3::new((5.0 * time).sin(), 0.3 * (9.0 * time).sin(), 0.7 * (3.0 * time).sin());
    Affine3A::from_rotation_translation(Quat::from_rotation_y(0.8 * (2.0 * time).sin()), sway)
}

/// The furthest that a tail is from the method's in five seconds of dancing, and the method as it ends.
fn compare(model: &Model, json: &Value, pushes: usize, size: f32) -> (f32, VrmMethod) {
    let (mut game, mut method) = (game_of(model), VrmMethod::new(json));
    method.pushes = pushes;
    let (mut furthest, mut swing, skeleton) = (0.0f32, 0.0f32, &model.skeleton);
    for frame in 0..480 {
        let world = dance(frame, size);
        game.step(DT, world);
        method.step(world.as_daffine3());
        if frame < 180 {
            (method.contacts, method.deepest) = (0, 0.0);
            continue;
        }
        for (name, tail, expected) in method.tails() {
            let [shown, stiff] = [&game.pose, &game.input].map(|pose| {
                (world * pose.model_transform(skeleton, skeleton.find(name).unwrap()))
                    .transform_point3(tail.as_vec3())
            });
            furthest = furthest.max(shown.distance(expected.as_vec3()));
            swing = swing.max(shown.distance(stiff));
        }
    }
    assert!(swing > 0.2 * size, "it swings only {swing} m");
    (furthest, method)
}

/// Without colliders the two differ by rounding. With them, the method's push is repeated until the tail is out.
#[track_caller]
fn assert_follows(name: &str, model: &Model, json: &Value, size: f32) {
    let (cleared, repeated) = compare(model, json, 2000, size);
    let (plain, method) = compare(model, json, 1, size);
    let [cleared_mm, plain_mm, deepest_mm] =
        [cleared, plain, method.deepest as f32].map(|metres| 1000.0 * metres);
    println!(
        "{name}: {cleared_mm:.3} mm from the repeated push, and {plain_mm:.3} mm from the single one, which has {} \
         contacts and ends up to {deepest_mm:.3} mm inside",
        method.contacts
    );
    assert!(cleared < 1e-3, "{name}: {cleared} m");
    // Sliding out of a shallow contact moves a tail further than it was deep.
    assert!(plain < 1e-4 + 4.0 * method.deepest as f32, "{name}: {plain} m");
    assert_eq!(repeated.contacts > 0, name != "free", "{name}");
}

#[test]
fn built_files_follow_the_vrm_method_at_60() {
    let capsule =
        json!({"capsule": {"offset": [0.05, -0.2, -0.3], "tail": [0.05, -0.25, 0.3], "radius": 0.07}});
    let files = [
        ("free", version_1(json!([]))),
        (
            "sphere",
            version_1(json!([{"node": 1, "shape": {"sphere": {"offset": [0, -0.2, 0], "radius": 0.12}}}])),
        ),
        ("capsule", version_1(json!([{"node": 1, "shape": capsule}]))),
        ("plane", version_1(extended(json!({"plane": {"offset": [0.1, 0, 0], "normal": [1, 0, 0]}})))),
        (
            "inside",
            version_1(extended(
                json!({"sphere": {"offset": [0.15, -0.2, 0], "radius": 0.22, "inside": true}}),
            )),
        ),
        ("version 0", version_0()),
    ];
    for (name, json) in files {
        assert_follows(name, &model_of(&json), &json, 0.25);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_files_follow_the_vrm_method_at_60() {
    let folder = PathBuf::from(std::env::var_os("LIMBER_CORPUS").unwrap()).join("vrm");
    let files = [
        ("sphere-collider.gltf", 0.6),
        ("plane-collider.gltf", 0.6),
        ("inside-collider.gltf", 0.6),
        ("Godette_vrm_v4.vrm", 0.4),
    ];
    for (name, size) in files {
        let bytes = std::fs::read(folder.join(name)).unwrap();
        let text = if bytes.starts_with(b"glTF") { &bytes[20..] } else { &bytes[..] };
        let json: Value = serde_json::Deserializer::from_slice(text).into_iter().next().unwrap().unwrap();
        assert_follows(name, &Model::load(folder.join(name)).unwrap(), &json, size);
    }
}

#[test]
fn import_settings_scale_and_turn_the_whole_motion() {
    let plane = version_1(extended(json!({"plane": {"offset": [0.1, 0, 0], "normal": [1, 0, 0]}})));
    for json in [version_0(), plane] {
        for (scale, axes) in [(0.1, Axes::new(Axis::Y, Axis::NegZ)), (3.0, Axes::new(Axis::Z, Axis::X))] {
            let (model, change) = (
                model_of(&json),
                Affine3A::from_quat(axes.rotation()) * Affine3A::from_scale(Vec3::splat(scale)),
            );
            let (mut plain, mut placed) = (game_of(&model), game_of(&model.placed(scale, axes).unwrap()));
            for frame in 170..300 {
                plain.step(DT, dance(frame, 0.25));
                placed.step(DT, change * dance(frame, 0.25) * change.inverse());
                for joint in 0..model.skeleton.len() {
                    super::assert_at(
                        placed.at(joint),
                        change.transform_point3(plain.at(joint)),
                        1e-3 * scale,
                    );
                }
            }
        }
    }
}

#[test]
fn a_damaged_spring_or_collider_is_left_out_with_a_warning() {
    let cases = [
        ("/springs/0/joints/1/node", json!(99), ["spring 0 is left out", "node 99 does not exist"], 1),
        ("/springs/0/joints/1/node", json!(7), ["spring 0 is left out", "`b1` is not below `a0`"], 1),
        (
            "/springs/0/joints/0/stiffness",
            json!("soft"),
            ["spring 0 is left out", "`stiffness` is \"soft\""],
            1,
        ),
        ("/springs/0/colliderGroups/0", json!(4), ["spring 0 is left out", "collider group 4"], 1),
        ("/colliders/0/shape", json!({"cone": {}}), ["spring collider 0 is left out", "`shape`"], 3),
        (
            "/colliders/0/shape/sphere",
            json!({"offset": [1e30, 0]}),
            ["spring collider 0 is left out", "`offset`"],
            3,
        ),
    ];
    for (place, value, words, chains) in cases {
        let mut json = version_1(json!([{"node": 1, "shape": {"sphere": {}}}]));
        *json["extensions"]["VRMC_springBone"].pointer_mut(place).unwrap() = value;
        let model = model_of(&json);
        assert_eq!((model.warnings.len(), model.springs.chains.len()), (1, chains), "{place}");
        assert_mentions(&model.warnings[0], &words);
        assert_eq!(sketch(&model, "from_model: true").build().problems, []);
    }
}
