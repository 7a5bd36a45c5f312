//! The times at which a clip's curves bend or jump.

use crate::Track;
use crate::track::Limit;

/// Keys closer together than this many seconds are one key, written with different rounding.
const SAME_KEY: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub time: f32,
    pub jumps: bool,
}

impl Knot {
    /// The values to take here: both sides of a jump, and otherwise one.
    pub fn limits(self) -> &'static [Limit] {
        if self.jumps { &[Limit::Before, Limit::After] } else { &[Limit::After] }
    }
}

/// `start`, `end`, and the keys between them of the tracks that change, in order.
pub(super) fn knots<'a>(tracks: impl Iterator<Item = &'a Track>, start: f32, end: f32) -> Vec<Knot> {
    let mut knots = vec![Knot { time: start, jumps: false }, Knot { time: end, jumps: false }];
    let mut last_times: &[f32] = &[];
    for track in tracks.filter(|track| !track.is_constant()) {
        // Most files key every track at the same times.
        if track.times() != last_times {
            last_times = track.times();
            let inner = last_times.iter().filter(|&&time| time > start + SAME_KEY && time < end - SAME_KEY);
            knots.extend(inner.map(|&time| Knot { time, jumps: false }));
        }
        let jumps = track.jumps().filter(|&time| time > start && time <= end);
        knots.extend(jumps.map(|time| Knot { time, jumps: true }));
    }
    knots.sort_by(|one, other| one.time.total_cmp(&other.time).then(other.jumps.cmp(&one.jumps)));
    knots.dedup_by(|later, kept| {
        later.time == kept.time || (later.time - kept.time < SAME_KEY && !later.jumps && later.time != end)
    });
    knots
}
