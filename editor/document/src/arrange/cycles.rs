//! Chains of states that leave a machine's entry state and return to it, such as start, loop and stop.

use foldhash::HashSet;
use glam::Vec2;

/// The numbers of states that a chain can have.
const LENGTHS: std::ops::RangeInclusive<usize> = 2..=8;

/// The chains that touch the rest of the machine only at `entry`, each in the order in which it plays.
pub(super) fn find(onward: &[Vec<usize>], entry: usize) -> Vec<Vec<usize>> {
    let mut neighbours = onward.to_vec();
    for (from, targets) in onward.iter().enumerate() {
        targets.iter().for_each(|&to| neighbours[to].push(from));
    }
    let firsts: HashSet<usize> = onward[entry].iter().copied().collect();
    let (mut seen, mut cycles) = (HashSet::from_iter([entry]), Vec::new());
    for state in 0..onward.len() {
        let (mut branch, mut waiting) = (Vec::new(), vec![state]);
        while let Some(state) = waiting.pop() {
            if seen.insert(state) {
                branch.push(state);
                waiting.extend(&neighbours[state]);
            }
        }
        if LENGTHS.contains(&branch.len()) {
            let mut starts = branch.iter().filter(|state| firsts.contains(state));
            cycles.extend(starts.find_map(|&first| complete(onward, entry, vec![first], branch.len())));
        }
    }
    cycles
}

/// Extends a chain to `length` states, of which the last leads to `entry`.
fn complete(onward: &[Vec<usize>], entry: usize, chain: Vec<usize>, length: usize) -> Option<Vec<usize>> {
    let targets = &onward[*chain.last()?];
    if chain.len() == length {
        return targets.contains(&entry).then_some(chain);
    }
    let mut unvisited = targets.iter().filter(|&&next| next != entry && !chain.contains(&next));
    unvisited.find_map(|&next| complete(onward, entry, [&chain[..], &[next]].concat(), length))
}

/// The column and the row of a chain's state. The chain goes out along row 0 and comes back along row 1, so both its
/// ends face the entry state and no arrow has to pass another chain.
pub(super) fn cell(index: usize, length: usize) -> Vec2 {
    let from_end = length - 1 - index;
    let row = match index.cmp(&from_end) {
        std::cmp::Ordering::Less => 0.0,
        std::cmp::Ordering::Equal => 0.5,
        std::cmp::Ordering::Greater => 1.0,
    };
    Vec2::new(index.min(from_end) as f32, row)
}
