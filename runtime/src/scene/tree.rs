//! The nodes under a character, in depth-first order.

use limber_pose::Transform;

/// A bone or another node of the model as an engine has loaded it.
#[derive(Clone, Copy, Debug)]
pub struct SceneNode<'a> {
    /// Its name in the engine.
    pub name: &'a str,
    /// The index of its parent, or `None` if it lies directly in the character's space.
    pub parent: Option<usize>,
    /// Its place relative to that parent before anything animated it.
    pub rest: Transform,
    /// Whether a skinned mesh follows it.
    pub is_bone: bool,
}

/// A node in a list that is depth first, and begins with the character.
pub(super) struct Node<'a> {
    /// Its index in the game's list.
    pub index: usize,
    pub name: &'a str,
    pub parent: usize,
    /// The place after its last descendant.
    pub end: usize,
    pub rest: Transform,
    pub is_bone: bool,
}

/// A node whose parents do not lead to the character is left out.
pub(super) fn depth_first<'a>(given: &[SceneNode<'a>]) -> Vec<Node<'a>> {
    let mut children = vec![Vec::new(); given.len()];
    let mut waiting = Vec::new();
    for (index, node) in given.iter().enumerate().rev() {
        match node.parent.map(|parent| children.get_mut(parent)) {
            None => waiting.push((index, 0)),
            Some(Some(siblings)) => siblings.push(index),
            Some(None) => {}
        }
    }
    let rest = Transform::IDENTITY;
    let mut nodes = vec![Node { index: usize::MAX, name: "", parent: 0, end: 1, rest, is_bone: false }];
    while let Some((index, parent)) = waiting.pop() {
        waiting.extend(children[index].iter().map(|&child| (child, nodes.len())));
        let SceneNode { name, rest, is_bone, .. } = given[index];
        nodes.push(Node { index, name, parent, end: nodes.len() + 1, rest, is_bone });
    }
    for node in (1..nodes.len()).rev() {
        let Node { parent, end, .. } = nodes[node];
        nodes[parent].end = nodes[parent].end.max(end);
    }
    nodes
}

/// `node` and its ancestors, up to `above`, which is left out.
pub(super) fn path(nodes: &[Node], above: usize, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| Some(nodes[node].parent)).take_while(move |&node| node > above)
}

/// The transform at rest from `above`, which is left out, down to `node`.
pub(super) fn between(nodes: &[Node], above: usize, node: usize) -> Transform {
    path(nodes, above, node).fold(Transform::IDENTITY, |below, node| nodes[node].rest * below)
}
