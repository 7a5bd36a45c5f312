//! Shortening the inputs that show a fault.

use super::Trail;
use crate::script::Step;

/// It stops after playing so many frames, and the first trail so many times more. Only long trails come to that.
const EFFORT: usize = 60_000;
const REPLAYS: usize = 12;

struct Shrinker<F> {
    best: Trail,
    shows: F,
    frames_left: usize,
}

/// The shortest trail that can be had by leaving steps out and by waiting less. `shows` plays a trail, and says after
/// how many frames the fault has shown, if it does.
pub(super) fn shrunk(trail: Trail, shows: impl FnMut(&Trail) -> Option<usize>) -> Trail {
    let mut shrinker = Shrinker { frames_left: EFFORT + REPLAYS * trail.frames(), best: trail, shows };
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
    /// Keeps a change if the fault still shows.
    fn attempt(&mut self, change: impl FnOnce(&mut Trail)) -> bool {
        if self.frames_left == 0 {
            return false;
        }
        let mut trail = self.best.clone();
        change(&mut trail);
        self.frames_left = self.frames_left.saturating_sub(trail.frames().max(1));
        (self.shows)(&trail).map(|frames| self.best = trail.up_to(frames)).is_some()
    }

    /// Delta debugging: long stretches first.
    fn leave_out(&mut self) {
        let mut length = self.best.steps.len() / 2;
        while length > 0 {
            let mut start = 0;
            while start + length <= self.best.steps.len() {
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
            while cut > 0 {
                let shorter = Step::Play((frames(&self.best) - cut) as u32);
                if !self.attempt(|trail| trail.steps[at] = shorter) {
                    cut /= 2;
                }
                cut = cut.min(frames(&self.best).saturating_sub(1));
            }
        }
    }
}
