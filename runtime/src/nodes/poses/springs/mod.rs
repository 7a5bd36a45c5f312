//! Spring bones. They follow the pose, so they move in their task, by the time since that last ran.

mod group;

use std::sync::Arc;

use glam::Vec3;
use limber_format::plain;
use limber_format::program::{PoseIx, SpringsDef, ValueIx};
use limber_format::recording::Detail;
use limber_pose::springs::Surroundings;

use self::group::Group;
use super::gate::Gate;
use crate::graph::{Lowering, Moved, Node, Previous, Run, Shown, Step};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

#[derive(Debug)]
pub(crate) struct SpringBones {
    gate: Gate,
    wind: ValueIx,
    reset: ValueIx,
    groups: Groups,
    task: TaskHandle<SpringGoal>,
}

/// One for each space in which joints have their inertia.
#[derive(Clone, Debug)]
struct Groups(Arc<[Group]>);

#[derive(Clone, Copy, Debug)]
struct SpringGoal {
    time: f64,
    wind: Vec3,
}

plain!(SpringGoal { time, wind });

impl SpringBones {
    pub fn lower(def: &SpringsDef, lowering: &mut Lowering<'_>) -> Self {
        let gate = Gate::lower(&def.gate, lowering);
        let groups =
            Groups(def.centers().into_iter().map(|center| Group::lower(def, center, lowering)).collect());
        Self { gate, wind: def.wind, reset: def.reset, task: lowering.task(groups.clone(), 1), groups }
    }

    /// What the pose of the last update did, if it ran them.
    pub fn outcome(&self, character: &crate::graph::Character) -> Option<limber_pose::springs::Outcome> {
        self.groups.0.iter().filter_map(|group| group.outcome(&character.block, character.time)).max()
    }
}

impl Node for SpringBones {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    /// The motion is kept, so a state that restarts does not jolt its chains. After a long pause it lapses by itself.
    fn start(&self, run: &mut Run<'_>) {
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = self.gate.advance(run, step);
        if run.bool(self.reset) {
            self.groups.0.iter().for_each(|group| group.forget(&mut run.character.block));
        }
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.gate.record(run, |run, input, weight| {
            let goal = SpringGoal { time: run.character.time, wind: run.vector(self.wind) };
            Some(run.frame.tasks.modify(run.path, &self.task, input, weight, &[goal]))
        })
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        previous.carry_state(run);
        let old = previous.node::<Self>().filter(|_| run.graph.shares_skeleton(previous.view.graph));
        for group in self.groups.0.iter() {
            group.forget(&mut run.character.block);
            if let Some(theirs) = old.and_then(|old| old.groups.0.iter().find(|it| it.center == group.center))
            {
                group.take_over(&mut run.character.block, theirs, &previous.view.character.block);
            }
        }
    }
}

impl PoseTask for Groups {
    type Goal = SpringGoal;

    const REMEMBERS: bool = true;

    fn runs_at(detail: Detail) -> bool {
        detail == Detail::Full
    }

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, SpringGoal>, weight: f32) {
        let Some(SpringGoal { time, wind }) = goals.next() else { return };
        for group in self.0.iter() {
            group.solve(context, Surroundings { time, wind }, weight);
        }
    }
}
