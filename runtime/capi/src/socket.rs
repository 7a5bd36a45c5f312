//! Named places on joints, where a game attaches things.

use std::ffi::c_char;

use limber_runtime::glam::Mat4;

use crate::graph::{LimberGraph, item};
use crate::handle::borrow;
use crate::math::{LimberMatrix, LimberTransform};
use crate::pointers::{give, text};
use crate::pose::LimberPose;
use crate::status::LimberStatus;

/// The number of sockets in the dataset that was exported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_socket_count(
    graph: *const LimberGraph,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.sockets.len()))
}

/// A socket's name. It lasts until `graph` is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_socket_name(
    graph: *const LimberGraph,
    index: usize,
    out: *mut *const c_char,
) -> LimberStatus {
    call!(give(out, item(&borrow(graph)?.sockets, index, "socket")?.as_ptr()))
}

/// The joint that carries the socket with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_socket_joint(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.graph.socket(text(name, "name")?)?.joint()))
}

/// The socket's place in that joint's space, for a game that makes the prop a child of the joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_socket_offset(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberTransform,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.graph.socket(text(name, "name")?)?.offset().into()))
}

/// The transform in the character's space of the socket with this name, as the dataset that last ran into `pose` has
/// it. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_socket_matrix(
    pose: *const LimberPose,
    name: *const c_char,
    out: *mut LimberMatrix,
) -> LimberStatus {
    call!({
        let LimberPose { pose, graph, .. } = borrow(pose)?;
        let transform = graph.socket(text(name, "name")?)?.model_transform(pose, graph.skeleton());
        give(out, Mat4::from(transform).into())
    })
}
