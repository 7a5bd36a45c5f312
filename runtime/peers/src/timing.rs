//! Short rounds, interleaved, of which the quickest counts. Other programs then matter little.

use std::hint::black_box;
use std::time::Instant;

use crate::Fallible;
use crate::library::{Crowd, Library};
use crate::work::{Work, phases};

const ROUNDS: usize = 40;

/// How many characters play, and for how many frames in a round.
pub struct Scene {
    pub characters: u32,
    pub frames: u32,
}

/// Enough frames for every part of a cycle to count.
pub const HOT: Scene = Scene { characters: 1, frames: 256 };
pub const CROWD: Scene = Scene { characters: 1000, frames: 2 };

impl Scene {
    pub fn spawn(&self, work: &Work, library: &Library) -> Fallible<Box<dyn Crowd>> {
        (library.spawn)(work, &phases(self.characters as usize))
    }

    /// For each library, the nanoseconds for one character and frame.
    pub fn time(&self, work: &Work, libraries: &[Library]) -> Fallible<Vec<f64>> {
        let mut crowds: Vec<_> =
            libraries.iter().map(|library| self.spawn(work, library)).collect::<Fallible<_>>()?;
        let mut quickest = vec![f64::INFINITY; crowds.len()];
        for _ in 0..ROUNDS {
            for (crowd, quickest) in crowds.iter_mut().zip(&mut quickest) {
                // The library before has filled the caches with its own data.
                play(crowd.as_mut(), self.frames);
                let start = Instant::now();
                play(crowd.as_mut(), self.frames);
                let each = start.elapsed().as_secs_f64() * 1e9 / f64::from(self.characters * self.frames);
                *quickest = quickest.min(each);
            }
        }
        Ok(quickest)
    }
}

/// Never inlined, so that a profiler can pick it out by name.
#[inline(never)]
pub fn play(crowd: &mut dyn Crowd, frames: u32) {
    for _ in 0..frames {
        black_box(&mut *crowd).frame();
    }
}
