//! The curves' part of a character's state.

use limber_format::{Id, plain};

/// A curve, and the joint whose weight in a mask is its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurveEntry {
    pub id: Id,
    pub joint: Option<u16>,
}

/// One curve on its way through the tasks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lane {
    /// Its value times its presence.
    pub value: f32,
    /// The share of the pose that has the curve at all. A layer covers what lies under it only that far.
    pub presence: f32,
    /// Its weight in the mask that travels with the pose.
    pub mask: f32,
}

plain!(Lane { value, presence, mask });

impl Lane {
    pub(super) const ABSENT: Self = Self { value: 0.0, presence: 0.0, mask: 1.0 };

    pub fn is_finite(&self) -> bool {
        self.value.is_finite() && self.presence.is_finite() && self.mask.is_finite()
    }
}

/// Entries in order, each curve once.
pub(crate) fn sorted_entries(entries: impl Iterator<Item = CurveEntry>) -> Vec<CurveEntry> {
    let mut entries: Vec<CurveEntry> = entries.collect();
    entries.sort_unstable_by_key(|entry| (entry.id, entry.joint.is_none(), entry.joint));
    entries.dedup_by_key(|entry| entry.id);
    entries
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CurveValues {
    /// Those of the graph and of its guests.
    entries: Vec<CurveEntry>,
    /// One for each entry.
    pub values: Vec<f32>,
    /// For each frozen pose, a lane for each entry.
    pub frozen: Vec<Lane>,
}

impl CurveValues {
    pub fn entries(&self) -> &[CurveEntry] {
        &self.entries
    }

    pub(super) fn index(&self, id: Id) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok()
    }

    pub fn value(&self, id: Id) -> f32 {
        self.index(id).map_or(0.0, |index| self.values[index])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id, f32)> {
        self.entries.iter().zip(&self.values).map(|(entry, &value)| (entry.id, value))
    }

    /// Gives each curve the value that it has in `other`.
    pub fn copy_values(&mut self, other: &Self) {
        for (entry, value) in self.entries.iter().zip(&mut self.values) {
            *value = other.value(entry.id);
        }
    }

    pub(super) fn frozen_mut(&mut self, pose: u32) -> &mut [Lane] {
        let count = self.entries.len();
        &mut self.frozen[pose as usize * count..][..count]
    }

    /// A curve in a frozen pose.
    pub(super) fn frozen_lane(&self, pose: u32, id: Id) -> Lane {
        let lane =
            self.index(id).and_then(|index| self.frozen.get(pose as usize * self.entries.len() + index));
        lane.copied().unwrap_or(Lane::ABSENT)
    }

    /// Takes over the curves of a frozen pose, which may be another graph's.
    pub fn take_frozen(&mut self, pose: u32, other: &Self, theirs: u32) {
        for index in 0..self.entries.len() {
            self.frozen_mut(pose)[index] = other.frozen_lane(theirs, self.entries[index].id);
        }
    }

    /// Changes to other curves. Those that stay keep their values.
    pub fn change_to(&mut self, entries: Vec<CurveEntry>, frozen_poses: usize) {
        if entries != self.entries {
            let old = std::mem::take(self);
            *self = Self::starting_from(&old, entries, frozen_poses);
            for pose in 0..frozen_poses as u32 {
                self.take_frozen(pose, &old, pose);
            }
        }
    }

    /// These curves with the values that they have in `old`, and nothing frozen.
    pub fn starting_from(old: &Self, entries: Vec<CurveEntry>, frozen_poses: usize) -> Self {
        let values = entries.iter().map(|entry| old.value(entry.id)).collect();
        Self { values, frozen: vec![Lane::default(); entries.len() * frozen_poses], entries }
    }
}
