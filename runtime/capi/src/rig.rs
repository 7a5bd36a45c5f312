//! Transforms for the nodes of an engine's scene.

use std::ffi::c_char;
use std::sync::Arc;

use limber_runtime::{Graph, Id, SceneNode, SceneRig};

use crate::graph::{LimberGraph, item};
use crate::handle::{self, Object, borrow, create};
use crate::instance::{LimberInstance, playing};
use crate::math::LimberTransform;
use crate::names::LimberId;
use crate::pointers::{fill, give, slice, text};
use crate::pose::LimberPose;
use crate::skin::expect_same_joints;
use crate::status::{Failure, LimberStatus, Outcome};

/// A bone or another node of the model as an engine has loaded it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberSceneNode {
    /// Its name in the engine.
    pub name: *const c_char,
    /// The index of its parent, or -1 if it lies directly in the character's space.
    pub parent: i32,
    /// Whether a skinned mesh follows it.
    pub is_bone: bool,
    /// Its place relative to that parent before anything animated it.
    pub rest: LimberTransform,
}

/// Ties a graph's joints to the nodes of its model in an engine's scene, whatever the model's import settings and
/// however the engine has renamed them. It serves every copy of that scene, and every dataset of the graph.
pub struct LimberRig {
    pub(crate) rig: SceneRig,
    graph: Arc<Graph>,
}

impl Object for LimberRig {
    const TAG: [u8; 8] = *b"Lm:rigs ";
    const NAME: &'static str = "rig";
}

impl LimberRig {
    pub(crate) fn for_graph(&self, graph: &Arc<Graph>) -> Outcome<&SceneRig> {
        expect_same_joints(&self.graph, graph, "rig").map(|()| &self.rig)
    }
}

/// A rig for the `count` nodes under a character, which can be in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_rig_new(
    graph: *const LimberGraph,
    nodes: *const LimberSceneNode,
    count: usize,
    out: *mut *mut LimberRig,
) -> LimberStatus {
    call!(create(out, || {
        let graph = borrow(graph)?.graph.clone();
        let scene = slice(nodes, count, "nodes")?.iter().map(|node| {
            let parent = usize::try_from(node.parent).ok();
            if let Some(parent) = parent.filter(|&parent| parent >= count) {
                return Err(Failure::beyond(parent, count, "node"));
            }
            Ok(SceneNode {
                name: text(node.name, "name")?,
                parent,
                rest: node.rest.checked()?,
                is_bone: node.is_bone,
            })
        });
        Ok(LimberRig { rig: SceneRig::new(&graph, &scene.collect::<Outcome<Vec<_>>>()?), graph })
    }))
}

/// Frees a rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_rig_free(rig: *mut LimberRig) -> LimberStatus {
    call!(handle::free(rig))
}

/// The number of nodes that the rig drives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_rig_node_count(rig: *const LimberRig, out: *mut usize) -> LimberStatus {
    call!(give(out, borrow(rig)?.rig.nodes().len()))
}

/// Writes the index of each of those nodes in the scene's list. `capacity` counts indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_rig_nodes(
    rig: *const LimberRig,
    out: *mut u32,
    capacity: usize,
) -> LimberStatus {
    call!(fill(out, capacity, borrow(rig)?.rig.nodes().map(|node| node as u32)))
}

/// The index of the node that stands for a joint, or -1 if the scene lacks it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_rig_joint_node(
    rig: *const LimberRig,
    joint: usize,
    out: *mut i32,
) -> LimberStatus {
    call!({
        let LimberRig { rig, graph } = borrow(rig)?;
        item(graph.skeleton().names(), joint, "joint")?;
        give(out, rig.node_of(joint).map_or(-1, |node| node as i32))
    })
}

/// Writes the transform of each node that the rig drives, relative to that node's parent. `capacity` counts
/// transforms. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_rig_transforms(
    pose: *const LimberPose,
    rig: *const LimberRig,
    out: *mut LimberTransform,
    capacity: usize,
) -> LimberStatus {
    call!({
        let LimberPose { pose, graph, .. } = borrow(pose)?;
        fill(out, capacity, borrow(rig)?.for_graph(graph)?.transforms(pose))
    })
}

/// The curve that drives one of a model's blend shapes, or 0. `part` is the name of the node with the mesh, `shape`
/// that of the blend shape or "", and `index` its place among the mesh's. It allocates, so ask once for each graph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_morph_curve(
    instance: *const LimberInstance,
    part: *const c_char,
    shape: *const c_char,
    index: usize,
    out: *mut LimberId,
) -> LimberStatus {
    call!({
        let curve = playing(instance)?.morph_curve(text(part, "part")?, text(shape, "shape")?, index);
        give(out, curve.map_or(0, Id::to_bits))
    })
}
