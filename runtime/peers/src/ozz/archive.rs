//! Writes `.ozz` archives, since ozz-animation-rs has no tools of its own and reads nothing else.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use half::f16;
use limber_import::Property;
use limber_runtime::glam::Vec4;
use limber_runtime::{Skeleton, Transform};

use crate::Fallible;
use crate::curves::{Channel, Curve, PROPERTIES, value};

/// Joints in one of ozz's structures of arrays.
const LANES: usize = 4;

struct Writer(Vec<u8>);

impl Writer {
    fn new(tag: &str, version: usize) -> Self {
        const LITTLE_ENDIAN: u8 = 1;
        let mut writer = Self(vec![LITTLE_ENDIAN]);
        writer.text(tag);
        writer.count(version);
        writer
    }

    fn text(&mut self, text: &str) {
        self.0.extend(text.bytes().chain([0]));
    }

    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_le_bytes());
    }

    fn short(&mut self, number: u16) {
        self.0.extend(number.to_le_bytes());
    }

    fn float(&mut self, number: f32) {
        self.0.extend(number.to_le_bytes());
    }
}

pub fn skeleton(skeleton: &Skeleton) -> Vec<u8> {
    let mut out = Writer::new("ozz-skeleton", 2);
    out.count(skeleton.len());
    out.count(skeleton.names().iter().map(|name| name.len() + 1).sum());
    skeleton.names().iter().for_each(|name| out.text(name));
    for joint in 0..skeleton.len() {
        out.short(skeleton.parent(joint).map_or(u16::MAX, |parent| parent as u16));
    }
    let mut rest: Vec<Transform> = skeleton.rest_pose().iter().collect();
    rest.resize(rest.len().next_multiple_of(LANES), Transform::IDENTITY);
    for joints in rest.chunks(LANES) {
        for property in PROPERTIES {
            for axis in 0..if property == Property::Rotation { 4 } else { 3 } {
                joints.iter().for_each(|&joint| out.float(value(joint, property)[axis]));
            }
        }
    }
    out.0
}

struct Key {
    track: usize,
    /// The time of the track's key before this one, at which the sampler needs this one.
    needed_at: f32,
    time: f32,
    value: Vec4,
}

/// One property's keys, in the order in which the sampler needs them.
fn stream(channels: &[Channel], clip: usize, property: Property, duration: f32) -> Vec<Key> {
    let padding: Curve = [0.0, duration].map(|time| (time, value(Transform::IDENTITY, property))).into();
    let of_property = channels.iter().filter(|channel| channel.property == property);
    let mut curves: Vec<&Curve> = of_property.map(|channel| &channel.curves[clip]).collect();
    curves.resize(curves.len().next_multiple_of(LANES), &padding);

    let mut keys = Vec::new();
    for (track, curve) in curves.into_iter().enumerate() {
        let mut needed_at = -1.0;
        for &(time, value) in curve {
            keys.push(Key { track, needed_at, time, value });
            needed_at = time;
        }
    }
    keys.sort_by(|a, b| a.needed_at.total_cmp(&b.needed_at));
    keys
}

/// It has no seek points, which serve jumps in time and not steady play.
pub fn animation(channels: &[Channel], clip: usize, duration: f32) -> Fallible<Vec<u8>> {
    let streams = PROPERTIES.map(|property| stream(channels, clip, property, duration));
    let mut times: Vec<f32> = streams.iter().flatten().map(|key| key.time).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let too_long = |_| "the clip has too many keys for an ozz archive";

    let mut out = Writer::new("ozz-animation", 7);
    out.float(duration);
    let (tracks, name_length, seek_point_sizes) = (channels.len() / PROPERTIES.len(), 0, [0; 6]);
    let counts = [tracks, name_length, times.len()].into_iter().chain(streams.iter().map(Vec::len));
    counts.chain(seek_point_sizes).for_each(|count| out.count(count));
    times.iter().for_each(|time| out.float(time / duration));

    for (keys, property) in streams.iter().zip(PROPERTIES) {
        for key in keys {
            let index = times.partition_point(|&time| time < key.time);
            match u8::try_from(times.len()) {
                Ok(_) => out.0.push(index as u8),
                Err(_) => out.short(index.try_into().map_err(too_long)?),
            }
        }
        let mut latest = vec![None; tracks.next_multiple_of(LANES)];
        for (index, key) in keys.iter().enumerate() {
            let back = latest[key.track].replace(index).map_or(0, |previous| index - previous);
            out.short(back.try_into().map_err(too_long)?);
        }
        // The share of the clip between seek points.
        out.float(1.0);
        for key in keys {
            match property {
                Property::Rotation => out.0.extend(smallest_three(key.value)),
                _ => (0..3).for_each(|axis| out.short(f16::from_f32(key.value[axis]).to_bits())),
            }
        }
    }
    Ok(out.0)
}

/// From the lowest bit: which part is largest, its sign, and the three others in 15 bits each.
fn smallest_three(rotation: Vec4) -> [u8; 6] {
    let largest = rotation.abs().max_position();
    let mut bits = largest as u64 | u64::from(rotation[largest] < 0.0) << 2;
    for (place, axis) in (0..4).filter(|&axis| axis != largest).enumerate() {
        let steps = ((rotation[axis] + FRAC_1_SQRT_2) / SQRT_2).clamp(0.0, 1.0) * 32_767.0;
        bits |= (steps.round() as u64) << (3 + 15 * place);
    }
    std::array::from_fn(|byte| bits.to_le_bytes()[byte])
}
