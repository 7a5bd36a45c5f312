//! Which pair of limbs a body stands on, which are its arms, and which way it faces.

use glam::Vec3;

use super::pairs::{self, Pair};
use super::tree::Tree;
use crate::{Axes, Axis, LimbPart, Side};

/// A body's limbs, each with the left first.
pub(super) struct Stance {
    pub legs: Pair,
    pub arms: Option<Pair>,
    pub up: Vec3,
    /// The height of its lowest point.
    pub floor: f32,
    /// How well the legs fit, to compare one pose with another.
    pub merit: f32,
}

impl Stance {
    pub fn of(tree: &Tree) -> Option<Self> {
        let mut pairs = pairs::find(tree);
        let floors =
            Axis::ALL.map(|up| tree.points().map(|it| it.dot(up.vector())).fold(f32::INFINITY, f32::min));
        let merits: Vec<f32> = pairs.iter().map(|pair| leg_merit(tree, pair, floors)).collect();
        let chosen = nearest_to_the_top(tree, &pairs, &merits)?;
        let legs = pairs.swap_remove(chosen);
        let up = up_axis(&legs);
        let mut stance =
            Self { legs, arms: None, up: up.vector(), floor: floors[up as usize], merit: merits[chosen] };
        let merits: Vec<f32> = pairs.iter().map(|pair| stance.arm_merit(tree, pair)).collect();
        stance.arms = nearest_to_the_top(tree, &pairs, &merits).map(|chosen| pairs.swap_remove(chosen));
        stance.put_left_first(tree, up);
        Some(stance)
    }

    /// Across the body, from the second of the legs to the first.
    pub fn left(&self) -> Vec3 {
        let [left, right] = self.legs.at(0);
        (left - right).reject_from_normalized(self.up).normalize_or_zero()
    }

    pub fn height(&self, point: Vec3) -> f32 {
        point.dot(self.up) - self.floor
    }

    fn arm_merit(&self, tree: &Tree, pair: &Pair) -> f32 {
        let (crotch, leg) = (self.legs.middle(0), self.legs.length());
        let [one, other] = pair.at(0);
        let is_apart = |side: usize| {
            let (top, thigh) = (pair.path[0][side], self.legs.path[self.legs.marks[0]][side]);
            self.legs.path[0].iter().all(|&leg| !tree.is_within(top, leg)) && !tree.is_within(thigh, top)
        };
        let fits = (0..2).all(is_apart)
            && (one - other).normalize_or_zero().dot(self.left()).abs() > 0.7
            && (pair.middle(0) - crotch).dot(self.left()).abs() < 0.5 * one.distance(other)
            && pair.middle(0).distance(crotch) > 0.3 * leg
            && self.height(pair.middle(0)) > 0.6 * self.height(crotch)
            && pair.length() > 0.2 * leg;
        // Beyond an arm's usual length, being longer only favours hair and capes.
        if fits { pair.merit * (0.7 * leg / pair.length()).min(1.0) } else { 0.0 }
    }

    /// From the thighs to the shoulders, if that is nearer to level than to upright and the arms reach the ground.
    pub fn level_back(&self) -> Option<Vec3> {
        let arms = self.arms.as_ref()?;
        let back = (arms.middle(0) - self.legs.middle(0)).normalize_or_zero();
        (back.dot(self.up) < 0.7 && lowest(arms, self.up) - self.floor < 0.2 * arms.length()).then_some(back)
    }

    /// Each sign of which way the body faces gets a vote.
    fn put_left_first(&mut self, tree: &Tree, up: Axis) {
        let forward = self.left().cross(self.up);
        let (legs, leg) = (&self.legs, self.legs.length());
        let ahead =
            |from: [Vec3; 2], to: [Vec3; 2]| (to[0] + to[1] - from[0] - from[1]).dot(forward) / 2.0 / leg;
        let has_toes = legs.marks[2] + 1 < legs.path.len()
            || legs.joints(2).is_some_and(|it| tree.tips[it[0]].is_some());
        let toes = if has_toes { ahead(legs.at(2), legs.points[legs.points.len() - 1]) } else { 0.0 };
        let knees = (ahead(legs.at(0), legs.at(1)) + ahead(legs.at(2), legs.at(1))) / 2.0;
        let named = |side: usize| legs.path.iter().find_map(|joints| tree.names[joints[side]].side);
        let names = match (named(0), named(1)) {
            (Some(Side::Left), Some(Side::Right)) => 1.0,
            (Some(Side::Right), Some(Side::Left)) => -1.0,
            _ => 0.0,
        };
        let usual = Axes::new(up, Axis::Z).forward().vector().dot(forward);
        let mut vote =
            3.0 * (toes / 0.15).clamp(-1.0, 1.0) + 2.0 * names + (knees / 0.1).clamp(-0.5, 0.5) + 0.2 * usual;

        if let Some((back, arms)) = self.level_back().zip(self.arms.as_mut()) {
            // A hierarchy starts at the hind legs, if it tells the two pairs apart at all.
            if depth(tree, arms) > depth(tree, &self.legs) {
                vote += 2.0 * back.dot(forward);
            }
            if back.dot(forward) * vote < 0.0 {
                std::mem::swap(arms, &mut self.legs);
            }
        } else if let Some(arms) = &self.arms {
            // A body that leans far, as a bird's does, leans forwards.
            let lean = (arms.middle(0) - self.legs.middle(0)).normalize_or_zero().dot(forward);
            vote += if lean.abs() > 0.5 { 2.0 * lean } else { 0.0 };
        }
        let left = self.up.cross(forward) * vote.signum();
        for pair in self.arms.iter_mut().chain([&mut self.legs]) {
            if (pair.at(0)[0] - pair.at(0)[1]).dot(left) < 0.0 {
                pair.swap_sides();
            }
        }
    }
}

fn up_axis(legs: &Pair) -> Axis {
    Axis::nearest(legs.middle(0) - legs.middle(2))
}

fn lowest(pair: &Pair, up: Vec3) -> f32 {
    pair.points.iter().flatten().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min)
}

/// Legs hang side by side, and reach the lowest point of the body.
fn leg_merit(tree: &Tree, pair: &Pair, floors: [f32; 6]) -> f32 {
    let axis = up_axis(pair);
    let up = axis.vector();
    let drop = (pair.middle(0) - pair.middle(2)).dot(up) / pair.length();
    let clearance = ((lowest(pair, up) - floors[axis as usize]) / pair.length()).max(0.0);
    let tilt = (pair.at(0)[0] - pair.at(0)[1]).normalize_or_zero().dot(up).abs();
    if !(drop > 0.6 && clearance < 0.35 && tilt < 0.5) {
        return 0.0;
    }
    let named = if pair.named(tree, LimbPart::LEG) > 0 { 2.0 } else { 1.0 };
    pair.merit * drop * (1.0 - 2.0 * clearance) * named * if axis == Axis::Y { 2.0 } else { 1.0 }
}

fn depth(tree: &Tree, pair: &Pair) -> usize {
    tree.line(pair.path[0][0]).count()
}

/// Of the pairs that come near the best, the one highest in the hierarchy. Long hair hangs from further down it.
fn nearest_to_the_top(tree: &Tree, pairs: &[Pair], merits: &[f32]) -> Option<usize> {
    let best = merits.iter().copied().fold(0.0, f32::max);
    let good = (0..pairs.len()).filter(|&index| merits[index] > 0.4 * best);
    good.min_by(|&a, &b| {
        depth(tree, &pairs[a]).cmp(&depth(tree, &pairs[b])).then(merits[b].total_cmp(&merits[a]))
    })
}
