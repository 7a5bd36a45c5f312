//! Guessing which joint of one skeleton is which of another.

use std::collections::HashMap;

use limber_pose::Skeleton;

use super::JointMap;
use crate::{BodyMap, BodyPart};

/// Matches names as they are, then ignoring letter case, punctuation and namespaces such as `mixamorig:`,
/// and then without a prefix that most of a skeleton's joints share, such as `Bip01`.
pub(super) fn by_name(from: &Skeleton, to: &Skeleton) -> JointMap {
    let [theirs, ours] = [from, to].map(|skeleton| {
        let plain: Vec<String> = skeleton.names().iter().map(|name| plain(name)).collect();
        [skeleton.names().to_vec(), plain.clone(), without_common_prefix(plain)]
    });
    let (mut map, mut taken) = (vec![None; to.len()], vec![false; from.len()]);
    for (theirs, ours) in theirs.iter().zip(&ours) {
        let free = theirs.iter().enumerate().filter(|&(joint, name)| !taken[joint] && !name.is_empty());
        let mut free: HashMap<&String, usize> = free.rev().map(|(joint, name)| (name, joint)).collect();
        for (followed, name) in map.iter_mut().zip(ours).filter(|(followed, _)| followed.is_none()) {
            *followed = free.remove(name).inspect(|&joint| taken[joint] = true);
        }
    }
    map
}

fn plain(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_common_prefix(names: Vec<String>) -> Vec<String> {
    let mut sorted: Vec<&String> = names.iter().collect();
    sorted.sort();
    let shared = |run: &[&String]| -> String {
        let letters = run[0].chars().zip(run[run.len() - 1].chars());
        letters.take_while(|(one, other)| one == other).map(|(letter, _)| letter).collect()
    };
    let most = (names.len() * 3).div_ceil(4).max(2);
    let prefix = sorted.windows(most).map(shared).max_by_key(String::len).unwrap_or_default();
    names.iter().map(|name| name.strip_prefix(&prefix).unwrap_or(name).to_owned()).collect()
}

/// Matches the parts of two bodies, and what is left by name.
pub(super) fn by_anatomy(
    from: &Skeleton,
    to: &Skeleton,
    bodies: [&BodyMap; 2],
    by_name: &JointMap,
) -> JointMap {
    let (mut map, mut taken) = (vec![None; to.len()], vec![false; from.len()]);
    for (joint, followed) in counterparts(bodies) {
        if map[joint].is_none() && !std::mem::replace(&mut taken[followed], true) {
            map[joint] = Some(followed);
        }
    }
    // One name can mean two bones, so a namesake counts only where it hangs from the same part.
    let [mut our_parts, mut their_parts] = [to, from].map(|skeleton| vec![None; skeleton.len()]);
    for joint in 0..from.len() {
        their_parts[joint] =
            if taken[joint] { Some(joint) } else { from.parent(joint).and_then(|it| their_parts[it]) };
    }
    for joint in 0..to.len() {
        our_parts[joint] = map[joint].or_else(|| our_parts[to.parent(joint)?]);
        let namesake = by_name[joint].filter(|&it| !taken[it] && their_parts[it] == our_parts[joint]);
        map[joint] = map[joint].or(namesake);
    }
    map
}

/// Each joint of the first body that has a counterpart in the second, with that.
fn counterparts([ours, theirs]: [&BodyMap; 2]) -> Vec<(usize, usize)> {
    let parts = ours.parts.iter().filter(|(part, _)| **part != BodyPart::Chest);
    let mut pairs: Vec<_> = parts.filter_map(|(&part, &joint)| Some((joint, theirs.joint(part)?))).collect();
    pairs.extend(ours.root.zip(theirs.root));
    pairs.extend(spread(&ours.spine, &theirs.spine).chain(spread(&ours.neck, &theirs.neck)));
    for (ours, theirs) in ours.fingers.as_flattened().iter().zip(theirs.fingers.as_flattened()) {
        pairs.extend(ours.iter().copied().zip(theirs.iter().copied()));
    }
    pairs
}

/// Pairs two chains evenly, the last with the last.
fn spread(one: &[usize], other: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let count = one.len().min(other.len());
    let pick = move |chain: &[usize], step: usize| chain[step * chain.len() / count - 1];
    (1..=count).map(move |step| (pick(one, step), pick(other, step)))
}
