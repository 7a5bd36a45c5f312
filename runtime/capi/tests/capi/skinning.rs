//! The manual's recipes for skinning, in Rust and in C, on a model that needs import settings.

use std::f32::consts::FRAC_1_SQRT_2;
use std::path::PathBuf;
use std::sync::Arc;

use limber_runtime::glam::{Mat4, Vec3, vec3};
use limber_runtime::{Detail, Graph, Instance, Scratch, Skin};

use crate::support::{Language, Library, Workshop};

const GRAPH: &str = r#"(version: 1, model: "figure.gltf", pose: "clip", slots: {"nod": Slot(name: "nod")},
    datasets: {"default": Dataset(name: "default", slots: {"nod": Clip("nod")})},
    graphs: {"root/pose": {"clip": Clip(slot: "nod")}})"#;

/// A figure along Z, whose hips are at 100 and whose head is at 160. Its clip tips the head by a quarter towards -Y.
fn export(workshop: &Workshop, settings: &str) -> [PathBuf; 1] {
    let model = r#"{"asset": {"version": "2.0"}, "skins": [{"joints": [1, 0]}],
        "nodes": [{"name": "hips", "translation": [0, 0, 100], "children": [1]}, {"name": "head", "translation": [0, 0, 60]}],
        "buffers": [{"uri": "figure.bin", "byteLength": 20}], "bufferViews": [{"buffer": 0, "byteLength": 20}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC4"}],
        "animations": [{"name": "nod", "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}]}"#;
    let keys = [0.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2].map(f32::to_le_bytes);
    let write = |name: &str, bytes: &[u8]| std::fs::write(workshop.0.path().join(name), bytes).unwrap();
    write("figure.gltf", model.as_bytes());
    write("figure.bin", keys.as_flattened());
    write("figure.clips.ron", format!("(version: 1, import: ({settings}))").as_bytes());
    write("figure.graph.ron", GRAPH.as_bytes());
    workshop.export(workshop.0.path().join("figure.graph.ron").to_str().unwrap(), ["default"])
}

/// Where the crown, at 180 along Z, and a point 10 beside the hips are drawn.
fn skinned_in_rust(export: &PathBuf) -> [Vec3; 2] {
    let graph = Arc::new(Graph::open(export).unwrap());
    let inverse_binds = [-160.0, -100.0].map(|z| Mat4::from_translation(Vec3::Z * z));
    let skin = Skin::new(&graph, ["head", "hips"].into_iter().zip(inverse_binds)).unwrap();

    let (mut hero, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
    let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
    hero.update(0.25).unwrap();
    hero.pose(&mut scratch, Detail::Full).unwrap().model_matrices(graph.skeleton(), &mut matrices);
    let palette: Vec<Mat4> = skin.matrices(&matrices).collect();
    [palette[0].transform_point3(Vec3::Z * 180.0), palette[1].transform_point3(vec3(10.0, 0.0, 100.0))]
}

#[test]
fn a_skin_is_right_under_any_scale_and_axes() {
    let axes = [("X", Vec3::X), ("Y", Vec3::Y), ("Z", Vec3::Z)];
    let axes =
        axes.into_iter().flat_map(|(name, axis)| [(name.to_owned(), axis), (format!("Neg{name}"), -axis)]);
    for (up_name, up) in axes.clone() {
        for (forward_name, forward) in axes.clone().filter(|(_, forward)| forward.dot(up) == 0.0) {
            for scale in [0.01, 1.0] {
                let (workshop, settings) =
                    (Workshop::new(), format!("scale: {scale:?}, up: {up_name}, forward: {forward_name}"));
                let [export] = export(&workshop, &settings);
                let in_file = [vec3(0.0, -20.0, 160.0), vec3(10.0, 0.0, 100.0)];
                for (drawn, at) in skinned_in_rust(&export).into_iter().zip(in_file) {
                    let expected = vec3(at.dot(up.cross(forward)), at.dot(up), at.dot(forward)) * scale;
                    assert!(drawn.distance(expected) < 0.01 * scale, "{settings}: {drawn} for {expected}");
                }
            }
        }
    }
}

#[test]
fn a_model_in_centimetres_is_skinned_in_metres_in_c() {
    let workshop = Workshop::new();
    let figure = export(&workshop, "scale: 0.01, up: Z, forward: NegY");
    let stick = workshop.export("tests/capi/stick/stick.graph.ron", ["default"]);
    let printed =
        workshop.run("tests/capi/c/skin.c", Language::C, Library::Shared, &[figure, stick].concat());
    let numbers: Vec<f32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert!(Vec3::from_slice(&numbers).distance(vec3(0.0, 1.6, 0.2)) < 1e-4, "{numbers:?}");
    assert!(Vec3::from_slice(&numbers[3..]).distance(vec3(0.1, 1.0, 0.0)) < 1e-4, "{numbers:?}");
}
