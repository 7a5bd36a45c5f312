//! Guessing which joint of one skeleton is which of another.

use std::collections::HashMap;

use limber_pose::Skeleton;

use super::JointMap;
use crate::anatomy::body::Body;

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
pub(super) fn by_anatomy(from: &Skeleton, to: &Skeleton, by_name: &JointMap) -> JointMap {
    let parts =
        Body::of(to).zip(Body::of(from)).map(|(ours, theirs)| ours.pairs(&theirs)).unwrap_or_default();
    let (mut map, mut taken) = (vec![None; to.len()], vec![false; from.len()]);
    for (joint, followed) in parts {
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
