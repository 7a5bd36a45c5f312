//! What has just been played. Going back to it would show the best half second of a take over and over, such as
//! the lean before a step that is never taken.

use super::takes::{Place, Takes};
use crate::state::state;

/// The seconds for which a frame is not played again.
const MEMORY: f32 = 1.0;
const RUNS: usize = 3;

state! {
    struct PastRun {
        stretch: u32,
        /// The time at which it was left.
        until: f32,
        /// The seconds for which it is still remembered.
        left: f32,
    }
}

state! {
    pub(super) struct History {
        /// The latest first.
        runs: [PastRun; RUNS],
    }
}

impl History {
    pub fn leave(&mut self, place: Place) {
        self.runs.rotate_right(1);
        self.runs[0] = PastRun { stretch: place.stretch as u32, until: place.time, left: MEMORY };
    }

    pub fn age(&mut self, dt: f32) {
        self.runs.iter_mut().for_each(|run| run.left = (run.left - dt).max(0.0));
    }

    /// Whether a place lies shortly before the one that plays, or before one that was just left. A loop is made to be
    /// played again.
    pub fn has(&self, takes: &Takes, place: Place, current: Place) -> bool {
        let current = PastRun { stretch: current.stretch as u32, until: current.time, left: MEMORY };
        let covers = |run: &PastRun| {
            run.stretch as usize == place.stretch && (0.0..run.left).contains(&(run.until - place.time))
        };
        !takes.stretch(place).loops && self.runs.iter().chain([&current]).any(covers)
    }
}
