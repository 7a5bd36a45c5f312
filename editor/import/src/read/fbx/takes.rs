//! From a file's takes to clips. Curves are sampled on every frame and every key, and steps stay sharp.

use std::collections::{BTreeMap, HashMap};

use glam::Vec4;
use limber_pose::Transform;

use super::extrapolation::{self, Extrapolated};
use super::{
    Allowance, PARSING, Result, SAMPLING, damaged, explain, limited, morphs, rotation, transform, vector,
};
use crate::model::morph::PartCurve;
use crate::model::track::Limit;
use crate::read::hierarchy::Hierarchy;
use crate::{Interpolation, Property, Reading, SourceClip, Track};

/// The frame rates that are taken as a file declares them.
const RATES: std::ops::RangeInclusive<f64> = 10.0..=240.0;
const USUAL_RATE: f64 = 30.0;
/// A key this many seconds from an end of its take is on it.
const ROUNDING: f32 = 1e-5;

pub(super) struct Take {
    name: String,
    start: f32,
    duration: f32,
    /// Each for the node that its joint numbers, with times from the take's start. One that the file has
    /// keys for is here even if it only holds the node's rest, which another file of the rig may not share.
    pub tracks: Vec<Track>,
    pub curves: Vec<PartCurve>,
}

/// A take without keys is left out.
pub(super) fn sample(scene: &ufbx::Scene, allowance: &mut Allowance, reading: Reading) -> Result<Vec<Take>> {
    let declared = scene.settings.frames_per_second;
    let rate = if RATES.contains(&declared) { declared } else { USUAL_RATE };
    let mut takes = Vec::new();
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        reading.report(PARSING + SAMPLING * index as f32 / scene.anim_stacks.len() as f32)?;
        let name = stack.element.name.to_string();
        let in_take = |problem: String| format!("take `{name}`: {problem}");
        let Some([start, end]) = span(stack) else { continue };
        let limit = f64::from(SourceClip::MAX_DURATION);
        if !(0.0..=limit).contains(&(end - start)) {
            let problem = format!("it lasts {} s, and the limit is {limit} s; split it", end - start);
            return Err(in_take(problem));
        }
        let extrapolated = extrapolation::find(stack, [start, end], rate);
        let keys = extrapolated.values().map(Extrapolated::most_keys).fold(0, usize::saturating_add);
        allowance.spend_on_keys(keys).map_err(in_take)?;
        let options = ufbx::BakeOpts {
            temp_allocator: limited(allowance.0.max(1)),
            result_allocator: limited(allowance.0.max(1)),
            resample_rate: rate,
            // Dense keys are sampled too, since they may lie between the frames.
            minimum_sample_rate: f64::from(u16::MAX),
            max_keyframe_segments: ((end - start) * rate) as usize * 2 + 32,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| in_take(explain(&error)))?;
        allowance.0 = allowance.0.saturating_sub(baked.metadata.result_memory_used);
        let curves = morphs::read_curves(scene, &stack.anim, &baked, &extrapolated, [start, end]);
        let mut take =
            Take { name, start: start as f32, duration: (end - start) as f32, tracks: Vec::new(), curves };
        let keyed = keyed_properties(stack);
        for baked in &baked.nodes {
            let node = &scene.nodes[baked.typed_id as usize];
            for track in tracks(node, baked, &stack.anim, &extrapolated, start) {
                let is_keyed =
                    keyed.get(&baked.element_id).is_some_and(|keyed| keyed.contains(&track.property));
                take.add(node, &track, is_keyed)?;
            }
        }
        takes.push(take);
    }
    Ok(takes)
}

/// The range that a take declares, or that of its keys if it declares none. `None` if it has no keys.
fn span(stack: &ufbx::AnimStack) -> Option<[f64; 2]> {
    let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let spans =
        curves.filter_map(|curve| Some([curve.keyframes.first()?.time, curve.keyframes.last()?.time]));
    let keys = spans.reduce(|[start, end], [first, last]| [start.min(first), end.max(last)])?;
    Some(if stack.time_end > stack.time_begin { [stack.time_begin, stack.time_end] } else { keys })
}

/// What a take has curves for, by the ID of each element.
fn keyed_properties(stack: &ufbx::AnimStack) -> HashMap<u32, Vec<Property>> {
    let mut keyed = HashMap::<u32, Vec<Property>>::new();
    for prop in stack.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        keyed.entry(prop.element.element_id).or_default().extend(match &*prop.prop_name {
            "Lcl Translation" => Some(Property::Translation),
            "Lcl Rotation" => Some(Property::Rotation),
            "Lcl Scaling" => Some(Property::Scale),
            _ => None,
        });
    }
    keyed
}

/// A node's tracks, with times from `start`.
fn tracks(
    node: &ufbx::Node,
    baked: &ufbx::BakedNode,
    anim: &ufbx::Anim,
    extrapolated: &BTreeMap<u32, Extrapolated>,
    start: f64,
) -> impl Iterator<Item = Track> {
    let keys: [(Vec<f32>, Vec<Vec4>); 3] = if let Some(curves) = extrapolated.get(&baked.element_id) {
        let keys = curves.sample(|time| {
            let local = transform(&ufbx::evaluate_transform(anim, node, time));
            Property::ALL.map(|property| property.of(local))
        });
        std::array::from_fn(|property| keys.iter().map(|(time, values)| (*time, values[property])).unzip())
    } else {
        let time = |time: f64| (time - start) as f32;
        let vectors = |keys: &[ufbx::BakedVec3]| {
            keys.iter().map(|key| (time(key.time), vector(key.value).extend(0.0))).unzip()
        };
        let rotations =
            baked.rotation_keys.iter().map(|key| (time(key.time), Vec4::from(rotation(key.value))));
        [vectors(&baked.translation_keys), rotations.unzip(), vectors(&baked.scale_keys)]
    };
    let node = baked.typed_id as usize;
    let keys = Property::ALL.into_iter().zip(keys).filter(|(_, (times, _))| !times.is_empty());
    keys.map(move |(property, (times, values))| {
        Track::new(node, property, Interpolation::Linear, times, values)
    })
}

/// One key stands for a track that never changes.
fn shortened(track: Track) -> Track {
    if track.is_constant() {
        Track { times: vec![0.0], values: vec![track.values[0]], ..track }
    } else {
        track
    }
}

impl Take {
    fn add(&mut self, node: &ufbx::Node, track: &Track, is_keyed: bool) -> Result<()> {
        if let Some(fault) = track.fault() {
            return Err(damaged(format!("take `{}` has {fault} for `{}`", self.name, node.element.name)));
        }
        let track = self.cropped(track);
        if is_keyed || !track.holds(transform(&node.local_transform)) {
            self.tracks.push(track);
        }
        Ok(())
    }

    /// Puts a track in place of the one for its node and property. Without one, it is added if it leaves `rest`.
    pub fn replace(&mut self, track: Track, rest: Transform) {
        let track = shortened(track);
        match self.tracks.iter_mut().find(|old| (old.joint, old.property) == (track.joint, track.property)) {
            Some(old) => *old = track,
            None if track.holds(rest) => {}
            None => self.tracks.push(track),
        }
    }

    /// Takes often share one long curve, or stop short of its end.
    fn cropped(&self, track: &Track) -> Track {
        let keys = track.times.iter().copied().zip(track.values.iter().copied());
        let inner = keys.filter(|&(time, _)| ROUNDING < time && time < self.duration - ROUNDING);
        let end = |time: f32| (time, track.value(time, Limit::After));
        let (times, values) = [end(0.0)].into_iter().chain(inner).chain([end(self.duration)]).unzip();
        shortened(Track::new(track.joint, track.property, Interpolation::Linear, times, values))
    }

    pub fn into_clip(self, hierarchy: &Hierarchy) -> Result<SourceClip> {
        let placed = |mut track: Track| {
            let joint = hierarchy.joints[track.joint]?;
            track.joint = joint.index;
            track.fold(joint.folded);
            Some(track)
        };
        let mut tracks: Vec<Track> = self.tracks.into_iter().filter_map(placed).collect();
        tracks.sort_by_key(Track::joint);
        let mut clip = SourceClip::spanning(self.name, tracks, &[0.0, self.duration]).map_err(damaged)?;
        clip.first_key = self.start;
        Ok(clip)
    }
}
