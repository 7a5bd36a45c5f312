//! A file's nodes: which are joints, and which show meshes.

use ::gltf::json::animation::Property;
use ::gltf::json::validation::Checked;
use ::gltf::json::{Node, Root};
use glam::{Mat4, Quat, Vec3, Vec4};
use limber_pose::Transform;

use super::{Result, damaged, label, lookup, springs, vrm};
use crate::read::hierarchy;
use crate::read::hierarchy::Hierarchy;

/// Fewer nodes than this are no body.
const FEWEST_BONES: usize = 8;

/// The skeleton of the skin joints and the animated nodes, and each node of the scene that has a mesh.
pub(super) fn read(root: &Root, warnings: &mut Vec<String>) -> Result<(Hierarchy, Vec<usize>)> {
    let parents = parents(root)?;
    let order = parents_first(root, &parents)?;
    let locals = (0..root.nodes.len()).map(|node| local_transform(root, node, warnings));
    let locals = locals.collect::<Result<Vec<_>>>()?;
    let mut is_joint = choose_joints(root)?;
    if root.skins.is_empty() && root.meshes.is_empty() && root.nodes.len() >= FEWEST_BONES {
        add_still_bones(root, &parents, &order, &mut is_joint);
    }
    springs::mark_joints(root, &parents, &order, &mut is_joint);
    let mut is_shown = scene_roots(root)?;
    for &node in &order {
        is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
    }
    let shows_mesh = |node: usize| is_shown[node] && root.nodes[node].mesh.is_some();
    let nodes = root.nodes.iter().enumerate().map(|(index, node)| hierarchy::Node {
        name: node.name.as_deref().unwrap_or_default(),
        parent: parents[index],
        local: locals[index],
        is_joint: is_joint[index],
        holds_mesh: shows_mesh(index) && node.skin.is_none(),
    });
    let hierarchy = Hierarchy::new(nodes.collect(), &order)?;
    Ok((hierarchy, order.into_iter().filter(|&node| shows_mesh(node)).collect()))
}

fn node_label(root: &Root, node: usize) -> String {
    label("node", root.nodes[node].name.as_deref(), node)
}

fn parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            lookup(&root.nodes, child, "node")?;
            if parents[child.value()].replace(parent).is_some() {
                return Err(damaged(format!("{} has two parents", node_label(root, child.value()))));
            }
        }
    }
    Ok(parents)
}

/// Depth first, so that the joints of a limb, which tend to move or rest together, share blocks.
fn parents_first(root: &Root, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut stack: Vec<usize> = (0..parents.len()).rev().filter(|&node| parents[node].is_none()).collect();
    let mut order = Vec::with_capacity(parents.len());
    let mut reached = vec![false; parents.len()];
    while let Some(node) = stack.pop() {
        order.push(node);
        reached[node] = true;
        stack.extend(root.nodes[node].children.iter().flatten().rev().map(|child| child.value()));
    }
    match reached.iter().position(|reached| !reached) {
        Some(node) => Err(damaged(format!("the ancestors of {} form a cycle", node_label(root, node)))),
        None => Ok(order),
    }
}

fn choose_joints(root: &Root) -> Result<Vec<bool>> {
    let targets =
        root.animations.iter().flat_map(|animation| &animation.channels).map(|channel| &channel.target);
    let animated = targets.filter(|target| {
        matches!(target.path, Checked::Valid(Property::Translation | Property::Rotation | Property::Scale))
    });
    let skinned = root.skins.iter().flat_map(|skin| skin.joints.iter().copied());
    let mut is_joint = vec![false; root.nodes.len()];
    for node in skinned.chain(animated.map(|target| target.node)) {
        lookup(&root.nodes, node, "node")?;
        is_joint[node.value()] = true;
    }
    vrm::human_bones(root).into_iter().for_each(|(_, node)| is_joint[node] = true);
    Ok(is_joint)
}

/// A file of bare nodes is a skeleton, although nothing says so of the bones that its clips leave alone. That
/// starts where a tree with an animated node first forks, since the nodes above only place it.
fn add_still_bones(root: &Root, parents: &[Option<usize>], order: &[usize], is_joint: &mut [bool]) {
    let mut leads_to_joint = is_joint.to_vec();
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            leads_to_joint[parent] |= leads_to_joint[node];
        }
    }
    for &node in order {
        let forks = root.nodes[node].children.as_ref().is_some_and(|children| children.len() > 1);
        let is_bone = (leads_to_joint[node] && forks) || parents[node].is_some_and(|parent| is_joint[parent]);
        is_joint[node] |= is_bone && root.nodes[node].camera.is_none();
    }
}

/// Marks the top nodes of the default scene, or every node of a file that has no scene.
fn scene_roots(root: &Root) -> Result<Vec<bool>> {
    let chosen = root.scene.map(|scene| lookup(&root.scenes, scene, "scene")).transpose()?;
    let scene = chosen.or(root.scenes.first());
    let mut is_shown = vec![scene.is_none(); root.nodes.len()];
    for &node in scene.iter().flat_map(|scene| &scene.nodes) {
        lookup(&root.nodes, node, "node")?;
        is_shown[node.value()] = true;
    }
    Ok(is_shown)
}

fn local_transform(root: &Root, node: usize, warnings: &mut Vec<String>) -> Result<Transform> {
    let Node { matrix, translation, rotation, scale, .. } = &root.nodes[node];
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let matrix = matrix.as_ref().map(Mat4::from_cols_array).filter(|&matrix| matrix != Mat4::IDENTITY);
    let transform = matrix.map(decompose).unwrap_or_else(|| Transform {
        translation: translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
        scale: scale.map_or(Vec3::ONE, Vec3::from),
    });
    let rotation = Vec4::from(transform.rotation).try_normalize().map(Quat::from_vec4);
    let Some(rotation) =
        rotation.filter(|_| transform.translation.is_finite() && transform.scale.is_finite())
    else {
        return Err(damaged(format!("{} has an invalid transform", node_label(root, node))));
    };
    let transform = Transform { rotation, ..transform };
    let tolerance = 1e-3 * transform.scale.abs().max_element();
    if matrix.is_some_and(|matrix| !matrix.abs_diff_eq(transform.to_affine().into(), tolerance)) {
        let node = node_label(root, node);
        warnings.push(format!(
            "{node} is sheared, and the shear is left out; apply its transform before exporting"
        ));
    }
    Ok(transform)
}

fn decompose(matrix: Mat4) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    // A matrix that hides a node by scaling it to nothing has no rotation to recover.
    let rotation = if scale.cmpeq(Vec3::ZERO).any() { Quat::IDENTITY } else { rotation };
    Transform { translation, rotation, scale }
}
