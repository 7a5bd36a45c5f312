//! Telling the fingers of a hand apart.

use glam::Vec3;

use super::tree::Tree;
use crate::LimbPart;

/// The angle from the forearm, in radians, beyond which a finger is the thumb.
const THUMB_SPREAD: f32 = 0.35;

/// The joints of the finger that starts at `first`.
pub(super) fn chain(tree: &Tree, first: usize) -> Vec<usize> {
    std::iter::successors(Some(first), |&joint| tree.showing_children(joint).next()).collect()
}

/// The first joint of each finger. `along` is the direction of the forearm.
pub(super) fn find(tree: &Tree, hand: usize, along: Vec3) -> Vec<(LimbPart, usize)> {
    let mut chains = chains(tree, hand);
    let named = |chain: &Vec<usize>| {
        chain.iter().find_map(|&joint| tree.names[joint].part.filter(|it| LimbPart::FINGERS.contains(it)))
    };
    let tip = |chain: &Vec<usize>| {
        let last = chain[chain.len() - 1];
        tree.tips[last].unwrap_or(tree.position(last)) - tree.position(hand)
    };
    let mut found: Vec<(LimbPart, Vec<usize>)> = Vec::new();
    for chain in chains.extract_if(.., |chain| named(chain).is_some()) {
        found.extend(
            named(&chain).filter(|part| found.iter().all(|it| it.0 != *part)).map(|part| (part, chain)),
        );
    }
    // One chain alone is as likely a socket as a mitten.
    if found.is_empty() && chains.len() > 1 {
        let (all, are_many) = (chains.iter().map(tip).sum::<Vec3>(), chains.len() > 2);
        let spread =
            |chain: &Vec<usize>| tip(chain).angle_between(if are_many { all - tip(chain) } else { along });
        chains.sort_by(|a, b| spread(a).total_cmp(&spread(b)));
        found.extend(
            chains.pop_if(|chain| spread(chain) > THUMB_SPREAD).map(|chain| (LimbPart::Thumb, chain)),
        );
    }
    if let [(LimbPart::Thumb, thumb)] = &found[..] {
        let outward = tip(thumb).reject_from(chains.iter().map(tip).sum::<Vec3>());
        let nearness = |chain: &Vec<usize>| tree.position(knuckle(tree, hand, chain)).dot(outward);
        chains.sort_by(|a, b| nearness(b).total_cmp(&nearness(a)));
        found.extend(LimbPart::FINGERS[1..].iter().copied().zip(chains));
    }
    // A thumb's first bone lies in the palm.
    let first =
        |part, chain: &[usize]| if part == LimbPart::Thumb { chain[0] } else { knuckle(tree, hand, chain) };
    found.into_iter().map(|(part, chain)| (part, first(part, &chain))).collect()
}

/// The chains that hang from a hand, from where they part.
fn chains(tree: &Tree, hand: usize) -> Vec<Vec<usize>> {
    // A rig without a hand has a palm bone for each finger, and one of those stands for it.
    let palms = tree.parents[hand].into_iter().flat_map(|parent| tree.showing_children(parent));
    let palms = palms.filter(|&palm| tree.is_on(palm, hand));
    let (mut open, mut chains) =
        (Vec::from_iter(palms.flat_map(|palm| tree.showing_children(palm))), Vec::new());
    while let Some(joint) = open.pop() {
        if tree.skin[joint] == 0.0 || tree.showing_children(joint).count() > 1 {
            open.extend(tree.showing_children(joint));
        } else {
            chains.push(chain(tree, joint));
        }
    }
    // Beside whole fingers, a single joint is a bone of the palm or a socket.
    if chains.iter().any(|chain| chain.len() >= 3) {
        chains.retain(|chain| chain.len() > 1);
    }
    chains
}

/// A finger's first joint beyond the palm.
fn knuckle(tree: &Tree, hand: usize, chain: &[usize]) -> usize {
    match *chain {
        [first, second, _, _, ..] if tree.distance(hand, first) < tree.distance(first, second) => second,
        _ => chain[0],
    }
}
