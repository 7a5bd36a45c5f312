//! One motion in each format, at any length: five chains of joints on a root, each swinging about three axes.

use std::fmt::Write;

use glam::{EulerRot, Quat};
use serde_json::json;

pub const JOINTS: usize = 61;
/// Frames a second.
pub const RATE: usize = 30;
const CHAIN: usize = 12;
const BONE: f32 = 0.08;
/// FBX counts time in these.
const TICKS_A_FRAME: usize = 46_186_158_000 / RATE;

fn parent(joint: usize) -> Option<usize> {
    (joint > 0).then(|| if joint % CHAIN == 1 { 0 } else { joint - 1 })
}

fn degrees(joint: usize, axis: usize, frame: usize) -> f32 {
    let seed = (3 * joint + axis) as f64;
    (12.0 * (seed + frame as f64 / RATE as f64 * (2.0 + seed % 3.3)).sin()) as f32
}

fn list(values: impl Iterator<Item = impl ToString>) -> String {
    let values: Vec<String> = values.map(|value| value.to_string()).collect();
    format!("*{} {{\na: {}\n}}\n", values.len(), values.join(","))
}

pub fn bvh(frames: usize) -> Vec<u8> {
    let mut text = String::from("HIERARCHY\n");
    for joint in 0..JOINTS {
        let word = if joint == 0 { "ROOT" } else { "JOINT" };
        writeln!(text, "{word} j{joint} {{ OFFSET 0 {BONE} 0 CHANNELS 3 Zrotation Yrotation Xrotation")
            .unwrap();
        text += &"} ".repeat(if joint > 0 && joint % CHAIN == 0 { CHAIN } else { 0 });
    }
    writeln!(text, "}}\nMOTION\nFrames: {frames}\nFrame Time: {}", 1.0 / RATE as f64).unwrap();
    for frame in 0..frames {
        (0..3 * JOINTS).for_each(|it| write!(text, "{:.4} ", degrees(it / 3, it % 3, frame)).unwrap());
        text.push('\n');
    }
    text.into_bytes()
}

pub fn glb(frames: usize) -> Vec<u8> {
    let rotation = |joint: usize, frame: usize| {
        let [z, y, x] = [0, 1, 2].map(|axis| degrees(joint, axis, frame).to_radians());
        Quat::from_euler(EulerRot::ZYX, z, y, x).to_array()
    };
    let times = (0..frames).map(|frame| frame as f32 / RATE as f32);
    let rotations = (0..JOINTS).flat_map(|joint| (0..frames).flat_map(move |frame| rotation(joint, frame)));
    let data: Vec<u8> = times.chain(rotations).flat_map(f32::to_le_bytes).collect();

    let accessor = |shape: &str, offset: usize| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": frames, "type": shape});
    let each = |make: &dyn Fn(usize) -> serde_json::Value| (0..JOINTS).map(make).collect::<Vec<_>>();
    let children = |joint: usize| (0..JOINTS).filter(|&it| parent(it) == Some(joint)).collect::<Vec<_>>();
    let root = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": data.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": data.len()}],
        "accessors": ([each(&|it| accessor("VEC4", 4 * frames * (1 + 4 * it))), vec![accessor("SCALAR", 0)]].concat()),
        "nodes": each(&|it| json!({"name": format!("j{it}"), "translation": [0, BONE, 0], "children": children(it)})),
        "animations": [{
            "samplers": each(&|it| json!({"input": JOINTS, "output": it})),
            "channels": each(&|it| json!({"sampler": it, "target": {"node": it, "path": "rotation"}})),
        }],
    });
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(data.len()), b"BIN\0", &data].concat()
}

/// ASCII, in centimetres.
fn fbx_file(objects: &str, connections: &str) -> Vec<u8> {
    let rate = "GlobalSettings: {\nProperties70: {\nP: \"TimeMode\",\"enum\",\"\",\"\",6\n}\n}";
    format!("; FBX 7.4.0 project file\n{rate}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n")
        .into_bytes()
}

pub fn fbx(frames: usize) -> Vec<u8> {
    let mut objects =
        "AnimationStack: 1,\"AnimStack::take\",\"\" {\n}\nAnimationLayer: 2,\"AnimLayer::\",\"\" {\n}\n"
            .to_owned();
    let mut connections = "C: \"OO\",2,1\n".to_owned();
    let times = list((0..frames).map(|frame| frame * TICKS_A_FRAME));
    let linear = format!("KeyAttrFlags: {}KeyAttrDataFloat: {}", list([4].iter()), list([0; 4].iter()));
    for joint in 0..JOINTS {
        let (id, above) = (10 * (joint + 1), parent(joint).map_or(0, |parent| 10 * (parent + 1)));
        let offset = format!("P: \"Lcl Translation\",\"Lcl Translation\",\"\",\"A\",0,{},0", BONE * 100.0);
        objects +=
            &format!("Model: {id},\"Model::j{joint}\",\"LimbNode\" {{\nProperties70: {{\n{offset}\n}}\n}}\n");
        objects += &format!("AnimationCurveNode: {},\"AnimCurveNode::R\",\"\" {{\n}}\n", id + 1);
        connections += &format!(
            "C: \"OO\",{id},{above}\nC: \"OO\",{0},2\nC: \"OP\",{0},{id},\"Lcl Rotation\"\n",
            id + 1
        );
        for (axis, letter) in "ZYX".chars().enumerate() {
            let (curve, values) = (id + 2 + axis, list((0..frames).map(|frame| degrees(joint, axis, frame))));
            objects += &format!(
                "AnimationCurve: {curve},\"AnimCurve::\",\"\" {{\nKeyTime: {times}KeyValueFloat: {values}"
            );
            objects += &format!("{linear}KeyAttrRefCount: {}}}\n", list([frames].iter()));
            connections += &format!("C: \"OP\",{curve},{},\"d|{letter}\"\n", id + 1);
        }
    }
    fbx_file(&objects, &connections)
}

/// A wavy sheet of `side` by `side` quads.
pub fn fbx_mesh(side: usize) -> Vec<u8> {
    let row = side + 1;
    let points = (0..row * row).flat_map(|it| [(it % row) as f32, (it as f32).sin(), (it / row) as f32]);
    let corners = (0..side * side).map(|quad| (quad / side * row + quad % side) as isize);
    let quads =
        corners.flat_map(|first| [first, first + 1, first + row as isize + 1, !(first + row as isize)]);
    let geometry = format!("Vertices: {}PolygonVertexIndex: {}", list(points), list(quads));
    let objects = format!(
        "Model: 1,\"Model::sheet\",\"Mesh\" {{\n}}\nGeometry: 2,\"Geometry::\",\"Mesh\" {{\n{geometry}}}\n"
    );
    fbx_file(&objects, "C: \"OO\",1,0\nC: \"OO\",2,1\n")
}
