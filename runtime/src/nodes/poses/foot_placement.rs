//! Puts each foot on the ground that the game gives for it, which it follows smoothly.

use glam::Vec3;
use limber_format::program::{self, FeetDef, PoseIx, ValueIx};
use limber_pose::ik::{Feet, Foot, Ground};

use super::gate::Gate;
use super::ik::lower_limb;
use crate::graph::{Lowering, Moved, Node, Run, Shown, Step};
use crate::state::{Slots, state};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

#[derive(Debug)]
pub(super) struct FootPlacement {
    gate: Gate,
    /// For each foot, the height and the normal of its ground.
    inputs: Vec<[ValueIx; 2]>,
    /// The seconds in which a foot closes 95% of a change in its ground.
    smoothing: f32,
    grounds: Slots<SmoothGround>,
    task: TaskHandle<SmoothGround>,
}

state! {
    /// The ground under one foot, as far as the foot has followed it.
    pub(crate) struct SmoothGround {
        height: f32,
        normal: Vec3,
    }
}

impl FootPlacement {
    pub fn lower(gate: &program::Gate, def: &FeetDef, lowering: &mut Lowering<'_>) -> Self {
        let FeetDef { hips, ref feet, in_world, max_step, max_tilt, smoothing } = *def;
        let legs = feet.iter().map(|foot| Foot { leg: lower_limb(&foot.leg), ankle: foot.ankle }).collect();
        Self {
            gate: Gate::lower(gate, lowering),
            inputs: feet.iter().map(|foot| [foot.height, foot.normal]).collect(),
            smoothing,
            grounds: lowering.states(feet.len(), SmoothGround::default()),
            task: lowering.task(Feet { hips, feet: legs, in_world, max_step, max_tilt }, feet.len()),
        }
    }

    /// Moves each foot's ground towards the one given, and keeps this share of the way between them.
    fn follow_ground(&self, run: &mut Run<'_>, kept: f32) {
        for (foot, &[height, normal]) in self.inputs.iter().enumerate() {
            let height = run.float(height);
            let normal = run.vector(normal).normalize_or(Vec3::Y);
            let ground = &mut run.character.block[self.grounds.at(foot)];
            ground.height = (ground.height * kept + height * (1.0 - kept)).clamp(f32::MIN, f32::MAX);
            ground.normal = normal.lerp(ground.normal, kept);
        }
    }
}

impl Node for FootPlacement {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.gate.start(run);
        self.follow_ground(run, 0.0);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = self.gate.advance(run, step);
        let kept = if self.smoothing > 0.0 { libm::powf(0.05, step.dt as f32 / self.smoothing) } else { 0.0 };
        self.follow_ground(run, kept);
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.gate.record(run, |run, input, weight| {
            let grounds = &run.character.block[self.grounds];
            Some(run.frame.tasks.modify(run.path, &self.task, input, weight, grounds))
        })
    }
}

impl PoseTask for Feet {
    type Goal = SmoothGround;

    fn run(&self, context: &mut TaskContext<'_>, goals: Goals<'_, SmoothGround>, weight: f32) {
        let grounds = goals.map(|SmoothGround { height, normal }| Ground { height, normal });
        self.solve(&mut context.rig, grounds, weight);
    }
}
