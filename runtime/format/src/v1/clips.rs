//! The clips of version 1 have a row of eight keys for each channel that changes. Version 2 has bit fields, which can
//! describe those rows as they are.

use serde::Serialize;

use super::export::take;
use super::schema::{Clip, Keys};
use crate::Error;
use crate::error::require;

const LANES: usize = 8;
const ROW_BYTES: usize = 4 * LANES;
/// The rows of a rotation, a translation and a scale.
const ROWS: [usize; 3] = [4, 3, 3];
/// The forms of version 2.
const CONSTANT: u8 = 1;
const MOVING: [u8; 3] = [4, 3, 3];

/// The body of the section of clips, from the list at the start of `from`.
pub(super) fn migrate(mut from: &[u8]) -> Result<Vec<u8>, Error> {
    let (count, bytes) = take::<usize>(&mut from)?;
    let mut body = bytes.to_vec();
    for _ in 0..count {
        let (Clip { name, keys, .. }, mut rest) = take::<Clip<'_>>(&mut from)?;
        body.extend(take::<&str>(&mut rest)?.1);
        take::<Keys<'_>>(&mut rest)?;
        require(write_keys(&keys, &mut body).is_some(), || format!("the clip `{name}`"))?;
        body.extend(rest);
    }
    Ok(body)
}

/// `None` if the parts do not fit each other.
fn write_keys(old: &Keys<'_>, to: &mut Vec<u8>) -> Option<()> {
    let (mut base, mut units) = (old.base, old.units);
    let (mut forms, mut constants, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    for flags in &old.animated {
        forms.push([0, 1, 2].map(|property| if flags[property] { MOVING[property] } else { CONSTANT }));
        for (&is_animated, rows) in flags.iter().zip(ROWS) {
            let base = base.split_off(..rows * ROW_BYTES)?;
            if is_animated {
                let units = units.split_off(..rows * ROW_BYTES)?;
                channels.extend(rows_of(base).zip(rows_of(units)).map(|(origins, units)| [origins, units]));
            } else {
                constants.extend(base);
            }
        }
    }
    let frames = old.spans.iter().map(|span| u64::from(span.4) + 1).max()?;
    let frame_bytes = (channels.len() * LANES * if old.float_keys { 4 } else { 2 }) as u64;
    if !base.is_empty() || !units.is_empty() || frames.checked_mul(frame_bytes)? != old.keys.len() as u64 {
        return None;
    }

    let rounded = if old.float_keys { Some(round_to_24_bits(old.keys, &mut channels)?) } else { None };
    let width: u8 = if old.float_keys { 3 } else { 2 };
    let masks = [(1_u32 << (8 * width)) - 1; LANES];
    let (mut channel_bytes, mut windows) = (Vec::new(), Vec::new());
    for (row, channel) in (0_u32..).zip(&channels) {
        channel_bytes.extend(channel.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        channel_bytes.extend(masks.into_iter().flat_map(u32::to_le_bytes));
        let starts = [2 * row, 2 * row + 1].map(|half| half.wrapping_mul(4 * u32::from(width)));
        windows.extend(starts.into_iter().flat_map(u32::to_le_bytes));
        windows.extend([0, 1, 2, 3, 0, 1, 2, 3].map(|lane| lane * width));
    }
    write(&(old.joints, old.duration, &old.spans, forms), to)?;
    for bytes in [&constants, &channel_bytes, &windows, rounded.as_deref().unwrap_or(old.keys)] {
        write(&bytes.len(), to)?;
        to.extend(bytes);
    }
    Some(())
}

/// Keys of three bytes for keys that are floats. Each channel gets the origins and the units that go with them.
fn round_to_24_bits(keys: &[u8], channels: &mut [[[f32; LANES]; 2]]) -> Option<Vec<u8>> {
    const LAST_KEY: u32 = (1 << 24) - 1;
    let (keys, count) = (keys.as_chunks::<4>().0, channels.len() * LANES);
    let mut rounded = vec![[0; 3]; keys.len()];
    for place in 0..count {
        let [origin, unit] = channels[place / LANES].each_mut().map(|row| &mut row[place % LANES]);
        let value = |&key: &[u8; 4]| *origin + f32::from_le_bytes(key) * *unit;
        let values: Vec<f32> = keys.iter().skip(place).step_by(count).map(value).collect();
        if !values.iter().all(|value| value.is_finite()) {
            return None;
        }
        *origin = values.iter().copied().min_by(f32::total_cmp)?;
        *unit = (values.iter().copied().max_by(f32::total_cmp)? - *origin) / LAST_KEY as f32;
        for (key, value) in rounded.iter_mut().skip(place).step_by(count).zip(values) {
            // A constant divides zero by zero, and the cast turns that NaN into the key 0.
            let steps = (f64::from(value) - f64::from(*origin)) / f64::from(*unit) + 0.5;
            key.copy_from_slice(&(steps as u32).min(LAST_KEY).to_le_bytes()[..3]);
        }
    }
    Some(rounded.into_flattened())
}

fn rows_of(bytes: &[u8]) -> impl Iterator<Item = [f32; LANES]> {
    bytes.as_chunks::<4>().0.as_chunks::<LANES>().0.iter().map(|row| row.map(f32::from_le_bytes))
}

fn write(value: &impl Serialize, to: &mut Vec<u8>) -> Option<()> {
    *to = postcard::to_extend(value, std::mem::take(to)).ok()?;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No stored file of version 1 has such keys.
    #[test]
    fn keys_that_are_floats_get_24_bits_over_their_range() {
        let floats = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
        // One joint, whose y goes through 100, 175 and 400.
        let mut keys = [0.0; 3 * 3 * LANES];
        for (frame, y) in [100.0, 175.0, 400.0].into_iter().enumerate() {
            keys[(3 * frame + 1) * LANES] = y;
        }
        let (base, units, keys) = (floats(&[0.0; 10 * LANES]), floats(&[1.0; 3 * LANES]), floats(&keys));
        let (spans, animated) = (vec![(0.0, 0.0, 1.0, 0, 2)], vec![[false, true, false]]);
        let mut old = Keys {
            joints: 1,
            duration: 2.0,
            spans,
            base: &base,
            animated,
            units: &units,
            float_keys: true,
            keys: &keys,
        };
        let mut bytes = Vec::new();
        write_keys(&old, &mut bytes).unwrap();

        let new: crate::clip::Keys = postcard::from_bytes(&bytes).unwrap();
        assert_eq!((new.forms, new.constants.0.len()), (vec![[1, 3, 1]], 7 * ROW_BYTES));
        let number = |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
        let [origin, unit, mask] = [3, 4, 5].map(|row| number(&new.channels.0, row * ROW_BYTES));
        assert_eq!([origin, unit], [100.0, 300.0 / 16_777_215.0].map(f32::to_bits));
        let start = number(&new.windows.0, 16) as usize;
        let keys = [0, 1, 2].map(|frame| number(&new.keys.0, frame * 3 * 3 * LANES + start) & mask);
        assert!(keys[0] == 0 && keys[1].abs_diff(1 << 22) <= 1 && keys[2] >= mask - 1, "{keys:?}");

        old.keys = &old.keys[ROW_BYTES..];
        assert_eq!(write_keys(&old, &mut bytes), None);
    }
}
