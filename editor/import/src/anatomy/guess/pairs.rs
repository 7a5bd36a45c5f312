//! Finding limbs by their shape: two chains of the same lengths, each with two long bones.

use std::cell::Cell;

use glam::Vec3;

use super::tree::Tree;
use crate::LimbPart;

/// How many of a joint's children are compared with each other, and how many of two twins' children.
const SIBLINGS: usize = 16;
const COUSINS: usize = 4;
/// No limb has more joints than this on the way to its end.
const LONGEST: usize = 16;
/// A skeleton that needs more comparisons than this is a fractal, and no body.
const MOST_COMPARISONS: usize = 200_000;
/// A bone can be made of this many segments.
const MOST_SEGMENTS: usize = 4;

/// Two limbs that are each other's image. Which is the left is not known yet.
pub(super) struct Pair {
    /// The joints on the way down, without those that the next one lies on.
    pub path: Vec<[usize; 2]>,
    /// Their positions, and those of the tips if both have one.
    pub points: Vec<[Vec3; 2]>,
    /// Where in `points` the limb starts, bends and ends. Those beyond `path` have no joint.
    pub marks: [usize; 3],
    /// About the length of one of its bones, and less if its shape is unusual.
    pub merit: f32,
}

impl Pair {
    /// The joints of the upper bone, the lower bone or the end.
    pub fn joints(&self, mark: usize) -> Option<[usize; 2]> {
        self.path.get(self.marks[mark]).copied()
    }

    /// The points at which the two start, bend or end.
    pub fn at(&self, mark: usize) -> [Vec3; 2] {
        self.points[self.marks[mark]]
    }

    /// The point between those.
    pub fn middle(&self, mark: usize) -> Vec3 {
        self.at(mark)[0].midpoint(self.at(mark)[1])
    }

    pub fn length(&self) -> f32 {
        self.at(0)[0].distance(self.at(1)[0]) + self.at(1)[0].distance(self.at(2)[0])
    }

    /// How many of its joints are named as these parts.
    pub fn named(&self, tree: &Tree, parts: [LimbPart; 3]) -> usize {
        (0..3)
            .filter(|&mark| self.joints(mark).is_some_and(|it| tree.names[it[0]].part == Some(parts[mark])))
            .count()
    }

    pub fn swap_sides(&mut self) {
        self.path.iter_mut().for_each(|joints| joints.reverse());
        self.points.iter_mut().for_each(|points| points.reverse());
    }
}

/// Every pair of siblings that could be limbs.
pub(super) fn find(tree: &Tree) -> Vec<Pair> {
    let least = 0.05 * tree.tops.first().map_or(0.0, |&top| tree.reach[top]);
    let search = Search { tree, comparisons: Cell::new(0) };
    let mut pairs = Vec::new();
    for family in tree.order.iter().map(|&joint| &tree.children[joint]).chain([&tree.tops]) {
        let is_long = |&joint: &usize| tree.reach[joint] > least && tree.branch_skin[joint] > 0.0;
        let siblings: Vec<usize> = family.iter().copied().filter(is_long).take(SIBLINGS).collect();
        for (index, &one) in siblings.iter().enumerate() {
            pairs
                .extend(siblings[..index].iter().filter_map(|&other| limbs(tree, search.path([other, one]))));
        }
    }
    pairs
}

struct Search<'a> {
    tree: &'a Tree,
    comparisons: Cell<usize>,
}

impl Search<'_> {
    /// The best way down that both joints have.
    fn path(&self, tops: [usize; 2]) -> Vec<[usize; 2]> {
        let mut path = self.best(tops, LONGEST).1;
        path.reverse();
        path
    }

    /// The worth of that way, and its joints from the last.
    fn best(&self, twins: [usize; 2], depth: usize) -> (f32, Vec<[usize; 2]>) {
        let tree = self.tree;
        let mut best = (0.0, Vec::new());
        let [ones, others] =
            twins.map(|joint| &tree.children[joint][..tree.children[joint].len().min(COUSINS)]);
        for children in ones.iter().flat_map(|&one| others.iter().map(move |&other| [one, other])) {
            let [a, b] = [0, 1].map(|side| tree.distance(twins[side], children[side]));
            self.comparisons.set(self.comparisons.get() + 1);
            if depth == 0 || self.comparisons.get() > MOST_COMPARISONS {
                break;
            }
            if (a - b).abs() <= 0.2 * a.max(b) + tree.same_spot {
                let (below, path) = self.best(children, depth - 1);
                // A hand with its fingers counts for more than a sleeve or a prop that is longer.
                let forks = tree.fans_out(children[0]);
                let factor = if tree.branch_skin[children[0]] > 0.0 { 1.0 } else { 0.3 };
                let worth = (a.min(b) - (a - b).abs() + below) * factor * if forks { 1.5 } else { 1.0 }
                    + tree.same_spot;
                if worth > best.0 {
                    best = (worth, path);
                }
            }
        }
        best.1.push(twins);
        best
    }
}

/// Chooses the two bones of a path that look most like a limb's.
fn limbs(tree: &Tree, all: Vec<[usize; 2]>) -> Option<Pair> {
    let is_last_on_spot =
        |&index: &usize| all.get(index + 1).is_none_or(|next| !tree.is_on(all[index][0], next[0]));
    let path: Vec<[usize; 2]> = (0..all.len()).filter(is_last_on_spot).map(|index| all[index]).collect();
    let mut points: Vec<[Vec3; 2]> = path.iter().map(|joints| joints.map(|it| tree.position(it))).collect();
    let (last, count) = (*path.last()?, path.len());
    let is_leaf = last.iter().all(|&joint| tree.showing_children(joint).next().is_none());
    let tips = tree.tips[last[0]].zip(tree.tips[last[1]]).map(<[Vec3; 2]>::from);
    let beyond = |side: usize| Some(2.0 * points[count - 1][side] - points[count.checked_sub(2)?][side]);
    points.extend(tips.or_else(|| Some([beyond(0)?, beyond(1)?])).filter(|_| is_leaf));

    let mut pair = Pair { path, points, marks: [0; 3], merit: 0.0 };
    if let [start, tip] = pair.points[..]
        && count == 1
    {
        pair.points.insert(1, [0, 1].map(|side| start[side].midpoint(tip[side])));
        (pair.marks, pair.merit) = ([0, 1, 2], 0.25 * start[0].distance(tip[0]));
        let likeness = start[1].distance(tip[1]) / start[0].distance(tip[0]);
        return Some(pair).filter(|_| (0.6..1.6).contains(&likeness));
    }
    let mut best = ([0; 3], 0.0);
    for start in 0..count {
        for bend in (start + 1..count).take(MOST_SEGMENTS) {
            for end in (bend + 1..pair.points.len()).take(MOST_SEGMENTS) {
                pair.marks = [start, bend, end];
                let merit = merit(tree, &pair).unwrap_or(0.0);
                if merit > best.1 {
                    best = (pair.marks, merit);
                }
            }
        }
    }
    (pair.marks, pair.merit) = best;
    Some(pair).filter(|pair| pair.merit > 0.0)
}

/// The harmonic mean of the two bones' lengths, weighed by what else speaks for or against them.
fn merit(tree: &Tree, pair: &Pair) -> Option<f32> {
    let [start, bend, end] = pair.marks;
    let (upper, lower) = (bone(tree, pair, start, bend)?, bone(tree, pair, bend, end)?);
    // A collar bone can start in the middle of the body, and a limb cannot.
    let [left, right] = pair.at(0);
    if left.distance(right) < 0.06 * (upper + lower) {
        return None;
    }
    let mut merit = 2.0 * upper * lower / (upper + lower);
    if end - start > 2 {
        merit *= 0.7;
    }
    merit *= match pair.joints(2) {
        None if end - bend > 1 => return None,
        None => 0.8,
        Some(ends) if tree.fans_out(ends[0]) => 1.5,
        Some(_) => 1.0,
    };
    let named = pair.named(tree, LimbPart::ARM).max(pair.named(tree, LimbPart::LEG));
    Some(merit * (1.0 + 0.25 * named as f32))
}

/// The length from one point to a later one, if the joints between them divide a straight bone about evenly.
fn bone(tree: &Tree, pair: &Pair, from: usize, to: usize) -> Option<f32> {
    let point = |index: usize| pair.points[index][0];
    let whole = point(to) - point(from);
    let even = whole / (to - from) as f32;
    let is_segment = |index: usize| {
        let segment = point(index + 1) - point(index);
        segment.angle_between(whole) < 0.1 && segment.distance(even) < 0.3 * even.length()
    };
    let is_plain = |index: usize| tree.showing_children(pair.path[index][0]).count() <= 1;
    (to - from == 1 || ((from..to).all(is_segment) && (from + 1..to).all(is_plain))).then(|| whole.length())
}
