//! Morph targets, and the channels that animate their weights. What cannot be read costs a warning.

use ::gltf::json::mesh::Primitive;
use ::gltf::json::validation::Checked;
use ::gltf::json::{Accessor, Animation, Index, Mesh, Node, animation};
use glam::Vec3;
use serde::Deserialize;

use super::source::Source;
use super::{Result, damaged, lookup, pointer};
use crate::model::morph::PartCurve;
use crate::model::names;
use crate::{Interpolation, Model, Morph, MorphOffset, SourceCurve};

/// The names are no part of glTF, but exporters write them here: on the mesh, or as VRM 0 does on its primitives.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Extras {
    target_names: Vec<String>,
}

/// What a node's meshes are called.
pub(super) fn part_name(node: &Node, mesh: &Mesh, index: Index<Mesh>) -> String {
    node.name.as_ref().or(mesh.name.as_ref()).cloned().unwrap_or_else(|| format!("mesh_{index}"))
}

#[derive(Default)]
struct TargetNames {
    names: Vec<String>,
    /// Engines look for them only on the mesh.
    are_on_primitive: bool,
}

fn target_names(source: &Source, mesh: &Mesh, part: &str) -> Result<TargetNames> {
    let targets = mesh.primitives.iter().filter_map(|primitive| primitive.targets.as_ref());
    let count = targets.map(Vec::len).max().unwrap_or(0);
    if count == 0 {
        return Ok(TargetNames::default());
    }
    source.spend(count * (1 + part.len()))?;
    let (mut given, mut are_on_primitive) = (Extras::default(), false);
    let of_primitives = mesh.primitives.iter().map(|primitive| &primitive.extras);
    for (place, extras) in [&mesh.extras].into_iter().chain(of_primitives).enumerate() {
        let Some(extras) = extras else { continue };
        source.spend(extras.get().len())?;
        given = serde_json::from_str(extras.get()).unwrap_or_default();
        if !given.target_names.is_empty() {
            are_on_primitive = place > 0;
            break;
        }
    }
    let spelled = (0..count).map(|index| given.target_names.get(index).map_or("", String::as_str));
    Ok(TargetNames { names: names::unique(spelled, part), are_on_primitive })
}

/// The morph targets of a primitive with this many vertices.
pub(super) fn read_targets(
    source: &Source,
    (node, mesh, part): (&Node, &Mesh, &str),
    primitive: &Primitive,
    vertices: usize,
) -> Result<Vec<Morph>> {
    let Some(targets) = &primitive.targets else { return Ok(Vec::new()) };
    let read = |accessor: Option<Index<Accessor>>| match accessor.map(|it| source.floats(it)).transpose()? {
        Some(offsets) if offsets.len() != vertices => Err(damaged("one differs in length from its mesh")),
        offsets => Ok(offsets.unwrap_or_default()),
    };
    let weights = node.weights.as_ref().or(mesh.weights.as_ref());
    let mut morphs = Vec::new();
    let TargetNames { names, are_on_primitive } = target_names(source, mesh, part)?;
    for (index, (target, name)) in targets.iter().zip(names).enumerate() {
        let lists: [Vec<[f32; 3]>; 2] = [read(target.positions)?, read(target.normals)?];
        let offsets = (0..lists[0].len().max(lists[1].len())).filter_map(|vertex| {
            let [position, normal] =
                lists.each_ref().map(|list| list.get(vertex).map_or(Vec3::ZERO, |&it| it.into()));
            ([position, normal] != [Vec3::ZERO; 2]).then_some(MorphOffset {
                vertex: vertex as u32,
                position,
                normal,
            })
        });
        let weight = weights.and_then(|weights| weights.get(index)).copied().filter(|it| it.is_finite());
        let index_for_engines = are_on_primitive.then_some(index as u32);
        morphs.push(Morph {
            name,
            weight: weight.unwrap_or(0.0),
            offsets: offsets.collect(),
            index_for_engines,
        });
    }
    Ok(morphs)
}

/// Adds the curves to a model that has the file's clips and meshes.
pub(super) fn read_curves(source: &Source, model: &mut Model) {
    let mut of_clips = Vec::new();
    for (animation, clip) in source.root.animations.iter().zip(&model.clips) {
        let mut curves = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            if matches!(channel.target.path, Checked::Valid(animation::Property::MorphTargetWeights)) {
                match read_channel(source, animation, channel) {
                    Ok(read) => curves.extend(read),
                    Err(problem) => model.warnings.push(format!(
                        "the morph weights in channel {index} of clip `{}` are left out: {problem}",
                        clip.name
                    )),
                }
            }
        }
        curves.iter_mut().for_each(|(_, curve)| curve.shift(-clip.first_key));
        of_clips.push(curves);
    }
    model.attach_curves(of_clips);
}

fn read_channel(
    source: &Source,
    animation: &Animation,
    channel: &animation::Channel,
) -> Result<Vec<PartCurve>> {
    let node = lookup(&source.root.nodes, channel.target.node, "node")?;
    let index = node.mesh.ok_or_else(|| damaged("its node has no mesh"))?;
    let mesh = lookup(&source.root.meshes, index, "mesh")?;
    let part = part_name(node, mesh, index);
    let mut names = target_names(source, mesh, &part)?.names;
    if let Some(single) = pointer::single_weight(&channel.target) {
        names = vec![names.get(single).ok_or_else(|| damaged("its morph target does not exist"))?.clone()];
    }
    let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;
    let interpolation = match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
        Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
        Checked::Invalid => return Err(damaged("its interpolation is unknown")),
    };
    let times = source.floats::<1>(sampler.input)?.into_flattened();
    let values = source.floats::<1>(sampler.output)?.into_flattened();
    let curve = |(target, name): (usize, &String)| {
        // Each key has a value for every target. A cubic one has three such rows.
        let own: Vec<f32> = values.iter().copied().skip(target).step_by(names.len()).collect();
        let curve = SourceCurve::new(name, interpolation, &times, &own).ok_or_else(|| {
            damaged("its keys are out of order, too large, or do not match the morph targets")
        })?;
        source.spend(curve.keys().len())?;
        Ok((part.clone(), curve))
    };
    names.iter().enumerate().map(curve).collect()
}
