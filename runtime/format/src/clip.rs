//! A compressed clip with its markup, and the skeleton that it moves.

#![allow(missing_docs, reason = "`limber-pose` describes the keys, and the manual the markup")]

use std::fmt;

use glam::Vec3;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{EventValue, Id};

/// The most sync markers that a clip can have.
pub const MAX_MARKERS: usize = 1000;

/// Values are at most this large, so that any sum of them is finite. An additive curve is a difference of two.
const MAX_VALUE: f32 = 4e6;
const MAX_TIME: f32 = 1e6;

/// A joint of the skeleton.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JointDef {
    pub name: String,
    pub parent: Option<u16>,
    /// The rotation, the translation and the scale at rest.
    pub rest: [f32; 10],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipData {
    pub name: String,
    pub keys: Keys,
    /// Samples of root motion: a fraction of the clip, a position and a yaw.
    pub root: Vec<(f32, Vec3, f32)>,
    pub looping: bool,
    pub markers: Vec<Marker>,
    pub events: Vec<ClipEvent>,
    pub curves: Vec<Curve>,
}

/// A clip's joint animation. Whoever unpacks it checks it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Keys {
    pub joints: u16,
    pub duration: f32,
    pub spans: Vec<Span>,
    pub forms: Vec<[u8; 3]>,
    pub constants: Bytes,
    pub channels: Bytes,
    pub windows: Bytes,
    pub keys: Bytes,
}

/// A run of frames at one rate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub begins: f32,
    pub first_time: f32,
    pub frames_per_second: f32,
    pub first_frame: u32,
    pub last_frame: u32,
}

/// The start of a sync interval.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    pub id: String,
    pub time: f32,
}

/// An event in a clip: a moment if `length` is 0, and otherwise a range.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipEvent {
    pub id: Id,
    pub time: f32,
    pub length: f32,
    /// It is stored in the section `EventValues`.
    #[serde(skip)]
    pub value: Option<EventValue>,
}

impl ClipData {
    pub(crate) fn is_valid(&self, joints: usize) -> bool {
        usize::from(self.keys.joints) == joints
            && self.curves.iter().all(|curve| curve.is_valid(joints))
            && self.markers.len() <= MAX_MARKERS
            && self.markers.iter().all(|marker| marker.time.is_finite())
            && self.events.iter().all(|event| (event.time + event.length).is_finite() && event.length >= 0.0)
    }
}

/// Straight lines between keys. Two keys at one time make a jump, and outside the keys the nearest holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve {
    pub id: Id,
    /// The joint whose weight in a mask is the curve's. Without one, it has the mask's greatest weight.
    pub joint: Option<u16>,
    /// Times and values, in order.
    pub keys: Vec<[f32; 2]>,
}

impl Curve {
    fn is_valid(&self, joints: usize) -> bool {
        self.joint.is_none_or(|joint| usize::from(joint) < joints)
            && !self.keys.is_empty()
            && self.keys.is_sorted_by_key(|key| key[0])
            && self.keys.iter().all(|key| key[0].abs() <= MAX_TIME && key[1].abs() <= MAX_VALUE)
    }

    #[inline]
    pub fn value(&self, time: f32) -> f32 {
        line_value(&self.keys, time)
    }
}

/// The value of a curve's keys at a time. At a jump it is the later one.
pub fn line_value(keys: &[[f32; 2]], time: f32) -> f32 {
    let next = keys.partition_point(|key| key[0] <= time);
    let from = keys[next.saturating_sub(1)];
    match keys.get(next).filter(|_| next > 0) {
        Some(to) => from[1] + (to[1] - from[1]) * ((time - from[0]) / (to[0] - from[0])),
        None => from[1],
    }
}

/// Bulk data, which loads far faster as one string of bytes than number by number.
#[derive(Clone, Debug)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(BytesVisitor)
    }
}

struct BytesVisitor;

impl Visitor<'_> for BytesVisitor {
    type Value = Bytes;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("bytes")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.to_vec()))
    }
}
