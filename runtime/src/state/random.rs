//! Random choices. Each node that draws has its own stream, so one node's draws never change another's.

use limber_format::Id;

use super::{Maybe, state};

state! {
    /// Blackman and Vigna's xoshiro256++. Snapshots hold its words, so its sequence can never change.
    pub(crate) struct Stream {
        words: [u64; 4],
        /// What a node that avoids repeats chose last.
        pub last: Maybe<u16>,
    }
}

impl Stream {
    /// Fills the words with SplitMix64, as the generator's authors advise.
    pub fn new(seed: u64, node: Id) -> Self {
        let mut counter = seed ^ node.to_bits();
        let words = std::array::from_fn(|_| {
            counter = counter.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let bits = (counter ^ counter >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        });
        Self { words, last: None.into() }
    }

    fn next_bits(&mut self) -> u64 {
        let [a, b, c, d] = self.words;
        self.words = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// A uniform number from 0 up to, but not including, 1.
    pub fn draw(&mut self) -> f64 {
        (self.next_bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Chooses among `count` options by their weights, for a uniform number `draw`. `None` if none has weight.
pub(crate) fn roulette(count: usize, draw: f64, mut weight: impl FnMut(usize) -> f64) -> Option<usize> {
    let threshold = draw * (0..count).map(&mut weight).sum::<f64>();
    let (mut sum, mut chosen) = (0.0, None);
    for option in 0..count {
        let weight = weight(option);
        if weight > 0.0 {
            sum += weight;
            chosen = Some(option);
            if sum > threshold {
                break;
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_generator_gives_the_sequence_of_another_implementation() {
        for seed in [0, 1, 17, u64::MAX] {
            let (mut ours, mut theirs) =
                (Stream::new(seed, Id::NONE), Xoshiro256PlusPlus::seed_from_u64(seed));
            assert!((0..100).all(|_| ours.next_bits() == theirs.next_u64()), "seed {seed}");
        }
    }

    /// The rows of Idle, Sit, Sleep and Left, over those and Right and Special.
    const PET: [[f64; 6]; 4] = [
        [40.0, 20.0, 10.0, 10.0, 10.0, 10.0],
        [30.0, 40.0, 20.0, 10.0, 10.0, 10.0],
        [20.0, 20.0, 60.0, 0.0, 0.0, 0.0],
        [40.0, 10.0, 0.0, 20.0, 20.0, 10.0],
    ];

    fn walk(disabled: Option<usize>) -> [usize; 4] {
        let mut state = 0;
        [0.10, 0.45, 0.72, 0.99].map(|draw| {
            state = roulette(6, draw, |to| if Some(to) == disabled { 0.0 } else { PET[state][to] }).unwrap();
            state
        })
    }

    #[test]
    fn a_draw_takes_the_first_option_whose_running_sum_exceeds_it() {
        assert_eq!(walk(None), [0, 1, 2, 2]);
        assert_eq!(walk(Some(2)), [0, 1, 3, 5]);
    }

    #[test]
    fn an_option_without_weight_is_never_drawn() {
        let weights = [0.0, 1.0, 1.0, 0.0];
        let drawn = [0.0, 0.5, 1.0].map(|draw| roulette(4, draw, |option| weights[option]));
        assert_eq!(drawn, [Some(1), Some(2), Some(2)]);
        assert_eq!(roulette(4, 0.3, |_| 0.0), None);
    }
}
