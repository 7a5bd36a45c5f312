//! Random choices. Each node that draws has its own stream, so one node's draws never change another's.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::Id;
use crate::plain::{Plain, Sink};

/// The generator is named, and its bits are turned into a number here, so that a sequence is the same in
/// every version and on every platform.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    generator: Xoshiro256PlusPlus,
    /// What a node that avoids repeats chose last.
    pub last: Option<u16>,
}

impl Stream {
    pub fn new(seed: u64, node: Id) -> Self {
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(seed ^ node.0), last: None }
    }

    /// A uniform number from 0 up to, but not including, 1.
    pub fn draw(&mut self) -> f64 {
        (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}

impl Plain for Stream {
    fn write(&self, to: &mut impl Sink) {
        // The generator shows its four words only to serde, which gives each at most ten bytes.
        to.put(postcard::to_slice(&self.generator, &mut [0; 40]).expect("the buffer holds four words"));
        self.last.write(to);
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        let generator;
        (generator, *from) = postcard::take_from_bytes(from).ok()?;
        Some(Self { generator, last: Plain::read(from)? })
    }
}

/// Chooses among `count` options by their weights, for a uniform number `draw`. `None` if none has weight.
pub(crate) fn roulette(count: usize, draw: f64, mut weight: impl FnMut(usize) -> f64) -> Option<usize> {
    let threshold = draw * (0..count).map(&mut weight).sum::<f64>();
    let (mut sum, mut chosen) = (0.0, None);
    for option in 0..count {
        let weight = weight(option);
        if weight > 0.0 {
            (sum, chosen) = (sum + weight, Some(option));
            if sum > threshold {
                break;
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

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
