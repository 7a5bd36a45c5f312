//! Blend shapes, and the curves of their channels. Of a channel's shapes only the full one is read.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::Vec4;

use super::extrapolation::Extrapolated;
use super::vector;
use crate::model::morph::PartCurve;
use crate::model::names;
use crate::{Interpolation, Morph, MorphOffset, SourceCurve};

/// A mesh's channels, each with its name. Maya puts the deformer's name and a dot before that.
fn channels(mesh: &ufbx::Mesh) -> Vec<(&ufbx::BlendChannel, String)> {
    let all = || {
        mesh.blend_deformers
            .iter()
            .flat_map(|deformer| deformer.channels.iter().map(move |it| (deformer, it)))
    };
    let spelled = all().map(|(deformer, channel)| {
        let name: &str = &channel.element.name;
        name.strip_prefix(&*deformer.element.name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name)
    });
    let names = names::unique(spelled.collect::<Vec<_>>().into_iter(), "shape");
    all().map(|(_, channel)| &**channel).zip(names).collect()
}

/// Whether a channel passes through other shapes on its way to the full one.
pub(super) fn has_in_betweens(mesh: &ufbx::Mesh) -> bool {
    channels(mesh).iter().any(|(channel, _)| channel.keyframes.len() > 1)
}

/// The morph targets of a mesh whose vertices come from these `points` of the stored one, or `None` if they
/// need more than `allowance` bytes.
pub(super) fn read_targets(stored: &ufbx::Mesh, points: &[u32], allowance: &mut usize) -> Option<Vec<Morph>> {
    let channels = channels(stored);
    let mut vertices = HashMap::<u32, Vec<u32>>::new();
    for (&point, vertex) in points.iter().zip(0..).filter(|_| !channels.is_empty()) {
        vertices.entry(point).or_default().push(vertex);
    }
    let read = |(channel, name): (&ufbx::BlendChannel, String)| {
        let (mut offsets, mut seen) = (Vec::new(), HashSet::new());
        if let Some(shape) = &channel.target_shape {
            for (index, (point, &position)) in
                shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
            {
                let share = shape.offset_weights.get(index).map_or(1.0, |&weight| weight as f32);
                let normal = shape.normal_offsets.get(index).copied().unwrap_or_default();
                let [position, normal] = [position, normal].map(|offset| vector(offset) * share);
                if position.is_finite() && normal.is_finite() && seen.insert(point) {
                    let moved = vertices.get(point).into_iter().flatten();
                    offsets.extend(moved.map(|&vertex| MorphOffset { vertex, position, normal }));
                }
            }
        }
        *allowance = allowance.checked_sub(size_of::<Morph>() + size_of_val(&offsets[..]))?;
        Some(Morph {
            name,
            weight: Some(channel.weight as f32).filter(|it| it.is_finite()).unwrap_or(0.0),
            offsets,
            index_for_engines: None,
        })
    };
    channels.into_iter().map(read).collect()
}

/// The weights in the stretch of a take from `start` to `end`, with times from `start`.
pub(super) fn read_curves(
    scene: &ufbx::Scene,
    anim: &ufbx::Anim,
    baked: &ufbx::BakedAnim,
    extrapolated: &BTreeMap<u32, Extrapolated>,
    [start, end]: [f64; 2],
) -> Vec<PartCurve> {
    let weights = baked.elements.iter().filter_map(|element| {
        Some((element.element_id, element.props.iter().find(|prop| &*prop.name == "DeformPercent")?))
    });
    let weights: HashMap<u32, &ufbx::BakedProp> = weights.collect();
    let mut curves = Vec::new();
    for mesh in scene.meshes.iter().filter(|_| !weights.is_empty()) {
        let part = mesh.element.instances.first().map_or("", |node| &node.element.name);
        curves.extend(channels(mesh).into_iter().filter_map(|(channel, name)| {
            let keys = weights.get(&channel.element.element_id)?.keys.iter();
            let (times, values): (Vec<f32>, Vec<f32>) = match extrapolated.get(&channel.element.element_id) {
                Some(curves) => {
                    let weight = |time| [Vec4::X * ufbx::evaluate_blend_weight(anim, channel, time) as f32];
                    curves.sample(weight).into_iter().map(|(time, [weight])| (time, weight.x)).unzip()
                }
                None => keys.map(|key| ((key.time - start) as f32, (key.value.x / 100.0) as f32)).unzip(),
            };
            let curve = SourceCurve::new(&name, Interpolation::Linear, &times, &values)?;
            Some((part.to_owned(), curve.between(0.0, (end - start) as f32)))
        }));
    }
    curves
}
