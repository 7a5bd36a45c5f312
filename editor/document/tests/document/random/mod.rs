//! Properties that hold for seeded random graphs, inputs, edits and damage.

mod allocations;
mod damage;
mod edits;
mod game;
mod graphs;
mod inputs;
mod merges;
mod mutation;
mod playback;
mod readers;
mod recordings;
mod rows;
mod snapshots;
mod subgraphs;

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The seeds that a test tries. `LIMBER_THOROUGH=50` tries fifty times as many.
fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("LIMBER_THOROUGH").map_or(1, |times| times.parse().unwrap())
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        // The output is shown only for a test that fails, where the last seed is the one to look at.
        println!("seed {seed}");
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.random_range(..end)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn between(&mut self, from: f32, to: f32) -> f32 {
        self.0.random_range(from..to)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}
