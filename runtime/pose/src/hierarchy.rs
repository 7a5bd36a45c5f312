//! Tables that say at once which joints lie under which.

use std::collections::HashMap;
use std::ops::Range;

/// For each joint, the place after its last descendant. Where other joints lie between them, it is after their
/// descendants too.
pub(crate) fn subtree_ends(parents: &[u16]) -> Vec<u16> {
    let mut ends: Vec<u16> = (1..=parents.len() as u16).collect();
    for joint in (0..parents.len()).rev() {
        let mut inside = joint + 1;
        while inside < ends[joint].into() {
            ends[joint] = ends[joint].max(ends[inside]);
            inside = ends[inside].into();
        }
        let end = ends[joint];
        if let Some(parents_end) = ends.get_mut(usize::from(parents[joint])) {
            *parents_end = end.max(*parents_end);
        }
    }
    ends
}

/// Each joint that has a parent, with that, a level at a time. The joints of one level do not wait for each other's matrices.
pub(crate) fn by_depth(parents: &[u16]) -> Vec<[u16; 2]> {
    let mut levels: Vec<Vec<[u16; 2]>> = Vec::new();
    let mut depths: Vec<usize> = Vec::with_capacity(parents.len());
    for (joint, &parent) in (0..).zip(parents) {
        let depth = depths.get(usize::from(parent)).map_or(0, |depth| depth + 1);
        depths.push(depth);
        levels.resize(levels.len().max(depth + 1), Vec::new());
        levels[depth].push([joint, parent]);
    }
    levels.into_iter().skip(1).flatten().collect()
}

/// The tree of holders, numbered depth first, so that a joint's range has the numbers of all that it holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Holding {
    places: Vec<Range<u16>>,
}

impl Holding {
    pub fn new(holders: Vec<Option<usize>>) -> Self {
        let mut held = vec![Vec::new(); holders.len()];
        let mut waiting = Vec::new();
        for (joint, holder) in holders.iter().enumerate() {
            holder.map_or(&mut waiting, |holder| &mut held[holder]).push(joint);
        }
        let (mut places, mut order) = (vec![0..0; holders.len()], Vec::new());
        while let Some(joint) = waiting.pop() {
            places[joint] = order.len() as u16..order.len() as u16 + 1;
            order.push(joint);
            waiting.append(&mut held[joint]);
        }
        for &joint in order.iter().rev() {
            if let Some(holder) = holders[joint] {
                places[holder].end = places[holder].end.max(places[joint].end);
            }
        }
        Self { places }
    }

    /// Every joint holds itself.
    #[inline]
    pub fn holds(&self, holder: usize, joint: usize) -> bool {
        self.places[holder].contains(&self.places[joint].start)
    }
}

/// The joints that have one parent and one carrier.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Carried {
    /// In order, and none is empty.
    pub runs: Vec<Range<usize>>,
    pub parent: Option<usize>,
    pub carrier: usize,
}

impl Carried {
    pub fn first(&self) -> u16 {
        self.runs[0].start as u16
    }
}

/// `carriers` has each joint with its carrier, in order. The groups come in the order of their first joints.
pub(crate) fn carried_groups(carriers: &[[u16; 2]], parent: impl Fn(usize) -> Option<usize>) -> Vec<Carried> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for [joint, carrier] in carriers.iter().map(|pair| pair.map(usize::from)) {
        let parent = parent(joint);
        let place = *places.entry((parent, carrier)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Carried { runs: Vec::new(), parent, carrier });
        }
        let runs = &mut groups[place].runs;
        match runs.last_mut().filter(|run| run.end == joint) {
            Some(run) => run.end += 1,
            None => runs.push(joint..joint + 1),
        }
    }
    groups
}
