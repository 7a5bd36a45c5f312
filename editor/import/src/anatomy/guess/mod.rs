//! Guessing a model's body map.
//!
//! What the file declares is taken as it is. Otherwise the skin tells bones from controls, limbs are found as twin
//! chains, and the trunk as what joins them. Names only tip the balance, or serve a skeleton that has no legs.

mod carriers;
mod details;
mod fingers;
mod pairs;
mod stance;
mod tree;
mod trunk;
mod vocabulary;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use limber_pose::Pose;

use self::pairs::Pair;
use self::stance::Stance;
use self::tree::Tree;
use self::trunk::Trunk;
use crate::model::body::CachedBody;
use crate::{BodyMap, BodyPart, BodyParts, LimbPart, Model, Side};

/// Parts whose joint an animator has chosen, or taken away.
pub type BodyCorrections = BTreeMap<BodyPart, Option<usize>>;

impl Model {
    /// Which joints are which parts of a body. It is worked out once, so change no field after asking.
    pub fn body(&self) -> &Arc<BodyMap> {
        self.body.map.get_or_init(|| {
            let (tree, stance) = standing(self);
            let mut parts = self.declared_parts.clone();
            if parts.is_empty() && self.prop_reach.is_none() {
                parts = stance.and_then(|stance| by_shape(&tree, &stance)).unwrap_or_else(|| by_name(&tree));
            }
            Arc::new(details::complete(self, &tree, parts))
        })
    }

    /// The body map with some parts corrected. A joint that is chosen for one part is taken from any other.
    pub fn corrected_body(&self, corrections: &BodyCorrections) -> Arc<BodyMap> {
        if corrections.is_empty() {
            return self.body().clone();
        }
        let mut parts = self.body().parts.clone();
        parts.retain(|part, joint| {
            !corrections.contains_key(part) && corrections.values().all(|it| *it != Some(*joint))
        });
        let chosen = corrections.iter().filter_map(|(&part, &joint)| Some((part, joint?)));
        parts.extend(chosen.filter(|&(_, joint)| joint < self.skeleton.len()));
        Arc::new(self.body_of(parts))
    }

    /// Makes those corrections to the model's own map.
    pub fn correct_body(&mut self, corrections: &BodyCorrections) {
        self.body = CachedBody { map: self.corrected_body(corrections).into(), ..CachedBody::default() };
    }

    pub(crate) fn body_of(&self, parts: BodyParts) -> BodyMap {
        details::complete(self, &standing(self).0, parts)
    }
}

/// The skeleton at rest, unless it stands clearly better in a clip. Some motion capture rests as a heap of bones.
fn standing(model: &Model) -> (Tree, Option<Stance>) {
    let look = |pose: &Pose| {
        let tree = Tree::new(model, pose);
        let stance = Stance::of(&tree);
        (tree, stance)
    };
    let merit = |stance: &Option<Stance>| stance.as_ref().map_or(0.0, |it| it.merit);
    let mut best = look(model.skeleton.rest_pose());
    if let Some(clip) = model.clips.first().filter(|clip| clip.check_fits(&model.skeleton).is_ok()) {
        for time in [0.0, 0.5 * clip.duration] {
            if best.1.as_ref().is_none_or(|stance| stance.up != Vec3::Y) {
                let mut pose = Pose::default();
                clip.sample(&model.skeleton, time, &mut pose);
                let posed = look(&pose);
                if merit(&posed.1) > 1.3 * merit(&best.1) {
                    best = posed;
                }
            }
        }
    }
    best
}

fn by_shape(tree: &Tree, stance: &Stance) -> Option<BodyParts> {
    let trunk = Trunk { tree, stance };
    let hips = trunk.hips()?;
    let [chest, head] = trunk.upper(hips);
    let mut found = vec![(BodyPart::Hips, Some(hips)), (BodyPart::Chest, chest), (BodyPart::Head, head)];
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let joints = |pair: &Pair| [0, 1, 2].map(|mark| Some(pair.joints(mark)?[index]));
        let [thigh, shin, foot] = joints(&stance.legs);
        let foot = foot.or_else(|| loose_foot(tree, stance, hips, index));
        let toes = foot.and_then(|foot| toes(tree, stance, foot));
        let mut parts = Vec::from_iter(LimbPart::LEG.into_iter().zip([thigh, shin, foot]));
        parts.push((LimbPart::Toes, toes));
        if let Some(arms) = &stance.arms {
            let [upper, lower, _] = joints(arms);
            let hands = arms.joints(2).map(|ends| {
                let hands = ends.map(|end| past_wrist(tree, end));
                // Skin that is painted unevenly must not make the sides differ.
                if (0..2).any(|side| hands[side] == ends[side]) { ends } else { hands }
            });
            let arm = [upper, lower, hands.map(|hands| hands[index])];
            parts.extend(LimbPart::ARM.into_iter().zip(arm));
            parts.push((LimbPart::Shoulder, shoulder(tree, arms, index)));
            let along = arms.at(2)[index] - arms.at(1)[index];
            let hand = arm[2].filter(|_| stance.level_back().is_none());
            let fingers = hand.map(|hand| fingers::find(tree, hand, along)).unwrap_or_default();
            parts.extend(fingers.into_iter().map(|(part, joint)| (part, Some(joint))));
        }
        found.extend(parts.into_iter().map(|(part, joint)| (side.part(part), joint)));
    }
    let mut parts = BodyParts::new();
    for (part, joint) in found {
        parts.extend(joint.filter(|joint| parts.values().all(|it| it != joint)).map(|joint| (part, joint)));
    }
    Some(parts)
}

/// The topmost joint that is named as each part.
fn by_name(tree: &Tree) -> BodyParts {
    let bones = tree.order.iter().rev().filter(|&&joint| tree.branch_skin[joint] > 0.0);
    bones.filter_map(|&joint| Some((tree.names[joint].body_part()?, joint))).collect()
}

/// The hand, in a rig that has a joint for the wrist before it. That has less skin than the hand.
fn past_wrist(tree: &Tree, end: usize) -> usize {
    let is_named = |joint: usize| tree.names[joint].part == Some(LimbPart::Hand);
    match tree.showing_children(end).collect::<Vec<_>>()[..] {
        [hand] if is_named(end) != is_named(hand) => {
            if is_named(hand) {
                hand
            } else {
                end
            }
        }
        [hand] if is_named(hand) || tree.skin[hand] > 1.5 * tree.skin[end] => hand,
        _ => end,
    }
}

/// A foot that hangs from the root, for IK, near the end of a leg that has none.
fn loose_foot(tree: &Tree, stance: &Stance, hips: usize, side: usize) -> Option<usize> {
    let ends = stance.legs.at(2);
    let away = |joint: usize, side: usize| tree.position(joint).distance(ends[side]);
    let is_near =
        |&joint: &usize| away(joint, side) < (0.5 * stance.legs.length()).min(0.7 * away(joint, 1 - side));
    let is_loose = |&joint: &usize| {
        tree.skin[joint] > 0.0
            && !tree.is_within(hips, joint)
            && !tree.is_within(joint, hips)
            && stance.legs.path[0].iter().all(|&leg| !tree.is_within(joint, leg))
    };
    tree.order.iter().copied().filter(is_near).find(is_loose)
}

/// The joint that leads on from a foot. The long foot of a hind leg may be split in two before it.
fn toes(tree: &Tree, stance: &Stance, foot: usize) -> Option<usize> {
    let forward = stance.left().cross(stance.up);
    let goes_on = |&joint: &usize| {
        let way = tree.position(joint) - tree.position(foot);
        !tree.is_on(joint, foot) && way.normalize_or_zero().dot(forward - stance.up) > 0.3
    };
    let children = || tree.children[foot].iter().copied().filter(goes_on);
    let first = children().find(|&joint| tree.branch_skin[joint] > 0.0).or_else(|| children().next())?;
    let is_whole = |&next: &usize| {
        tree.position(foot).midpoint(tree.position(next)).distance(tree.position(first))
            < 0.1 * tree.distance(foot, first)
    };
    tree.showing_children(first).find(is_whole).filter(|_| stance.level_back().is_some()).or(Some(first))
}

/// The bone before the upper arm, or else a loose one that ends there.
fn shoulder(tree: &Tree, arms: &Pair, side: usize) -> Option<usize> {
    if let Some(before) = arms.marks[0].checked_sub(1) {
        return Some(arms.path[before][side]);
    }
    let (arm, other_arm) = (arms.at(0)[side], arms.at(0)[1 - side]);
    let miss = |joint: usize| {
        let start = tree.position(joint);
        let is_inside = start.distance(arm) < start.distance(other_arm)
            && start.distance(arms.middle(0)) < arm.distance(arms.middle(0));
        let is_level = (arm - start).normalize_or_zero().dot((arm - other_arm).normalize_or_zero()) > 0.8;
        (is_inside && is_level && tree.children[joint].is_empty())
            .then(|| tree.tips[joint].unwrap_or(start).distance(arm))
    };
    let siblings = tree.parents[arms.path[0][side]].map_or(&tree.tops, |parent| &tree.children[parent]);
    let misses = siblings.iter().filter_map(|&joint| Some((joint, miss(joint)?)));
    misses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
}
