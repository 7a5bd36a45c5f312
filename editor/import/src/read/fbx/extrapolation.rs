//! Curves that cycle, mirror or keep their slope beyond their keys. `ufbx` evaluates that, but samples a take only
//! between the keys.

use std::collections::BTreeMap;

use glam::Vec4;
use ufbx::{AnimCurve, ExtrapolationMode};

/// The seconds before and after a key at which the two sides of a jump are taken.
const INSTANT: f64 = 1e-8;
/// Values that differ by less than this are no jump.
const SAME_VALUE: f32 = 1e-5;

/// The curves of a node or of a blend shape's channel, of which one goes on beyond its keys.
pub(super) struct Extrapolated<'a> {
    curves: Vec<&'a AnimCurve>,
    span: [f64; 2],
    rate: f64,
}

/// Those of a take that runs over `span` at `rate` frames a second, by the ID of their element.
pub(super) fn find(stack: &ufbx::AnimStack, span: [f64; 2], rate: f64) -> BTreeMap<u32, Extrapolated<'_>> {
    let mut curves = BTreeMap::<u32, Vec<&AnimCurve>>::new();
    for prop in stack.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        let keyed = prop.anim_value.curves.iter().flatten().filter(|curve| !curve.keyframes.is_empty());
        curves.entry(prop.element.element_id).or_default().extend(keyed.map(|curve| &**curve));
    }
    let goes_on = |curve: &&AnimCurve| {
        (curve.pre_extrapolation.mode != ExtrapolationMode::Constant && span[0] < curve.min_time)
            || (curve.post_extrapolation.mode != ExtrapolationMode::Constant && curve.max_time < span[1])
    };
    curves.retain(|_, curves| curves.iter().any(goes_on));
    curves.into_iter().map(|(element, curves)| (element, Extrapolated { curves, span, rate })).collect()
}

impl Extrapolated<'_> {
    /// The most keys that [`sample`](Self::sample) can give.
    pub fn most_keys(&self) -> usize {
        let keys = self.curves.iter().map(|curve| {
            let [first, last] = self.cycles(curve);
            2.0 * (last - first + 1.0) * curve.keyframes.len() as f64
        });
        (self.frames() + 1.0 + keys.sum::<f64>()) as usize
    }

    /// What `evaluate` gives on every frame and on every repeat of a key, with times from the take's start.
    pub fn sample<const N: usize>(&self, evaluate: impl Fn(f64) -> [Vec4; N]) -> Vec<(f32, [Vec4; N])> {
        let [start, end] = self.span;
        let mut times: Vec<f64> =
            (0..self.frames() as usize).map(|frame| start + frame as f64 / self.rate).collect();
        for curve in &self.curves {
            let ([first, last], period) = (self.cycles(curve), curve.max_time - curve.min_time);
            for cycle in first as i64..=last as i64 {
                let beyond = if cycle < 0 { &curve.pre_extrapolation } else { &curve.post_extrapolation };
                let is_reversed = beyond.mode == ExtrapolationMode::Mirror && cycle % 2 != 0;
                times.extend(curve.keyframes.iter().map(|key| {
                    let time =
                        if is_reversed { curve.min_time + curve.max_time - key.time } else { key.time };
                    time + cycle as f64 * period
                }));
            }
        }
        times.retain(|&time| start + INSTANT < time && time < end - INSTANT);
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, kept| *later - *kept < INSTANT / 2.0);

        let mut keys = vec![(0.0, evaluate(start + INSTANT))];
        for time in times {
            let [before, after] = [time - INSTANT, time + INSTANT].map(&evaluate);
            let jumps =
                before.iter().zip(&after).any(|(before, &after)| !before.abs_diff_eq(after, SAME_VALUE));
            keys.extend(jumps.then_some(((time - start) as f32, before)));
            keys.push(((time - start) as f32, after));
        }
        // A take that ends with a cycle shows that cycle's end, and not the next one's start.
        keys.push(((end - start) as f32, evaluate(end - INSTANT)));
        keys
    }

    fn frames(&self) -> f64 {
        ((self.span[1] - self.span[0]) * self.rate).ceil()
    }

    /// The first and the last repeat of a curve that the take reaches. The keys themselves are repeat 0.
    fn cycles(&self, curve: &AnimCurve) -> [f64; 2] {
        let period = curve.max_time - curve.min_time;
        let repeats = |beyond: &ufbx::Extrapolation| {
            period > 0.0 && !matches!(beyond.mode, ExtrapolationMode::Constant | ExtrapolationMode::Slope)
        };
        let low = if repeats(&curve.pre_extrapolation) { f64::MIN } else { 0.0 };
        let high = if repeats(&curve.post_extrapolation) { f64::MAX } else { 0.0 };
        self.span.map(|time| ((time - curve.min_time) / period).floor().max(low).min(high))
    }
}
