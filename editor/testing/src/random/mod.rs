//! Seeded random graphs, inputs, edits and games.

pub mod edits;
pub mod game;
pub mod graphs;
pub mod inputs;

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The seeds that a test tries. `LIMBER_THOROUGH=50` tries fifty times as many.
pub fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("LIMBER_THOROUGH").map_or(1, |times| times.parse().unwrap())
}

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        // The output is shown only for a test that fails, where the last seed is the one to look at.
        println!("seed {seed}");
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(..end)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn between(&mut self, from: f32, to: f32) -> f32 {
        self.0.random_range(from..to)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}
