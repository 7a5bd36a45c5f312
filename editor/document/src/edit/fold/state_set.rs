//! Sets of a machine's states, which stay small when they hold all but a few, as a global transition's sources do.

use std::ops::{BitAnd, Range, Sub};

/// Runs of states by their numbers: the first of a run, the one after its last, and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StateSet(Vec<usize>);

impl From<Range<usize>> for StateSet {
    fn from(run: Range<usize>) -> Self {
        Self(if run.is_empty() { Vec::new() } else { vec![run.start, run.end] })
    }
}

impl FromIterator<usize> for StateSet {
    fn from_iter<I: IntoIterator<Item = usize>>(states: I) -> Self {
        let mut states = Vec::from_iter(states);
        states.sort_unstable();
        let runs = states.chunk_by(|a, b| b - a <= 1);
        Self(runs.flat_map(|run| [run[0], run[run.len() - 1] + 1]).collect())
    }
}

impl StateSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its state, if it has just one.
    pub fn single(&self) -> Option<usize> {
        matches!(self.0[..], [start, end] if end == start + 1).then(|| self.0[0])
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.chunks(2).flat_map(|run| run[0]..run[1])
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        (self - other).is_empty()
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        (self & other).is_empty()
    }

    fn contains(&self, state: usize) -> bool {
        self.0.partition_point(|&edge| edge <= state) % 2 == 1
    }

    /// Its states that are in `other`, or those that are not.
    fn filtered(&self, other: &Self, is_in_other: bool) -> Self {
        let mut edges = [&self.0[..], &other.0].concat();
        edges.sort_unstable();
        let mut is_in_run = false;
        edges.retain(|&edge| {
            let is_kept = self.contains(edge) && other.contains(edge) == is_in_other;
            std::mem::replace(&mut is_in_run, is_kept) != is_kept
        });
        Self(edges)
    }
}

impl BitAnd for &StateSet {
    type Output = StateSet;

    fn bitand(self, other: Self) -> StateSet {
        self.filtered(other, true)
    }
}

impl Sub for &StateSet {
    type Output = StateSet;

    fn sub(self, other: Self) -> StateSet {
        self.filtered(other, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_of_five_states_behave_as_their_bits() {
        let set = |bits: u32| (0..5).filter(|state| bits >> state & 1 == 1).collect::<StateSet>();
        for (a, b) in (0..32).flat_map(|a| (0..32).map(move |b| (a, b))) {
            assert_eq!([&set(a) & &set(b), &set(a) - &set(b)], [set(a & b), set(a & !b)]);
            assert_eq!(set(a).iter().map(|state| 1 << state).sum::<u32>(), a);
            assert_eq!(set(a).single(), a.is_power_of_two().then(|| a.ilog2() as usize));
        }
    }
}
