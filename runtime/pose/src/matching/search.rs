//! Finding the frame that costs least.
//!
//! A box costs what its nearest point does, added up in the order in which a frame's cost is. Rounding never makes a
//! smaller term larger, so no box costs more than a frame in it, and the result is exactly that of a plain scan.

use super::features::{DIMENSIONS, Feature, Features, PerFeature};
use super::index::{BITS, Branch, FeatureIndex, LARGEST_CODE, Packed, Tree, WORDS, scales};
use crate::Backend;
use crate::block::LANES;
use crate::simd::{Kernel, Lanes};

/// Each level leaves at most seven boxes waiting, and ten levels hold any number of frames.
const MOST_WAITING: usize = 7 * 10 + 1;
/// Most boxes and frames are ruled out by the path and the facings, which take this many words.
const FIRST_WORDS: usize = 4;
/// No wish counts as more than this many steps away, so that no cost overflows.
const FURTHEST: f32 = 1e5;
const LARGEST_SCALE: f32 = 1e6;

/// What is wanted, and how much each feature counts.
#[derive(Clone, Debug)]
pub struct Query {
    /// In steps. Both are shifted as the code is in its word, which rounds nothing and saves the search a shift.
    wanted: [f32; DIMENSIONS],
    scales: [f32; DIMENSIONS],
}

/// A frame, with what it costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Its place in the takes.
    pub frame: u32,
    /// Over all numbers, the weight times the square of the difference in deviations.
    pub cost: f32,
}

fn shift(dimension: usize) -> f32 {
    (1 << (BITS * (dimension % 3))) as f32
}

impl FeatureIndex {
    /// Prepares a search.
    pub fn query(&self, wanted: &Features, weights: PerFeature) -> Query {
        let (wanted, scales) = (wanted.to_array(), scales(&self.steps, &self.spreads, weights));
        let in_steps = |at: usize| match (wanted[at] - self.lowest[at]) / self.steps[at] {
            steps if steps.is_nan() => 0.0,
            steps => steps.clamp(-FURTHEST, FURTHEST),
        };
        Query {
            wanted: std::array::from_fn(|at| in_steps(at) * shift(at)),
            scales: std::array::from_fn(|at| scales[at].min(LARGEST_SCALE) / shift(at)),
        }
    }

    fn word_costs(&self, query: &Query, frame: u32) -> [f32; WORDS] {
        let codes = self.codes(frame);
        let term = |at: usize| {
            let difference = (f32::from(codes[at]) * shift(at) - query.wanted[at]) * query.scales[at];
            difference * difference
        };
        std::array::from_fn(|word| term(3 * word) + term(3 * word + 1) + term(3 * word + 2))
    }

    /// What a frame costs.
    pub fn cost(&self, query: &Query, frame: u32) -> f32 {
        self.word_costs(query, frame).into_iter().fold(0.0, |sum, cost| sum + cost)
    }

    /// The same by feature.
    pub fn costs(&self, query: &Query, frame: u32) -> PerFeature {
        let words = self.word_costs(query, frame);
        Feature::ALL.map(|feature| feature.dimensions().step_by(3).map(|at| words[at / 3]).sum())
    }

    /// The frame of a group that costs least, among those that cost less than `limit` and are `allowed`. Of two
    /// that cost the same, it is the earlier.
    ///
    /// # Panics
    /// If there is no such group.
    pub fn nearest(
        &self,
        backend: Backend,
        query: &Query,
        group: usize,
        limit: f32,
        allowed: &dyn Fn(u32) -> bool,
    ) -> Option<Match> {
        let mut best = None;
        backend.run(Search { tree: &self.trees[group], query, limit, allowed, best: &mut best });
        best
    }
}

struct Search<'a> {
    tree: &'a Tree,
    query: &'a Query,
    /// Whatever costs this much is ruled out.
    limit: f32,
    allowed: &'a dyn Fn(u32) -> bool,
    best: &'a mut Option<Match>,
}

/// A leaf at level 0, and otherwise a branch.
#[derive(Clone, Copy, Default)]
struct Waiting {
    cost: f32,
    level: u32,
    index: u32,
}

/// Eight frames or boxes.
trait Points {
    /// The number of each that is nearest to the wanted one.
    fn nearest<L: Lanes>(&self, dimension: usize, wanted: L) -> L;
}

impl Points for Packed {
    #[inline(always)]
    fn nearest<L: Lanes>(&self, dimension: usize, _wanted: L) -> L {
        let mask = LARGEST_CODE << (BITS * (dimension % 3));
        L::load(&self.0[dimension / 3].0, 0).field(&[mask; LANES], 0)
    }
}

impl Points for Branch {
    #[inline(always)]
    fn nearest<L: Lanes>(&self, dimension: usize, wanted: L) -> L {
        let (low, high) = (self[0].nearest(dimension, wanted), self[1].nearest(dimension, wanted));
        let raised = wanted.if_below(low, low, wanted);
        high.if_below(raised, high, raised)
    }
}

impl Search<'_> {
    #[inline(always)]
    fn term<L: Lanes>(&self, points: &impl Points, dimension: usize) -> L {
        let wanted = L::splat(self.query.wanted[dimension]);
        let difference =
            (points.nearest(dimension, wanted) - wanted) * L::splat(self.query.scales[dimension]);
        difference * difference
    }

    #[inline(always)]
    fn word<L: Lanes>(&self, points: &impl Points, word: usize) -> L {
        self.term::<L>(points, 3 * word) + self.term(points, 3 * word + 1) + self.term(points, 3 * word + 2)
    }

    /// Fills in the costs of the first `count` points. Returns a bit for each that is under the limit.
    #[inline(always)]
    fn measure<L: Lanes>(&self, points: &impl Points, count: usize, costs: &mut [f32; LANES]) -> u32 {
        let (limit, used) = (L::splat(self.limit), (1 << count.min(LANES)) - 1);
        let mut sum = L::splat(0.0);
        for word in 0..FIRST_WORDS {
            sum = sum + self.word(points, word);
        }
        if sum.below(limit) & used == 0 {
            return 0;
        }
        for word in FIRST_WORDS..WORDS {
            sum = sum + self.word(points, word);
        }
        sum.store(costs, 0);
        sum.below(limit) & used
    }

    #[inline(always)]
    fn offer(&mut self, found: Match) {
        let is_better = self.best.is_none_or(|best| (found.cost, found.frame) < (best.cost, best.frame));
        if is_better && (self.allowed)(found.frame) {
            *self.best = Some(found);
            self.limit = self.limit.min(found.cost.next_up());
        }
    }
}

/// Removes the lowest bit, and returns its place.
#[inline(always)]
fn next_lane(lanes: &mut u32) -> Option<usize> {
    let lane = (*lanes != 0).then_some(lanes.trailing_zeros() as usize % LANES);
    *lanes &= lanes.wrapping_sub(1);
    lane
}

impl Kernel for Search<'_> {
    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let Tree { frames, leaves, levels } = self.tree;
        let (mut stack, mut costs) = ([Waiting::default(); MOST_WAITING], [0.0; LANES]);
        stack[0].level = levels.len() as u32;
        let mut height = usize::from(!frames.is_empty());
        while height > 0 {
            height -= 1;
            let Waiting { cost, level, index } = stack[height];
            if cost >= self.limit {
                continue;
            }
            let (index, first) = (index as usize, index as usize * LANES);
            let Some(below) = (level as usize).checked_sub(1) else {
                let mut lanes = self.measure::<L::Whole>(&leaves[index], frames.len() - first, &mut costs);
                while let Some(lane) = next_lane(&mut lanes) {
                    self.offer(Match { frame: frames[first + lane], cost: costs[lane] });
                }
                continue;
            };
            let count = if below == 0 { leaves.len() } else { levels[below - 1].len() };
            let mut lanes = self.measure::<L::Whole>(&levels[below][index], count - first, &mut costs);
            // The nearest box goes on top, since what it finds rules out most of the others.
            let bottom = height;
            while let Some(lane) = next_lane(&mut lanes) {
                let mut place = height;
                while place > bottom && stack[place - 1].cost < costs[lane] {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] =
                    Waiting { cost: costs[lane], level: below as u32, index: (first + lane) as u32 };
                height += 1;
            }
        }
    }
}
