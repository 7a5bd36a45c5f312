//! The peers' keys: the source's, less those that interpolation gives back to within a millimetre.
//!
//! That is the tolerance of ozz's own tools, and Bevy and Fyrox get the benefit too.

use limber_import::Property;
use limber_runtime::Transform;
use limber_runtime::glam::Vec4;

use crate::work::{Work, key_times};

const TOLERANCE: f32 = 0.001;
/// The least distance from a joint, in metres, at which its error counts.
const SKIN_DISTANCE: f32 = 0.1;

pub const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

/// Times and values, from the clip's start to its end.
pub type Curve = Vec<(f32, Vec4)>;

/// One property of one joint, in each of the four clips.
pub struct Channel {
    pub joint: usize,
    pub property: Property,
    pub curves: [Curve; 4],
    /// Every clip holds it at the rest pose, so a library that allows it needs no curve.
    pub at_rest: bool,
}

/// Every channel, joint after joint.
pub fn channels(work: &Work) -> Vec<Channel> {
    let frames = work.clips.each_ref().map(|clip| {
        key_times(clip).into_iter().map(|time| (time, work.source_pose(clip, time))).collect::<Vec<_>>()
    });
    let mut channels = Vec::new();
    for (joint, (unit, reach)) in levers(work).into_iter().enumerate() {
        for property in PROPERTIES {
            let tolerance = match property {
                Property::Translation => TOLERANCE / unit,
                // A quaternion moves by half of the angle that it turns.
                Property::Rotation => TOLERANCE / reach / 2.0,
                _ => TOLERANCE / reach,
            };
            let curves = frames.each_ref().map(|frames| {
                let keys = frames.iter().map(|(time, pose)| (*time, value(pose.joint(joint), property)));
                reduced(continuous(keys.collect(), property), property, tolerance)
            });
            let rest = value(work.skeleton().rest_pose().joint(joint), property);
            let at_rest = curves.iter().flatten().all(|key| key.1.abs_diff_eq(rest, 1e-5));
            channels.push(Channel { joint, property, curves, at_rest });
        }
    }
    channels
}

pub fn is_constant(curve: &Curve) -> bool {
    curve.iter().all(|key| key.1 == curve[0].1)
}

pub fn value(transform: Transform, property: Property) -> Vec4 {
    match property {
        Property::Translation => transform.translation.extend(0.0),
        Property::Rotation => transform.rotation.into(),
        _ => transform.scale.extend(0.0),
    }
}

/// For each joint: the metres in a unit of its translation, and the length of its longest chain.
fn levers(work: &Work) -> Vec<(f32, f32)> {
    let skeleton = work.skeleton();
    let matrices = crate::work::compose(work.skeleton(), skeleton.rest_pose().iter());
    let mut levers = vec![(1.0, 0.0_f32); skeleton.len()];
    for joint in (0..skeleton.len()).rev() {
        if let Some(parent) = skeleton.parent(joint) {
            let bone = matrices[joint].w_axis.distance(matrices[parent].w_axis);
            levers[joint].0 = matrices[parent].x_axis.length();
            levers[parent].1 = levers[parent].1.max(bone + levers[joint].1);
        }
    }
    levers.into_iter().map(|(unit, reach)| (unit, reach.max(SKIN_DISTANCE))).collect()
}

/// Puts each quaternion on the side of the one before it.
fn continuous(mut curve: Curve, property: Property) -> Curve {
    for key in 1..curve.len() {
        if property == Property::Rotation && curve[key].1.dot(curve[key - 1].1) < 0.0 {
            curve[key].1 *= -1.0;
        }
    }
    curve
}

fn reduced(curve: Curve, property: Property, tolerance: f32) -> Curve {
    let (first, last) = (curve[0], curve[curve.len() - 1]);
    if curve.iter().all(|key| key.1.distance(first.1) <= tolerance) {
        return vec![first, (last.0, first.1)];
    }
    let mut kept = vec![first];
    keep_after_first(&curve, property, tolerance, &mut kept);
    kept
}

/// Splits at the key that strays most, until none strays too far.
fn keep_after_first(keys: &[(f32, Vec4)], property: Property, tolerance: f32, kept: &mut Curve) {
    let (from, to) = (keys[0], keys[keys.len() - 1]);
    let error = |&(time, value): &(f32, Vec4)| {
        let between = from.1.lerp(to.1, (time - from.0) / (to.0 - from.0));
        value.distance(if property == Property::Rotation { between.normalize_or_zero() } else { between })
    };
    let worst = (1..keys.len() - 1).max_by(|&a, &b| error(&keys[a]).total_cmp(&error(&keys[b])));
    match worst.filter(|&worst| error(&keys[worst]) > tolerance) {
        Some(split) => {
            keep_after_first(&keys[..=split], property, tolerance, kept);
            keep_after_first(&keys[split..], property, tolerance, kept);
        }
        None => kept.push(to),
    }
}
