//! Finding the joints that a file's hierarchy leaves behind, and the parts that carry them.

use std::collections::BTreeMap;

use glam::Vec3;

use super::tree::{Tree, project};
use crate::anatomy::rig;
use crate::{BodyMap, BodyPart, LimbPart, Model, Side};

/// For each joint, whether it or one that hangs from it in the file moves skin.
pub(super) fn leads_to_skin(model: &Model, tree: &Tree) -> Vec<bool> {
    let mut leads: Vec<bool> = tree.skin.iter().map(|&skin| skin > 0.0).collect();
    for joint in (0..leads.len()).rev() {
        if let Some(parent) = model.skeleton.parent(joint) {
            leads[parent] |= leads[joint];
        }
    }
    leads
}

/// Each of the body's joints but the hips, with the one before it.
fn links(body: &BodyMap) -> BTreeMap<usize, usize> {
    let mut links = BTreeMap::new();
    let mut chain = |joints: Vec<usize>| {
        for &[before, joint] in joints.array_windows() {
            links.entry(joint).or_insert(before);
        }
    };
    let hips = body.joint(BodyPart::Hips);
    let chest = body.spine.last().copied().or(hips);
    chain(
        hips.iter().chain(&body.spine).chain(&body.neck).copied().chain(body.joint(BodyPart::Head)).collect(),
    );
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let joint = |part| body.joint(side.part(part));
        let arm = [LimbPart::Shoulder].into_iter().chain(LimbPart::ARM);
        chain(chest.into_iter().chain(arm.filter_map(joint)).collect());
        chain(
            hips.into_iter()
                .chain(LimbPart::LEG.into_iter().chain([LimbPart::Toes]).filter_map(joint))
                .collect(),
        );
        for finger in &body.fingers[index] {
            chain(joint(LimbPart::Hand).into_iter().chain(finger.iter().copied()).collect());
        }
    }
    links
}

/// Some rigs hang limbs from controls, feet from the root, or nothing from anything, and leave the rest to constraints.
pub(super) fn carriers(model: &Model, tree: &Tree, body: &BodyMap) -> BTreeMap<usize, usize> {
    let (skeleton, links) = (&model.skeleton, links(body));
    let Some(hips) = body.joint(BodyPart::Hips) else { return BTreeMap::new() };
    let is_part = |joint: usize| joint == hips || links.contains_key(&joint);
    let ends = || body.limbs().filter_map(|limb| limb.end);
    let mut is_above_hips = vec![false; skeleton.len()];
    rig::ancestors(skeleton, hips).for_each(|joint| is_above_hips[joint] = true);

    // For each joint, the part that moves it.
    let mut movers: Vec<Option<usize>> = vec![None; skeleton.len()];
    let mut carriers = BTreeMap::new();
    let mut is_in_body = vec![false; skeleton.len()];
    let leads_to_skin = leads_to_skin(model, tree);
    for joint in (0..skeleton.len()).filter(|&joint| !is_above_hips[joint]) {
        let inherited = skeleton.parent(joint).and_then(|parent| movers[parent]);
        is_in_body[joint] = is_part(joint) || skeleton.parent(joint).is_some_and(|parent| is_in_body[parent]);
        let is_on = |&part: &usize| tree.distance(part, joint) <= 3.0 * tree.same_spot;
        let wanted = match links.get(&joint) {
            Some(&before) => Some(before),
            None if body.is_twist(joint) => {
                body.twists.iter().find(|it| it.joint == joint).map(|it| it.bone[0])
            }
            None if is_in_body[joint] => ends()
                .find(|end| skeleton.parent(*end) == skeleton.parent(joint) && *end != joint && is_on(end)),
            // Unreal's `ik_foot_l` and its like lie on the end of a limb.
            None if !leads_to_skin[joint] => ends().find(is_on),
            None => [hips].into_iter().chain(links.keys().copied()).find(is_on).or_else(|| {
                (inherited.is_none() && tree.has_skin && tree.skin[joint] > 0.0)
                    .then(|| nearest_bone(tree, body, &links, tree.position(joint)))?
            }),
        };
        carriers.extend(wanted.filter(|_| wanted != inherited).map(|carrier| (joint, carrier)));
        movers[joint] = if is_part(joint) { Some(joint) } else { wanted.or(inherited) };
    }
    // The bones of a tail can each hang from nothing, and lead far from the body.
    let is_adrift = |joint: usize, movers: &[Option<usize>]| {
        tree.has_skin && tree.skin[joint] > 0.0 && !is_above_hips[joint] && movers[joint].is_none()
    };
    let mut attached: Vec<usize> = carriers.keys().copied().filter(|&joint| tree.skin[joint] > 0.0).collect();
    let reach = reach(tree, &links);
    while let Some(neighbour) = attached.pop() {
        for joint in 0..skeleton.len() {
            if is_adrift(joint, &movers) && tree.distance(joint, neighbour) < 2.0 * reach {
                carriers.extend(movers[neighbour].map(|carrier| (joint, carrier)));
                for below in tree.branch(joint) {
                    movers[below] = movers[below].or(movers[neighbour]);
                    attached.push(below);
                }
            }
        }
    }
    carriers
}

/// How far a bone's skin can lie from it.
fn reach(tree: &Tree, links: &BTreeMap<usize, usize>) -> f32 {
    0.2 * links.keys().map(|&joint| tree.reach[joint]).fold(0.0, f32::max).max(100.0 * tree.same_spot)
}

/// The part whose bone a point is nearest to, unless it is far from all, as a prop on the floor is.
fn nearest_bone(tree: &Tree, body: &BodyMap, links: &BTreeMap<usize, usize>, point: Vec3) -> Option<usize> {
    let head = body.joint(BodyPart::Head);
    let is_trunk = |joint: usize| body.spine.contains(&joint) || body.joint(BodyPart::Hips) == Some(joint);
    let skull = head.map(|head| (head, tree.tips[head].unwrap_or(tree.position(head))));
    let bones = links.iter().map(|(&joint, &before)| (before, tree.position(joint))).chain(skull);
    // The trunk and the head are thick, so their skin lies further from their bones.
    let away = |(joint, tip): (usize, Vec3)| {
        let thickness = if is_trunk(joint) || Some(joint) == head { 2.0 } else { 1.0 };
        (joint, project(point, [tree.position(joint), tip]).1 / thickness)
    };
    bones.map(away).min_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 < reach(tree, links)).map(|it| it.0)
}
