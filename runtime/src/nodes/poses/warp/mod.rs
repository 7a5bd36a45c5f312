//! Bends a clip's root motion during its warp events: to leave in a direction, or to end on a target.
//!
//! Each update plans again from where the character really is, and makes that update's share of what is
//! left. So the end is exact at any frame rate, through a blend, and for a target that moves.

mod course;

use glam::{Vec3, Vec3Swizzles};
use limber_format::program::{self, Facing, PoseIx, ValueIx, WarpAim, WarpDef};
use limber_format::{Id, Target};
use limber_pose::ik::rotation_of;
use limber_pose::portable;

use self::course::{Correction, Course};
use super::clip::Playhead;
use super::gate::Gate;
use crate::clip::RootMotion;
use crate::clip::yaw::{self, shorter};
use crate::graph::{Lowering, Moved, Node, Run, Share, Step, View};
use crate::state::{Flag, Slot, state};

/// Travel shorter than this, in metres, has no direction.
const STANDING: f32 = 0.01;

#[derive(Debug)]
pub(crate) struct Warp {
    gate: Gate,
    /// The ranged events during which the motion may change.
    event: Id,
    aim: Aim,
    state: Slot<WarpState>,
}

#[derive(Debug)]
enum Aim {
    Direction { degrees: ValueIx, target: Option<ValueIx> },
    Landing(Landing),
}

#[derive(Debug)]
struct Landing {
    target: ValueIx,
    facing: Facing,
    match_height: bool,
    at_event_end: bool,
    max_shift: f32,
    max_turn: f32,
}

state! {
    struct WarpState {
        /// Where the character is, and how it has turned, from where it stood at the node's start.
        position: Vec3,
        yaw: f32,
        /// The node has advanced before, so the last update's motion is part of those.
        under_way: Flag,
        /// What has been added so far, and what is still to come. Both are in the frame of the node's start.
        made: Correction,
        planned: Correction,
    }
}

impl WarpState {
    fn travelled(self) -> RootMotion {
        RootMotion::new(self.position, self.yaw)
    }

    fn to_start(self, correction: Correction) -> Correction {
        Correction { shift: portable::rotate(self.travelled().rotation(), correction.shift), ..correction }
    }
}

/// `None` for a move that is too short to have one.
fn bearing(to: Vec3) -> Option<f32> {
    (libm::hypotf(to.x, to.z) > STANDING).then(|| yaw::bearing(to.xz()))
}

/// Where a target is from the character. One relative to the character stays where it was at the node's
/// start. One on a joint would run ahead for ever, and counts as unset.
fn locate(run: &mut Run<'_>, target: ValueIx, state: WarpState) -> Option<RootMotion> {
    let placed =
        |at, turn: glam::Quat| RootMotion::new(at, bearing(portable::rotate(turn, Vec3::Z)).unwrap_or(0.0));
    match run.target(target) {
        Target::World(at, turn) => {
            let inward = portable::inverse_affine(run.character.world);
            Some(placed(inward.transform_point3(at), rotation_of(inward) * turn))
        }
        Target::Character(at, turn) => Some(state.travelled().until(placed(at, turn))),
        _ => None,
    }
}

impl Landing {
    fn plan(&self, course: &Course<'_>, target: RootMotion, state: WarpState, weight: f32) -> Correction {
        let end = if self.at_event_end { course.settled } else { course.length() };
        let plain = course.plain(course.now, end);
        let facing = match self.facing {
            Facing::AsTarget => Some(target.yaw),
            Facing::AlongTheWay => {
                bearing(state.travelled().then(target).translation).map(|way| way - state.travelled().yaw)
            }
            Facing::AsClip => None,
        };
        let yaw = facing.map_or(0.0, |facing| {
            let whole = state.made.yaw + shorter(facing - plain.yaw);
            whole.min(self.max_turn).max(-self.max_turn) * weight - state.made.yaw
        });
        let miss = target.translation - course.until(end, Correction { yaw, shift: Vec3::ZERO }).translation;
        let made = portable::rotate(state.travelled().rotation().conjugate(), state.made.shift);
        let whole = made + if self.match_height { miss } else { miss.with_y(0.0) };
        Correction { yaw, shift: whole.clamp_length_max(self.max_shift) * weight - made }
    }
}

impl Warp {
    pub fn lower(def: &WarpDef, lowering: &mut Lowering<'_>) -> Self {
        let aim = match def.aim {
            WarpAim::Direction { degrees, target } => Aim::Direction { degrees, target },
            WarpAim::Landing(program::Landing {
                target,
                facing,
                match_height,
                at_event_end,
                max_shift,
                max_turn,
            }) => Aim::Landing(Landing { target, facing, match_height, at_event_end, max_shift, max_turn }),
        };
        let gate = Gate::lower(&def.gate, lowering);
        Self { gate, event: def.event, aim, state: lowering.state(WarpState::default()) }
    }

    /// The correction still to be made, unless the target is unset.
    fn plan(&self, run: &mut Run<'_>, course: &Course<'_>, state: WarpState) -> Option<Correction> {
        let weight = run.weight(self.gate.weight);
        let Correction { yaw, shift } = match &self.aim {
            Aim::Landing(landing) => landing.plan(course, locate(run, landing.target, state)?, state, weight),
            Aim::Direction { degrees, target } => {
                let ahead = match *target {
                    Some(target) => bearing(locate(run, target, state)?.translation)?,
                    None => -state.travelled().yaw,
                };
                let after = course.plain(course.settled, course.length());
                let leaves = course.plain(course.now, course.settled).yaw
                    + bearing(after.translation).unwrap_or(after.yaw);
                let whole = state.made.yaw + shorter(ahead + run.float(*degrees).to_radians() - leaves);
                Correction { yaw: whole * weight - state.made.yaw, shift: Vec3::ZERO }
            }
        };
        let level = self.gate.level(run);
        (yaw.is_finite() && shift.is_finite())
            .then_some(Correction { yaw: yaw * level, shift: shift * level })
    }

    /// The root's way from here to the clip's end, for the editor: as warped, and as the clip has it.
    pub fn paths(&self, view: View<'_>, moved: RootMotion) -> Option<[Vec<Vec3>; 2]> {
        const POINTS: usize = 32;
        let (state, head) = (view.character.block[self.state], Playhead::of(view, self.gate.input)?);
        let course = Course::new(head.playback(view.graph)?, self.event, head.time);
        let shift =
            portable::rotate(state.travelled().then(moved).rotation().conjugate(), state.planned.shift);
        let time = |point: usize| course.now + (course.length() - course.now) * point as f64 / POINTS as f64;
        let path = |correction| {
            (0..=POINTS).map(|point| course.until(time(point), correction).translation).collect()
        };
        Some([Correction { shift, ..state.planned }, Correction::default()].map(path))
    }
}

impl Node for Warp {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] = WarpState::default();
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let mut state = run.character.block[self.state];
        if state.under_way.replace(true) {
            let moved = state.travelled().then(run.frame.motion);
            state.position = moved.translation;
            state.yaw = moved.yaw;
        }
        let before = Playhead::of(run.view(), self.gate.input);
        let mut moved = self.gate.advance(run, step);
        state.planned = Correction::default();

        if let (Some(before), Some(after), Some(Share { of: motion, .. })) =
            (before, Playhead::of(run.view(), self.gate.input), &mut moved)
            && before.run == after.run
            && let Some(playback) = before.playback(run.graph)
            && let course = Course::new(playback, self.event, before.time)
            && course.can_bend()
            && let Some(plan) = self.plan(run, &course, state)
        {
            let time = if after.time < before.time { course.length() } else { after.time };
            // The input may be more than its leading clip, so only the difference is added.
            let (bent, plain) = (course.until(time, plan), course.plain(course.now, time));
            motion.translation += bent.translation - plain.translation;
            motion.yaw += bent.yaw - plain.yaw;

            let (plan, share) = (state.to_start(plan), course.share(time));
            let Correction { yaw, shift } = state.made;
            state.made = Correction {
                yaw: yaw + plan.yaw * share * step.weight,
                shift: shift + plan.shift * share * step.weight,
            };
            state.planned = Correction { yaw: plan.yaw * (1.0 - share), shift: plan.shift * (1.0 - share) };
        }
        run.character.block[self.state] = state;
        moved
    }
}
