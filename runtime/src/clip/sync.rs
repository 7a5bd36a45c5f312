//! Sync tracks, and clocks that count in their intervals.
//!
//! A sync time is one number: the interval's index plus the fraction through it.

use limber_format::Id;
use limber_format::clip::Marker;
use limber_format::program::TIME_TOLERANCE;

/// The sync time at which a one-shot has finished, whatever its number of intervals.
pub(crate) const END: f64 = f64::INFINITY;

/// A blended track has at most this many intervals; past it, the two tracks no longer wrap together.
pub(crate) const MAX_INTERVALS: u32 = 1024;

/// A clock that passes a marker by less than this many seconds stops on it. Each clip applies the time
/// tolerance in its own time, so clips of unequal length would otherwise report one footfall in two updates.
const OVERSHOOT: f64 = 4.0 * TIME_TOLERANCE;

/// A clip's intervals, in the order of play.
#[derive(Clone, Debug)]
pub(crate) struct SyncTrack {
    /// Where each interval starts, and where the last one ends. A loop's run on past the seam.
    bounds: Vec<f64>,
    ids: Vec<Id>,
    length: f64,
}

impl SyncTrack {
    pub fn new(markers: &[Marker], length: f64, looping: bool, reverse: bool) -> Self {
        let mut markers: Vec<(f64, &str)> = markers
            .iter()
            .map(|marker| {
                let time = f64::from(marker.time).clamp(0.0, length);
                let time = if reverse { length - time } else { time };
                let on_seam = time < TIME_TOLERANCE || (looping && time > length - TIME_TOLERANCE);
                (if on_seam { 0.0 } else { time }, marker.id.as_str())
            })
            .filter(|&(time, _)| time < length - TIME_TOLERANCE)
            .collect();
        markers.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        markers.dedup_by(|later, earlier| later.0 - earlier.0 < TIME_TOLERANCE);
        if markers.first().is_none_or(|first| !looping && first.0 > 0.0) {
            markers.insert(0, (0.0, ""));
        }
        if looping {
            let first = (0..markers.len()).min_by_key(|&at| markers[at].1).unwrap_or(0);
            markers[..first].iter_mut().for_each(|marker| marker.0 += length);
            markers.rotate_left(first);
        }
        let bounds = markers.iter().map(|marker| marker.0).chain([markers[0].0 + length]).collect();
        Self { bounds, ids: markers.iter().map(|marker| Id::new(marker.1)).collect(), length }
    }

    pub fn count(&self) -> u32 {
        self.ids.len() as u32
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn id(&self, interval: u32) -> Id {
        self.ids[(interval % self.count()) as usize]
    }

    #[inline]
    pub fn interval(&self, interval: u32) -> f64 {
        let at = if interval < self.count() { interval } else { interval % self.count() } as usize;
        self.bounds[at + 1] - self.bounds[at]
    }

    /// The play time of a sync time. It keeps growing from loop to loop.
    #[inline(always)]
    pub fn time_at(&self, sync: f64) -> f64 {
        let count = f64::from(self.count());
        if (0.0..count).contains(&sync) {
            return self.time_in_lap(0.0, sync);
        }
        self.time_in_other_lap(sync, count)
    }

    fn time_in_other_lap(&self, sync: f64, count: f64) -> f64 {
        let laps = floor(sync / count);
        self.time_in_lap(laps * self.length, (sync - laps * count).clamp(0.0, count))
    }

    #[inline(always)]
    fn time_in_lap(&self, lap_start: f64, sync: f64) -> f64 {
        let interval = (sync as u32).min(self.count() - 1);
        let (start, end) = (self.bounds[interval as usize], self.bounds[interval as usize + 1]);
        lap_start + start + (sync - f64::from(interval)) * (end - start)
    }

    /// The sync time of a play time inside the clip.
    pub fn sync_at(&self, time: f64) -> f64 {
        if self.length == 0.0 {
            return 0.0;
        }
        let time = if time + TIME_TOLERANCE < self.bounds[0] { time + self.length } else { time };
        let starts = &self.bounds[..self.ids.len()];
        let at = starts.partition_point(|&start| start <= time + TIME_TOLERANCE).max(1) - 1;
        at as f64 + ((time - starts[at]) / self.interval(at as u32)).clamp(0.0, 1.0)
    }
}

/// The number of intervals that two tracks blend to.
#[inline]
pub(crate) fn blended_count(a: u32, b: u32) -> u32 {
    if a == b {
        return a;
    }
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        let remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
    }
    (a / divisor).checked_mul(b).filter(|&count| count <= MAX_INTERVALS).unwrap_or(a.max(b))
}

/// The length of a blended interval. A zero-length input takes the other's.
pub(crate) fn blended_length(a: f64, b: f64, weight: f32) -> f64 {
    if a == 0.0 || b == 0.0 {
        std::hint::cold_path();
        return a + b;
    }
    a + (b - a) * f64::from(weight)
}

/// The sync times that an update covers. `to` runs on past the track's end, so it counts whole loops.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SyncRange {
    pub from: f64,
    pub to: f64,
    /// The clock is a one-shot's and has stopped at `to`, which is then an end and not a new start.
    pub finished: bool,
}

impl SyncRange {
    /// Runs a clock for `dt` seconds. `stop` is where a one-shot ends; `length` repeats every `count`.
    #[inline]
    pub fn after(dt: f64, from: f64, count: u32, stop: Option<f64>, length: impl Fn(u32) -> f64) -> Self {
        let (mut to, mut left) = (from, dt);
        let (mut cycle, mut whole_intervals) = (0.0, 0);
        let mut skipped = 0.0;
        // Two rounds are enough: one to learn the cycle's length, and one after skipping whole cycles.
        for _ in 0..2 * count + 2 {
            if let Some(stop) = stop.filter(|&stop| to >= stop) {
                return Self { from, to: stop.max(from), finished: true };
            }
            let (index, seconds) = (floor(to), length(to as u32));
            let rest = (index + 1.0 - to) * seconds;
            let slack = if stop == Some(index + 1.0) { TIME_TOLERANCE } else { 0.0 };
            if left + slack < rest {
                to += left / seconds;
                break;
            }
            if to == index {
                cycle += seconds;
                whole_intervals += 1;
            }
            to = index + 1.0;
            left = if left - rest < OVERSHOOT { 0.0 } else { left - rest };
            if whole_intervals == count && skipped == 0.0 && stop.is_none() {
                if cycle == 0.0 {
                    return Self { from, to: from, finished: false };
                }
                skipped = (left / cycle).floor().min(f64::from(u32::MAX)) * f64::from(count);
                left %= cycle;
            }
        }
        Self { from, to: to + skipped, finished: false }
    }

    /// The sync time at which this range leaves a node.
    pub fn end(self) -> f64 {
        if self.finished { END } else { self.to }
    }
}

/// A sync time brought onto a track of `count` intervals.
#[inline]
pub(crate) fn wrapped(sync: f64, count: u32) -> f64 {
    let count = f64::from(count);
    match sync {
        END => count,
        _ if (0.0..count).contains(&sync) => sync,
        _ => sync.rem_euclid(count),
    }
}

/// How many whole periods lie before `time`. Most often none do, which needs no division.
#[inline]
pub(crate) fn whole_laps(time: f64, period: f64) -> f64 {
    if (0.0..period).contains(&time) { 0.0 } else { floor(time / period) }
}

/// As `f64::floor`, which is a library call on plain x86-64.
#[inline]
fn floor(number: f64) -> f64 {
    if (0.0..f64::from(u32::MAX)).contains(&number) { f64::from(number as u32) } else { number.floor() }
}
