//! Sockets, as Rust and C read them from an export.

use std::f32::consts::FRAC_1_SQRT_2;
use std::path::PathBuf;
use std::sync::Arc;

use limber_runtime::glam::{Mat4, Vec3, vec3};
use limber_runtime::{Detail, Graph, Instance, Scratch};

use crate::support::{Language, Library, Workshop};

const GRAPH: &str = r#"(version: 1, model: "figure.gltf", pose: "clip", slots: {"nod": Slot(name: "nod")},
    datasets: {
        "default": Dataset(name: "default", slots: {"nod": Clip("nod")}, sockets: [
            (name: "hat", joint: "head", position: (0, 0.25, 0)),
            (name: "belt", joint: "hips"),
        ]),
        "giant": Dataset(name: "giant", sockets: [
            (name: "hat", joint: "head", position: (0, 0.5, 0), rotation: (0, 0, -90), scale: 2),
        ]),
    },
    graphs: {"root/pose": {"clip": Clip(slot: "nod")}})"#;

/// The hat's origin and its +Y in each dataset. The head, at a height of 1.5, nods its +Y onto +Z.
const HATS: [[Vec3; 2]; 2] = [[vec3(0.0, 1.5, 0.25), Vec3::Z], [vec3(0.0, 1.5, 0.5), vec3(2.0, 0.0, 0.0)]];

/// A figure whose hips have the scale `scale`, as a rig from another tool's units has.
fn exports(workshop: &Workshop, scale: f32) -> [PathBuf; 2] {
    let model = format!(
        r#"{{"asset": {{"version": "2.0"}}, "skins": [{{"joints": [0, 1]}}],
        "nodes": [{{"name": "hips", "translation": [0, 1, 0], "scale": [{scale}, {scale}, {scale}], "children": [1]}},
            {{"name": "head", "translation": [0, {}, 0]}}],
        "buffers": [{{"uri": "figure.bin", "byteLength": 20}}], "bufferViews": [{{"buffer": 0, "byteLength": 20}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"}},
            {{"bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 1, "type": "VEC4"}}],
        "animations": [{{"name": "nod", "samplers": [{{"input": 0, "output": 1}}],
            "channels": [{{"sampler": 0, "target": {{"node": 1, "path": "rotation"}}}}]}}]}}"#,
        0.5 / scale
    );
    let keys = [0.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2].map(f32::to_le_bytes);
    let write = |name: &str, bytes: &[u8]| std::fs::write(workshop.0.path().join(name), bytes).unwrap();
    write("figure.gltf", model.as_bytes());
    write("figure.bin", keys.as_flattened());
    write("figure.graph.ron", GRAPH.as_bytes());
    workshop.export(workshop.0.path().join("figure.graph.ron").to_str().unwrap(), ["default", "giant"])
}

#[test]
fn a_socket_follows_its_joint_in_metres_whatever_the_rigs_scale() {
    for scale in [1.0, 0.01] {
        let workshop = Workshop::new();
        for (export, [origin, up]) in exports(&workshop, scale).into_iter().zip(HATS) {
            let graph = Arc::new(Graph::open(export).unwrap());
            assert_eq!(
                graph.sockets().iter().map(|socket| socket.name()).collect::<Vec<_>>(),
                ["hat", "belt"]
            );
            let (mut hero, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
            hero.update(0.25).unwrap();
            let (pose, hat) = (hero.pose(&mut scratch, Detail::Full).unwrap(), graph.socket("hat").unwrap());
            let mut matrices = [Mat4::IDENTITY; 2];
            pose.model_matrices(graph.skeleton(), &mut matrices);
            for matrix in [hat.model_transform(pose, graph.skeleton()).into(), hat.model_matrix(&matrices)] {
                assert!(matrix.transform_point3(Vec3::ZERO).distance(origin) < 1e-3, "{matrix}");
                assert!(matrix.transform_vector3(Vec3::Y).distance(up) < 1e-3, "{matrix}");
            }
        }
    }
}

#[test]
fn c_reads_the_socket_of_the_dataset_that_plays() {
    let workshop = Workshop::new();
    let printed =
        workshop.run("tests/capi/c/sockets.c", Language::C, Library::Shared, &exports(&workshop, 1.0));
    let numbers: Vec<f32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(numbers.len(), 12);
    for (read, expected) in numbers.chunks(3).zip(HATS.as_flattened()) {
        assert!(Vec3::from_slice(read).distance(*expected) < 1e-3, "{numbers:?}");
    }
}
