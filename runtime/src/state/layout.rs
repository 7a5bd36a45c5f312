//! Where each part of the state lies in the block, and how it is saved.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use limber_format::SliceSink;
use limber_format::snapshot::{StateKey, StateOwner};
use limber_pose::prefetch::CACHE_LINE;

use super::{Block, Slot, Slots, State};

const USUAL_PART_BYTES: usize = 32;
/// A longer part holds poses or particles, which an update leaves to the tasks.
const MOST_BUSY_BYTES: usize = 256;
const MOST_BUSY_LINES: usize = 64;

/// It follows from a graph's program alone, so every dataset has the same.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// The block of a new character.
    pub blank: Block,
    /// In order of their keys, once finished.
    parts: Vec<Part>,
    /// Where the cache lines start that an update is likely to touch. It is empty if they are too many to fetch.
    pub busy_lines: Vec<u32>,
}

/// What one request of one owner has placed in the block.
#[derive(Debug)]
pub(crate) struct Part {
    pub key: StateKey,
    start: u32,
    end: u32,
    codec: &'static Codec,
}

/// Takes a list of one type of state to its fields in a snapshot, and back.
#[derive(Debug)]
struct Codec {
    save: fn(&[u8], &mut SliceSink<'_>),
    restore: fn(&mut &[u8], &mut [u8]) -> Option<()>,
}

fn save<T: State>(bytes: &[u8], to: &mut SliceSink<'_>) {
    for item in bytemuck::cast_slice::<u8, T>(bytes) {
        item.write(to);
    }
}

fn restore<T: State>(from: &mut &[u8], bytes: &mut [u8]) -> Option<()> {
    for item in bytemuck::cast_slice_mut::<u8, T>(bytes) {
        *item = T::read(from)?;
    }
    Some(())
}

impl Part {
    #[inline]
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Writes its fields. They take no more bytes than they do in the block.
    #[inline]
    pub fn save(&self, block: &Block, to: &mut SliceSink<'_>) {
        (self.codec.save)(&block.bytes()[self.bytes()], to);
    }

    #[inline]
    pub fn restore(&self, from: &mut &[u8], block: &mut Block) -> Option<()> {
        (self.codec.restore)(from, &mut block.bytes_mut()[self.bytes()])
    }

    /// Copies a part of another graph's block, if it has the same size.
    pub fn take_over(&self, block: &mut Block, theirs: &Part, their_block: &Block) {
        if self.bytes().len() == theirs.bytes().len() {
            block.bytes_mut()[self.bytes()].copy_from_slice(&their_block.bytes()[theirs.bytes()]);
        }
    }
}

impl Layout {
    /// The size of the block so far.
    pub fn size(&self) -> usize {
        self.blank.0.len()
    }

    pub fn reserve(&mut self, parts: usize) {
        self.parts.reserve(parts);
        self.blank.0.reserve_total(parts * USUAL_PART_BYTES);
    }

    /// Adds an owner's next part: `count` times `initial`.
    pub fn add<T: State>(&mut self, owner: StateOwner, index: u32, count: usize, initial: T) -> Slots<T> {
        let earlier = self.parts.last().filter(|last| (last.key.owner, last.key.index) == (owner, index));
        let key = StateKey { owner, index, part: earlier.map_or(0, |earlier| earlier.key.part + 1) };
        let start = self.size() as u32;
        for _ in 0..count {
            self.blank.0.extend_from_slice(bytemuck::bytes_of(&initial));
        }
        let codec = const { &Codec { save: save::<T>, restore: restore::<T> } };
        self.parts.push(Part { key, start, end: self.size() as u32, codec });
        Slots { first: Slot { offset: start, of: PhantomData }, count: count as u32 }
    }

    /// Adds a `T` and `more` bytes, all zero. They are no part, so whoever asks for them has to save them.
    pub fn add_cache<T: Pod>(&mut self, more: usize) -> Slot<T> {
        let offset = self.size();
        self.blank.0.resize(offset + size_of::<T>() + more, 0);
        Slot { offset: offset as u32, of: PhantomData }
    }

    pub fn finish(&mut self) {
        let idle = self.parts.iter().map(Part::bytes).filter(|bytes| bytes.len() > MOST_BUSY_BYTES);
        let (mut lines, mut from) = (Vec::new(), 0);
        for idle in idle.chain(std::iter::once(self.size()..self.size())) {
            // The block can start anywhere in a line.
            let starts = (from..idle.start).step_by(CACHE_LINE).chain((from..idle.start).next_back());
            lines.extend(starts.map(|start| start as u32).take(MOST_BUSY_LINES + 1 - lines.len()));
            from = idle.end;
        }
        self.busy_lines = if lines.len() > MOST_BUSY_LINES { Vec::new() } else { lines };
        self.parts.sort_by_key(|part| part.key);
        self.blank.0.shrink_to_fit();
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn parts_of(&self, owner: StateOwner, index: u32) -> impl Iterator<Item = &Part> {
        let first = self.parts.partition_point(|part| part.key < StateKey { owner, index, part: 0 });
        self.parts[first..].iter().take_while(move |part| (part.key.owner, part.key.index) == (owner, index))
    }
}
