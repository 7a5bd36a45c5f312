//! A clip with its markup, and what happens over a stretch of it.

mod index;
mod motion;
pub(crate) mod sync;
pub(crate) mod yaw;

use std::sync::Arc;

use limber_format::Id;
use limber_format::clip::{ClipEvent, Curve, Marker};
use limber_format::program::TIME_TOLERANCE;
use limber_pose::{ClipKeys, RootTrack};

pub use self::index::MatchIndex;
pub use self::motion::RootMotion;
use self::sync::SyncTrack;

/// A clip, unpacked.
#[allow(missing_docs, reason = "only `parts` shows it")]
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub keys: ClipKeys,
    pub root: RootTrack,
    pub looping: bool,
    pub markers: Vec<Marker>,
    pub events: Vec<ClipEvent>,
    pub curves: Vec<Curve>,
}

impl Clip {
    /// The most sync markers that a clip can have.
    pub const MAX_MARKERS: usize = limber_format::clip::MAX_MARKERS;

    /// The length in seconds. One too short to measure against the time tolerance is a pose.
    pub fn length(&self) -> f64 {
        let length = f64::from(self.keys.duration());
        if length < 10.0 * TIME_TOLERANCE { 0.0 } else { length }
    }

    /// The metres that the root travels in one cycle.
    pub fn distance(&self) -> f64 {
        f64::from(self.root.at(1.0).0.length())
    }

    /// The IDs of the sync intervals, in the order of play.
    pub fn intervals(&self, looping: bool, reverse: bool) -> Vec<Id> {
        let track = SyncTrack::new(&self.markers, self.length(), looping, reverse);
        (0..track.count()).map(|index| track.id(index)).collect()
    }
}

/// A clip played one way. Play time runs from 0 to the length, also in reverse.
#[derive(Debug)]
pub(crate) struct Playback {
    pub clip: Arc<Clip>,
    pub track: SyncTrack,
    pub looping: bool,
    pub reverse: bool,
}

/// The play times that an update covers. With `wraps`, `to` may lie any number of lengths on.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub from: f64,
    pub to: f64,
    pub wraps: bool,
}

impl Playback {
    pub fn new(clip: Arc<Clip>, looping: bool, reverse: bool) -> Self {
        let track = SyncTrack::new(&clip.markers, clip.length(), looping, reverse);
        Self { clip, track, looping, reverse }
    }

    pub fn length(&self) -> f64 {
        self.track.length()
    }

    pub fn clip_time(&self, time: f64) -> f64 {
        if self.reverse { self.length() - time } else { time }
    }

    /// The seams passed by `time`. One within the tolerance counts, which can leave a time just below 0.
    #[inline]
    pub fn laps(&self, time: f64) -> f64 {
        if self.length() == 0.0 { 0.0 } else { sync::whole_laps(time + TIME_TOLERANCE, self.length()) }
    }

    #[inline(always)]
    pub fn inside(&self, time: f64) -> f64 {
        if (0.0..self.length()).contains(&(time + TIME_TOLERANCE)) {
            return time;
        }
        (time - self.laps(time) * self.length()).clamp(-TIME_TOLERANCE, self.length())
    }

    fn placement(&self, time: f64) -> RootMotion {
        let (position, yaw) =
            self.clip.root.at((self.clip_time(time) / self.length()).clamp(0.0, 1.0) as f32);
        RootMotion::new(position, yaw)
    }

    /// The motion of one whole pass.
    pub fn cycle(&self) -> RootMotion {
        self.motion(Pass { from: 0.0, to: self.length(), wraps: false })
    }

    #[inline]
    pub fn motion(&self, pass: Pass) -> RootMotion {
        let stays = self.clip.root.is_still() || pass.to <= pass.from || self.length() == 0.0;
        if stays { RootMotion::NONE } else { self.travel(pass) }
    }

    #[inline(never)]
    fn travel(&self, pass: Pass) -> RootMotion {
        let from = self.placement(pass.from);
        let laps = if pass.wraps { self.laps(pass.to) } else { 0.0 };
        if laps == 0.0 {
            return from.until(self.placement(pass.to));
        }
        let (first, last) = (self.placement(0.0), self.placement(self.length()));
        let whole = first.until(last).repeated((laps - 1.0) as u32);
        from.until(last).then(whole).then(first.until(self.placement(self.inside(pass.to))))
    }

    /// An event's start and end in play time.
    pub fn span(&self, event: &ClipEvent) -> (f64, f64) {
        let start = f64::from(event.time).clamp(0.0, self.length());
        let end = (start + f64::from(event.length)).min(self.length());
        if self.reverse { (self.length() - end, self.length() - start) } else { (start, end) }
    }

    /// How often a pass covers the moment `at`: it covers `[from, to)`, and the end when it reaches it.
    pub fn crossings(&self, pass: Pass, at: f64) -> u32 {
        let at_end = |time: f64| time >= self.length() - TIME_TOLERANCE;
        if !pass.wraps {
            let before_to = at < pass.to - TIME_TOLERANCE || at_end(pass.to);
            return u32::from(at >= pass.from - TIME_TOLERANCE && before_to);
        }
        if at_end(at) {
            return self.laps(pass.to) as u32;
        }
        let passed = |time: f64| match time - TIME_TOLERANCE - at {
            since if since.abs() < self.length() => f64::from(since > 0.0),
            since => (since / self.length()).ceil(),
        };
        (passed(pass.to) - passed(pass.from)) as u32
    }
}
