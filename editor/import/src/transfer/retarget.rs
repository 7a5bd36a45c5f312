//! Clips from a skeleton with other names, axes or proportions.
//!
//! The character is first bent into the pose in which the file's skeleton stands, a T-pose into an A-pose
//! for one. From there each joint turns as its counterpart does, in model space. Bones keep their lengths,
//! and travel is scaled by the length of the legs.

use glam::{Quat, Vec3};
use limber_pose::{Pose, Skeleton};

use super::JointMap;
use super::rules::{GroundContact, Position, Rule, Rules};
use super::same::unit;
use crate::anatomy::body::Body;
use crate::anatomy::posture::{Biped, Placed};
use crate::anatomy::rig;
use crate::{Axes, Model};

/// The sine of the angle from which a limb is bent enough to show its hinge: 25 degrees.
const BENT: f32 = 0.42;
/// The sine of the angle from which a leg is spread too far for its foot to be flat: 12 degrees.
const SPREAD: f32 = 0.2;

/// One of the two skeletons, in the pose from which motion is measured.
struct Stand<'a> {
    model: &'a Model,
    pose: Pose,
    placed: Placed,
    /// How the body is turned from upright and facing +Z.
    frame: Quat,
}

impl<'a> Stand<'a> {
    fn new(model: &'a Model, standing: Option<(Biped, Pose)>, turn: Quat) -> Self {
        let (biped, pose) = standing.unzip();
        let pose = pose.unwrap_or_else(|| model.skeleton.rest_pose().clone());
        let placed = Placed::new(&model.skeleton, &pose, turn);
        Self { model, frame: biped.map_or(Quat::IDENTITY, |biped| biped.frame(&placed)), pose, placed }
    }
}

/// The rules, and the file's axes as set or guessed.
pub(super) fn rules(source: &Model, character: &Model, map: &JointMap, axes: Option<Axes>) -> (Rules, Axes) {
    let bipeds = bipeds(&source.skeleton, &character.skeleton, map);
    let axes = axes.or_else(|| Axes::of(&bipeds?[1], source)).unwrap_or_default();
    let poses = bipeds.and_then(|[ours, theirs]| {
        Some(((ours, ours.standing_pose(character)?), (theirs, theirs.standing_pose(source)?)))
    });
    // A character that faces another way than +Z gets clips that do too.
    let facing = poses.as_ref().and_then(|((ours, _), _)| Axes::of(ours, character)).unwrap_or_default();
    let turn = facing.rotation().inverse() * axes.rotation();
    let (our_pose, their_pose) = poses.unzip();
    let (ours, theirs) =
        (Stand::new(character, our_pose, Quat::IDENTITY), Stand::new(source, their_pose, turn));

    let pairs = map.iter().enumerate().filter_map(|(joint, followed)| Some([joint, (*followed)?]));
    let reach = |stand: &Stand, from: usize, to: usize| {
        stand.placed.position(from).distance(stand.placed.position(to))
    };
    let scale = match (bipeds, pairs.clone().next()) {
        (Some([a, b]), _) => unit([[a.leg_length(&ours.placed), b.leg_length(&theirs.placed)]].into_iter()),
        (None, Some(top)) => unit(pairs.map(|[a, b]| [reach(&ours, top[0], a), reach(&theirs, top[1], b)])),
        (None, None) => 1.0,
    };
    let bends = bends(&ours, &theirs, bipeds);
    let mut joints = vec![Rule::Rest; map.len()];
    let mut is_carried = vec![false; map.len()];
    for (joint, followed) in map.iter().enumerate() {
        is_carried[joint] =
            character.skeleton.parent(joint).is_some_and(|it| is_carried[it] || map[it].is_some());
        let Some(followed) = *followed else { continue };
        let offset =
            theirs.placed.rotations[followed].inverse() * bends[joint] * ours.placed.rotations[joint];
        let position = match (is_carried[joint], bipeds) {
            (false, _) => {
                Position::Free(ours.placed.position(joint) - theirs.placed.position(followed) * scale)
            }
            (true, None) => Position::Slid(theirs.pose.joint(followed).translation),
            (true, Some(_)) => Position::Fixed,
        };
        joints[joint] = Rule::Follow { joint: followed, offset: offset.normalize(), position };
    }
    let skeleton = character.skeleton.clone();
    let mut rules =
        Rules { skeleton, base: ours.pose.clone(), joints, turn, scale, ground_contact: None, scales: false };
    if let Some(bipeds) = bipeds {
        place_body(&mut rules, &ours, &theirs, bipeds);
    }
    (rules, axes)
}

/// The character's biped and the file's. One skeleton with telling names is enough, since the map leads
/// to the other.
fn bipeds(from: &Skeleton, to: &Skeleton, map: &JointMap) -> Option<[Biped; 2]> {
    let mut back = vec![None; from.len()];
    for (joint, followed) in map.iter().enumerate().rev() {
        followed.inspect(|&followed| back[followed] = Some(joint));
    }
    let biped = |skeleton| Biped::of(&Body::of(skeleton)?);
    let by_ours = biped(to).and_then(|ours| Some([ours, ours.through(map)?]));
    by_ours.or_else(|| biped(from).and_then(|theirs| Some([theirs.through(&back)?, theirs])))
}

/// For each joint of the character, the turn in model space that brings it into the file's pose. Only limbs
/// are bent: the curve of a spine or the slope of a shoulder is the character's own.
fn bends(ours: &Stand, theirs: &Stand, bipeds: Option<[Biped; 2]>) -> Vec<Quat> {
    let skeleton = &ours.model.skeleton;
    let body = theirs.frame * ours.frame.inverse();
    let mut own: Vec<Option<Quat>> = vec![None; skeleton.len()];
    for ([a, b], side) in bipeds.into_iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let leg = [a.legs[side], b.legs[side]];
        let arm = a.arms[side].zip(b.arms[side]).map(|(ours, theirs)| ([ours, theirs], Vec3::Z));
        for (limb, fold) in arm.into_iter().chain([(leg, Vec3::NEG_Z)]) {
            let [upper, lower] = bend_limb(ours, theirs, limb, fold, body);
            (own[limb[0][0]], own[limb[0][1]], own[limb[0][2]]) = (Some(upper), Some(lower), Some(lower));
        }
        let spread = theirs.placed.direction(leg[1][0], leg[1][2]).dot(theirs.frame * Vec3::X);
        if spread.abs() < SPREAD {
            own[leg[0][2]] = Some(body);
        }
    }
    let mut bends = Vec::with_capacity(own.len());
    for (joint, own) in own.into_iter().enumerate() {
        bends.push(own.or_else(|| Some(bends[skeleton.parent(joint)?])).unwrap_or(body));
    }
    bends
}

/// The turns of a limb's two bones. `fold` is the way that the lower one swings, for a body facing +Z.
fn bend_limb(ours: &Stand, theirs: &Stand, limb: [[usize; 3]; 2], fold: Vec3, body: Quat) -> [Quat; 2] {
    let bones =
        |stand: &Stand, [a, b, c]: [usize; 3]| [stand.placed.direction(a, b), stand.placed.direction(b, c)];
    let ([our_upper, our_lower], [upper, lower]) = (bones(ours, limb[0]), bones(theirs, limb[1]));
    if [our_upper, our_lower, upper, lower].contains(&Vec3::ZERO) {
        return [body; 2];
    }
    let swing =
        |turn: Quat, from: Vec3, to: Vec3| Quat::from_rotation_arc((turn * from).normalize(), to) * turn;
    let mut turn = swing(body, our_upper, upper);
    let hinge = upper.cross(lower);
    if hinge.length() > BENT {
        let shown = Some(our_upper.cross(our_lower)).filter(|hinge| hinge.length() > BENT);
        let our_hinge = turn * shown.unwrap_or(our_upper.cross(ours.frame * fold));
        turn = Quat::from_axis_angle(upper, our_hinge.cross(hinge).dot(upper).atan2(our_hinge.dot(hinge)))
            * turn;
    }
    [turn, swing(turn, our_lower, lower)]
}

/// Puts the hips where the feet reach the ground, and brings along what the hierarchy would leave behind.
fn place_body(rules: &mut Rules, ours: &Stand, theirs: &Stand, [a, b]: [Biped; 2]) {
    let skeleton = &ours.model.skeleton;
    let local = |joint: usize, point: Vec3| {
        ours.placed.rotations[joint].inverse() * (point - ours.placed.position(joint))
    };
    let mut set = |joint: usize, new: Position| {
        if let Rule::Follow { position, .. } = &mut rules.joints[joint] {
            *position = new;
        }
    };
    let rise =
        a.ankle_height(ours.model, Quat::IDENTITY) - rules.scale * b.ankle_height(theirs.model, rules.turn);
    let thighs = b.legs.map(|leg| leg[0]);
    set(a.hips, Position::Hips { thighs, to_crotch: local(a.hips, a.crotch(&ours.placed)) });

    // Some rigs hang their feet from the root, for IK.
    for &[bone, end] in a.legs.iter().chain(a.arms.iter().flatten()).flat_map(|limb| limb.array_windows()) {
        if !rig::ancestors(skeleton, end).any(|joint| joint == bone) {
            set(end, Position::Attached { to: bone, offset: local(bone, ours.placed.position(end)) });
        }
    }
    let above: Vec<usize> = rig::ancestors(skeleton, a.hips).collect();
    if above.iter().all(|&joint| matches!(rules.joints[joint], Rule::Rest)) {
        let is_on_the_way = |joint: &usize| above.binary_search_by(|it| joint.cmp(it)).is_ok();
        for joint in (0..skeleton.len()).filter(|joint| !is_on_the_way(joint)) {
            if skeleton.parent(joint).is_none_or(|it| is_on_the_way(&it))
                && matches!(rules.joints[joint], Rule::Rest)
            {
                rules.joints[joint] = Rule::Escort { thighs };
            }
        }
    }
    let is_capture = !b.rests_on_the_ground(theirs.model, rules.turn);
    let furthest_start = if is_capture { b.leg_length(&theirs.placed) / 10.0 } else { f32::INFINITY };
    rules.ground_contact = Some(GroundContact { ours: a, theirs: b, rise, furthest_start });
}
