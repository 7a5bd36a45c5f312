//! Sockets cost a game no allocation, and an export nothing but their own section.

use std::sync::Arc;

use limber_runtime::glam::{Mat4, Quat, Vec3};
use limber_runtime::parts::{Export, FarDef, SocketDef};
use limber_runtime::{Detail, Graph, Instance, Scratch};

use super::allocations;
use crate::hero;

/// The length of an export's header, which ends in the content's length and checksum.
const HEADER: usize = 20;

fn with_socket(joint: u16) -> Vec<u8> {
    let mut export = Export::from_bytes(hero::export()).unwrap();
    let (translation, rotation) = (Vec3::Y, Quat::IDENTITY);
    export.sockets.push(SocketDef { name: "hat".into(), joint, translation, rotation, scale: 1.0 });
    export.to_bytes()
}

#[test]
fn finding_and_reading_a_socket_allocates_nothing() {
    let graph = Arc::new(Graph::from_bytes(&with_socket(5)).unwrap());
    let (mut character, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
    character.update(0.25).unwrap();
    let pose = character.pose(&mut scratch, Detail::Full).unwrap();
    let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
    pose.model_matrices(graph.skeleton(), &mut matrices);
    let count = allocations::during(|| {
        let hat = graph.socket("hat").unwrap();
        for matrix in [hat.model_matrix(&matrices), hat.model_transform(pose, graph.skeleton()).into()] {
            assert!(matrix.w_axis.truncate().distance(matrices[5].transform_point3(Vec3::Y)) < 1e-5);
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn the_sockets_section_follows_the_unchanged_others() {
    // Without the one section of the hero's that comes after it.
    let [with, without] = [&with_socket(5)[..], hero::export()]
        .map(|bytes| Export { far: FarDef::default(), ..Export::from_bytes(bytes).unwrap() }.to_bytes());
    let section = with[HEADER..].strip_prefix(&without[HEADER..]).unwrap();
    // A count, the name with its length, the joint, and eight floats.
    assert_eq!(section[..6], [15, 1, 1 + 4 + 1 + 8 * 4, 0, 0, 0]);
    assert!(hero::graph().sockets().is_empty());
}

#[test]
fn a_socket_beyond_the_skeleton_is_refused() {
    let joints = hero::graph().skeleton().len() as u16;
    assert!(Graph::from_bytes(&with_socket(joints)).unwrap_err().to_string().contains("the socket `hat`"));
}
