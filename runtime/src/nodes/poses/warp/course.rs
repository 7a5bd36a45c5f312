//! The root motion that a clip has left, and how a correction is spread over its warp events.

use glam::Vec3;
use limber_format::Id;
use limber_format::program::TIME_TOLERANCE;

use crate::clip::{Pass, Playback, RootMotion};
use crate::state::state;

/// A bent stretch of root motion is added up in this many pieces.
const PIECES: usize = 8;

state! {
    /// What a warp adds to a clip's root motion.
    pub(super) struct Correction {
        pub yaw: f32,
        /// In the character's frame where the course starts.
        pub shift: Vec3,
    }
}

/// A clip from where it stands now.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    playback: &'a Playback,
    event: Id,
    pub now: f64,
    /// The end of the last warp event.
    pub settled: f64,
}

impl<'a> Course<'a> {
    pub fn new(playback: &'a Playback, event: Id, now: f64) -> Self {
        let course = Self { playback, event, now: now.max(0.0), settled: 0.0 };
        Self { settled: course.windows().map(|window| window.1).fold(0.0, f64::max), ..course }
    }

    pub fn length(&self) -> f64 {
        self.playback.length()
    }

    /// Whether any of the warp events is still to come.
    pub fn can_bend(&self) -> bool {
        self.now < self.settled - TIME_TOLERANCE
    }

    fn windows(&self) -> impl Iterator<Item = (f64, f64)> {
        let ranged = self.playback.clip.events.iter().filter(|event| event.id == self.event);
        ranged.map(|event| self.playback.span(event)).filter(|(start, end)| end > start)
    }

    /// The clip's own motion between two times.
    pub fn plain(&self, from: f64, to: f64) -> RootMotion {
        self.playback.motion(Pass { from, to, wraps: false })
    }

    /// How much of a correction is still to be made at a time, in seconds of warp events. Each event eases in
    /// and out, so the character's velocity does not jump.
    fn left(&self, time: f64) -> f64 {
        let left = |(start, end): (f64, f64)| {
            let ahead = ((end - time) / (end - start)).clamp(0.0, 1.0);
            (end - start) * ahead * ahead * (3.0 - 2.0 * ahead)
        };
        self.windows().map(left).sum()
    }

    /// The share of a correction from now on that has been made by a time.
    pub fn share(&self, time: f64) -> f32 {
        match time < self.settled - TIME_TOLERANCE {
            true => (1.0 - self.left(time) / self.left(self.now)) as f32,
            false => 1.0,
        }
    }

    /// The corrected motion from now until a time.
    pub fn until(&self, time: f64, correction: Correction) -> RootMotion {
        if !self.can_bend() {
            return self.plain(self.now, time);
        }
        let bent_until = if self.share(time) < 1.0 { time } else { self.settled.min(time) };
        let (mut motion, mut from, mut done) = (RootMotion::NONE, self.now, 0.0);
        for piece in 1..=PIECES {
            let to = self.now + (bent_until - self.now) * piece as f64 / PIECES as f64;
            let half_turn = RootMotion::new(Vec3::ZERO, 0.5 * correction.yaw * (self.share(to) - done));
            motion = motion.then(half_turn).then(self.plain(from, to)).then(half_turn);
            from = to;
            done = self.share(to);
        }
        motion.translation += correction.shift * done;
        motion.then(self.plain(bent_until, time))
    }
}
