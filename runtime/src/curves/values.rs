//! The curves' part of a character's state.

use crate::Id;

/// A curve, and the joint whose weight in a mask is its own.
pub(crate) type Entry = (Id, Option<u16>);

/// One curve on its way through the tasks: its value times its presence, its presence, and its mask's weight.
///
/// Presence is the share of the pose that has the curve at all. A layer covers what lies under it only that far.
pub(super) type Lane = [f32; 3];

pub(super) const ABSENT: Lane = [0.0, 0.0, 1.0];

/// Entries in order, each curve once.
pub(super) fn listed(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_by_key(|&(id, joint)| (id, joint.is_none(), joint));
    entries.dedup_by_key(|entry| entry.0);
    entries
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CurveValues {
    /// Those of the graph and of its guests.
    entries: Vec<Entry>,
    /// Each curve's value, and then for each cached pose each curve's lane.
    pub floats: Vec<f32>,
}

impl CurveValues {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) fn index(&self, id: Id) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.0).ok()
    }

    pub fn value(&self, id: Id) -> f32 {
        self.index(id).map_or(0.0, |index| self.floats[index])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id, f32)> {
        self.entries.iter().zip(&self.floats).map(|(entry, &value)| (entry.0, value))
    }

    /// Takes the value that `source` gives each curve.
    pub(super) fn set(&mut self, source: impl Fn(usize, Id) -> f32) {
        for (index, (entry, value)) in self.entries.iter().zip(&mut self.floats).enumerate() {
            *value = source(index, entry.0);
        }
    }

    fn frozen(&self, cache: u32) -> &[Lane] {
        let count = self.entries.len();
        self.floats[count..]
            .as_chunks()
            .0
            .get(cache as usize * count..(cache as usize + 1) * count)
            .unwrap_or_default()
    }

    pub(super) fn frozen_mut(&mut self, cache: u32) -> &mut [Lane] {
        let count = self.entries.len();
        &mut self.floats[count..].as_chunks_mut().0[cache as usize * count..][..count]
    }

    /// A curve in a cached pose.
    pub(super) fn frozen_lane(&self, cache: u32, id: Id) -> Lane {
        self.index(id).and_then(|index| self.frozen(cache).get(index).copied()).unwrap_or(ABSENT)
    }

    /// Takes over the curves of a cached pose, which may be another graph's.
    pub fn take_frozen(&mut self, cache: u32, other: &Self, theirs: u32) {
        for index in 0..self.entries.len() {
            self.frozen_mut(cache)[index] = other.frozen_lane(theirs, self.entries[index].0);
        }
    }

    /// Changes to other curves. Those that stay keep their values.
    pub fn change_to(&mut self, entries: Vec<Entry>, caches: usize) {
        if entries != self.entries {
            let old = std::mem::take(self);
            *self = Self::starting_from(&old, entries, caches);
            (0..caches as u32).for_each(|cache| self.take_frozen(cache, &old, cache));
        }
    }

    /// These curves with the values that they have in `old`, and nothing frozen.
    pub fn starting_from(old: &Self, entries: Vec<Entry>, caches: usize) -> Self {
        let mut new = Self { floats: vec![0.0; entries.len() * (1 + 3 * caches)], entries };
        new.set(|_, id| old.value(id));
        new
    }
}
