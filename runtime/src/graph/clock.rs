//! Where a pose node stands in time: its sync track, length and progress.

use limber_format::Id;
use limber_format::program::{PoseIx, TIME_TOLERANCE};

use super::View;
use crate::clip::sync::{self, SyncRange, SyncTrack};
use crate::state::state;

/// A stopped node reports lengths as if it ran at this rate, which keeps them finite.
const SLOWEST_RATE: f64 = 1e-9;

/// The seconds that a length takes at a rate, as a [`Clock`] reports it.
#[inline]
pub(crate) fn at_rate(seconds: f64, rate: f32) -> f64 {
    if rate == 1.0 { seconds } else { seconds / f64::from(rate).clamp(SLOWEST_RATE, 1.0 / SLOWEST_RATE) }
}

/// A reading of a pose node's clock. It comes from stored state and computes no value node.
#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    source: Source<'a>,
    rate: f64,
    pub looping: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Still,
    Clip {
        track: &'a SyncTrack,
        time: f64,
    },
    Blend {
        view: View<'a>,
        inputs: [PoseIx; 2],
        weight: f32,
        count: u32,
        sync: f64,
    },
    /// A cycle of intervals of one length, whichever clip plays.
    Cycle {
        ids: &'a [Id],
        seconds: f64,
        sync: f64,
    },
    /// Any number of inputs, the heaviest first.
    Mix {
        view: View<'a>,
        inputs: &'a [Weighted],
        count: u32,
        sync: f64,
    },
}

state! {
    /// A running input of a node that mixes more than two.
    pub(crate) struct Weighted {
        pub node: u32,
        pub weight: f32,
    }
}

impl Weighted {
    /// Each node, with its weight over all those before it.
    pub fn in_turn(inputs: impl IntoIterator<Item = Self>) -> impl Iterator<Item = (PoseIx, f32)> {
        inputs.into_iter().scan(0.0, |sum, Self { node, weight }| {
            *sum += weight;
            Some((PoseIx(node), weight / *sum))
        })
    }
}

/// What a synchronised blend needs of an input's clock.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    /// The length of the interval asked for.
    pub seconds: f64,
    pub count: u32,
    pub looping: bool,
}

/// An input without length takes that of the others.
#[inline(never)]
fn mixed_interval(view: View<'_>, inputs: &[Weighted], index: u32) -> f64 {
    let (mut seconds, mut weights) = (0.0, 0.0);
    for &Weighted { node, weight } in inputs {
        let interval = view.clock(PoseIx(node)).interval(index);
        seconds += interval * f64::from(weight);
        weights += if interval > 0.0 { f64::from(weight) } else { 0.0 };
    }
    if weights > 0.0 { seconds / weights } else { 0.0 }
}

impl<'a> Clock<'a> {
    pub const STILL: Self = Self { source: Source::Still, rate: 1.0, looping: false };

    pub fn new(source: Source<'a>, looping: bool) -> Self {
        Self { source, rate: 1.0, looping }
    }

    #[inline]
    pub fn sped_up(self, by: f32) -> Self {
        Self { rate: (self.rate * f64::from(by)).clamp(SLOWEST_RATE, 1.0 / SLOWEST_RATE), ..self }
    }

    #[inline]
    pub fn count(&self) -> u32 {
        match self.source {
            Source::Still => 1,
            Source::Clip { track, .. } => track.count(),
            Source::Cycle { ids, .. } => ids.len() as u32,
            Source::Blend { count, .. } | Source::Mix { count, .. } => count,
        }
    }

    #[inline]
    pub fn sync(&self) -> f64 {
        match self.source {
            Source::Still => 0.0,
            Source::Clip { track, time } => track.sync_at(time),
            Source::Blend { sync, .. } | Source::Mix { sync, .. } | Source::Cycle { sync, .. } => sync,
        }
    }

    /// The seconds that an interval lasts.
    pub fn interval(&self, index: u32) -> f64 {
        let seconds = match self.source {
            Source::Still => 0.0,
            Source::Clip { track, .. } => track.interval(index),
            Source::Cycle { seconds, .. } => seconds,
            Source::Blend { view, inputs: [a, b], .. } if a == b => view.clock(a).interval(index),
            Source::Blend { view, inputs: [a, b], weight, .. } => {
                sync::blended_length(view.clock(a).interval(index), view.clock(b).interval(index), weight)
            }
            Source::Mix { view, inputs, .. } => mixed_interval(view, inputs, index),
        };
        seconds / self.rate
    }

    pub fn beat(&self, index: u32) -> Beat {
        Beat { seconds: self.interval(index), count: self.count(), looping: self.looping }
    }

    pub fn interval_id(&self, index: u32) -> Id {
        match self.source {
            Source::Still => Id::NONE,
            Source::Clip { track, .. } => track.id(index),
            Source::Cycle { ids, .. } => ids[index as usize % ids.len()],
            Source::Blend { view, inputs: [a, b], weight, .. } => {
                let (heavier, lighter) = if weight > 0.5 { (b, a) } else { (a, b) };
                match view.clock(heavier).interval_id(index) {
                    Id::NONE if a != b => view.clock(lighter).interval_id(index),
                    id => id,
                }
            }
            Source::Mix { view, inputs, .. } => {
                let mut ids = inputs.iter().map(|input| view.clock(PoseIx(input.node)).interval_id(index));
                ids.find(|&id| id != Id::NONE).unwrap_or(Id::NONE)
            }
        }
    }

    pub fn current_interval(&self) -> u32 {
        (self.sync() as u32).min(self.count() - 1)
    }

    /// Seconds played in this cycle, and the cycle's length.
    fn played(&self) -> (f64, f64) {
        match self.source {
            Source::Still => (0.0, 0.0),
            Source::Clip { track, time } => (time.max(0.0) / self.rate, track.length() / self.rate),
            Source::Cycle { ids, seconds, sync } => {
                (sync * seconds / self.rate, ids.len() as f64 * seconds / self.rate)
            }
            Source::Blend { count, sync, .. } | Source::Mix { count, sync, .. } => {
                (0..count).fold((0.0, 0.0), |(played, length), index| {
                    let seconds = self.interval(index);
                    (played + seconds * (sync - f64::from(index)).clamp(0.0, 1.0), length + seconds)
                })
            }
        }
    }

    pub fn length(&self) -> f64 {
        self.played().1
    }

    /// Seconds to the end; for a loop, to the end of this cycle.
    pub fn remaining(&self) -> f64 {
        let (played, length) = self.played();
        (length - played).max(0.0)
    }

    pub fn fraction(&self) -> f64 {
        let (played, length) = self.played();
        if length == 0.0 { 1.0 } else { (played / length).min(1.0) }
    }

    pub fn finished(&self) -> bool {
        !self.looping && self.remaining() <= TIME_TOLERANCE
    }

    /// The sync time at which `fraction` of the length has played.
    pub fn sync_at_fraction(&self, fraction: f64) -> f64 {
        if let Source::Clip { track, .. } = self.source {
            return track.sync_at(fraction * track.length());
        }
        let mut left = fraction * self.length();
        for index in 0..self.count() {
            let seconds = self.interval(index);
            if left < seconds {
                return f64::from(index) + left / seconds;
            }
            left -= seconds;
        }
        f64::from(self.count())
    }

    /// The fraction of the length at which an interval starts.
    pub fn interval_start(&self, index: u32) -> f64 {
        let start = match self.source {
            Source::Clip { track, .. } => track.time_at(index.into()) / self.rate,
            _ => (0..index).map(|earlier| self.interval(earlier)).sum(),
        };
        if self.length() > 0.0 { (start / self.length()).fract() } else { 0.0 }
    }

    /// The range that this clock covers in the next `dt` seconds.
    pub fn ahead(&self, dt: f64) -> SyncRange {
        let stop = (!self.looping).then_some(f64::from(self.count()));
        SyncRange::after(dt, self.sync(), self.count(), stop, |index| self.interval(index))
    }

    /// The range from where this clock stands to a number of intervals on. A one-shot stops at its end.
    pub fn onward(&self, intervals: f64) -> SyncRange {
        let (from, end) = (self.sync(), f64::from(self.count()));
        let finished = !self.looping && from + intervals >= end;
        SyncRange { from, to: if finished { end } else { from + intervals }, finished }
    }

    /// Where to seek for a sync time that may lie outside the track: loops wrap, and one-shots stop.
    pub fn limited(&self, sync: f64) -> f64 {
        match self.looping {
            true => sync::wrapped(sync, self.count()),
            false if sync >= f64::from(self.count()) => sync::END,
            false => sync.max(0.0),
        }
    }
}
