//! The shots that a one-shot is playing: the latest, and those that it is still fading in over.

use crate::state::{Block, Slots, state};

/// How many shots can be mixed at once.
pub(super) const VOICES: usize = 3;

state! {
    pub(super) struct Voice {
        /// One more than its place in the stack, from the oldest, or 0 if it is silent.
        rank: u8,
        pub shot: u32,
        /// How far it has faded in over the older ones.
        pub blend: f32,
    }
}

/// Each voice keeps its index while it plays, since that is where its clip's time is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Voices(pub Slots<Voice>);

impl Voices {
    /// Those that play, each with its index, from the oldest.
    pub fn playing(self, block: &Block) -> impl DoubleEndedIterator<Item = (usize, Voice)> + use<> {
        let mut voices: [(usize, Voice); VOICES] =
            std::array::from_fn(|index| (index, block[self.0.at(index)]));
        voices.sort_unstable_by_key(|&(index, voice)| (voice.rank, index));
        voices.into_iter().filter(|(_, voice)| voice.rank > 0)
    }

    pub fn latest(self, block: &Block) -> Option<(usize, Voice)> {
        self.playing(block).next_back()
    }

    /// Each voice's share of the mix.
    pub fn shares(self, block: &Block) -> [f32; VOICES] {
        let (mut shares, mut left, mut oldest) = ([0.0; VOICES], 1.0, 0);
        for (index, voice) in self.playing(block).rev() {
            shares[index] = left * voice.blend;
            left -= shares[index];
            oldest = index;
        }
        shares[oldest] += left;
        shares
    }

    /// Puts a shot on top, in a silent voice or else in the one that shows least, and returns that voice's index.
    pub fn push(self, block: &mut Block, shot: usize) -> usize {
        let shares = self.shares(block);
        let cost = |&index: &usize| if block[self.0.at(index)].rank == 0 { -1.0 } else { shares[index] };
        let taken = (0..VOICES).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
        self.silence(block, taken);
        let mut rank = 1;
        for (index, _) in self.playing(block) {
            block[self.0.at(index)].rank = rank;
            rank += 1;
        }
        block[self.0.at(taken)] = Voice { rank, shot: shot as u32, blend: 0.0 };
        taken
    }

    /// Fades each voice in by `step`, and silences those that are then covered.
    pub fn fade(self, block: &mut Block, step: f32) {
        let mut is_covered = false;
        for (index, voice) in self.playing(block).rev() {
            let blend = (voice.blend + step).min(1.0);
            block[self.0.at(index)] = if is_covered { Voice::default() } else { Voice { blend, ..voice } };
            is_covered |= blend >= 1.0;
        }
    }

    pub fn silence(self, block: &mut Block, index: usize) {
        block[self.0.at(index)] = Voice::default();
    }

    pub fn clear(self, block: &mut Block) {
        block[self.0].fill(Voice::default());
    }

    pub fn is_sound(self, block: &Block, shots: usize) -> bool {
        block[self.0]
            .iter()
            .all(|voice| (voice.shot as usize) < shots && (0.0..=1.0).contains(&{ voice.blend }))
    }
}
