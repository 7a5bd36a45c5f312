//! From a joint's transform in a pose to its entity's.
//!
//! The two differ in two ways. Limber folds nodes that nothing moves, such as an armature's, into the joints below
//! them, so those are taken out again. And its import scale multiplies lengths while Bevy's meshes stay as the file
//! has them, so here it becomes a scale on the topmost joints.

use bevy::prelude::*;
use limber_runtime::{Pose, Skeleton};

use super::matching::anchor;
use super::scene::{Node, between};
use crate::math;

#[derive(Default)]
pub(super) struct Joints {
    links: Vec<Link>,
    /// The skeleton's, matched or not.
    count: usize,
    import_scale: f32,
}

struct Link {
    entity: Entity,
    joint: usize,
    /// The joint's nearest ancestors that have no entity, from its parent up.
    skipped: Vec<usize>,
    /// No entity above it is a joint.
    is_top: bool,
    /// Undoes the entities between it and the joint above, or the character.
    unfold: Transform,
    /// The joint whose entity is above this one's, although it is not its ancestor. `unfold` then ends there.
    scenery: Option<usize>,
}

impl Joints {
    pub fn new(skeleton: &Skeleton, nodes: &[Node], matched: &[Option<usize>]) -> Self {
        let pairs = || matched.iter().enumerate().filter_map(|(joint, &node)| Some((joint, node?)));
        let (mut links, mut ratios) = (Vec::new(), Vec::new());
        for (joint, node) in pairs() {
            let (top, above) = anchor(skeleton, matched, joint).unzip();
            let ancestors = std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint));
            let folded = between(nodes, above.unwrap_or(0), nodes[node].parent);
            let link = Link {
                entity: nodes[node].entity,
                joint,
                skipped: ancestors.take_while(|&joint| Some(joint) != top).collect(),
                is_top: top.is_none(),
                unfold: inverse(folded),
                scenery: None,
            };
            let [ours, theirs] = [link.local(skeleton.rest_pose()), folded * nodes[node].rest];
            ratios.push((ours.translation.length() / theirs.translation.length(), ours.translation.length()));
            links.push(link);
        }
        let import_scale = import_scale(ratios);

        // The scene's entity, if it stands for the last joint, is above others that are not its children in Limber.
        if let Some((joint, scene)) = pairs().next_back() {
            for (link, (_, node)) in links.iter_mut().zip(pairs()) {
                if link.is_top && scene < node && node < nodes[scene].end {
                    link.unfold = inverse(between(nodes, scene, nodes[node].parent));
                    link.scenery = Some(joint);
                }
            }
        }
        Self { links, count: skeleton.len(), import_scale }
    }

    /// Returns whether the pose still fits, and every entity is still there.
    pub fn apply(&self, pose: &Pose, transforms: &mut Query<&mut Transform>) -> bool {
        let apply = |link: &Link| {
            let mut local = link.local(pose);
            match link.is_top {
                true => local.scale *= self.import_scale,
                false => local.translation /= self.import_scale,
            }
            // Taking root motion out of a clip moves the scenery too.
            if let Some(joint) = link.scenery {
                let mut placed = math::to_bevy(pose.joint(joint));
                placed.scale *= self.import_scale;
                local = inverse(placed) * local;
            }
            transforms
                .get_mut(link.entity)
                .map(|mut transform| transform.set_if_neq(link.unfold * local))
                .is_ok()
        };
        pose.len() == self.count && self.links.iter().all(apply)
    }
}

impl Link {
    fn local(&self, pose: &Pose) -> Transform {
        math::to_bevy(
            self.skipped.iter().fold(pose.joint(self.joint), |below, &joint| pose.joint(joint) * below),
        )
    }
}

/// An export does not say what its import scale was, but each bone's two lengths do. This takes each one's ratio
/// and length, and gives the median by length, since very short bones are mostly rounding.
fn import_scale(mut ratios: Vec<(f32, f32)>) -> f32 {
    ratios.retain(|(ratio, _)| ratio.is_normal());
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = ratios.iter().map(|&(_, length)| length).sum::<f32>() / 2.0;
    let median = ratios.iter().find(|&&(_, length)| {
        left -= length;
        left <= 0.0
    });
    median.map(|&(ratio, _)| ratio).filter(|ratio| (ratio - 1.0).abs() > 1e-4).unwrap_or(1.0)
}

/// Exact for an even scale, which is all that Limber folds. What is scaled to nothing stays so.
fn inverse(transform: Transform) -> Transform {
    let (rotation, scale) = (transform.rotation.normalize().inverse(), transform.scale.recip());
    let inverse = Transform { translation: rotation * -transform.translation * scale, rotation, scale };
    if inverse.is_finite() { inverse } else { Transform::IDENTITY }
}
