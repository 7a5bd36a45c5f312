//! From a file's tree of nodes to a skeleton, whatever the format.
//!
//! The nodes that a reader marks become joints. Others are folded into the joints and meshes below them,
//! except for an unevenly scaled ancestor of a joint: folding that would need shear.

use glam::Mat4;
use limber_pose::{Skeleton, Transform};

use crate::Binding;
use crate::anatomy::rig::has_even_scale;
use crate::model::names;

/// The joint that holds meshes which no other joint moves.
const SCENERY_JOINT: &str = "scene";

pub(crate) struct Node<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    pub local: Transform,
    /// Whether a skin or an animation needs it.
    pub is_joint: bool,
    /// Whether it shows a mesh that has no skin.
    pub holds_mesh: bool,
}

pub(crate) struct Hierarchy {
    pub skeleton: Skeleton,
    /// For each node, the joint that it became.
    pub joints: Vec<Option<Joint>>,
    /// For each node, where something that hangs from it is bound, if any joint is there to hold it.
    pub bindings: Vec<Option<Binding>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub index: usize,
    /// The nodes folded away between this joint and its parent, as one evenly scaled transform.
    pub folded: Transform,
}

/// Where a node lies relative to the nearest joint at or above it.
#[derive(Clone, Copy, Default)]
struct Anchor {
    joint: Option<usize>,
    /// Exact for the ancestors of joints.
    offset: Transform,
    /// Exact for all nodes.
    matrix: Mat4,
}

impl Hierarchy {
    /// `order` lists every node after its parent.
    pub fn new(mut nodes: Vec<Node>, order: &[usize]) -> Result<Self, String> {
        keep_uneven_ancestors(&mut nodes, order);
        let mut anchors = vec![Anchor::default(); nodes.len()];
        let mut joints = vec![None; nodes.len()];
        let (mut spelled, mut rests) = (Vec::new(), Vec::new());
        for &index in order {
            let node = &nodes[index];
            let above = node.parent.map_or_else(Anchor::default, |parent| anchors[parent]);
            let offset = above.offset * node.local;
            anchors[index] = if node.is_joint {
                joints[index] = Some(Joint { index: rests.len(), folded: above.offset });
                spelled.push(node.name);
                rests.push((above.joint, offset));
                Anchor { joint: Some(rests.len() - 1), ..Anchor::default() }
            } else {
                Anchor {
                    joint: above.joint,
                    offset,
                    matrix: above.matrix * Mat4::from(node.local.to_affine()),
                }
            };
        }

        let has_scenery = nodes.iter().zip(&anchors).any(|(node, at)| node.holds_mesh && at.joint.is_none());
        let scenery = has_scenery.then_some(rests.len());
        if has_scenery {
            spelled.push(SCENERY_JOINT);
            rests.push((None, Transform::IDENTITY));
        }
        if rests.is_empty() {
            return Err(
                "the file has no skin, animation or mesh; export it with the character selected".into()
            );
        }
        let bind = |at: Anchor| Some(Binding { joint: at.joint.or(scenery)?, inverse_bind: at.matrix });

        let names = names::unique(spelled.into_iter(), "joint");
        let skeleton =
            Skeleton::new(names.into_iter().zip(rests).map(|(name, (parent, rest))| (name, parent, rest)));
        Ok(Self {
            skeleton: skeleton.map_err(|error| format!("{error}; correct the rig and export it again"))?,
            joints,
            bindings: anchors.into_iter().map(bind).collect(),
        })
    }
}

fn keep_uneven_ancestors(nodes: &mut [Node], order: &[usize]) {
    let mut leads_to_joint: Vec<bool> = nodes.iter().map(|node| node.is_joint).collect();
    for &index in order.iter().rev() {
        if leads_to_joint[index] {
            let node = &mut nodes[index];
            node.is_joint |= !has_even_scale(node.local);
            node.parent.inspect(|&parent| leads_to_joint[parent] = true);
        }
    }
}
