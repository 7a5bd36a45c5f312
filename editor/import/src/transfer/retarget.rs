//! Clips from a skeleton with other names, axes or proportions.
//!
//! The character is first bent into the pose in which the file's skeleton stands, a T-pose into an A-pose
//! for one. From there each joint turns as its counterpart does, in model space. Bones keep their lengths,
//! and travel is scaled by the length of the legs.

use glam::{Quat, Vec3};
use limber_pose::Pose;

use super::JointMap;
use super::feet::{Feet, Sole};
use super::hands::Hands;
use super::reach::Reach;
use super::rules::{Position, Rule, Rules};
use super::same::unit;
use crate::anatomy::posture::{Biped, Placed};
use crate::anatomy::rig;
use crate::model::body::Landmark;
use crate::{Axes, BodyMap, Limb, LimbPart, Model, Side};

/// The sine of the angle from which a limb is bent enough to show its hinge: 25 degrees.
const BENT: f32 = 0.42;
/// The sine of the angle from which a leg is spread too far for its foot to be flat: 12 degrees.
const SPREAD: f32 = 0.2;

/// What an animator has decided about retargeting a file.
pub(super) struct Choices<'a> {
    pub axes: Option<Axes>,
    pub pose: &'a [(usize, Quat)],
    pub uses_ik: bool,
}

/// One of the two skeletons, in the pose from which motion is measured.
struct Stand<'a> {
    model: &'a Model,
    body: &'a BodyMap,
    pose: Pose,
    placed: Placed,
    /// How the body is turned from upright and facing +Z.
    frame: Quat,
}

impl<'a> Stand<'a> {
    fn new((model, body): (&'a Model, &'a BodyMap), standing: Option<(Biped, Pose)>, turn: Quat) -> Self {
        let (biped, pose) = standing.unzip();
        let pose = pose.unwrap_or_else(|| model.skeleton.rest_pose().clone());
        let placed = Placed::new(&model.skeleton, &pose, turn);
        Self { model, body, frame: biped.map_or(Quat::IDENTITY, |biped| biped.frame(&placed)), pose, placed }
    }

    /// A joint, then its carrier or else its parent, and so on.
    fn holders(&self, joint: usize) -> impl Iterator<Item = usize> {
        let above = |&joint: &usize| self.body.carrier(joint).or(self.model.skeleton.parent(joint));
        std::iter::successors(Some(joint), above).take(self.model.skeleton.len())
    }

    /// Its feet, which stand flat in this pose. The scene is turned by `turn`.
    fn soles(&self, biped: Biped, turn: Quat) -> [Sole; 2] {
        let toes = Side::BOTH.map(|side| self.body.joint(side.part(LimbPart::Toes)).map(Landmark::at));
        let ankles = biped.legs.map(|leg| leg.points[2]);
        let joints: Vec<[Landmark; 2]> =
            [ankles].into_iter().chain(toes[0].zip(toes[1]).map(Into::into)).collect();
        // Motion capture can rest with its feet tilted, so each joint's height is taken from the motion.
        let shown = biped.heights_on_the_ground(self.model, turn, &joints).unwrap_or_default();
        let at_rest =
            || biped.lower_ankle(&Placed::new(&self.model.skeleton, self.model.skeleton.rest_pose(), turn));
        let ankle_height = shown.first().copied().unwrap_or_else(at_rest);
        Side::BOTH.map(|side| {
            let (ankle, toes) = (ankles[side as usize], toes[side as usize]);
            let flat = |point: Landmark| {
                let shown = joints.iter().zip(&shown).find(|(pair, _)| pair.contains(&point));
                let standing = self.placed.point(point).y - self.placed.point(ankle).y + ankle_height;
                (point, shown.map_or(standing, |(_, &height)| height))
            };
            let skin = self.body.soles[side as usize].into_iter().flatten();
            let (tip, stiff): (Vec<_>, Vec<_>) =
                skin.partition(|point| toes.is_some_and(|it| it.joint == point.joint));
            Sole {
                points: [ankle].into_iter().chain(toes).chain(stiff).map(flat).collect(),
                pivot: toes.unwrap_or(ankle),
                tip: tip.first().copied().map(flat),
            }
        })
    }
}

/// The rules, and the file's axes as set or guessed. `bodies` are the character's and the file's.
pub(super) fn rules(
    source: &Model,
    character: &Model,
    bodies: [&BodyMap; 2],
    map: &JointMap,
    choices: &Choices,
) -> (Rules, Axes) {
    let bipeds = Biped::of(bodies[0]).zip(Biped::of(bodies[1])).map(<[Biped; 2]>::from);
    let axes = choices.axes.or_else(|| Axes::of(&bipeds?[1], source)).unwrap_or_default();
    let poses = bipeds.and_then(|[ours, theirs]| {
        Some(((ours, ours.standing_pose(character)?), (theirs, theirs.standing_pose(source)?)))
    });
    // A character that faces another way than +Z gets clips that do too.
    let turn = match &poses {
        Some(((ours, _), _)) => {
            Axes::of(ours, character).unwrap_or_default().rotation().inverse() * axes.rotation()
        }
        None if bipeds.is_some() && choices.axes.is_none() => bodies[0].facing * bodies[1].facing.inverse(),
        None => axes.rotation(),
    };
    let (our_pose, their_pose) = poses.unzip();
    let ours = Stand::new((character, bodies[0]), our_pose, Quat::IDENTITY);
    let theirs = Stand::new((source, bodies[1]), their_pose, turn);

    let pairs = map.iter().enumerate().filter_map(|(joint, followed)| Some([joint, (*followed)?]));
    let reach = |stand: &Stand, from: usize, to: usize| {
        stand.placed.position(from).distance(stand.placed.position(to))
    };
    let scale = match (bipeds, pairs.clone().next()) {
        (Some([a, b]), _) => unit([[a.leg_length(&ours.placed), b.leg_length(&theirs.placed)]].into_iter()),
        (None, Some(top)) => unit(pairs.map(|[a, b]| [reach(&ours, top[0], a), reach(&theirs, top[1], b)])),
        (None, None) => 1.0,
    };
    let soles = bipeds.map(|[a, b]| [ours.soles(a, Quat::IDENTITY), theirs.soles(b, turn)]);
    let bends = bends(&ours, &theirs, bipeds.zip(soles.as_ref()), choices.pose);
    let mut joints = vec![Rule::Rest; map.len()];
    for (joint, followed) in map.iter().enumerate() {
        let Some(followed) = *followed else { continue };
        let is_carried = ours.holders(joint).skip(1).any(|holder| map[holder].is_some());
        let offset =
            theirs.placed.rotations[followed].inverse() * bends[joint] * ours.placed.rotations[joint];
        let position = match (is_carried, bipeds) {
            (false, _) => {
                Position::Free(ours.placed.position(joint) - theirs.placed.position(followed) * scale)
            }
            (true, None) => Position::Slid(theirs.pose.joint(followed).translation),
            (true, Some(_)) => Position::Fixed,
        };
        joints[joint] = Rule::Follow { joint: followed, offset: offset.normalize(), position };
    }
    let mut rules = Rules::new(&character.skeleton, ours.pose.clone(), theirs.pose.clone(), joints);
    (rules.turn, rules.scale) = (turn, scale);
    if let Some((bipeds, soles)) = bipeds.zip(soles) {
        place_body(&mut rules, &ours, bipeds);
        keep_contacts(&mut rules, &ours, &theirs, bipeds, soles, choices.uses_ik);
    }
    rules.hold_together(bodies[0]);
    (rules, axes)
}

/// For each joint of the character, the turn in model space that brings it into the file's pose. Only limbs
/// are bent: the curve of a spine or the slope of a shoulder is the character's own.
fn bends(
    ours: &Stand,
    theirs: &Stand,
    bipeds: Option<([Biped; 2], &[[Sole; 2]; 2])>,
    adjustments: &[(usize, Quat)],
) -> Vec<Quat> {
    let skeleton = &ours.model.skeleton;
    let body = theirs.frame * ours.frame.inverse();
    let mut own: Vec<Option<Quat>> = vec![None; skeleton.len()];
    // An animal has one way of standing, and how crooked its legs are in it is its own.
    let bipeds = bipeds.filter(|_| !(ours.body.on_four_legs && theirs.body.on_four_legs));
    for (([a, b], soles), side) in bipeds.into_iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
        let leg = [a.legs[side], b.legs[side]];
        let arm = a.arms[side].zip(b.arms[side]).map(|(ours, theirs)| ([ours, theirs], Vec3::Z));
        for (limb, fold) in arm.into_iter().chain([(leg, Vec3::NEG_Z)]) {
            let [upper, lower] = bend_limb(ours, theirs, limb, fold, body);
            own[limb[0].upper] = Some(upper);
            limb[0].lower.into_iter().chain(limb[0].end).for_each(|joint| own[joint] = Some(lower));
        }
        let down = theirs.placed.bones(&leg[1]).iter().sum::<Vec3>().normalize_or_zero();
        if let Some(foot) = leg[0].end {
            let is_spread = down.dot(theirs.frame * Vec3::X).abs() >= SPREAD;
            let level = own[foot].filter(|_| is_spread).unwrap_or(body);
            own[foot] = Some(soles[1][side].pitch(&theirs.placed) * level);
        }
    }
    let bend = |joint: usize| {
        let line = || ours.holders(joint);
        let adjusted = line().filter_map(|joint| adjustments.iter().find(|it| it.0 == joint)).map(|it| it.1);
        // Adjustments are about the character's own axes.
        let adjustment = body * adjusted.product::<Quat>() * body.inverse();
        adjustment * line().find_map(|joint| own[joint]).unwrap_or(body)
    };
    (0..skeleton.len()).map(bend).collect()
}

/// The turns of a limb's two bones. `fold` is the way that the lower one swings, for a body facing +Z.
fn bend_limb(ours: &Stand, theirs: &Stand, limb: [Limb; 2], fold: Vec3, body: Quat) -> [Quat; 2] {
    let bones = |stand: &Stand, limb: Limb| stand.placed.bones(&limb).map(Vec3::normalize_or_zero);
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

/// Puts the hips over the file's, and takes a rig's controls along if its root stays behind.
fn place_body(rules: &mut Rules, ours: &Stand, [a, b]: [Biped; 2]) {
    let skeleton = &ours.model.skeleton;
    let thighs = b.legs.map(|leg| leg.upper);
    if let Rule::Follow { position, .. } = &mut rules.joints[a.hips] {
        let to_crotch =
            ours.placed.rotations[a.hips].inverse() * (a.crotch(&ours.placed) - ours.placed.position(a.hips));
        *position = Position::Hips { thighs, to_crotch };
    }
    let above: Vec<usize> = rig::ancestors(skeleton, a.hips).collect();
    if above.iter().all(|&joint| matches!(rules.joints[joint], Rule::Rest)) {
        let is_on_the_way = |joint: &usize| above.binary_search_by(|it| joint.cmp(it)).is_ok();
        for joint in (0..skeleton.len()).filter(|joint| !is_on_the_way(joint)) {
            if skeleton.parent(joint).is_none_or(|it| is_on_the_way(&it))
                && matches!(rules.joints[joint], Rule::Rest)
            {
                rules.joints[joint] = if ours.body.shows[joint] {
                    Rule::Escort { thighs }
                } else {
                    Rule::riding(&ours.placed, joint, a.hips)
                };
            }
        }
    }
}

fn keep_contacts(
    rules: &mut Rules,
    ours: &Stand,
    theirs: &Stand,
    [a, b]: [Biped; 2],
    soles: [[Sole; 2]; 2],
    uses_ik: bool,
) {
    let follows = |joint: usize| matches!(rules.joints[joint], Rule::Follow { .. });
    let pair = |limbs: [Option<Limb>; 2], folds: Vec3| {
        let [left, right] = limbs.map(|limb| {
            let limb =
                limb.filter(|limb| uses_ik && follows(limb.upper) && limb.lower.is_some_and(follows))?;
            let [upper, lower] = ours.placed.bones(&limb).map(Vec3::normalize_or_zero);
            let shown = Some(lower.reject_from_normalized(upper)).filter(|it| it.length() > BENT);
            Reach::new(limb, ours.body, &ours.placed, shown.unwrap_or(ours.body.facing * folds))
        });
        Some([left?, right?])
    };
    let (legs, arms) = (pair(a.legs.map(Some), Vec3::NEG_Z), pair(a.arms, Vec3::Z));
    let is_capture = b.is_capture(theirs.model, rules.turn);
    rules.feet = Some(Feet {
        soles,
        theirs: b,
        legs,
        leg: a.leg_length(&ours.placed),
        scale: rules.scale,
        furthest_start: if is_capture { b.leg_length(&theirs.placed) / 10.0 } else { f32::INFINITY },
    });
    let hands = arms.filter(|_| !ours.body.on_four_legs).zip(b.arms[0].zip(b.arms[1]));
    rules.hands = hands.map(|(ours, theirs)| Hands { ours, theirs: theirs.into() });
}
