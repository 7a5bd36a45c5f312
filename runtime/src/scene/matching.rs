//! Which node each joint is.
//!
//! Names are not enough: both sides change them, and Limber leaves out nodes that nothing moves, which may bear a
//! joint's name too. So a joint is looked for under its parent's node, and among several that could be it, the
//! hierarchy and the rest pose decide.

use std::cmp::Reverse;

use limber_pose::{Skeleton, Transform};

use super::names::{Namesakes, plain, stems};
use super::tree::{Node, between, path};

/// For each joint, its place in `nodes`.
pub(super) fn nodes_of(skeleton: &Skeleton, nodes: &[Node]) -> Vec<Option<usize>> {
    let namesakes = Namesakes::new(skeleton, nodes);
    let mut sizes = vec![1; skeleton.len()];
    for joint in (0..skeleton.len()).rev() {
        if let Some(parent) = skeleton.parent(joint) {
            sizes[parent] += sizes[joint];
        }
    }

    let mut matched: Vec<Option<usize>> = Vec::with_capacity(skeleton.len());
    let mut is_taken = vec![false; nodes.len()];
    for (joint, name) in skeleton.names().iter().enumerate() {
        let above = anchor(skeleton, &matched, joint).map_or(0, |(_, node)| node);
        let is_free = |&node: &usize| {
            (above + 1..nodes[above].end).contains(&node)
                && !path(nodes, above, node).any(|node| is_taken[node])
                && !is_taken[node..nodes[node].end].contains(&true)
        };
        let fit = |&node: &usize| {
            // A bone between two joints is rare: only a node that an engine has made a bone of.
            let is_next = !path(nodes, above, node).skip(1).any(|node| nodes[node].is_bone);
            let has_room = nodes[node].end - node >= sizes[joint];
            let likeness = likeness(between(nodes, above, node), skeleton.rest_pose().joint(joint));
            let spelling = (nodes[node].name == name, plain(nodes[node].name) == plain(name));
            (has_room, likeness, is_next, nodes[node].is_bone, spelling, Reverse(node))
        };
        let found = namesakes.of(name).filter(is_free).max_by_key(fit);
        if let Some(node) = found {
            is_taken[node] = true;
        }
        matched.push(found);
    }
    if let Some(scenery) = scenery(skeleton).filter(|&joint| matched[joint].is_none()) {
        let inside = matched.iter().flatten().next().copied();
        let holds_the_rest =
            |&node: &usize| nodes[node].parent == 0 && inside.is_none_or(|at| at < nodes[node].end);
        matched[scenery] = (1..nodes.len())
            .find(holds_the_rest)
            .filter(|&node| !is_taken[node] && nodes[node].rest == Transform::IDENTITY);
    }
    matched
}

/// The joint that Limber adds for meshes that no other moves. The node that holds the whole scene stands for it.
pub(super) fn scenery(skeleton: &Skeleton) -> Option<usize> {
    let last = skeleton.len().checked_sub(1)?;
    (skeleton.parent(last).is_none() && stems(&skeleton.names()[last]).last() == Some("scene"))
        .then_some(last)
}

pub(super) fn ancestors(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint))
}

/// The nearest ancestor of a joint that has a node, and that node.
pub(super) fn anchor(skeleton: &Skeleton, matched: &[Option<usize>], joint: usize) -> Option<(usize, usize)> {
    ancestors(skeleton, joint).find_map(|joint| Some((joint, matched[joint]?)))
}

/// 2 if they are the same, 1 if they differ only in distance, as under an import scale, and otherwise 0.
fn likeness(a: Transform, b: Transform) -> u8 {
    let directions = [a, b].map(|transform| transform.translation.normalize_or_zero());
    let is_similar =
        a.rotation.dot(b.rotation).abs() > 0.9999 && directions[0].abs_diff_eq(directions[1], 1e-3);
    let is_as_far = a.translation.abs_diff_eq(b.translation, 1e-4 * b.translation.length().max(1.0));
    u8::from(is_similar) + u8::from(is_similar && is_as_far)
}
