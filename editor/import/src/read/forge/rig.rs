//! Puts the armatures and their boxes together as one model.

use std::path::Path;

use limber_pose::{Skeleton, Transform};

use super::armature::ArmatureClip;
use super::boxes::Cuboid;
use super::keys::{Keys, Stretch};
use super::library::{Library, Part, Warnings};
use super::mesh::MAX_CARRIERS;
use super::{Result, json, mesh};
use crate::model::names;
use crate::{ImportError, Material, Mesh, Model, SourceClip};

const MAX_KEYS: usize = 500_000;
const MAX_JOINTS: usize = 1024;
/// The joint that carries the boxes which never move.
const STILL_JOINT: &str = "block";
/// The clip without tracks, which comes after those of the armatures.
const REST_CLIP: &str = "rest pose";

/// A joint of the model. It follows the first of these joints of an armature that is not at rest.
///
/// Forge leaves a resting joint out of the mean for a box in several. Skinning cannot, so such a box is
/// bound to stand-ins, each of which follows its own joint or else another of the box's.
type Leaders = Vec<usize>;

pub(super) fn model(path: &Path, library: Library) -> Result<Model> {
    let Library { parts, mut warnings, .. } = library;
    let fault = |problem: String| ImportError { path: path.into(), problem };
    let (mut joints, mut clips, mut room) = (Vec::new(), Vec::new(), MAX_KEYS);
    let (mut mesh, mut still) = (Mesh { name: STILL_JOINT.into(), ..Mesh::default() }, Vec::new());
    for (index, part) in parts.iter().enumerate() {
        // Those of the first armature keep their names when a second is added.
        let stem = part.path.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = if index == 0 { String::new() } else { format!("{stem}.") };
        let leaders = bind(part, joints.len(), &mut mesh, &mut still, &mut warnings)?;
        for clip in &part.armature.clips {
            clips.push(source_clip(
                part,
                format!("{prefix}{}", clip.name),
                clip,
                &leaders,
                joints.len(),
                &mut room,
            )?);
        }
        let name = |leaders: &Leaders| {
            Vec::from_iter(leaders.iter().map(|&joint| &*part.armature.joints[joint])).join(" or ")
        };
        joints.extend(leaders.iter().map(|leaders| format!("{prefix}{}", name(leaders))));
    }
    still.into_iter().for_each(|cuboid| mesh::add_box(&mut mesh, cuboid, &[(joints.len(), 1.0)], None));
    joints.push(STILL_JOINT.into());
    mesh.bindings = mesh::bindings(joints.len());

    let names = names::unique(joints.iter().map(String::as_str), "joint");
    let skeleton = Skeleton::new(names.into_iter().map(|name| (name, None, Transform::IDENTITY)));
    let skeleton = skeleton.map_err(|error| fault(error.to_string()))?;
    let mut model = SourceClip::new(REST_CLIP, Vec::new())
        .and_then(|rest| Model::new(skeleton, clips.into_iter().chain([rest]).collect()))
        .map_err(|error| fault(error.to_string()))?;
    model.prop_reach = Some(mesh.positions.iter().map(|corner| corner.length()).fold(1.0, f32::max));
    model.meshes.extend((!mesh.positions.is_empty()).then_some(mesh));
    (model.materials, model.warnings) = (vec![Material::default()], warnings.lines);
    Ok(model)
}

/// Adds a part's moving boxes to the mesh, and returns its joints, which start at the index `first`.
fn bind<'a>(
    part: &'a Part,
    first: usize,
    mesh: &mut Mesh,
    still: &mut Vec<&'a Cuboid>,
    warnings: &mut Warnings,
) -> Result<Vec<Leaders>> {
    let fault =
        |problem: String| ImportError { path: part.path.clone(), problem: format!("at `joints`: {problem}") };
    let mut joints: Vec<Leaders> = (0..part.armature.joints.len()).map(|joint| vec![joint]).collect();
    for (index, (cuboid, carriers)) in part.boxes.iter().zip(&part.armature.carriers).enumerate() {
        let mut carriers = carriers.clone();
        carriers.sort_by(|one, other| other.1.total_cmp(&one.1));
        if carriers.len() > 2 {
            warnings.add(fault(format!(
                "element {index} is in {} joints, so it may be drawn a little off. Put it in one or two.",
                carriers.len()
            )));
        }
        carriers.truncate(MAX_CARRIERS);
        let stand_in = |&(joint, weight): &(usize, f32)| {
            let others = carriers.iter().map(|carrier| carrier.0).filter(|&other| other != joint);
            let leaders: Leaders = [joint].into_iter().chain(others).collect();
            let at = joints.iter().position(|known| *known == leaders).unwrap_or(joints.len());
            joints.extend((at == joints.len()).then_some(leaders));
            (first + at, weight)
        };
        let bound = Vec::from_iter(carriers.iter().map(stand_in));
        match carriers.first() {
            Some(heaviest) => mesh::add_box(mesh, cuboid, &bound, Some(first + heaviest.0)),
            None => still.push(cuboid),
        }
        if first + joints.len() > MAX_JOINTS {
            return Err(fault(format!(
                "the block needs more than {MAX_JOINTS} joints. Share fewer boxes, or split it."
            )));
        }
    }
    Ok(joints)
}

/// `room` is how many more keys the model may have.
fn source_clip(
    part: &Part,
    name: String,
    clip: &ArmatureClip,
    joints: &[Leaders],
    first: usize,
    room: &mut usize,
) -> Result<SourceClip> {
    let fault = |problem: String| {
        let key = json::quoted(&format!("clips.{}", clip.name));
        ImportError { path: part.path.clone(), problem: format!("at {key}: {problem}") }
    };
    let mut tracks = Vec::new();
    for (joint, leaders) in (first..).zip(joints) {
        let curves = || {
            leaders.iter().map(|&leader| clip.curves[leader].as_slice()).filter(|curves| !curves.is_empty())
        };
        if curves().next().is_none() {
            continue;
        }
        let mut keys = Keys::default();
        for stretch in Stretch::all(curves().flatten()) {
            keys.follow(stretch, curves().find(|curves| !stretch.rests(curves)).unwrap_or_default());
            if keys.len() > *room {
                return Err(fault(format!(
                    "the clips need more than {MAX_KEYS} keys. Use fewer turns or samples."
                )));
            }
        }
        *room -= keys.len();
        tracks.extend(keys.tracks(joint));
    }
    let mut source =
        SourceClip::spanning(name, tracks, &[0.0, 1.0]).map_err(|error| fault(error.to_string()))?;
    source.events.clone_from(&clip.events);
    Ok(source)
}
