//! The outer layers of a file: GLB chunks and JSON.

use ::gltf::json::{self, Root, Value};

use super::{Result, damaged};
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
    let root = json::deserialize::from_slice(text).or_else(|error| parse_leniently(text, &error))?;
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

/// Accepts two things that glTF allows and the `gltf` crate refuses, a scene without nodes and a
/// channel that targets no node, and otherwise explains `error`.
fn parse_leniently(text: &[u8], error: &json::Error) -> Result<Root> {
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
    for scene in list(&mut value, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(&mut value, "animations") {
        if let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) {
            channels.retain(|channel| !channel["target"].is_object() || !channel["target"]["node"].is_null());
        }
    }
    json::deserialize::from_value(value).map_err(|_| damaged(format!("the file is not valid glTF: {error}")))
}

fn list<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}
