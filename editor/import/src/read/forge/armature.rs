//! Reads an armature: which boxes each joint carries, and the clips' curves and events.

use std::collections::HashMap;

use super::Result;
use super::json::{Node, quoted};
use super::library::Warnings;
use crate::SourceEvent;

const MAX_JOINTS: usize = 256;
const MAX_CLIPS: usize = 256;
const MAX_SAMPLES: usize = 1024;
const MAX_EVENTS: usize = 256;

pub(super) struct Armature {
    pub joints: Vec<String>,
    /// For each box of the model, the joints that carry it and their weights, which are above 0.
    pub carriers: Vec<Vec<(usize, f32)>>,
    pub clips: Vec<ArmatureClip>,
}

pub(super) struct ArmatureClip {
    pub name: String,
    /// For each joint, its curves in the file's order.
    pub curves: Vec<Vec<Curve>>,
    pub events: Vec<SourceEvent>,
}

/// What a curve sets. The numbers are axes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variable {
    Offset(usize),
    Axis(usize),
    Angle,
    EvenScale,
    Scale(usize),
    Origin(usize),
}

const VARIABLES: [(&str, Variable); 14] = [
    ("offset_x", Variable::Offset(0)),
    ("offset_y", Variable::Offset(1)),
    ("offset_z", Variable::Offset(2)),
    ("axis_x", Variable::Axis(0)),
    ("axis_y", Variable::Axis(1)),
    ("axis_z", Variable::Axis(2)),
    ("angle", Variable::Angle),
    ("scale", Variable::EvenScale),
    ("scale_x", Variable::Scale(0)),
    ("scale_y", Variable::Scale(1)),
    ("scale_z", Variable::Scale(2)),
    ("origin_x", Variable::Origin(0)),
    ("origin_y", Variable::Origin(1)),
    ("origin_z", Variable::Origin(2)),
];

/// Evenly spaced samples of one variable.
pub(super) struct Curve {
    pub variable: Variable,
    /// Otherwise it takes the nearest sample.
    pub is_linear: bool,
    /// The samples at both ends of every interval, so a loop repeats its first. There is at least one.
    pub samples: Vec<f32>,
}

fn at_most<T>(limit: usize, what: &str, place: &Node<'_>, items: Vec<T>) -> Result<Vec<T>> {
    let excess = || place.fault(format!("there are more than {limit} {what}. Use fewer."));
    if items.len() <= limit { Ok(items) } else { Err(excess()) }
}

impl Armature {
    /// `boxes` is the number of them in its model.
    pub fn read(file: &Node<'_>, boxes: usize, warnings: &mut Warnings) -> Result<Self> {
        let joints = file.required("joints", "the elements that each joint moves")?;
        let joints = at_most(MAX_JOINTS, "joints", &joints, joints.entries()?)?;
        let mut carriers = vec![Vec::new(); boxes];
        for (joint, (_, elements)) in joints.iter().enumerate() {
            for (index, weights) in elements.entries()? {
                let index: i64 = index.parse().map_err(|_| {
                    weights.fault(format!(
                        "{} is not an element's index. Write a whole number from 0.",
                        quoted(index)
                    ))
                })?;
                let weight = weight(&weights)?;
                match usize::try_from(index).ok().and_then(|index| carriers.get_mut(index)) {
                    Some(carriers) => carriers.extend((weight > 0.0).then_some((joint, weight))),
                    None => warnings.add(weights.fault(format!(
                        "the model has no element {index}, so it is ignored. It has {boxes}, counted from 0: name one of those."
                    ))),
                }
            }
        }

        let indices = joints.iter().map(|joint| joint.0).zip(0..).collect();
        let clips = file.required("clips", "the named clips")?;
        let clips = at_most(MAX_CLIPS, "clips", &clips, clips.entries()?)?;
        let clips =
            clips.iter().map(|(name, node)| clip(name, node, &indices, warnings)).collect::<Result<_>>()?;
        Ok(Self { joints: joints.iter().map(|joint| joint.0.to_owned()).collect(), carriers, clips })
    }
}

fn weight(list: &Node<'_>) -> Result<f32> {
    match list.items()?.first().map(Node::number).transpose()? {
        Some(weight) if weight >= 0.0 => Ok(weight),
        _ => Err(list.fault("the weight is missing or negative. Write one such as [1.0].")),
    }
}

fn clip(
    name: &str,
    node: &Node<'_>,
    joints: &HashMap<&str, usize>,
    warnings: &mut Warnings,
) -> Result<ArmatureClip> {
    let looping = node.flag("loop")?;
    let mut curves = Vec::from_iter(joints.iter().map(|_| Vec::new()));
    for (joint, tracks) in node.entries_of("joint_clips")? {
        let mut read: Vec<Curve> = Vec::new();
        for track in tracks.items()? {
            read.push(curve(&track, looping, &read)?);
        }
        match joints.get(joint) {
            Some(&index) => curves[index] = read,
            None => warnings.add(tracks.fault(format!(
                "there is no joint {}, so its tracks are ignored. Add it to `joints`, or correct the name.",
                quoted(joint)
            ))),
        }
    }

    let mut events = Vec::new();
    for (phase, text) in at_most(MAX_EVENTS, "events", node, node.entries_of("events")?)? {
        let phase = phase.trim().parse::<f32>().ok().filter(|phase| phase.is_finite()).ok_or_else(|| {
            text.fault(format!(
                "{} is not a phase. Write a number from 0 to 1, such as \"0.5\".",
                quoted(phase)
            ))
        })?;
        events.extend(warnings.event(&text)?.map(|name| SourceEvent { time: phase - phase.floor(), name }));
    }
    events.sort_by(|one, other| one.time.total_cmp(&other.time));
    Ok(ArmatureClip { name: name.to_owned(), curves, events })
}

fn curve(track: &Node<'_>, looping: bool, earlier: &[Curve]) -> Result<Curve> {
    let named = track.required("variable", "what the track sets, such as \"angle\"")?;
    let variable = named.word("variable", &VARIABLES)?;
    if earlier.iter().any(|curve| curve.variable == variable) {
        return Err(
            named.fault(format!("the joint has a track for `{}` already. Delete one.", named.text()?))
        );
    }
    let interpolation = track.required("interpolation", "\"linear\" or \"nearest\"")?;
    let is_linear = interpolation.word("interpolation", &[("linear", true), ("nearest", false)])?;
    let list = track.required("samples", "a list of numbers")?;
    let samples = at_most(MAX_SAMPLES, "samples", &list, list.items()?)?;
    let mut samples = samples.iter().map(Node::number).collect::<Result<Vec<_>>>()?;
    let first = *samples.first().ok_or_else(|| list.fault("there are no samples. Add at least one."))?;
    samples.extend((looping && samples.len() > 1).then_some(first));
    Ok(Curve { variable, is_linear, samples })
}
