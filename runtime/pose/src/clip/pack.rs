//! Laying out a frame's bit fields, and filling them.

use std::array::from_fn;

use super::keys::{Channel, Form, Tables, Window};
use super::track::{Grid, Track};
use crate::block::{LANES, Row};
use crate::simd::Words;

/// The bits of a word that fields may use. The last would be read as a sign.
const WORD_BITS: u32 = 31;

/// The fields of a frame so far.
#[derive(Default)]
pub(super) struct Layout<'a> {
    bits: u32,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    track: &'a Track,
    axis: usize,
    grid: Grid,
    first_bit: u32,
}

impl<'a> Layout<'a> {
    /// Adds one property of a block. Lanes that have no track must have constant grids.
    pub fn add(&mut self, tracks: &'a [Track], grids: &[[Grid; 3]; LANES], tables: &mut Tables) -> Form {
        let is_narrow =
            grids.iter().all(|grids| grids.iter().map(|grid| grid.bits).sum::<u32>() <= WORD_BITS);
        let mut channels: [Channel; 3] = from_fn(|axis| Channel {
            origins: Row(grids.map(|grids| grids[axis].origin)),
            units: Row::ZERO,
            masks: [0; LANES],
        });
        for axes in [0, 1, 2].chunks(if is_narrow { 3 } else { 1 }) {
            let mut window = Window::default();
            for (lane, grids) in grids.iter().enumerate() {
                let bits = axes.iter().map(|&axis| grids[axis].bits).sum();
                let byte = self.start_word(bits);
                if lane % 4 == 0 {
                    window.starts[lane / 4] = byte;
                }
                window.offsets[lane] =
                    if bits == 0 { Words::ZERO } else { (byte - window.starts[lane / 4]) as u8 };
                for &axis in axes.iter().filter(|&&axis| grids[axis].bits > 0) {
                    let (grid, shift) = (grids[axis], self.bits - 8 * byte);
                    // Not every back end can shift each lane by its own amount, so the unit does it.
                    channels[axis].masks[lane] = grid.last_key() << shift;
                    channels[axis].units.0[lane] = grid.step / (1_u32 << shift) as f32;
                    self.fields.push(Field { track: &tracks[lane], axis, grid, first_bit: self.bits });
                    self.bits += grid.bits;
                }
            }
            tables.windows.push(window);
        }
        tables.channels.extend(channels);
        if is_narrow { Form::Narrow } else { Form::Wide }
    }

    /// The byte at which a word starts that holds the next `bits`. It is at most four after that of the word before.
    fn start_word(&mut self, bits: u32) -> u32 {
        if self.bits % 8 + bits > WORD_BITS {
            self.bits = self.bits.next_multiple_of(8);
        }
        self.bits / 8
    }

    /// The keys of all frames.
    pub fn fill(&self, frames: usize) -> Vec<u8> {
        let frame_bytes = self.bits.div_ceil(8) as usize;
        let mut keys = vec![0; frames * frame_bytes + size_of::<u32>()];
        for &Field { track, axis, grid, first_bit } in &self.fields {
            let key_of = grid.quantizer();
            for (frame, value) in track.values.iter().enumerate() {
                let word =
                    &mut keys[frame * frame_bytes + first_bit as usize / 8..][..4].as_chunks_mut().0[0];
                *word = (u32::from_le_bytes(*word) | key_of(value[axis]) << (first_bit % 8)).to_le_bytes();
            }
        }
        keys.truncate(frames * frame_bytes);
        keys
    }
}
