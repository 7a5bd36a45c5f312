//! From a file's animations to clips.

use ::gltf::json::validation::Checked;
use ::gltf::json::{Animation, animation};
use glam::{Vec3, Vec4};

use super::source::Source;
use super::{CLIPS_SHARE, Result, damaged, label, lookup};
use crate::read::hierarchy::Hierarchy;
use crate::{Interpolation, Property, Reading, SourceClip, Track};

pub(super) fn read_clips(
    source: &Source,
    hierarchy: &Hierarchy,
    reading: Reading,
    warnings: &mut Vec<String>,
) -> Result<Vec<SourceClip>> {
    let animations = &source.root.animations;
    let mut channels = animations.iter().flat_map(|animation| &animation.channels);
    if channels.any(|channel| matches!(channel.target.path, Checked::Invalid)) {
        warnings.push("only joints and morph targets are animated; other channels are left out".into());
    }
    let read = |(index, animation): (usize, &Animation)| {
        reading.report(CLIPS_SHARE * index as f32 / animations.len() as f32)?;
        read_clip(source, hierarchy, animation)
            .map_err(|problem| format!("{}: {problem}", label("animation", animation.name.as_deref(), index)))
    };
    animations.iter().enumerate().map(read).collect()
}

fn property(channel: &animation::Channel) -> Option<Property> {
    match channel.target.path {
        Checked::Valid(animation::Property::Translation) => Some(Property::Translation),
        Checked::Valid(animation::Property::Rotation) => Some(Property::Rotation),
        Checked::Valid(animation::Property::Scale) => Some(Property::Scale),
        Checked::Valid(animation::Property::MorphTargetWeights) | Checked::Invalid => None,
    }
}

fn read_clip(source: &Source, hierarchy: &Hierarchy, animation: &Animation) -> Result<SourceClip> {
    let (mut tracks, mut other_keys) = (Vec::new(), Vec::new());
    for (index, channel) in animation.channels.iter().enumerate() {
        let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;
        let times = source.floats::<1>(sampler.input)?.into_flattened();
        let joint = hierarchy.joints.get(channel.target.node.value()).copied().flatten();
        let Some((joint, property)) = joint.zip(property(channel)) else {
            other_keys.extend(times);
            continue;
        };
        let interpolation = match sampler.interpolation {
            Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
            Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
            Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
            Checked::Invalid => return Err(damaged(format!("channel {index} has an unknown interpolation"))),
        };
        let values = if property == Property::Rotation {
            source.floats(sampler.output)?.into_iter().map(Vec4::from_array).collect()
        } else {
            source
                .floats(sampler.output)?
                .into_iter()
                .map(|value| Vec3::from_array(value).extend(0.0))
                .collect()
        };
        let mut track = Track::new(joint.index, property, interpolation, times, values);
        track.fold(joint.folded);
        if let Some(fault) = track.fault() {
            let joint = &hierarchy.skeleton.names()[joint.index];
            return Err(damaged(format!("channel {index}, for joint `{joint}`, has {fault}")));
        }
        tracks.push(track);
    }
    SourceClip::spanning(animation.name.clone().unwrap_or_default(), tracks, &other_keys)
        .map_err(|invalid| format!("it {}; split it into shorter clips", invalid.problem))
}
