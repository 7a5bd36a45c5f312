//! Which nodes are joints: bones, and whatever else a skin or a take needs.

use super::inheritance::{self, PlainNode, Splits};
use super::takes::Take;
use super::{Allowance, Result, index_of};
use crate::Reading;
use crate::read::hierarchy::{Hierarchy, Node};

/// The takes are rewritten for nodes that inherit their parents' whole transforms.
pub(super) fn hierarchy(
    scene: &ufbx::Scene,
    takes: &mut [Take],
    reading: Reading,
    splits: Splits,
    allowance: &mut Allowance,
) -> Result<Hierarchy> {
    let order = depth_first(scene);
    let plain = inheritance::resolve(scene, &order, takes, splits, allowance)?;
    let is_added = |node: &usize| *node >= scene.nodes.len();
    let order =
        order.into_iter().flat_map(|node| plain[node].parent.filter(is_added).into_iter().chain([node]));
    let order: Vec<usize> = order.collect();

    let mesh_of = |node: usize| scene.nodes.get(node).and_then(|node| node.mesh.as_deref());
    let node = |(index, &PlainNode { ref name, parent, rest })| Node {
        name,
        parent,
        local: rest,
        is_joint: scene.nodes.get(index).is_some_and(|node: &ufbx::Ref<ufbx::Node>| node.bone.is_some()),
        holds_mesh: reading.meshes && mesh_of(index).is_some_and(is_rigid),
    };
    let mut nodes: Vec<Node> = plain.iter().enumerate().map(node).collect();
    for bone in scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref()) {
        nodes[index_of(bone)].is_joint = true;
    }
    // MotionBuilder animates its own cameras in every take.
    let is_stagecraft = |node: usize| {
        let is_gear = |node: &ufbx::Node| node.camera.is_some() || node.light.is_some();
        scene.nodes.get(node).is_some_and(|node| node.children.is_empty() && is_gear(node))
    };
    let tracks = || takes.iter().flat_map(|take| &take.tracks).filter(|track| !is_stagecraft(track.joint));
    for track in tracks() {
        nodes[track.joint].is_joint |= !track.holds(plain[track.joint].rest);
    }
    if !reading.meshes {
        // A prop that is held still here may rest elsewhere in the character's own file.
        let is_skinned = |node: usize| mesh_of(node).is_some_and(|mesh| !mesh.skin_deformers.is_empty());
        let carries_joints = carry_joints(&nodes, &order);
        for node in
            tracks().map(|track| track.joint).filter(|&node| !carries_joints[node] && !is_skinned(node))
        {
            nodes[node].is_joint = true;
        }
        // A file in which only blend shapes move has no joint but the one that holds its meshes.
        if !nodes.iter().any(|node| node.is_joint) {
            nodes
                .iter_mut()
                .zip(&scene.nodes)
                .for_each(|(node, stored)| node.holds_mesh = stored.mesh.is_some());
        }
    }
    for node in 0..scene.nodes.len() {
        if let Some(added) = plain[node].parent.filter(is_added) {
            nodes[added].is_joint |= nodes[node].is_joint;
        }
    }
    Hierarchy::new(nodes, &order)
}

/// For each node, whether a joint lies below it.
fn carry_joints(nodes: &[Node], order: &[usize]) -> Vec<bool> {
    let mut carries = vec![false; nodes.len()];
    for &node in order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            carries[parent] |= carries[node] || nodes[node].is_joint;
        }
    }
    carries
}

/// Whether any of a mesh's vertices follows its node rather than a skin.
fn is_rigid(mesh: &ufbx::Mesh) -> bool {
    mesh.skin_deformers.first().is_none_or(|skin| skin.vertices.iter().any(|vertex| vertex.num_weights == 0))
}

/// The joints of a limb, which tend to move or rest together, then share blocks.
fn depth_first(scene: &ufbx::Scene) -> Vec<usize> {
    let mut stack: Vec<&ufbx::Node> =
        scene.nodes.iter().filter(|node| node.parent.is_none()).map(|it| &**it).collect();
    let mut order = Vec::with_capacity(scene.nodes.len());
    while let Some(node) = stack.pop() {
        order.push(index_of(node));
        stack.extend(node.children.iter().rev().map(|child| &**child));
    }
    order
}
