//! All of a body map that follows from its parts: chains, twist joints, facing, and what carries what.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::carriers::{carriers, leads_to_skin};
use super::fingers;
use super::tree::{Tree, project};
use crate::anatomy::rig;
use crate::model::body::{Landmark, Twist};
use crate::{Axis, BodyMap, BodyPart, BodyParts, Limb, LimbPart, Model, Side};

/// A twist joint lies within this share of its bone's length of that bone.
const ON_BONE: f32 = 0.06;

pub(super) fn complete(model: &Model, tree: &Tree, parts: BodyParts) -> BodyMap {
    let shows = tree.branch_skin.iter().map(|&skin| skin > 0.0).collect();
    let mut body = BodyMap {
        parts,
        spine: Vec::new(),
        neck: Vec::new(),
        arms: [None; 2],
        legs: [None; 2],
        on_four_legs: false,
        facing: Quat::IDENTITY,
        shows,
        skeleton: model.skeleton.clone(),
        root: None,
        fingers: Default::default(),
        twists: Vec::new(),
        carriers: BTreeMap::new(),
        soles: [None; 2],
    };
    let [hips, chest, head] = [BodyPart::Hips, BodyPart::Chest, BodyPart::Head].map(|part| body.joint(part));
    body.spine = between(tree, hips, chest).into_iter().chain(chest).collect();
    body.neck = between(tree, chest.or(hips), head);
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let joint = |part| body.parts.get(&side.part(part)).copied();
        body.arms[index] = limb(tree, LimbPart::ARM.map(joint));
        body.legs[index] = limb(tree, LimbPart::LEG.map(joint));
        let chain = |first| fingers::chain(tree, first).into_iter().take(3).collect();
        body.fingers[index] = LimbPart::FINGERS.map(|finger| joint(finger).map(chain).unwrap_or_default());
    }
    body.twists = body.limbs().flat_map(|limb| twists(tree, &body, limb)).collect();
    if let [Some(left), Some(right)] = body.legs {
        stand(model, tree, &mut body, [left, right]);
    }
    body.carriers = carriers(model, tree, &body);
    // In a game, controls stay where the clip has them, for IK to reach for.
    let leads_to_skin = leads_to_skin(model, tree);
    let exported = body.carriers.iter().filter(|(joint, _)| leads_to_skin[**joint]);
    match model
        .skeleton
        .clone()
        .with_carriers(exported.map(|(&joint, &carrier)| [joint as u16, carrier as u16]).collect())
    {
        Ok(skeleton) => body.skeleton = skeleton,
        // Only parts that contradict the hierarchy make a joint carry itself.
        Err(_) => body.carriers.clear(),
    }
    body
}

/// The bones on the way from one joint down to another, without those two.
fn between(tree: &Tree, upper: Option<usize>, lower: Option<usize>) -> Vec<usize> {
    let Some((upper, lower)) = upper.zip(lower).filter(|&(upper, lower)| tree.is_within(lower, upper)) else {
        return Vec::new();
    };
    let way = tree.line(lower).take_while(|&joint| joint != upper).skip(1);
    let mut chain: Vec<usize> = way.filter(|&joint| !tree.names[joint].is_control).collect();
    chain.reverse();
    chain
}

fn landmark(tree: &Tree, joint: usize, point: Vec3) -> Landmark {
    let offset = tree.pose.matrices[joint].inverse().transform_point3(point);
    Landmark { joint, offset: if offset.is_finite() { offset } else { Vec3::ZERO } }
}

/// A limb that lacks its end goes on to its tip, or else straight on for the length of its upper bone.
fn limb(tree: &Tree, [upper, lower, end]: [Option<usize>; 3]) -> Option<Limb> {
    let (upper, start) = (upper?, tree.position(upper?));
    let [bend, stop] = match lower {
        Some(lower) => {
            let tip = tree.tips[lower].unwrap_or(2.0 * tree.position(lower) - start);
            [Landmark::at(lower), end.map_or(landmark(tree, lower, tip), Landmark::at)]
        }
        None => {
            let tip = end.map(|end| tree.position(end)).or(tree.tips[upper])?;
            [start.midpoint(tip), tip].map(|point| landmark(tree, upper, point))
        }
    };
    Some(Limb { upper, lower, end, points: [Landmark::at(upper), bend, stop] })
}

/// The joints in or beside a limb that lie on one of its bones.
fn twists(tree: &Tree, body: &BodyMap, limb: &Limb) -> Vec<Twist> {
    let Some([upper, lower, end]) = limb.joints() else { return Vec::new() };
    let beside = tree.parents[upper].into_iter().flat_map(|parent| &tree.children[parent]);
    let beside = beside.filter(|&&joint| joint != upper && tree.is_on(joint, upper));
    let near = beside.chain([&upper]).flat_map(|&top| tree.branch(top));
    let near =
        near.filter(|&joint| !tree.is_within(joint, end) && body.parts.values().all(|&it| it != joint));
    let twist = |joint: usize| {
        [[lower, end], [upper, lower]].into_iter().find_map(|bone| {
            let (along, away) = project(tree.position(joint), bone.map(|it| tree.position(it)));
            let is_on_upper_bone = bone[0] == upper;
            let is_before_bone = tree.is_within(bone[0], joint);
            (away < ON_BONE * tree.distance(bone[0], bone[1]) && !is_before_bone).then_some(Twist {
                joint,
                bone,
                along,
                is_on_upper_bone,
            })
        })
    };
    near.filter_map(twist).collect()
}

/// What follows from a body's two legs.
fn stand(model: &Model, tree: &Tree, body: &mut BodyMap, legs: [Limb; 2]) {
    let middle = |limbs: [Limb; 2], mark: usize| {
        tree.pose.point(limbs[0].points[mark]).midpoint(tree.pose.point(limbs[1].points[mark]))
    };
    let (crotch, ankles) = (middle(legs, 0), middle(legs, 2));
    let up = Axis::nearest(crotch - ankles).vector();
    if up == Vec3::Y {
        let forward = (tree.position(legs[0].upper) - tree.position(legs[1].upper)).cross(up);
        let quarters = (forward.x.atan2(forward.z) / FRAC_PI_2).round();
        body.facing = Quat::from_rotation_y(quarters * FRAC_PI_2);
    }
    if let [Some(left), Some(right)] = body.arms {
        let (shoulders, wrists) = (middle([left, right], 0), middle([left, right], 2));
        body.on_four_legs = (shoulders - crotch).normalize_or_zero().dot(up) < 0.7
            && (wrists - ankles).dot(up) < 0.35 * crotch.distance(ankles);
    }
    if let Some(hips) = body.joint(BodyPart::Hips) {
        let is_far_down = |&joint: &usize| tree.distance(joint, hips) > crotch.distance(ankles) / 2.0;
        body.root = rig::ancestors(&model.skeleton, hips).find(is_far_down);
    }
    if tree.has_skin && up == Vec3::Y {
        let skin = model.skin_by_joint(&tree.pose);
        let sole = |side: Side| sole(tree, body, &skin, side);
        body.soles = Side::BOTH.map(sole);
    }
}

/// The ends of the lowest part of a foot's skin.
fn sole(tree: &Tree, body: &BodyMap, skin: &[Vec<Vec3>], side: Side) -> Option<[Landmark; 2]> {
    let foot = body.joint(side.part(LimbPart::Foot))?;
    let points: Vec<Vec3> = tree.branch(foot).into_iter().flat_map(|joint| &skin[joint]).copied().collect();
    let (ankle, floor) = (tree.position(foot), points.iter().map(|point| point.y).reduce(f32::min)?);
    let low = || points.iter().filter(|point| point.y - floor <= 0.15 * (ankle.y - floor).abs());
    let forward = body.forward();
    let end = |pick: fn(f32, f32) -> f32| {
        let ahead = low().map(|point| (point - ankle).dot(forward)).reduce(pick)?;
        Some((ankle + forward * ahead).with_y(floor))
    };
    let toes = body.joint(side.part(LimbPart::Toes)).unwrap_or(foot);
    Some([landmark(tree, foot, end(f32::min)?), landmark(tree, toes, end(f32::max)?)])
}
