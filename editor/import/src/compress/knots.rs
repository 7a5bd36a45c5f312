//! The times at which a clip's curves bend or jump.

use crate::Track;
use crate::model::track::Limit;

/// Keys closer together than this many seconds are one key, written with different rounding.
const SAME_KEY: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(crate) struct Knot {
    pub time: f32,
    pub kind: Kind,
}

/// In order of precedence, where several fall at one time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Jump,
    Key,
    /// A place to check the error, which needs a frame only if that is too large.
    Bend,
}

impl Knot {
    /// The values to take here: both sides of a jump, and otherwise one.
    pub fn limits(self) -> &'static [Limit] {
        if self.kind == Kind::Jump { &[Limit::Before, Limit::After] } else { &[Limit::After] }
    }
}

/// `start`, `end`, and the keys between them of the tracks that change, in order.
pub(crate) fn knots<'a>(tracks: impl Iterator<Item = &'a Track>, start: f32, end: f32) -> Vec<Knot> {
    let mut knots = vec![Knot { time: start, kind: Kind::Key }, Knot { time: end, kind: Kind::Key }];
    let mut last_times: &[f32] = &[];
    for track in tracks.filter(|track| !track.is_constant()) {
        // Most files key every track at the same times.
        if track.times() != last_times {
            last_times = track.times();
            let inner = last_times.iter().filter(|&&time| time > start + SAME_KEY && time < end - SAME_KEY);
            knots.extend(inner.map(|&time| Knot { time, kind: Kind::Key }));
        }
        let jumps = track.jumps().filter(|&time| time > start && time <= end);
        knots.extend(jumps.map(|time| Knot { time, kind: Kind::Jump }));
    }
    knots.sort_by(|one, other| one.time.total_cmp(&other.time).then(one.kind.cmp(&other.kind)));
    knots.dedup_by(|later, kept| {
        later.time == kept.time
            || (later.time - kept.time < SAME_KEY && later.kind == Kind::Key && later.time != end)
    });
    knots
}

/// Adds a bend at each of `times` that has no knot yet.
pub(super) fn add_bends(knots: &mut Vec<Knot>, times: impl Iterator<Item = f32>) {
    let is_new = |&time: &f32| {
        let next = knots.partition_point(|knot| knot.time < time - SAME_KEY);
        knots.get(next).is_some_and(|knot| knot.time > time + SAME_KEY)
    };
    let bends: Vec<Knot> = times.filter(is_new).map(|time| Knot { time, kind: Kind::Bend }).collect();
    knots.extend(bends);
    knots.sort_by(|one, other| one.time.total_cmp(&other.time));
}
