//! Writes the body, skeleton and clips as binary glTF.

use glam::Mat4;
use limber_import::glb::{Buffer, Component, Tracks, Usage};
use serde_json::{Value, json};

use crate::body::Tone;
use crate::clip::Clip;
use crate::skeleton::{self, HIPS, JOINT_COUNT, LocalPose, ROOT};

const VERTICES: Option<Usage> = Some(Usage::Vertices);

/// A track that varies by less than this is written as a constant.
const STILL: f32 = 1e-5;

/// The bytes of `mannequin.glb`.
pub fn write(body: &[Tone], clips: &[Clip]) -> Vec<u8> {
    let mut buffer = Buffer::default();
    let rest = LocalPose::rest();
    let mut nodes: Vec<Value> = (0..JOINT_COUNT).map(|joint| joint_node(&rest, joint)).collect();
    nodes.push(json!({ "name": "mannequin", "mesh": 0, "skin": 0 }));
    let inverse_binds: Vec<[f32; 16]> =
        (0..JOINT_COUNT).map(|joint| Mat4::from(rest.transform(joint).inverse()).to_cols_array()).collect();
    let inverse_binds = buffer.floats(&inverse_binds, None);
    let primitives: Vec<Value> = body
        .iter()
        .enumerate()
        .map(|(material, tone)| primitive(&mut buffer, &rest, tone, material))
        .collect();
    let animations: Vec<Value> = clips.iter().map(|clip| animation(&mut buffer, &rest, clip)).collect();
    let document = json!({
        "asset": { "version": "2.0", "generator": "limber-mannequin" },
        "scene": 0,
        "scenes": [{ "nodes": [ROOT, JOINT_COUNT] }],
        "nodes": nodes,
        "skins": [{
            "joints": Vec::from_iter(0..JOINT_COUNT),
            "skeleton": ROOT,
            "inverseBindMatrices": inverse_binds,
        }],
        "meshes": [{ "name": "mannequin", "primitives": primitives }],
        "materials": body.iter().map(material).collect::<Value>(),
        "animations": animations,
    });
    buffer.finish(document).expect("the mannequin is a few megabytes")
}

fn joint_node(rest: &LocalPose, joint: usize) -> Value {
    let mut node = json!({
        "name": skeleton::name(joint),
        "translation": rest.translations[joint].to_array(),
        "rotation": rest.rotations[joint].to_array(),
    });
    let children: Vec<usize> =
        (0..JOINT_COUNT).filter(|&child| skeleton::parent(child) == Some(joint)).collect();
    if !children.is_empty() {
        node["children"] = json!(children);
    }
    node
}

fn material(tone: &Tone) -> Value {
    json!({
        "name": tone.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": tone.color.extend(1.0).to_array(),
            "metallicFactor": 0.0,
            "roughnessFactor": 0.5,
        },
    })
}

fn primitive(buffer: &mut Buffer, rest: &LocalPose, tone: &Tone, material: usize) -> Value {
    let skinning = rest.skinning();
    let (mut positions, mut normals, mut joints, mut weights) = (vec![], vec![], vec![], vec![]);
    for vertex in &tone.surface.vertices {
        let vertex = vertex.skinned(&skinning);
        positions.push(vertex.position.to_array());
        normals.push(vertex.normal.to_array());
        let second = (vertex.blend * 255.0).round() as u8;
        let shares = [255 - second, second];
        // glTF wants joint 0 wherever the weight is 0.
        let joint = |slot: usize| if shares[slot] == 0 { 0 } else { vertex.joints[slot] as u8 };
        joints.extend([joint(0), joint(1), 0, 0]);
        weights.extend([shares[0], shares[1], 0, 0]);
    }
    let corners = tone.surface.triangles.as_flattened();
    let indices: Vec<u8> = corners
        .iter()
        .flat_map(|&index| u16::try_from(index).expect("a tone has under 65,536 vertices").to_le_bytes())
        .collect();
    let position = buffer.bounded(&positions, VERTICES);
    let weights = buffer.elements(&weights, Component::U8, 4, VERTICES);
    buffer.normalize(weights);
    json!({
        "attributes": {
            "POSITION": position,
            "NORMAL": buffer.floats(&normals, VERTICES),
            "JOINTS_0": buffer.elements(&joints, Component::U8, 4, VERTICES),
            "WEIGHTS_0": weights,
        },
        "indices": buffer.elements(&indices, Component::U16, 1, Some(Usage::Indices)),
        "material": material,
    })
}

fn animation(buffer: &mut Buffer, rest: &LocalPose, clip: &Clip) -> Value {
    let times = clip.frame_times();
    let poses: Vec<LocalPose> = times.iter().map(|&time| clip.pose_at(time)).collect();
    let mut tracks = Tracks::new(buffer, &times, STILL);
    for joint in [ROOT, HIPS] {
        let keys = poses.iter().map(|pose| pose.translations[joint].to_array());
        tracks.add(joint, "translation", keys, Some(rest.translations[joint].to_array()));
    }
    for joint in 0..JOINT_COUNT {
        tracks.add_rotations(
            joint,
            poses.iter().map(|pose| pose.rotations[joint]),
            Some(rest.rotations[joint]),
        );
    }
    tracks.finish(clip.name)
}
