//! Shortening the inputs that show a fault.

use super::Trail;
use crate::script::Step;

/// It stops after playing so many frames, and the first trail so many times more. Only long trails come to that.
const EFFORT: usize = 60_000;
const REPLAYS: usize = 12;
/// All the findings of a search share so many frames, or a graph with thousands of them would take hours.
pub(super) const TOTAL_EFFORT: usize = 1_000_000;

struct Shrinker<F> {
    best: Trail,
    best_frames: usize,
    shows: F,
    frames_left: usize,
}

/// The shortest trail that can be had by leaving steps out and by waiting less. `shows` plays a trail, and says after
/// how many frames the fault has shown, if it does. No more than `share` frames are played.
pub(super) fn shrunk(trail: Trail, share: usize, shows: impl FnMut(&Trail) -> Option<usize>) -> Trail {
    let best_frames = trail.frames();
    let mut shrinker =
        Shrinker { best_frames, frames_left: share.min(EFFORT + REPLAYS * best_frames), best: trail, shows };
    shrinker.attempt(|trail| trail.seed = 0);
    loop {
        let before = shrinker.best.clone();
        shrinker.leave_out();
        shrinker.wait_less();
        if shrinker.best == before {
            return before;
        }
    }
}

impl<F: FnMut(&Trail) -> Option<usize>> Shrinker<F> {
    fn can_go_on(&self) -> bool {
        self.frames_left > self.best_frames
    }

    /// Keeps a change if the fault still shows.
    fn attempt(&mut self, change: impl FnOnce(&mut Trail)) -> bool {
        if !self.can_go_on() {
            return false;
        }
        let mut trail = self.best.clone();
        change(&mut trail);
        self.frames_left = self.frames_left.saturating_sub(trail.frames().max(1));
        let Some(frames) = (self.shows)(&trail) else { return false };
        self.best = trail.up_to(frames);
        self.best_frames = frames;
        true
    }

    /// Delta debugging: long stretches first.
    fn leave_out(&mut self) {
        let mut length = self.best.steps.len() / 2;
        while length > 0 {
            let mut start = 0;
            while start + length <= self.best.steps.len() && self.can_go_on() {
                if !self.attempt(|trail| drop(trail.steps.drain(start..start + length))) {
                    start += length;
                }
            }
            length /= 2;
        }
    }

    fn wait_less(&mut self) {
        for at in 0..self.best.steps.len() {
            let frames = |trail: &Trail| trail.steps.get(at).map_or(0, Step::frames);
            let mut cut = frames(&self.best).saturating_sub(1);
            while cut > 0 && self.can_go_on() {
                let shorter = Step::Play((frames(&self.best) - cut) as u32);
                if !self.attempt(|trail| trail.steps[at] = shorter) {
                    cut /= 2;
                }
                cut = cut.min(frames(&self.best).saturating_sub(1));
            }
        }
    }
}
