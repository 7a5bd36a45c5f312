//! Channels that name their target with `KHR_animation_pointer`.

use ::gltf::json::Value;
use ::gltf::json::animation::Target;
use serde_json::json;

pub(super) const EXTENSION: &str = "KHR_animation_pointer";

/// Gives a channel's target the node and the path that its pointer means. One that points at anything else keeps
/// its unknown path and gets the first node, so that its keys still count towards the clip's length.
pub(super) fn resolve(target: &mut Value, node_of_mesh: impl Fn(u64) -> Option<usize>) {
    let Some(pointer) = target["extensions"][EXTENSION]["pointer"].as_str() else { return };
    let steps: Vec<&str> = pointer.split('/').skip(1).collect();
    let (node, path, weight) = match steps[..] {
        ["nodes", node, path @ ("translation" | "rotation" | "scale" | "weights")] => {
            (node.parse().ok(), path, None)
        }
        ["nodes", node, path @ "weights", weight] => (node.parse().ok(), path, Some(weight)),
        ["meshes", mesh, path @ "weights", ref weight @ ..] => {
            (mesh.parse().ok().and_then(node_of_mesh), path, weight.first().copied())
        }
        _ => (None, "", None),
    };
    let weight = weight.map(str::parse::<usize>).transpose();
    *target = match (node, weight) {
        (Some(node), Ok(weight)) => json!({"node": node, "path": path, "extras": {EXTENSION: weight}}),
        _ => json!({"node": 0, "path": "pointer"}),
    };
}

/// The one morph target that a channel animates, if it does not animate all of its node's.
pub(super) fn single_weight(target: &Target) -> Option<usize> {
    let extras: Value = serde_json::from_str(target.extras.as_ref()?.get()).ok()?;
    usize::try_from(extras[EXTENSION].as_u64()?).ok()
}
