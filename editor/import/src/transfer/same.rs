//! Clips whose file has a copy of the character's skeleton, perhaps in other units or with joints left out.

use glam::{Quat, Vec3};
use limber_pose::Skeleton;

use super::JointMap;
use super::rules::{Position, Rule, Rules};
use crate::anatomy::posture::{Biped, Placed};
use crate::anatomy::rig;
use crate::{Axes, BodyMap, Model};

/// A bone is the same as another if it ends within this share of its length of it.
const SAME_BONE: f32 = 0.05;
/// Bones shorter than this share of the longest are too short to compare.
const SHORT: f32 = 0.02;

/// The joints that hang from the counterpart of their counterpart's parent, each with its counterpart.
fn bones(from: &Skeleton, to: &Skeleton, map: &JointMap) -> impl Iterator<Item = (usize, usize)> {
    let pairs = map.iter().enumerate().filter_map(|(joint, followed)| Some((joint, (*followed)?)));
    pairs.filter(|&(joint, followed)| {
        to.parent(joint).and_then(|parent| map[parent]).is_some_and(|it| Some(it) == from.parent(followed))
    })
}

fn offset(skeleton: &Skeleton, joint: usize) -> Vec3 {
    skeleton.rest_pose().joint(joint).translation
}

/// Each bone's offset from its parent in the character and in the file. A pose changes neither.
fn offsets(from: &Skeleton, to: &Skeleton, map: &JointMap) -> Vec<[Vec3; 2]> {
    let mut offsets: Vec<_> =
        bones(from, to, map).map(|(ours, theirs)| [offset(to, ours), offset(from, theirs)]).collect();
    let longest = offsets.iter().map(|[ours, _]| ours.length()).fold(0.0, f32::max);
    offsets.retain(|[ours, _]| ours.length() > SHORT * longest);
    offsets
}

/// How many of our units make one of theirs, going by the median of pairs of lengths.
pub(super) fn unit(lengths: impl Iterator<Item = [f32; 2]>) -> f32 {
    let mut ratios: Vec<f32> =
        lengths.map(|[ours, theirs]| ours / theirs).filter(|it| it.is_normal()).collect();
    ratios.sort_by(f32::total_cmp);
    // Files round differently, which must not shift what is the same.
    ratios.get(ratios.len() / 2).copied().filter(|ratio| (ratio - 1.0).abs() > 1e-4).unwrap_or(1.0)
}

/// Whether most joints match by name, and nearly all of those have the same axes and proportions, as all the bones of
/// the character's limbs must.
pub(super) fn is_same_skeleton(from: &Skeleton, to: &Skeleton, body: &BodyMap, map: &JointMap) -> bool {
    let offsets = offsets(from, to, map);
    let unit = unit(offsets.iter().map(|pair| pair.map(Vec3::length)));
    let differs = |[ours, theirs]: &&[Vec3; 2]| ours.distance(*theirs * unit) > SAME_BONE * ours.length();
    let (matched, different) = (map.iter().flatten().count(), offsets.iter().filter(differs).count());
    let is_in_limb = |&(joint, _): &(usize, usize)| {
        let hangs_from = |top: usize| rig::ancestors(to, joint).any(|it| it == top);
        body.limbs().any(|limb| [limb.lower, limb.end].contains(&Some(joint)) && hangs_from(limb.upper))
    };
    let limbs_agree = bones(from, to, map)
        .filter(is_in_limb)
        .all(|(ours, theirs)| !differs(&&[offset(to, ours), offset(from, theirs)]));
    // The hips rest wherever the file's first frame has them.
    limbs_agree
        && 2 * matched > from.len().min(to.len())
        && 2 * (bones(from, to, map).count() + 1) >= matched
        && different <= (offsets.len() / 10).max(1).min(offsets.len() / 2)
}

/// The axes of the file and of the character, if both rest squarely on the ground and so leave no doubt.
pub(super) fn evident_axes(models: [(&Model, &BodyMap); 2]) -> Option<[Axes; 2]> {
    let [theirs, ours] = models.map(|(model, body)| {
        let biped = Biped::of(body)?;
        let axes = Axes::of(&biped, model)?;
        let rest = Placed::new(&model.skeleton, model.skeleton.rest_pose(), axes.rotation());
        let is_square = biped.frame(&rest).angle_between(Quat::IDENTITY) < 0.05;
        (is_square && biped.rests_on_the_ground(model, axes.rotation())).then_some(axes)
    });
    Some([theirs?, ours?])
}

pub(super) fn rules(from: &Skeleton, to: &Skeleton, body: &BodyMap, map: &JointMap, turn: Quat) -> Rules {
    let [theirs, ours] = [from, to].map(|it| Placed::new(it, it.rest_pose(), Quat::IDENTITY));
    let length = |skeleton: &Skeleton, rest: &Placed, joint: usize| {
        skeleton.parent(joint).map_or(0.0, |parent| rest.position(parent).distance(rest.position(joint)))
    };
    let scale = unit(bones(from, to, map).map(|(a, b)| [length(to, &ours, a), length(from, &theirs, b)]));
    let follow = |followed: &Option<usize>| match *followed {
        Some(joint) => Rule::Follow { joint, offset: Quat::IDENTITY, position: Position::Free(Vec3::ZERO) },
        None => Rule::Rest,
    };
    let mut joints: Vec<Rule> = map.iter().map(follow).collect();
    let unit = unit(offsets(from, to, map).iter().map(|pair| pair.map(Vec3::length)));
    bones(from, to, map).for_each(|(ours, joint)| joints[ours] = Rule::Copy { joint, unit });
    let mut rules = Rules::new(to, to.rest_pose().clone(), from.rest_pose().clone(), joints);
    (rules.turn, rules.scale, rules.scales) = (turn, scale, true);
    rules.hold_together(body);
    rules
}
