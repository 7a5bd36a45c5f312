//! From a joint's transform in a pose to its node's.
//!
//! The two differ in two ways. Limber folds nodes that nothing moves, such as an armature's, into the joints below
//! them, so those are taken out again. And its import scale multiplies lengths while an engine's meshes stay as the
//! file has them, so here it becomes a scale on the topmost joints.

use limber_pose::ik::unit;
use limber_pose::portable;
use limber_pose::{Pose, Transform};

use super::matching::{ancestors, anchor, nodes_of, scenery};
use super::tree::{SceneNode, between, depth_first};
use crate::graph::Graph;

/// Ties a graph's joints to the nodes of its model in an engine's scene, whatever the model's import settings and
/// however the engine has renamed them.
///
/// It serves every copy of that scene, and every dataset of the graph.
#[derive(Clone, Debug, Default)]
pub struct SceneRig {
    links: Vec<Link>,
    /// For each joint, its index in the game's list.
    nodes: Vec<Option<usize>>,
    missing: Vec<usize>,
    import_scale: f32,
}

#[derive(Clone, Debug)]
struct Link {
    node: usize,
    joint: usize,
    /// `None` for the many nodes whose parent is that of their joint.
    detour: Option<Box<Detour>>,
}

#[derive(Clone, Debug)]
struct Detour {
    /// The joint's nearest ancestors that have no node, from its parent up.
    skipped: Vec<usize>,
    /// No node above it is a joint.
    is_top: bool,
    /// Undoes the nodes between it and the joint above, or the character.
    unfold: Option<Transform>,
    /// The joint whose node is above this one's, although it is not its ancestor. `unfold` then ends there.
    scenery: Option<usize>,
}

impl SceneRig {
    /// `scene` has the nodes under the character in any order, bones included.
    pub fn new(graph: &Graph, scene: &[SceneNode<'_>]) -> Self {
        let (skeleton, nodes) = (graph.skeleton(), depth_first(scene));
        let matched = nodes_of(skeleton, &nodes);
        let scenery = scenery(skeleton);
        let (mut links, mut lengths) = (Vec::new(), Vec::new());
        for (joint, node) in matched.iter().enumerate().filter_map(|(joint, &node)| Some((joint, node?))) {
            let (top, above) = anchor(skeleton, &matched, joint).unzip();
            let skipped: Vec<_> =
                ancestors(skeleton, joint).take_while(|&joint| Some(joint) != top).collect();
            lengths.push(BoneLength {
                ours: compose(skeleton.rest_pose(), joint, &skipped).translation.length(),
                theirs: between(&nodes, above.unwrap_or(0), node).translation.length(),
            });
            let is_inside = |scene: usize| top.is_none() && scene < node && node < nodes[scene].end;
            let scenery = scenery.filter(|&joint| matched[joint].is_some_and(is_inside));
            let above = above.or_else(|| matched[scenery?]).unwrap_or(0);
            let folded = between(&nodes, above, nodes[node].parent);
            let unfold = (folded != Transform::IDENTITY).then(|| inverse(folded));
            let is_direct = top.is_some() && skipped.is_empty() && unfold.is_none();
            let detour = Detour { skipped, is_top: top.is_none(), unfold, scenery };
            links.push(Link { node: nodes[node].index, joint, detour: (!is_direct).then(|| detour.into()) });
        }
        let is_missing = |&joint: &usize| matched[joint].is_none() && Some(joint) != scenery;
        Self {
            links,
            nodes: matched.iter().map(|&node| Some(nodes[node?].index)).collect(),
            missing: (0..skeleton.len()).filter(is_missing).collect(),
            import_scale: import_scale(lengths, graph.import_scale()),
        }
    }

    /// The nodes that it drives, as indices into the scene's list.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.links.iter().map(|link| link.node)
    }

    /// The node that stands for a joint.
    pub fn node_of(&self, joint: usize) -> Option<usize> {
        *self.nodes.get(joint)?
    }

    /// The joints that the scene lacks. Their motion still reaches the nodes of their children. Many mean that the
    /// scene is not the model that the graph was made for.
    pub fn missing_joints(&self) -> &[usize] {
        &self.missing
    }

    /// The transform of each of its [`nodes`](Self::nodes), relative to that node's parent. It allocates nothing.
    ///
    /// # Panics
    /// If the pose lacks one of its joints.
    pub fn transforms(&self, pose: &Pose) -> impl ExactSizeIterator<Item = Transform> {
        self.links.iter().map(move |link| match &link.detour {
            None => self.in_file_units(pose.joint(link.joint)),
            Some(detour) => self.through(detour, link.joint, pose),
        })
    }

    #[inline]
    fn in_file_units(&self, local: Transform) -> Transform {
        Transform { translation: local.translation / self.import_scale, ..local }
    }

    fn scaled(&self, top: Transform) -> Transform {
        Transform { scale: top.scale * self.import_scale, ..top }
    }

    fn through(&self, detour: &Detour, joint: usize, pose: &Pose) -> Transform {
        let local = compose(pose, joint, &detour.skipped);
        let mut local = if detour.is_top { self.scaled(local) } else { self.in_file_units(local) };
        // Taking root motion out of a clip moves the scenery too.
        if let Some(scenery) = detour.scenery {
            local = inverse(self.scaled(pose.joint(scenery))) * local;
        }
        detour.unfold.map_or(local, |unfold| unfold * local)
    }
}

/// A joint's transform relative to the parent of the last of its `ancestors`.
fn compose(pose: &Pose, joint: usize, ancestors: &[usize]) -> Transform {
    ancestors.iter().fold(pose.joint(joint), |below, &joint| pose.joint(joint) * below)
}

/// In the skeleton and in the scene.
struct BoneLength {
    ours: f32,
    theirs: f32,
}

/// The metres in a unit of the scene. An engine may have scaled the model as it read it, and an export of Limber 0.1.0
/// does not know its own scale, so the bones are measured. The median is by length, since short bones are mostly
/// rounding.
fn import_scale(mut bones: Vec<BoneLength>, stored: f32) -> f32 {
    let ratio = |bone: &BoneLength| bone.ours / bone.theirs;
    bones.retain(|bone| ratio(bone).is_normal());
    bones.sort_unstable_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let mut left = bones.iter().map(|bone| bone.ours).sum::<f32>() / 2.0;
    let median = bones.iter().find(|bone| {
        left -= bone.ours;
        left <= 0.0
    });
    median.map(ratio).filter(|measured| (measured / stored - 1.0).abs() > 1e-4).unwrap_or(stored)
}

/// Exact for an even scale, which is all that Limber folds. What is scaled to nothing stays so.
fn inverse(transform: Transform) -> Transform {
    let (rotation, scale) = (unit(transform.rotation).inverse(), transform.scale.recip());
    let translation = portable::rotate(rotation, -transform.translation) * scale;
    let is_finite = translation.is_finite() && rotation.is_finite() && scale.is_finite();
    if is_finite { Transform { translation, rotation, scale } } else { Transform::IDENTITY }
}
