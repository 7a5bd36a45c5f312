//! The one block of memory in which a character keeps what its nodes remember.
//!
//! A node declares a struct with [`state!`], and asks for it while it is lowered. That gives it a [`Slot`], which
//! is the only way to reach the block. The block's size, and saving, restoring and reloading, follow from those
//! requests, so no state can be left out of any of them.

mod fields;
mod layout;
mod random;
mod reserved;

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use bytemuck::Pod;
use limber_format::Plain;

pub(crate) use self::fields::{Flag, Maybe, from_tag, to_tag};
pub(crate) use self::layout::{Layout, Part};
pub(crate) use self::random::{Stream, roulette};
pub(crate) use self::reserved::Reserved;

/// A struct from [`state!`]. It has no padding and no alignment, so any bytes are one.
pub(crate) trait State: Pod + Plain {}

/// Declares a struct that a node keeps in the block.
///
/// Its fields are numbers, arrays and vectors of them, [`Flag`]s, [`Maybe`]s and other such structs. A snapshot
/// holds them in this order, so a change to those of a released node needs a new version of the section
/// `NodeStates`.
macro_rules! state {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C, packed)]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        limber_format::plain!($name { $($field),* });

        impl $crate::state::State for $name {}
    };
}
pub(crate) use state;

/// Where a `T` lies in the block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot<T> {
    offset: u32,
    of: PhantomData<fn() -> T>,
}

/// Where a list of them lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slots<T> {
    first: Slot<T>,
    count: u32,
}

impl<T> Slot<T> {
    /// The first in the block.
    pub const FIRST: Self = Self { offset: 0, of: PhantomData };

    /// The one so many places on, in a list.
    #[inline(always)]
    pub fn nth(self, index: usize) -> Self {
        Self { offset: self.offset + (index * size_of::<T>()) as u32, ..self }
    }

    /// What lies right after this.
    #[inline(always)]
    pub fn next<U>(self) -> Slot<U> {
        Slot { offset: self.nth(1).offset, of: PhantomData }
    }

    #[inline(always)]
    fn bytes(&self, count: u32) -> Range<usize> {
        let start = self.offset as usize;
        start..start + count as usize * size_of::<T>()
    }
}

impl<T> Slots<T> {
    /// The first `count` of them.
    #[inline(always)]
    pub fn first(self, count: u32) -> Self {
        Self { count, ..self }
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> Slot<T> {
        debug_assert!(index < self.count as usize);
        self.first.nth(index)
    }
}

/// A character's state. Index it with a [`Slot`] or with [`Slots`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Block(Reserved<u8>);

impl Block {
    /// An empty block that can become a copy of this one without allocating.
    pub fn spare(&self) -> Self {
        let mut spare = Self::default();
        spare.0.reserve_total(self.0.len());
        spare
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }

    /// Takes the content of `spare`, and leaves it empty.
    pub fn take(&mut self, spare: &mut Self) {
        std::mem::swap(self, spare);
        spare.0.clear();
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// For a plain number, to which there can be no reference since it is not aligned.
    #[inline(always)]
    pub fn get<T: Pod>(&self, slot: Slot<T>) -> T {
        bytemuck::pod_read_unaligned(&self.0[slot.bytes(1)])
    }

    #[inline(always)]
    pub fn set<T: Pod>(&mut self, slot: Slot<T>, value: T) {
        self.0[slot.bytes(1)].copy_from_slice(bytemuck::bytes_of(&value));
    }
}

impl<T: State> Index<Slot<T>> for Block {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: Slot<T>) -> &T {
        bytemuck::from_bytes(&self.0[slot.bytes(1)])
    }
}

impl<T: State> IndexMut<Slot<T>> for Block {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot<T>) -> &mut T {
        bytemuck::from_bytes_mut(&mut self.0[slot.bytes(1)])
    }
}

impl<T: State> Index<Slots<T>> for Block {
    type Output = [T];

    #[inline(always)]
    fn index(&self, slots: Slots<T>) -> &[T] {
        bytemuck::cast_slice(&self.0[slots.first.bytes(slots.count)])
    }
}

impl<T: State> IndexMut<Slots<T>> for Block {
    #[inline(always)]
    fn index_mut(&mut self, slots: Slots<T>) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0[slots.first.bytes(slots.count)])
    }
}
