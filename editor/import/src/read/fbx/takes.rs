//! From a file's takes to clips. Curves are sampled on every frame and every key, and steps stay sharp.

use glam::Vec4;

use super::{PARSING, Result, SAMPLING, damaged, explain, limited, morphs, rotation, transform, vector};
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
    /// Each for the node that its joint numbers, with times from the take's start.
    tracks: Vec<Track>,
    pub curves: Vec<PartCurve>,
}

/// A take without keys is left out.
pub(super) fn sample(scene: &ufbx::Scene, allowance: usize, reading: Reading) -> Result<Vec<Take>> {
    let declared = scene.settings.frames_per_second;
    let rate = if RATES.contains(&declared) { declared } else { USUAL_RATE };
    let (mut takes, mut left) = (Vec::new(), allowance);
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
        let options = ufbx::BakeOpts {
            temp_allocator: limited(left.max(1)),
            result_allocator: limited(left.max(1)),
            resample_rate: rate,
            // Dense keys are sampled too, since they may lie between the frames.
            minimum_sample_rate: f64::from(u16::MAX),
            max_keyframe_segments: ((end - start) * rate) as usize * 2 + 32,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| in_take(explain(&error)))?;
        left = left.saturating_sub(baked.metadata.result_memory_used);
        let curves = morphs::read_curves(scene, &baked, [start, end]);
        let mut take =
            Take { name, start: start as f32, duration: (end - start) as f32, tracks: Vec::new(), curves };
        baked.nodes.iter().try_for_each(|node| take.add(scene, node, start))?;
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

impl Take {
    /// The nodes that leave their rest transform.
    pub fn moved_nodes(&self) -> impl Iterator<Item = usize> {
        self.tracks.iter().map(Track::joint)
    }

    fn add(&mut self, scene: &ufbx::Scene, baked: &ufbx::BakedNode, start: f64) -> Result<()> {
        let index = baked.typed_id as usize;
        let node = &scene.nodes[index];
        let time = |time: f64| (time - start) as f32;
        let vectors = |keys: &[ufbx::BakedVec3]| -> (Vec<f32>, Vec<Vec4>) {
            keys.iter().map(|key| (time(key.time), vector(key.value).extend(0.0))).unzip()
        };
        let rotations =
            baked.rotation_keys.iter().map(|key| (time(key.time), Vec4::from(rotation(key.value))));
        let keys = [vectors(&baked.translation_keys), rotations.unzip(), vectors(&baked.scale_keys)];
        for (property, (times, values)) in Property::ALL.into_iter().zip(keys).filter(|it| !it.1.0.is_empty())
        {
            let track = Track::new(index, property, Interpolation::Linear, times, values);
            if let Some(fault) = track.fault() {
                return Err(damaged(format!("take `{}` has {fault} for `{}`", self.name, node.element.name)));
            }
            let track = self.cropped(&track);
            if !track.holds(transform(&node.local_transform)) {
                self.tracks.push(track);
            }
        }
        Ok(())
    }

    /// Takes often share one long curve, or stop short of its end.
    fn cropped(&self, track: &Track) -> Track {
        let keys = track.times.iter().copied().zip(track.values.iter().copied());
        let inner = keys.filter(|&(time, _)| ROUNDING < time && time < self.duration - ROUNDING);
        let end = |time: f32| (time, track.value(time, Limit::After));
        let (times, values) = [end(0.0)].into_iter().chain(inner).chain([end(self.duration)]).unzip();
        let mut cropped = Track::new(track.joint, track.property, Interpolation::Linear, times, values);
        if cropped.is_constant() {
            (cropped.times, cropped.values) = (vec![0.0], vec![cropped.values[0]]);
        }
        cropped
    }

    pub fn into_clip(self, hierarchy: &Hierarchy) -> Result<SourceClip> {
        let placed = |mut track: Track| {
            let joint = hierarchy.joints[track.joint]?;
            track.joint = joint.index;
            track.fold(joint.folded);
            Some(track)
        };
        let tracks = self.tracks.into_iter().filter_map(placed).collect();
        let mut clip = SourceClip::spanning(self.name, tracks, &[0.0, self.duration]).map_err(damaged)?;
        clip.first_key = self.start;
        Ok(clip)
    }
}
