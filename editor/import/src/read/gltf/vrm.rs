//! The body parts that a VRM model or a VRM animation declares.

use ::gltf::json::Root;
use serde_json::Value;

use crate::read::hierarchy::Hierarchy;
use crate::{BodyPart, BodyParts, LimbPart, Side};

/// VRM's names for each part, without `left` or `right`. The first that a file has counts.
const LIMB_BONES: [(LimbPart, &[&str]); 13] = [
    (LimbPart::Shoulder, &["Shoulder"]),
    (LimbPart::UpperArm, &["UpperArm"]),
    (LimbPart::Forearm, &["LowerArm"]),
    (LimbPart::Hand, &["Hand"]),
    (LimbPart::Thumb, &["ThumbMetacarpal", "ThumbProximal"]),
    (LimbPart::Index, &["IndexProximal"]),
    (LimbPart::Middle, &["MiddleProximal"]),
    (LimbPart::Ring, &["RingProximal"]),
    (LimbPart::Little, &["LittleProximal"]),
    (LimbPart::Thigh, &["UpperLeg"]),
    (LimbPart::Shin, &["LowerLeg"]),
    (LimbPart::Foot, &["Foot"]),
    (LimbPart::Toes, &["Toes"]),
];

/// Each of the humanoid's bones by name, with its node. Version 0 lists them, and version 1 has a table.
pub(super) fn human_bones(root: &Root) -> Vec<(&str, usize)> {
    let extension = |name: &str| root.extensions.as_ref()?.others.get(name)?.pointer("/humanoid/humanBones");
    let node =
        |bone: &Value| usize::try_from(bone["node"].as_u64()?).ok().filter(|&it| it < root.nodes.len());
    match ["VRMC_vrm", "VRMC_vrm_animation", "VRM"].into_iter().find_map(extension) {
        Some(Value::Object(bones)) => {
            bones.iter().filter_map(|(name, it)| Some((name.as_str(), node(it)?))).collect()
        }
        Some(Value::Array(bones)) => {
            bones.iter().filter_map(|it| Some((it["bone"].as_str()?, node(it)?))).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn body_parts(root: &Root, hierarchy: &Hierarchy) -> BodyParts {
    let bones = human_bones(root);
    let joint = |prefix: &str, names: &[&str]| {
        let node = names
            .iter()
            .find_map(|name| bones.iter().find(|bone| bone.0.strip_prefix(prefix) == Some(name)))?
            .1;
        Some(hierarchy.joints[node]?.index)
    };
    let mut parts = vec![
        (BodyPart::Hips, joint("", &["hips"])),
        (BodyPart::Chest, joint("", &["upperChest", "chest", "spine"])),
        (BodyPart::Head, joint("", &["head"])),
    ];
    for (side, prefix) in Side::BOTH.into_iter().zip(["left", "right"]) {
        parts.extend(LIMB_BONES.map(|(part, names)| (side.part(part), joint(prefix, names))));
    }
    parts.into_iter().filter_map(|(part, joint)| Some((part, joint?))).collect()
}
