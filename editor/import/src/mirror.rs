//! Clips with left and right exchanged.
//!
//! Each joint takes its twin's tracks, reflected and turned into its own axes. That map is linear, so keys
//! and tangents stay exact, and it is its own inverse.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3, Vec4};
use limber_pose::{Skeleton, Transform};

use crate::anatomy::posture::Placed;
use crate::anatomy::rig;
use crate::anatomy::sides::{mirrored_name, split_side};
use crate::transfer::Riders;
use crate::{Axis, BodyMap, Interpolation, Model, Property, Side, SourceClip, Track};

/// Twins rest within this share of the skeleton's size of each other's reflections in a symmetric pose.
const SYMMETRIC: f32 = 0.03;

/// Mirrors the clips of one skeleton.
#[derive(Clone, Debug)]
pub struct Mirror(Arc<Plan>);

#[derive(Debug)]
struct Plan {
    /// The normal of the plane between the character's sides.
    normal: Vec3,
    /// `None` for a joint that only one side has, such as a sword's. It keeps its own motion.
    joints: Vec<Option<Counterpart>>,
    rests: Vec<Transform>,
    /// Controls that lie on a limb while their twin does not lie on the other, such as Unreal's `ik_hand_gun` with its children.
    riders: Option<Riders>,
}

/// How a joint takes the motion of its twin, which is itself if it lies in the middle.
#[derive(Clone, Copy, Debug)]
struct Counterpart {
    joint: usize,
    /// From the joint's axes to its twin's reflected ones, and the same for their parents.
    own: Quat,
    parents: Quat,
    /// The twin's parent's scale over its own parent's. Some rigs flip one side with a scale of -1.
    stretch: f32,
}

fn reflected(rotation: Quat, normal: Vec3) -> Quat {
    Quat::from_vec4((-rotation.xyz().reflect(normal)).extend(rotation.w))
}

impl Mirror {
    /// Pairs the parts of the model's body, and its other joints by name or by where they rest.
    pub fn new(model: &Model) -> Self {
        let skeleton = &model.skeleton;
        let rest = Placed::new(skeleton, skeleton.rest_pose(), Quat::IDENTITY);
        let twins = twins(skeleton, model.body(), &rest);
        let rests: Vec<Transform> = skeleton.rest_pose().iter().collect();
        let pairs = || twins.iter().enumerate().filter_map(|(joint, twin)| Some((joint, (*twin)?)));
        let spread: Vec3 =
            pairs().map(|(joint, twin)| (rest.position(joint) - rest.position(twin)).abs()).sum();
        let normal = if spread.z > 2.0 * spread.x { Vec3::Z } else { Vec3::X };
        let gap = |(joint, twin): (usize, usize)| {
            let from_top = |joint: usize| rest.position(joint) - rest.position(0);
            from_top(joint).distance(from_top(twin).reflect(normal))
        };
        // Controls often rest wherever they were left, so the majority decides.
        let limit = SYMMETRIC * rig::size(skeleton);
        let is_symmetric = 8 * pairs().filter(|&pair| gap(pair) > limit).count() <= pairs().count();

        let mut children = vec![Vec::new(); skeleton.len()];
        for (joint, twin) in pairs() {
            let offsets = [rests[joint].translation, rests[twin].translation.reflect(normal)];
            skeleton
                .parent(joint)
                .inspect(|&parent| children[parent].push(offsets.map(Vec3::normalize_or_zero)));
        }
        let (mut joints, mut scales) = (vec![None::<Counterpart>; skeleton.len()], vec![1.0; skeleton.len()]);
        for (joint, rest) in rests.iter().enumerate() {
            scales[joint] = skeleton.parent(joint).map_or(1.0, |parent| scales[parent]) * rest.scale.x;
        }
        for (joint, twin) in pairs() {
            let at_rest = reflected(rest.rotations[twin], normal).inverse() * rest.rotations[joint];
            let own = match joints[twin] {
                Some(twin) => reflected(twin.own.inverse(), normal),
                None if is_symmetric => at_rest.normalize(),
                None => squared_up(at_rest, &children[joint], (joint == twin).then_some(normal)),
            };
            let parent = skeleton.parent(joint).and_then(|parent| Some((parent, joints[parent]?)));
            let stretch =
                parent.map(|(parent, its)| scales[its.joint] / scales[parent]).filter(|it| it.is_normal());
            let parents = parent.map_or(Quat::IDENTITY, |(_, its)| its.own);
            joints[joint] = Some(Counterpart { joint: twin, own, parents, stretch: stretch.unwrap_or(1.0) });
        }
        let is_rider = |&joint: &usize| {
            let carrier = |joint: usize| model.body().carrier(joint);
            let is_lopsided = carrier(joint).is_some_and(|own| twins[joint].and_then(carrier) != twins[own]);
            is_lopsided && !model.body().shows[joint]
        };
        let mut riders: Vec<usize> = (0..skeleton.len()).filter(is_rider).collect();
        let is_below = |joint: usize| rig::ancestors(skeleton, joint).any(|it| riders.contains(&it));
        let below: Vec<usize> =
            (0..skeleton.len()).filter(|&it| !model.body().shows[it] && is_below(it)).collect();
        riders.extend(below);
        let riders = (!riders.is_empty()).then(|| Riders::new(model, &riders));
        Self(Arc::new(Plan { normal, joints, rests, riders }))
    }

    /// The joint on the other side, the joint itself if it lies in the middle, and `None` if it has no twin.
    pub fn twin(&self, joint: usize) -> Option<usize> {
        Some((*self.0.joints.get(joint)?)?.joint)
    }

    /// A clip of the skeleton, mirrored with its events and curves.
    pub fn clip(&self, clip: &SourceClip) -> SourceClip {
        let plan = self.0.clone();
        let mut mirrored = clip.with_tracks(move |clip: &SourceClip| plan.tracks(clip));
        mirrored.events.iter_mut().for_each(|event| event.name = mirrored_name(&event.name));
        mirrored.curves.iter_mut().for_each(|curve| curve.name = mirrored_name(&curve.name));
        mirrored.curves.sort_by(|one, other| one.name.cmp(&other.name));
        mirrored
    }
}

impl Plan {
    fn tracks(&self, clip: &SourceClip) -> Vec<Track> {
        let mut turned = vec![false; self.rests.len()];
        let mut tracks = Vec::new();
        for track in clip.tracks().iter().filter(|track| track.joint < self.rests.len()) {
            turned[track.joint] |= track.property == Property::Rotation;
            tracks.push(self.track(track.clone()));
        }
        // Where the rest pose is not symmetric, a joint at rest does not leave its twin at rest.
        for (joint, rest) in self.rests.iter().enumerate().filter(|&(joint, _)| !turned[joint]) {
            let values = vec![rest.rotation.into()];
            let track =
                self.track(Track::new(joint, Property::Rotation, Interpolation::Linear, vec![0.0], values));
            tracks.extend((!track.holds(self.rests[track.joint])).then_some(track));
        }
        tracks.sort_by_key(Track::joint);
        match &self.riders {
            Some(riders) => riders.tracks(&clip.with_tracks(move |_| tracks)),
            None => tracks,
        }
    }

    /// Offsets and scales are mirrored as changes from rest, so that each side keeps its own bone lengths.
    fn track(&self, mut track: Track) -> Track {
        let Some(Counterpart { joint, .. }) = self.joints[track.joint] else { return track };
        let Some(Counterpart { own, parents, stretch, .. }) = self.joints[joint] else { return track };
        let (rest, twin_rest) = (self.rests[joint], self.rests[track.joint]);
        track.joint = joint;
        match track.property {
            Property::Translation => {
                let map = |offset: Vec3| parents.inverse() * offset.reflect(self.normal) * stretch;
                let shift = rest.translation - map(twin_rest.translation);
                track.map_values(|value| map(value.truncate()).extend(0.0), shift);
            }
            Property::Rotation => {
                let map = |value| parents.inverse() * reflected(Quat::from_vec4(value), self.normal) * own;
                track.map_values(|value| map(value).into(), Vec3::ZERO);
            }
            Property::Scale => {
                let axes = Vec3::AXES.map(|axis| (own * axis).abs().max_position());
                let turn = |scale: Vec3| Vec3::from_array(axes.map(|axis| scale[axis]));
                let factor =
                    Some(rest.scale / turn(twin_rest.scale)).filter(|it| it.is_finite()).unwrap_or(Vec3::ONE);
                track.map_values(|value: Vec4| (turn(value.truncate()) * factor).extend(0.0), Vec3::ZERO);
            }
        }
        track
    }
}

/// Each joint's twin. Twins hang from twins, and a joint in the middle from one in the middle.
fn twins(skeleton: &Skeleton, body: &BodyMap, rest: &Placed) -> Vec<Option<usize>> {
    let names: Vec<(Option<Side>, Vec<String>)> =
        skeleton.names().iter().map(|name| split_side(name)).collect();
    let digits = |joint: usize| skeleton.names()[joint].matches(char::is_numeric).collect::<String>();
    // Exporters number joints through the whole rig, so numbers only tell apart siblings of one name.
    let mut families: HashMap<_, Vec<usize>> = HashMap::new();
    for (joint, (side, words)) in names.iter().enumerate() {
        families.entry((skeleton.parent(joint), *side, words.concat())).or_default().push(joint);
    }
    families.values_mut().for_each(|family| family.sort_by_cached_key(|&joint| (digits(joint), joint)));
    let mut twins = vec![None; skeleton.len()];
    let mut ranks = vec![0; skeleton.len()];
    families
        .values()
        .flat_map(|family| family.iter().enumerate())
        .for_each(|(rank, &joint)| ranks[joint] = rank);
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    (0..skeleton.len()).for_each(|joint| children.entry(skeleton.parent(joint)).or_default().push(joint));
    let (image, limit) = (reflection(body, rest), 0.2 * SYMMETRIC * rig::size(skeleton));
    pair_limbs(skeleton, body, &mut twins);
    for (joint, (side, words)) in names.iter().enumerate() {
        if twins[joint].is_some() {
            continue;
        }
        let parent = match skeleton.parent(joint) {
            Some(parent) if twins[parent].is_none() => continue,
            parent => parent.and_then(|parent| twins[parent]),
        };
        let family = families.get(&(parent, side.map(Side::other), words.concat()));
        let namesake = family.and_then(|it| it.get(ranks[joint])).copied();
        let is_free = |&other: &usize| twins[other].is_none();
        let miss = |other: usize| {
            image.as_ref().map_or(0.0, |image| image(rest.position(joint)).distance(rest.position(other)))
        };
        let by_place = || {
            let free = children.get(&parent)?.iter().copied().filter(is_free);
            let near = free.filter(|&other| names[other].0.is_none() && miss(other) < limit);
            near.min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
        };
        // A name without a side says nothing of a joint that rests off the middle.
        let is_vague = side.is_none() && image.is_some() && namesake.is_none_or(|it| miss(it) > limit);
        if let Some(twin) = is_vague.then(by_place).flatten().or(namesake.filter(is_free)) {
            (twins[joint], twins[twin]) = (Some(twin), Some(joint));
        }
    }
    twins
}

/// Reflects a point in the plane between the thighs.
fn reflection(body: &BodyMap, rest: &Placed) -> Option<impl Fn(Vec3) -> Vec3> {
    let [left, right] = [body.legs[0]?, body.legs[1]?].map(|leg| rest.position(leg.upper));
    let (middle, normal) = (left.midpoint(right), (left - right).try_normalize()?);
    Some(move |point: Vec3| middle + (point - middle).reflect(normal))
}

/// Pairs each part with its image, and the joints above the two up to where they meet.
fn pair_limbs(skeleton: &Skeleton, body: &BodyMap, twins: &mut [Option<usize>]) {
    let line = |joint: usize| [joint].into_iter().chain(rig::ancestors(skeleton, joint)).collect::<Vec<_>>();
    for (part, &joint) in &body.parts {
        let Some(twin) = body.joint(part.mirrored()) else { continue };
        let pairs = || line(joint).into_iter().zip(line(twin));
        let is_free = |(one, other): (usize, usize)| {
            twins[one].is_none_or(|it| it == other) && twins[other].is_none_or(|it| it == one)
        };
        if line(joint).len() == line(twin).len() && pairs().all(is_free) {
            pairs().for_each(|(one, other)| (twins[one], twins[other]) = (Some(other), Some(one)));
        }
    }
}

/// Without a symmetric pose to go by, twins' axes are taken to differ by quarter turns, as riggers make them.
/// Of those, this is the one that carries the bones to their twins' and is nearest to `at_rest`. A joint in
/// the middle, which gives the `normal`, must also come back when it is mirrored twice.
fn squared_up(at_rest: Quat, bones: &[[Vec3; 2]], normal: Option<Vec3>) -> Quat {
    let frames =
        Axis::ALL.into_iter().flat_map(|x| Axis::ALL.map(|y| (x, y))).filter(|(x, y)| x.is_across(*y));
    let turns = frames.map(|(x, y)| {
        Quat::from_mat3(&Mat3::from_cols(x.vector(), y.vector(), x.vector().cross(y.vector())))
    });
    let comes_back = |turn: &Quat| normal.is_none_or(|it| (reflected(*turn, it) * *turn).w.abs() > 0.999);
    let cost = |turn: &Quat| {
        let misses: f32 = bones.iter().map(|&[own, twins]| (*turn * own).distance(twins)).sum();
        10.0 * misses - turn.dot(at_rest).abs()
    };
    turns.filter(comes_back).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}
