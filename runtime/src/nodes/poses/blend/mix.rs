//! Which two inputs a blend runs for a value, and at what weight.

use super::{Blend, Clip};
use crate::graph::View;

/// Two inputs, or one twice.
#[derive(Clone, Copy)]
pub(super) struct Mix {
    pub pair: [u16; 2],
    pub weight: f32,
    pub rate: f32,
}

/// One cycle of a velocity blend's input.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    metres: f64,
    seconds: f64,
    intervals: u32,
}

impl Stride {
    pub fn of(clip: &Clip) -> Option<Self> {
        let playback = clip.playback.as_deref()?;
        let seconds = if clip.speed > 0.0 { playback.length() / f64::from(clip.speed) } else { 0.0 };
        let metres = if seconds > 0.0 { playback.clip.distance() } else { 0.0 };
        Some(Self { metres, seconds, intervals: playback.track.count() })
    }

    fn speed(self) -> f64 {
        if self.seconds > 0.0 { self.metres / self.seconds } else { 0.0 }
    }

    /// The weight of `faster` at which the blend travels at `speed`.
    fn weight_for(self, faster: Self, speed: f64) -> f64 {
        // Per interval, since a clip with fewer of them repeats within the blended cycle.
        let each = |stride: Self, total: f64| total / f64::from(stride.intervals);
        let (near, far) = (each(self, self.metres), each(faster, faster.metres));
        let short = each(faster, faster.seconds);
        let long = if self.seconds > 0.0 { each(self, self.seconds) } else { short };
        (speed * long - near) / (far - near - speed * (short - long))
    }
}

/// An input's index and its place along the value.
type Stop = (u16, f64);

/// The nearest stops at or below `value`, and above it.
#[inline(always)]
fn around(stops: impl Iterator<Item = Stop>, value: f64) -> (Option<Stop>, Option<Stop>) {
    let (mut below, mut above): (Option<Stop>, Option<Stop>) = (None, None);
    stops.for_each(|stop| match stop.1 <= value {
        true if below.is_none_or(|below| stop.1 > below.1) => below = Some(stop),
        false if above.is_none_or(|above| stop.1 < above.1) => above = Some(stop),
        _ => {}
    });
    (below, above)
}

impl Mix {
    #[inline]
    pub fn between(a: Stop, b: Stop, weight: f64) -> Self {
        let weight = if weight.is_finite() { weight.clamp(0.0, 1.0) as f32 } else { 0.0 };
        Self { pair: [a.0, b.0], weight, rate: 1.0 }
    }

    #[inline(always)]
    fn on_line(nearest: (Option<Stop>, Option<Stop>), value: f64) -> Option<Self> {
        match nearest {
            (Some(a), Some(b)) if a.0 != b.0 => Some(Self::between(a, b, (value - a.1) / (b.1 - a.1))),
            (below, above) => below.or(above).map(Self::only),
        }
    }

    #[inline]
    pub fn only(input: Stop) -> Self {
        Self::between(input, input, 0.0)
    }

    #[inline]
    pub fn has_pair_of(self, other: Self) -> bool {
        self.pair[0] == other.pair[0] && self.pair[1] == other.pair[1]
    }

    #[inline]
    pub fn is_single(self) -> bool {
        self.pair[0] == self.pair[1]
    }
}

impl Blend {
    /// The inputs that have a pose, at their thresholds.
    #[inline(always)]
    fn stops(&self, view: View<'_>, thresholds: &[f32]) -> impl Iterator<Item = Stop> {
        let inputs = self.inputs.iter().zip(thresholds).enumerate();
        inputs.filter_map(move |(index, (input, &at))| {
            view.has_pose(input.node).then_some((index as u16, at.into()))
        })
    }

    pub(super) fn mix_on_line(&self, view: View<'_>, thresholds: &[f32], value: f64) -> Option<Mix> {
        Mix::on_line(around(self.stops(view, thresholds), value), value)
    }

    pub(super) fn mix_on_ring(
        &self,
        view: View<'_>,
        thresholds: &[f32],
        period: f64,
        value: f64,
    ) -> Option<Mix> {
        let twice = self.stops(view, thresholds).flat_map(|(index, at)| {
            let behind = value - (value - at).rem_euclid(period);
            [(index, behind), (index, behind + period)]
        });
        Mix::on_line(around(twice, value), value)
    }

    pub(super) fn mix_for_speed(
        strides: &[Option<Stride>],
        [slowest, fastest]: [f32; 2],
        speed: f64,
    ) -> Option<Mix> {
        let stride = |stop: Stop| strides[usize::from(stop.0)];
        let stops = (0u16..).zip(strides).filter_map(|(index, &stride)| Some((index, stride?.speed())));
        match around(stops, speed) {
            (Some(a), Some(b)) => Some(Mix::between(a, b, stride(a)?.weight_for(stride(b)?, speed))),
            (below, above) => below.or(above).map(|end| {
                let rate = if end.1 > 0.0 { ((speed / end.1) as f32).clamp(slowest, fastest) } else { 1.0 };
                Mix { rate, ..Mix::only(end) }
            }),
        }
    }
}
