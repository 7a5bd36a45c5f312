//! Which entity each joint is.
//!
//! Names are not enough. Limber calls the second joint of one name `NAME_2` and an unnamed one `joint_7`, and leaves
//! out nodes that nothing moves, which may bear a joint's name too. So a joint is looked for under its parent's
//! entity, and among several that could be it, the hierarchy and the rest pose decide.

use std::collections::HashMap;

use bevy::prelude::*;
use limber_runtime::Skeleton;

use super::scene::{Node, between};
use crate::math;

/// What Limber calls unnamed joints, before their number.
const UNNAMED: &str = "joint";

/// For each joint, its place in `nodes`.
pub(super) fn entities_of(skeleton: &Skeleton, nodes: &[Node]) -> Vec<Option<usize>> {
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, node) in nodes.iter().enumerate().skip(1) {
        by_name.entry(if is_unnamed(node.name) { UNNAMED } else { node.name }).or_default().push(index);
    }
    let mut sizes = vec![1; skeleton.len()];
    for joint in (0..skeleton.len()).rev() {
        skeleton.parent(joint).inspect(|&parent| sizes[parent] += sizes[joint]);
    }

    let mut matched: Vec<Option<usize>> = Vec::with_capacity(skeleton.len());
    let mut is_taken = vec![false; nodes.len()];
    for (joint, name) in skeleton.names().iter().enumerate() {
        let above = anchor(skeleton, &matched, joint).map_or(0, |(_, node)| node);
        let rest = math::to_bevy(skeleton.rest_pose().joint(joint));
        let path = |node: usize| std::iter::successors(Some(node), |&node| Some(nodes[node].parent));
        let path = |node: usize| path(node).take_while(move |&node| node > above);
        let fit = |node: usize| {
            // Every bone is a joint, so none should lie between two joints.
            let is_next = !path(node).skip(1).any(|node| nodes[node].is_bone);
            let has_room = nodes[node].end - node >= sizes[joint];
            let likeness = likeness(between(nodes, above, node), rest);
            (is_next, has_room, likeness, nodes[node].is_bone, std::cmp::Reverse(node))
        };
        let found = stems(name)
            .flat_map(|stem| by_name.get(stem).into_iter().flatten().copied())
            .filter(|&node| above < node && node < nodes[above].end && !path(node).any(|node| is_taken[node]))
            .filter(|&node| !is_taken[node..nodes[node].end].contains(&true))
            .filter(|&node| is_named_so(skeleton, name, nodes[node].name))
            .max_by_key(|&node| fit(node));
        found.inspect(|&node| is_taken[node] = true);
        matched.push(found);
    }
    if let Some(scenery) = scenery(skeleton).filter(|&joint| matched[joint].is_none()) {
        let inside = matched.iter().flatten().next().copied();
        let holds_the_rest =
            |&node: &usize| nodes[node].parent == 0 && inside.is_none_or(|at| at < nodes[node].end);
        matched[scenery] = (1..nodes.len()).find(holds_the_rest).filter(|&node| !is_taken[node]);
    }
    matched
}

/// The joint that Limber adds for meshes that no other moves. The scene's own entity stands for it.
fn scenery(skeleton: &Skeleton) -> Option<usize> {
    let last = skeleton.len().checked_sub(1)?;
    (skeleton.parent(last).is_none() && stems(&skeleton.names()[last]).last() == Some("scene"))
        .then_some(last)
}

/// The nearest ancestor of a joint that has a node, and that node.
pub(super) fn anchor(skeleton: &Skeleton, matched: &[Option<usize>], joint: usize) -> Option<(usize, usize)> {
    std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint))
        .find_map(|joint| Some((joint, matched[joint]?)))
}

/// Bevy calls an unnamed node `GltfNode7`.
fn is_unnamed(name: &str) -> bool {
    name.trim().is_empty()
        || name.strip_prefix("GltfNode").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A name, and what is left as each number is taken off its end: `joint_7_2`, `joint_7` and `joint`.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem)
    })
}

/// Whether Limber could have made this joint's name of the node's, which is one of its stems. It numbers a name only
/// if another joint has taken it.
fn is_named_so(skeleton: &Skeleton, joint: &str, node: &str) -> bool {
    joint == node || is_unnamed(node) || skeleton.find(node).is_some()
}

/// 2 if they are the same, 1 if they differ only in distance, as under an import scale, and otherwise 0.
fn likeness(a: Transform, b: Transform) -> u8 {
    let directions = [a, b].map(|transform| transform.translation.normalize_or_zero());
    let is_similar =
        a.rotation.dot(b.rotation).abs() > 0.9999 && directions[0].abs_diff_eq(directions[1], 1e-3);
    let is_as_far = a.translation.abs_diff_eq(b.translation, 1e-4 * b.translation.length().max(1.0));
    u8::from(is_similar) + u8::from(is_similar && is_as_far)
}
