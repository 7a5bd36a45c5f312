//! Writes the body, skeleton and clips as binary glTF.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::body::Tone;
use crate::clip::Clip;
use crate::skeleton::{self, HIPS, JOINT_COUNT, LocalPose, ROOT};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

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
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    container(document.to_string().into_bytes(), &buffer.bytes)
}

fn container(mut json: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
    [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", binary].concat()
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
    let count = positions.len();
    let position = buffer.floats(&positions, Some(VERTEX_BUFFER));
    buffer.add_bounds(position, &positions);
    let weights = buffer.accessor(&weights, UNSIGNED_BYTE, "VEC4", count, Some(VERTEX_BUFFER));
    buffer.accessors[weights]["normalized"] = json!(true);
    json!({
        "attributes": {
            "POSITION": position,
            "NORMAL": buffer.floats(&normals, Some(VERTEX_BUFFER)),
            "JOINTS_0": buffer.accessor(&joints, UNSIGNED_BYTE, "VEC4", count, Some(VERTEX_BUFFER)),
            "WEIGHTS_0": weights,
        },
        "indices": buffer.accessor(&indices, UNSIGNED_SHORT, "SCALAR", corners.len(), Some(INDEX_BUFFER)),
        "material": material,
    })
}

fn animation(buffer: &mut Buffer, rest: &LocalPose, clip: &Clip) -> Value {
    let times = clip.frame_times();
    let poses: Vec<LocalPose> = times.iter().map(|&time| clip.pose_at(time)).collect();
    let every_frame = buffer.times(&times);
    let mut tracks = Tracks {
        every_frame,
        both_ends: (times.len() > 1).then(|| buffer.times(&[0.0, times[times.len() - 1]])),
        buffer,
        samplers: Vec::new(),
        channels: Vec::new(),
    };
    for joint in [ROOT, HIPS] {
        let keys: Vec<Vec3> = poses.iter().map(|pose| pose.translations[joint]).collect();
        tracks.add(
            joint,
            "translation",
            keys.iter().map(Vec3::to_array),
            rest.translations[joint].to_array(),
        );
    }
    for joint in 0..JOINT_COUNT {
        // Each key stays on the same side of the sphere as the one before it.
        let keys = poses.iter().scan(Quat::IDENTITY, |previous, pose| {
            let key = pose.rotations[joint];
            *previous = if key.dot(*previous) < 0.0 { -key } else { key };
            Some(previous.to_array())
        });
        tracks.add(joint, "rotation", keys, rest.rotations[joint].to_array());
    }
    json!({ "name": clip.name, "samplers": tracks.samplers, "channels": tracks.channels })
}

/// The tracks of one animation, with the accessors of its two sets of key times.
struct Tracks<'a> {
    buffer: &'a mut Buffer,
    every_frame: usize,
    /// A pose has only one key.
    both_ends: Option<usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Tracks<'_> {
    fn add<const N: usize>(
        &mut self,
        joint: usize,
        path: &str,
        keys: impl Iterator<Item = [f32; N]>,
        rest: [f32; N],
    ) {
        let keys: Vec<[f32; N]> = keys.collect();
        let holds =
            |value: [f32; N]| keys.iter().all(|key| (0..N).all(|i| (key[i] - value[i]).abs() < STILL));
        if holds(rest) {
            return;
        }
        let (input, output) = if let Some(both_ends) = self.both_ends.filter(|_| holds(keys[0])) {
            (both_ends, self.buffer.floats(&[keys[0]; 2], None))
        } else {
            (self.every_frame, self.buffer.floats(&keys, None))
        };
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": { "node": joint, "path": path } }));
        self.samplers.push(json!({ "input": input, "output": output }));
    }
}

/// The binary chunk. Methods that add data return the index of its accessor.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn accessor(
        &mut self,
        bytes: &[u8],
        component: u32,
        shape: &str,
        count: usize,
        target: Option<u32>,
    ) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors
            .push(json!({ "bufferView": self.views.len(), "componentType": component, "count": count, "type": shape }));
        self.views.push(view);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        let shape = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        let bytes: Vec<u8> = items.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(&bytes, FLOAT, shape, items.len(), target)
    }

    fn times(&mut self, times: &[f32]) -> usize {
        let items: Vec<[f32; 1]> = times.iter().map(|&time| [time]).collect();
        let accessor = self.floats(&items, None);
        self.add_bounds(accessor, &items);
        accessor
    }

    fn add_bounds<const N: usize>(&mut self, accessor: usize, items: &[[f32; N]]) {
        let extreme = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).filter_map(|i| items.iter().map(|item| item[i]).reduce(pick)).collect()
        };
        self.accessors[accessor]["min"] = extreme(f32::min);
        self.accessors[accessor]["max"] = extreme(f32::max);
    }
}
