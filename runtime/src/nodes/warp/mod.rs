//! Bends a clip's root motion during its warp events: to leave in a direction, or to end on a target.
//!
//! Each update plans again from where the character really is, and makes that update's share of what is
//! left. So the end is exact at any frame rate, through a blend, and for a target that moves.

mod course;

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::course::{Correction, Course};
use super::gate::{Gate, Level};
use super::{Node, push_cell};
use crate::ik::rotation_of;
use crate::instance::reload::Previous;
use crate::plain::plain;
use crate::program::layout::Layout;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Step, View};
use crate::{Id, RootMotion, Target};

/// Travel shorter than this, in metres, has no direction.
const STANDING: f32 = 0.01;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WarpDef {
    pub gate: Gate,
    /// The ranged events during which the motion may change.
    pub event: Id,
    pub aim: WarpAim,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum WarpAim {
    /// Leave so many degrees to the left of the facing at the node's start, or of the way to a target.
    Direction {
        degrees: ValueIx,
        target: Option<ValueIx>,
    },
    Landing(Landing),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Landing {
    pub target: ValueIx,
    pub facing: Facing,
    pub match_height: bool,
    /// Be on the target when the last warp event ends, and not when the clip does.
    pub at_event_end: bool,
    pub max_shift: f32,
    /// In radians.
    pub max_turn: f32,
}

/// Which way a target warp leaves the character facing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    AsTarget,
    AlongTheWay,
    AsClip,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WarpCell {
    level: Level,
    /// Where the character is, from where it stood at the node's start.
    travelled: RootMotion,
    /// The node has advanced before, so the last update's motion is part of `travelled`.
    under_way: bool,
    /// What has been added so far, and what is still to come. Both are in the frame of the node's start.
    made: Correction,
    planned: Correction,
}

plain!(WarpCell { level, travelled, under_way, made, planned });
plain!(Correction { yaw, shift });

impl WarpCell {
    fn to_start(self, correction: Correction) -> Correction {
        Correction { shift: self.travelled.rotation() * correction.shift, ..correction }
    }
}

/// The shorter way round. A half turn keeps its side.
fn shorter(yaw: f32) -> f32 {
    if yaw.abs() <= PI + 1e-4 { yaw } else { yaw - TAU * (yaw / TAU).round() }
}

fn bearing(to: Vec3) -> Option<f32> {
    (libm::hypotf(to.x, to.z) > STANDING).then(|| libm::atan2f(to.x, to.z))
}

/// Where a target is from the character. One relative to the character stays where it was at the node's
/// start. One on a joint would run ahead for ever, and counts as unset.
fn locate(run: &mut Run<'_>, target: ValueIx, cell: WarpCell) -> Option<RootMotion> {
    let placed = |at, turn: glam::Quat| RootMotion::new(at, bearing(turn * Vec3::Z).unwrap_or(0.0));
    match run.target(target) {
        Target::World(at, turn) => {
            let inward = run.character.world.inverse();
            Some(placed(inward.transform_point3(at), rotation_of(inward) * turn))
        }
        Target::Character(at, turn) => Some(cell.travelled.until(placed(at, turn))),
        _ => None,
    }
}

impl Landing {
    fn plan(&self, course: &Course<'_>, target: RootMotion, cell: WarpCell, weight: f32) -> Correction {
        let end = if self.at_event_end { course.settled } else { course.length() };
        let plain = course.plain(course.now, end);
        let facing = match self.facing {
            Facing::AsTarget => Some(target.yaw),
            Facing::AlongTheWay => {
                bearing(cell.travelled.then(target).translation).map(|way| way - cell.travelled.yaw)
            }
            Facing::AsClip => None,
        };
        let yaw = facing.map_or(0.0, |facing| {
            let whole = cell.made.yaw + shorter(facing - plain.yaw);
            whole.min(self.max_turn).max(-self.max_turn) * weight - cell.made.yaw
        });
        let miss = target.translation - course.until(end, Correction { yaw, shift: Vec3::ZERO }).translation;
        let made = cell.travelled.rotation().conjugate() * cell.made.shift;
        let whole = made + if self.match_height { miss } else { miss.with_y(0.0) };
        Correction { yaw, shift: whole.clamp_length_max(self.max_shift) * weight - made }
    }
}

impl WarpDef {
    /// The correction still to be made, unless the target is unset.
    fn plan(&self, run: &mut Run<'_>, course: &Course<'_>, cell: WarpCell) -> Option<Correction> {
        let weight = run.weight(self.gate.weight);
        let Correction { yaw, shift } = match &self.aim {
            WarpAim::Landing(landing) => {
                landing.plan(course, locate(run, landing.target, cell)?, cell, weight)
            }
            WarpAim::Direction { degrees, target } => {
                let ahead = match *target {
                    Some(target) => bearing(locate(run, target, cell)?.translation)?,
                    None => -cell.travelled.yaw,
                };
                let after = course.plain(course.settled, course.length());
                let leaves = course.plain(course.now, course.settled).yaw
                    + bearing(after.translation).unwrap_or(after.yaw);
                let whole = cell.made.yaw + shorter(ahead + run.float(*degrees).to_radians() - leaves);
                Correction { yaw: whole * weight - cell.made.yaw, shift: Vec3::ZERO }
            }
        };
        let level = cell.level.get();
        (yaw.is_finite() && shift.is_finite())
            .then_some(Correction { yaw: yaw * level, shift: shift * level })
    }

    /// The root's way from here to the clip's end, for the editor: as warped, and as the clip has it.
    pub(crate) fn paths(&self, view: View<'_>, here: Here, moved: RootMotion) -> Option<[Vec<Vec3>; 2]> {
        const POINTS: usize = 32;
        let (cell, head) = (view.character.cells.warps[here.cell], view.playhead(self.gate.input)?);
        let course = Course::new(head.playback(view.graph)?, self.event, head.time);
        let shift = cell.travelled.then(moved).rotation().conjugate() * cell.planned.shift;
        let time = |point: usize| course.now + (course.length() - course.now) * point as f64 / POINTS as f64;
        let path = |correction| {
            (0..=POINTS).map(|point| course.until(time(point), correction).translation).collect()
        };
        Some([Correction { shift, ..cell.planned }, Correction::default()].map(path))
    }
}

impl Node for WarpDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && match &self.aim {
                WarpAim::Direction { degrees, target } => limits.value(*degrees) && limits.value(*target),
                WarpAim::Landing(landing) => limits.value(landing.target) && landing.max_shift >= 0.0,
            }
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.warps, WarpCell::default())
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.warps[here.cell] = WarpCell::default();
        run.start(self.gate.input);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let mut cell = run.character.cells.warps[here.cell];
        if std::mem::replace(&mut cell.under_way, true) {
            cell.travelled = cell.travelled.then(run.frame.motion);
        }
        let before = run.view().playhead(self.gate.input);
        let (mut moved, level) = self.gate.advance(run, cell.level, step);
        (cell.level, cell.planned) = (level, Correction::default());

        if let (Some(before), Some(after), Some(Share { of: motion, .. })) =
            (before, run.view().playhead(self.gate.input), &mut moved)
            && before.run == after.run
            && let Some(playback) = before.playback(run.graph)
            && let course = Course::new(playback, self.event, before.time)
            && course.can_bend()
            && let Some(plan) = self.plan(run, &course, cell)
        {
            let time = if after.time < before.time { course.length() } else { after.time };
            // The input may be more than its leading clip, so only the difference is added.
            let (bent, plain) = (course.until(time, plan), course.plain(course.now, time));
            motion.translation += bent.translation - plain.translation;
            motion.yaw += bent.yaw - plain.yaw;

            let (plan, share) = (cell.to_start(plan), course.share(time));
            cell.made.yaw += plan.yaw * share * step.weight;
            cell.made.shift += plan.shift * share * step.weight;
            cell.planned = Correction { yaw: plan.yaw * (1.0 - share), shift: plan.shift * (1.0 - share) };
        }
        run.character.cells.warps[here.cell] = cell;
        moved
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let old = previous.view;
        run.character.cells.warps[here.cell] = old.character.cells.warps[old.graph.here(was).1.cell];
    }
}
