//! Keeping together the hands that meet in the file, as in a clap or on a two-handed weapon.

use glam::Vec3;

use super::reach::{Reach, Span, fade};
use super::rules::Correction;
use crate::Limb;
use crate::anatomy::posture::Placed;

/// The distances between the file's wrists, in arm lengths, up to which they meet and from which they are apart.
const MEETING: [f32; 2] = [0.35, 0.65];

pub(super) struct Hands {
    pub ours: [Reach; 2],
    pub theirs: [Limb; 2],
}

/// The arms in one frame.
pub(super) struct Arms {
    spans: [Span; 2],
    /// From the file's right wrist to its left, in arm lengths.
    gap: Vec3,
}

impl Hands {
    pub fn measure(&self, ours: &Placed, theirs: &Placed) -> Arms {
        let [left, right] = self.theirs.map(|arm| theirs.point(arm.points[2]));
        let gap = (left - right) / theirs.length(&self.theirs[0]);
        Arms { spans: self.ours.each_ref().map(|arm| arm.span(ours)), gap }
    }

    /// Hands that only pass near each other, as in a walk, are left alone.
    pub fn correct(&self, frames: &[Arms], corrections: &mut [Correction]) {
        let weights: Vec<f32> = frames.iter().map(|arms| fade(arms.gap.length(), MEETING)).collect();
        let mut first = 0;
        for approach in weights.split(|&weight| weight == 0.0) {
            if approach.contains(&1.0) {
                for (frame, &weight) in (first..).zip(approach) {
                    self.bring_together(&frames[frame], weight, &mut corrections[frame]);
                }
            }
            first += approach.len() + 1;
        }
    }

    fn bring_together(&self, Arms { spans, gap }: &Arms, weight: f32, correction: &mut Correction) {
        let offsets = [0.5, -0.5].map(|half| *gap * half * spans[0].length());
        let mut middle = spans[0].points[2].midpoint(spans[1].points[2]);
        // With wide shoulders, the hands meet nearer to the body.
        for (span, offset) in spans.iter().zip(offsets).cycle().take(16) {
            middle =
                span.points[0] + (middle + offset - span.points[0]).clamp_length_max(span.reach()) - offset;
        }
        for ((arm, span), offset) in self.ours.iter().zip(spans).zip(offsets) {
            arm.bend(span, (middle + offset - span.points[2]) * weight, correction);
        }
    }
}
