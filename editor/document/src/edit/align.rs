//! Lining things up on a canvas.

use super::Transaction;
use crate::arrange::{self, Frame};
use crate::{Scope, Spot};

/// How to line things up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Left edges on the leftmost.
    Left,
    /// Centres on the upright line midway between the outermost edges.
    Centre,
    /// Right edges on the rightmost.
    Right,
    /// Top edges on the highest.
    Top,
    /// Centres on the level line midway between the outermost edges.
    Middle,
    /// Bottom edges on the lowest.
    Bottom,
    /// Equal gaps from left to right.
    DistributeAcross,
    /// Equal gaps from top to bottom.
    DistributeDown,
}

/// The gap that distributing leaves where there is no room between the outermost two.
const LEAST_GAP: f32 = 16.0;

impl Transaction<'_> {
    /// Lines up those of `spots` that lie on the canvas, within the box around them. Distributing keeps
    /// their order, and grows the box only if they would overlap in it.
    pub fn align(&mut self, scope: &Scope, spots: &[Spot], how: Alignment) {
        use Alignment::*;
        let frames = arrange::frames(self, scope);
        let mut chosen: Vec<(Spot, Frame)> =
            frames.into_iter().filter(|(spot, _)| spots.contains(spot)).collect();
        if chosen.len() < 2 {
            return;
        }
        self.settle(scope);
        let axis = usize::from(matches!(how, Top | Middle | Bottom | DistributeDown));
        let centre = |frame: &Frame| frame.min[axis] + frame.size[axis] / 2.0;
        chosen.sort_by(|a, b| centre(&a.1).total_cmp(&centre(&b.1)));
        let low = chosen.iter().map(|(_, frame)| frame.min[axis]).fold(f32::MAX, f32::min);
        let high = chosen.iter().map(|(_, frame)| frame.max()[axis]).fold(f32::MIN, f32::max);
        let filled: f32 = chosen.iter().map(|(_, frame)| frame.size[axis]).sum();
        let gap = (high - low - filled) / (chosen.len() - 1) as f32;
        let (gap, mut next) = (if gap < 0.0 { LEAST_GAP } else { gap }, low);
        for (spot, Frame { mut min, size }) in chosen {
            min[axis] = match how {
                Left | Top => low,
                Centre | Middle => (low + high - size[axis]) / 2.0,
                Right | Bottom => high - size[axis],
                DistributeAcross | DistributeDown => next,
            };
            next += size[axis] + gap;
            self.place(spot, min);
        }
    }
}
