//! Changes its input's root motion, and leaves the pose alone.

use glam::Vec3;
use limber_format::program::{PoseIx, RootOverrideDef, ValueIx};

use crate::clip::RootMotion;
use crate::graph::{Lowering, Moved, Node, Run, Share, Step};

#[derive(Debug)]
pub(super) struct RootOverride {
    input: PoseIx,
    axes: [bool; 3],
    direction: Option<ValueIx>,
    speed: Option<ValueIx>,
    speed_scale: ValueIx,
    max_speed: Option<ValueIx>,
    turn_scale: ValueIx,
    facing: Option<ValueIx>,
    max_turn_rate: Option<ValueIx>,
}

impl RootOverride {
    pub fn lower(def: &RootOverrideDef, _: &mut Lowering<'_>) -> Self {
        Self {
            input: def.input,
            axes: def.axes,
            direction: def.direction,
            speed: def.speed,
            speed_scale: def.speed_scale,
            max_speed: def.max_speed,
            turn_scale: def.turn_scale,
            facing: def.facing,
            max_turn_rate: def.max_turn_rate,
        }
    }

    fn travel(&self, run: &mut Run<'_>, travel: Vec3, dt: f32) -> Vec3 {
        let travel = Vec3::select(self.axes.into(), travel, Vec3::ZERO);
        let direction = self.direction.and_then(|direction| run.vector(direction).try_normalize());
        let mut metres = self.speed.map_or(travel.length(), |speed| run.float(speed) * dt);
        metres *= run.float(self.speed_scale);
        if let Some(limit) = self.max_speed {
            metres = limited(metres, run.float(limit) * dt);
        }
        direction.or(travel.try_normalize()).unwrap_or(Vec3::Z) * metres
    }

    fn turn(&self, run: &mut Run<'_>, yaw: f32, dt: f32) -> f32 {
        let facing = self.facing.map(|facing| run.vector(facing)).filter(|to| to.x != 0.0 || to.z != 0.0);
        let yaw = facing.map_or(yaw * run.float(self.turn_scale), |to| libm::atan2f(to.x, to.z));
        self.max_turn_rate.map_or(yaw, |limit| limited(yaw, run.float(limit).to_radians() * dt))
    }
}

fn limited(value: f32, limit: f32) -> f32 {
    value.abs().min(limit.max(0.0)).copysign(value)
}

impl Node for RootOverride {
    fn input(&self) -> Option<PoseIx> {
        Some(self.input)
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = run.advance(self.input, step)?;
        let dt = step.dt as f32;
        let motion =
            RootMotion::new(self.travel(run, moved.of.translation, dt), self.turn(run, moved.of.yaw, dt));
        Some(Share { of: motion, ..moved })
    }
}
