//! Names as Limber and as an engine spell them.
//!
//! Engines drop or replace punctuation. Each side numbers names that repeat, and makes one up where a file has none.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use limber_format::{BlendShapeDef, Id};
use limber_pose::Skeleton;

use super::tree::Node;
use crate::graph::Instance;

/// What Limber calls an unnamed joint, before its number.
const UNNAMED: &str = "joint";
/// What engines call an unnamed node, before its number.
const MADE_UP: [&str; 5] = ["", "bone", "gltfnode", "mesh", "node"];

/// What every engine keeps of a name.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_ascii() || letter.is_ascii_alphanumeric()).collect()
}

/// A joint's name, and what is left as each number is taken off its end: `joint_7_2`, `joint_7` and `joint`.
pub(super) fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| {
        name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem)
    })
}

/// The nodes that bear each name, or that an engine may have renamed from it.
pub(super) struct Namesakes<'a> {
    skeleton: &'a Skeleton,
    nodes: HashMap<String, Vec<usize>, FixedState>,
}

impl<'a> Namesakes<'a> {
    pub fn new(skeleton: &'a Skeleton, nodes: &[Node]) -> Self {
        let joints: HashMap<String, &String, FixedState> =
            skeleton.names().iter().map(|name| (plain(name), name)).collect();
        let mut namesakes = Self { skeleton, nodes: HashMap::default() };
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let name = plain(node.name);
            // `Spine1` is no second `Spine` where a joint has that very name.
            if joints.get(&name).is_none_or(|joint| namesakes.originals(joint).count() > 1) {
                let numbered = node.name.trim_end_matches(|last: char| last.is_ascii_digit());
                let stem = plain(numbered);
                if MADE_UP.contains(&stem.to_ascii_lowercase().as_str()) {
                    namesakes.nodes.entry(UNNAMED.into()).or_default().push(index);
                }
                namesakes.nodes.entry(stem).or_default().push(index);
            }
            namesakes.nodes.entry(name).or_default().push(index);
        }
        namesakes
    }

    /// The names that a joint can have had in the file. Limber numbers one only if another joint has taken it.
    fn originals<'n>(&self, joint: &'n str) -> impl Iterator<Item = &'n str> {
        stems(joint).filter(|&stem| stem == UNNAMED || self.skeleton.find(stem).is_some())
    }

    /// The nodes that a joint could be, some of them twice.
    pub fn of(&self, joint: &str) -> impl Iterator<Item = usize> {
        self.originals(joint).filter_map(|name| self.nodes.get(&plain(name))).flatten().copied()
    }
}

impl Instance {
    /// The curve that drives one of a model's blend shapes, if this character has one. It allocates, so ask once for
    /// each graph.
    ///
    /// `part` is the name of the node with the mesh, `shape` that of the blend shape or `""`, and `index` its place
    /// among the mesh's. The engine may have changed their punctuation.
    pub fn morph_curve(&self, part: &str, shape: &str, index: usize) -> Option<Id> {
        let curves = || self.curves().map(|(id, _)| id);
        let is_here =
            |known: &&BlendShapeDef| known.index as usize == index && plain(&known.part) == plain(part);
        if let Some(known) = self.graph.blend_shapes.iter().find(is_here) {
            return curves().find(|&id| id == known.curve);
        }
        // As the importer names them: after their part if they have no name, or if parts differ in their motion.
        let shape = if shape.trim().is_empty() { format!("{part}_{index}") } else { shape.to_owned() };
        [format!("{part}.{shape}"), shape].iter().find_map(|name| {
            let (exact, loose) = (Id::new(name), plain(name));
            let is_alike = |&id: &Id| self.name_of(id).is_some_and(|curve| plain(curve) == loose);
            curves().find(|&id| id == exact).or_else(|| curves().find(is_alike))
        })
    }
}
