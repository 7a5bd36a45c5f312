//! Which nodes are joints: bones, and whatever else a skin or a take needs.

use super::takes::Take;
use super::{Result, index_of, transform};
use crate::Reading;
use crate::read::hierarchy::{Hierarchy, Node};

pub(super) fn hierarchy(scene: &ufbx::Scene, takes: &[Take], reading: Reading) -> Result<Hierarchy> {
    let mut nodes: Vec<Node> = (&scene.nodes)
        .into_iter()
        .map(|node| Node {
            name: &node.element.name,
            parent: node.parent.as_deref().map(index_of),
            local: transform(&node.local_transform),
            is_joint: node.bone.is_some(),
            holds_mesh: reading.meshes && node.mesh.as_ref().is_some_and(|mesh| is_rigid(mesh)),
        })
        .collect();
    for bone in scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref()) {
        nodes[index_of(bone)].is_joint = true;
    }
    // MotionBuilder animates its own cameras in every take.
    let is_stagecraft =
        |node: &ufbx::Node| node.children.is_empty() && (node.camera.is_some() || node.light.is_some());
    for node in takes.iter().flat_map(Take::moved_nodes) {
        nodes[node].is_joint |= !is_stagecraft(&scene.nodes[node]);
    }
    Hierarchy::new(nodes, &depth_first(scene))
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
