//! Joints that jump.

use std::collections::VecDeque;

use limber_import::BodyMap;
use limber_runtime::parts::TaskKind;

use super::frame::Frame;
use super::solo::Solo;
use crate::Gauges;
use crate::chart::Chart;

/// A smaller jump in a frame is not noticed, as a share of the skeleton's size.
const NOTICED: f32 = 0.02;
/// A graph may jolt a point so many times as hard as one of its clips does, since their jolts can add up.
const CLIP_MARGIN: f32 = 1.5;
/// A transition of fewer seconds than this is taken for a cut.
pub(super) const CUT: f32 = 0.07;

pub(super) struct Pop {
    pub point: usize,
    pub joint: usize,
    /// In metres.
    pub distance: f32,
    /// How many frames it takes.
    pub frames: usize,
}

/// The greatest jump that has ended one frame ago, and that neither the game nor a clip accounts for.
pub(super) fn find(
    chart: &Chart<'_>,
    body: &BodyMap,
    gauges: &Gauges,
    frames: &VecDeque<Frame>,
    solo: &mut Solo,
) -> Option<Pop> {
    let noticed = NOTICED * gauges.size();
    // Each with how far it exceeds what is noticed in a point that moves so fast.
    let mut pops: Vec<(Pop, f32)> = Vec::new();
    let points = gauges.joints_of_points().enumerate();
    for (point, joint) in
        points.filter(|&(point, joint)| body.shows[joint] && gauges.may_jump(point, noticed))
    {
        for frames in [1, 2] {
            let Some(jump) = gauges.jump(point, frames) else { continue };
            let excess = jump.distance - jump.usual - noticed * frames as f32;
            pops.extend(
                (excess > 0.0).then_some((Pop { point, joint, distance: jump.distance, frames }, excess)),
            );
        }
    }
    if pops.is_empty() || is_excused(chart, frames) {
        return None;
    }
    for (later, earlier) in frames.iter().zip(frames.iter().skip(1)).take(3) {
        for sample in &later.samples {
            let advance = earlier.steady_advance_of(sample).unwrap_or(later.dt);
            solo.play_around(sample, advance, |gauges| {
                // No jump is greater than the most that a point's step changes from one frame to the next.
                pops.retain(|(pop, excess)| {
                    *excess > CLIP_MARGIN * gauges.acceleration(pop.point).unwrap_or(0.0)
                });
                !pops.is_empty()
            })?;
        }
    }
    pops.into_iter().map(|(pop, _)| pop).max_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl Pop {
    /// Whether a blend that is under way can move a point so far in the same time. One that is interrupted at once
    /// looks like a jump, and is none.
    pub fn is_within_a_blend(&self, frames: &VecDeque<Frame>, size: f32) -> bool {
        /// The top speed of a smooth blend, against an even one's.
        const EASED: f32 = 1.5;
        let lengths =
            frames.iter().flat_map(|frame| frame.activity.transitions.values().map(|blend| blend.length));
        let shortest = lengths.fold(f32::INFINITY, f32::min);
        self.distance < EASED * size * self.frames as f32 * frames[0].dt / shortest
    }
}

/// The rest pose is a finding of its own. A leap of an input is the game's doing, unless it has started a cut.
fn is_excused(chart: &Chart<'_>, frames: &VecDeque<Frame>) -> bool {
    frames.iter().any(|frame| {
        let cuts = || frame.started.iter().filter(|(_, length)| *length < CUT);
        let has_cut = |&parameter: &usize| cuts().any(|&(way, _)| chart.reads(way, parameter));
        frame.has(&TaskKind::Rest) || frame.inputs.have_swapped || !frame.inputs.leaps.iter().all(has_cut)
    })
}
