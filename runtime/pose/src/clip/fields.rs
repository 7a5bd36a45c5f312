//! The masks and units of a clip's channels, without those of joints that stay still.
//!
//! Most blocks have only a few joints that move. A group keeps entries from its first such lane to its last, and is
//! read as whole rows all the same. The other lanes then get entries of its neighbours, which do no harm: their words are zero.

use std::ops::Range;

use super::keys::Channel;
use crate::block::LANES;

/// Three columns of entries, one after the other, with enough zeros around them for any row to be read.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fields {
    masks: Box<[u32]>,
    units: Box<[f32]>,
    column: u32,
}

/// A view of [`Fields`] whose lengths the compiler can see to be the same.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    masks: &'a [u32],
    units: &'a [f32],
    column: usize,
}

/// The masks and the units of one channel.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub masks: &'a [u32; LANES],
    pub units: &'a [f32; LANES],
}

impl Fields {
    /// Takes groups of up to three channels, each with the lanes that it reads. It also gives each group's index.
    pub fn new(groups: &[(&[Channel], Range<usize>)]) -> (Self, Vec<u16>) {
        let (mut column, mut lead) = (0, 0);
        for (_, lanes) in groups {
            lead = lead.max(lanes.start.saturating_sub(column));
            column += lanes.len();
        }
        let (mut masks, mut units) =
            (vec![0; lead + 3 * column + LANES], vec![0.0; lead + 3 * column + LANES]);
        let (mut next, mut length, mut indices) = (lead, 0, Vec::new());
        for (channels, lanes) in groups {
            for (axis, channel) in channels.iter().enumerate() {
                let first = axis * column + next;
                masks[first..][..lanes.len()].copy_from_slice(&channel.masks[lanes.clone()]);
                units[first..][..lanes.len()].copy_from_slice(&channel.units.0[lanes.clone()]);
            }
            indices.push((next - lanes.start) as u16);
            length = length.max(2 * column + next - lanes.start + LANES);
            next += lanes.len();
        }
        (
            Self { masks: masks[..length].into(), units: units[..length].into(), column: column as u32 },
            indices,
        )
    }

    #[inline(always)]
    pub fn columns(&self) -> Columns<'_> {
        Columns { masks: &self.masks, units: &self.units[..self.masks.len()], column: self.column as usize }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.masks) + size_of_val(&*self.units)
    }
}

impl<'a> Columns<'a> {
    /// The three channels of the group at `index`.
    #[inline(always)]
    pub fn fields(self, index: u16) -> [Field<'a>; 3] {
        let index = usize::from(index);
        // The furthest comes first, so that its bounds check can serve all three.
        let z = self.at(index + 2 * self.column);
        [self.at(index), self.at(index + self.column), z]
    }

    /// One channel of the group at `index`. A fourth is the first of the next group.
    #[inline(always)]
    pub fn field(self, index: u16, axis: usize) -> Field<'a> {
        self.at(usize::from(index) + if axis < 3 { axis * self.column } else { LANES })
    }

    #[inline(always)]
    fn at(self, first: usize) -> Field<'a> {
        Field { masks: run(self.masks, first), units: run(self.units, first) }
    }
}

/// So many items from `first` on.
#[inline(always)]
pub(super) fn run<T, const COUNT: usize>(items: &[T], first: usize) -> &[T; COUNT] {
    &items[first..first + COUNT].as_chunks().0[0]
}
