//! Lengthens or shortens the stride, and the root motion with it, to match a speed.

use glam::Vec3;
use limber_format::program::{LegDef, LegsDef, PoseIx, StrideWarpDef, ValueIx};
use limber_pose::ik::{Leg, Legs};

use super::gate::Gate;
use super::ik::lower_limb;
use crate::graph::{Lowering, Moved, Node, Run, Shown, Step, View};
use crate::state::{Maybe, Slot, state};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

#[derive(Debug)]
pub(crate) struct StrideWarp {
    gate: Gate,
    speed: ValueIx,
    shortest: f32,
    longest: f32,
    standstill: f32,
    smoothing: f32,
    state: Slot<StrideState>,
    task: TaskHandle<Stride>,
}

state! {
    struct StrideState {
        /// There is none until time has passed, and so the node starts without smoothing.
        stride: Maybe<Stride>,
    }
}

state! {
    pub(crate) struct Stride {
        /// The line of travel, as a level unit vector or zero.
        pub travel: Vec3,
        pub scale: f32,
    }
}

pub(super) fn lower_legs(def: &LegsDef) -> Legs {
    let leg = |&LegDef { ref limb, heel, ball, across, stance }| Leg {
        limb: lower_limb(limb),
        heel,
        ball,
        across,

        stance,
    };
    Legs { hips: def.hips, legs: def.legs.iter().map(leg).collect(), max_drop: def.max_drop }
}

impl StrideWarp {
    pub fn lower(def: &StrideWarpDef, lowering: &mut Lowering<'_>) -> Self {
        let StrideWarpDef { ref gate, ref legs, speed, shortest, longest, standstill, smoothing } = *def;
        Self {
            gate: Gate::lower(gate, lowering),
            speed,
            shortest,
            longest,
            standstill,
            smoothing,
            state: lowering.state(StrideState::default()),
            task: lowering.task(lower_legs(legs), 1),
        }
    }

    /// The stride at full weight.
    pub fn stride(&self, view: View<'_>) -> Option<Stride> {
        view.character.block[self.state].stride.get()
    }

    /// Moves the stride towards the one that turns the input's `velocity` into the speed that is asked for.
    fn follow_speed(&self, run: &mut Run<'_>, velocity: Vec3, dt: f32) {
        let own = velocity.length();
        let ratio = (run.float(self.speed).abs() / own).min(self.longest).max(self.shortest);
        let scale = 1.0 + (ratio - 1.0) * (own / self.standstill).min(1.0);
        let mut stride = Stride { travel: velocity.normalize_or_zero(), scale };
        if let Some(before) = self.stride(run.view()).filter(|_| self.smoothing > 0.0) {
            let kept = libm::powf(0.05, dt / self.smoothing);
            // Forwards and backwards are one line.
            let travel = stride.travel * stride.travel.dot(before.travel).signum();
            stride.travel = travel.lerp(before.travel, kept).normalize_or_zero();
            stride.scale += (before.scale - scale) * kept;
        }
        run.character.block[self.state].stride = Some(stride).filter(|it| it.scale.is_finite()).into();
    }
}

impl Node for StrideWarp {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] = StrideState::default();
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let mut moved = self.gate.advance(run, step)?;
        let (level, dt) = (moved.of.translation.with_y(0.0), step.dt as f32);
        if dt > 0.0 {
            self.follow_speed(run, level / dt, dt);
        }
        let scale = self.stride(run.view()).map_or(1.0, |stride| stride.scale);
        moved.of.translation += level * (scale - 1.0) * self.gate.weight(run);
        Some(moved)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.gate.record(run, |run, input, weight| {
            let stride = self.stride(run.view())?;
            Some(run.frame.tasks.modify(run.path, &self.task, input, weight, &[stride]))
        })
    }
}

impl PoseTask for Legs {
    type Goal = Stride;

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, Stride>, weight: f32) {
        if let Some(Stride { travel, scale }) = goals.next() {
            self.warp_stride(&mut context.rig, travel, 1.0 + (scale - 1.0) * weight);
        }
    }
}
