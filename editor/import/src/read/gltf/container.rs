//! The outer layers of a file: GLB chunks and JSON.

use std::collections::HashMap;

use ::gltf::json::{self, Root, Value};

use super::{Result, damaged, pointer};
use crate::conflict_marker;
use crate::decode;

const CUT_SHORT: &str = "the file is cut short";
const COPY_AGAIN: &str = "copy or export it again";
const OLD_VERSION_CURE: &str = "export the model as glTF 2.0";

/// The JSON and binary chunks of a GLB.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (Some(version), Some(length)) = (word(bytes, 4), word(bytes, 8)) else {
        return Err(format!("{CUT_SHORT} inside its header; {COPY_AGAIN}"));
    };
    if version != 2 {
        return Err(format!("the file is GLB version {version}; {OLD_VERSION_CURE}"));
    }
    let Some(bytes) = bytes.get(..length) else {
        return Err(format!("{CUT_SHORT}: it has {} of its {length} bytes; {COPY_AGAIN}", bytes.len()));
    };
    let (mut json, mut binary) = (None, None);
    let mut offset = 12;
    while let Some(header) = bytes.get(offset..offset + 8) {
        let data = word(header, 0).and_then(|length| bytes[offset + 8..].get(..length));
        let data =
            data.ok_or_else(|| damaged(format!("the chunk at byte {offset} runs past the file's end")))?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        offset += 8 + data.len();
    }
    Ok((json.ok_or_else(|| damaged("the file has no JSON chunk"))?, binary))
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

pub(super) fn parse(text: &[u8]) -> Result<Root> {
    let (text, _) = decode(text);
    // Some exporters pad the JSON chunk with zeros, not spaces.
    let text = text.trim_end_matches('\0').as_bytes();
    let root = match json::deserialize::from_slice::<Root>(text) {
        // The crate does not look into extensions, so they may need rewriting even if it is content.
        Ok(root) if root.extensions_used.is_empty() => root,
        strict => parse_leniently(text, strict.err())?,
    };
    check_version(&root.asset.version)?;
    Ok(root)
}

fn check_version(version: &str) -> Result<()> {
    if version.split('.').next() == Some("2") {
        Ok(())
    } else {
        Err(format!("the file is glTF version {version}; {OLD_VERSION_CURE}"))
    }
}

/// Rewrites what glTF allows and the `gltf` crate refuses. `refusal` has a place in the text, which later errors lack.
fn parse_leniently(text: &[u8], refusal: Option<json::Error>) -> Result<Root> {
    let mut value: Value = json::deserialize::from_slice(text).map_err(|error| {
        if let Some(line) = conflict_marker(text) {
            format!("the file has merge conflict markers at line {line}; resolve the conflict")
        } else if error.is_eof() {
            format!("{CUT_SHORT} at line {}; {COPY_AGAIN}", error.line())
        } else {
            damaged(format!("the file is not valid JSON: {error}"))
        }
    })?;
    let Some(version) = value["asset"]["version"].as_str() else {
        return Err("the file is JSON but not a glTF model; choose a .glb or .gltf file".to_owned());
    };
    check_version(version)?;
    make_integers(&mut value);
    for scene in list(&mut value, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    let meshes =
        list(&mut value, "nodes").enumerate().filter_map(|(at, node)| Some((node["mesh"].as_u64()?, at)));
    let node_of_mesh: HashMap<u64, usize> = meshes.collect();
    for animation in list(&mut value, "animations") {
        for target in list(animation, "channels").filter_map(|channel| channel.get_mut("target")) {
            pointer::resolve(target, |mesh| node_of_mesh.get(&mesh).copied());
        }
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            channels.retain(|channel| !channel["target"].is_object() || !channel["target"]["node"].is_null());
        }
    }
    json::deserialize::from_value(value)
        .map_err(|error| damaged(format!("the file is not valid glTF: {}", refusal.unwrap_or(error))))
}

/// An integer may be written as `4.0` or `4e0`.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        Value::Number(number) => {
            let is_whole = |float: &f64| float.is_sign_positive() && f64::from(*float as u32) == *float;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}

fn list<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}
