//! Changes its input's root motion, and leaves the pose alone.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Node;
use crate::RootMotion;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Step, View};

/// The settings apply in the order in which they stand here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RootOverrideDef {
    pub input: PoseIx,
    /// Which of the input's X, Y and Z to keep.
    pub axes: [bool; 3],
    /// The direction of travel, relative to the character. A zero vector leaves it alone.
    pub direction: Option<ValueIx>,
    /// Metres a second.
    pub speed: Option<ValueIx>,
    pub speed_scale: ValueIx,
    pub max_speed: Option<ValueIx>,
    pub turn_scale: ValueIx,
    /// The direction to turn to, relative to the character. A zero vector leaves the turn alone.
    pub facing: Option<ValueIx>,
    /// Degrees a second.
    pub max_turn_rate: Option<ValueIx>,
}

impl RootOverrideDef {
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

impl Node for RootOverrideDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let optional = [self.direction, self.speed, self.max_speed, self.facing, self.max_turn_rate];
        optional.into_iter().all(|value| limits.value(value))
            && limits.value(self.speed_scale)
            && limits.value(self.turn_scale)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.input)
    }

    fn advance(&self, run: &mut Run<'_>, _: Here, step: Step) -> Moved {
        let moved = run.advance(self.input, step)?;
        let dt = step.dt as f32;
        let motion =
            RootMotion::new(self.travel(run, moved.of.translation, dt), self.turn(run, moved.of.yaw, dt));
        Some(Share { of: motion, ..moved })
    }
}
