//! A named number that changes over a clip, such as a morph target's weight.

use limber_format::clip::line_value;

use crate::Interpolation;

/// How far a curve may stray from its source in each of flattening and thinning, as a share of its largest
/// value, or of 1 if that is more.
const TOLERANCE: f32 = 5e-4;
/// A cubic span is cut into at most this many lines.
const MAX_PIECES: f32 = 256.0;

/// Straight lines between keys. Two keys at one time make a jump, and outside the keys the nearest holds.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceCurve {
    /// A morph target of this name follows it.
    pub name: String,
    /// Times and values, in order. There is at least one.
    keys: Vec<[f32; 2]>,
}

impl SourceCurve {
    /// The largest size of a value, which keeps any sum of them finite.
    pub const MAX_VALUE: f32 = 1e6;

    /// A curve through keys, which have values as those of a [`Track`](crate::Track) do.
    ///
    /// `None` if there are no keys, they are out of order, or the values do not match them or are too large.
    pub fn new(name: &str, interpolation: Interpolation, times: &[f32], values: &[f32]) -> Option<Self> {
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_ordered = times.iter().all(|time| time.abs() <= f32::MAX / 4.0) && times.is_sorted();
        (is_ordered && !times.is_empty() && values.len() == per_key * times.len()).then_some(())?;
        let value = |key: usize| values[per_key * key + per_key / 2];
        let tolerance = tolerance((0..times.len()).map(value));
        let mut keys = vec![[times[0], value(0)]];
        for key in 1..times.len() {
            let (from, to) = ([times[key - 1], value(key - 1)], [times[key], value(key)]);
            match interpolation {
                Interpolation::Linear => {}
                Interpolation::Step => keys.push([to[0], from[1]]),
                Interpolation::CubicSpline => {
                    keys.extend(flattened(from, to, [values[3 * key - 1], values[3 * key]], tolerance))
                }
            }
            keys.push(to);
        }
        keys.iter().all(|key| key[1].abs() <= Self::MAX_VALUE).then(|| Self { name: name.into(), keys })
    }

    /// The times and values that its lines join.
    pub fn keys(&self) -> &[[f32; 2]] {
        &self.keys
    }

    /// The value at a time. At a jump it is the later one.
    pub fn value(&self, time: f32) -> f32 {
        line_value(&self.keys, time)
    }

    /// The stretch from `start` to `end`, with times counted from `start`.
    #[must_use]
    pub fn between(&self, start: f32, end: f32) -> Self {
        let inside = self.keys.iter().copied().filter(|key| start < key[0] && key[0] <= end);
        let keys = [[start, self.value(start)]].into_iter().chain(inside).chain([[end, self.value(end)]]);
        Self { name: self.name.clone(), keys: keys.map(|[time, value]| [time - start, value]).collect() }
    }

    /// The same within the tolerance, without the keys that a line passes anyway.
    #[must_use]
    pub fn thinned(&self) -> Self {
        let tolerance = tolerance(self.keys.iter().map(|key| key[1]));
        let (mut keys, mut last) = (vec![self.keys[0]], self.keys[0]);
        // The slopes from the last key kept that pass near every key since.
        let mut slopes = f32::NEG_INFINITY..=f32::INFINITY;
        for &key in &self.keys[1..] {
            let slope = |from: [f32; 2], by: f32| (key[1] + by - from[1]) / (key[0] - from[0]);
            if key == last {
                continue;
            }
            if key[0] == last[0] || !slopes.contains(&slope(keys[keys.len() - 1], 0.0)) {
                keys.push(last);
                slopes = f32::NEG_INFINITY..=f32::INFINITY;
            }
            if key[0] == last[0] {
                keys.push(key);
            } else {
                let from = keys[keys.len() - 1];
                slopes =
                    slopes.start().max(slope(from, -tolerance))..=slopes.end().min(slope(from, tolerance));
            }
            last = key;
        }
        keys.push(last);
        keys.dedup();
        if keys.iter().all(|key| key[1] == last[1]) {
            keys.truncate(1);
        }
        Self { name: self.name.clone(), keys }
    }

    pub(crate) fn shift(&mut self, seconds: f32) {
        self.keys.iter_mut().for_each(|key| key[0] += seconds);
    }
}

fn tolerance(values: impl Iterator<Item = f32>) -> f32 {
    TOLERANCE * values.map(f32::abs).fold(1.0, f32::max)
}

/// Points inside a Hermite span, close enough for lines to stand in for it.
fn flattened(
    from: [f32; 2],
    to: [f32; 2],
    tangents: [f32; 2],
    tolerance: f32,
) -> impl Iterator<Item = [f32; 2]> {
    let (length, rise) = (to[0] - from[0], to[1] - from[1]);
    let [leaving, arriving] = tangents.map(|tangent| tangent * length);
    // A chord over `h` strays by at most `h² / 8` times the second derivative, which is largest at an end.
    let bend = |near: f32, far: f32| (6.0 * rise - 4.0 * near - 2.0 * far).abs();
    let pieces = (bend(leaving, arriving).max(bend(arriving, leaving)) / (8.0 * tolerance)).sqrt();
    let pieces = if length > 0.0 { pieces.ceil().min(MAX_PIECES) } else { 1.0 };
    (1..pieces as u32).map(move |piece| {
        let t = piece as f32 / pieces;
        let pull = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t));
        [(from[0] + length * t).min(to[0]), from[1] + rise * (t * t * (3.0 - 2.0 * t)) + pull]
    })
}
