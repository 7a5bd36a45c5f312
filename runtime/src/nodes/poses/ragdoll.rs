//! The powered ragdoll: one task drives its bodies before the physics step, and one reads them after it.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use limber_format::program::{PoseIx, RagdollDef, ValueIx};
use limber_format::recording::Detail;
use limber_format::{Body, Id, Placement, plain};
use limber_pose::ik::rotation_of;
use limber_pose::portable;

use super::gate::Gate;
use crate::graph::{Budget, Lowering, Moved, Node, Run, Share, Shown, Step};
use crate::state::{Block, Flag, Maybe, Slot, Slots, state};
use crate::tasks::{Goals, Op, PoseTask, TaskContext, TaskHandle};

/// The updates for which an impulse waits. A transition shows its target only in the update after its start.
const IMPULSE_WAIT: u8 = 2;

#[derive(Debug)]
pub(crate) struct Ragdoll {
    index: PoseIx,
    key: Id,
    gate: Gate,
    /// A hash of its bodies, by which a reload knows whether those in the world still fit.
    shape: Id,
    strength: ValueIx,
    support: ValueIx,
    impulse: ValueIx,
    impulse_in_world: bool,
    push: ValueIx,
    pushed_body: u16,
    state: Slot<RagdollState>,
    pub bodies: Bodies,
    task: TaskHandle<Id>,
}

state! {
    struct RagdollState {
        /// New at each start, so that a restarted node gets new bodies.
        run: u32,
        pushing: Flag,
        impulse: Vec3,
        /// How many more updates `impulse` waits for bodies.
        wait: u8,
    }
}

/// What an update has read for a ragdoll's motors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RagdollGoal {
    /// One run of one node.
    pub run: Id,
    pub strength: f32,
    pub support: f32,
}

plain!(RagdollGoal { run, strength, support });

/// A ragdoll's bodies, and where the physics step has left them. As a task, it shows them.
#[derive(Clone, Debug)]
pub(crate) struct Bodies {
    /// In the order of their joints.
    pub list: Arc<[Body]>,
    reading: Slot<Reading>,
    places: Slots<BodyPlace>,
}

state! {
    struct Reading {
        /// The run of the node that the places belong to, if they have been read since the last update.
        run: Maybe<u64>,
    }
}

state! {
    /// In the character's space.
    struct BodyPlace {
        position: Vec3,
        rotation: [f32; 4],
    }
}

impl Bodies {
    /// Where they are, if they have been read for this run.
    pub fn read(&self, block: &Block, run: Id) -> Option<impl Iterator<Item = Placement>> {
        let placement =
            |&BodyPlace { position, rotation }| Placement { position, rotation: Quat::from_array(rotation) };
        (block[self.reading].run.get() == Some(run.to_bits()))
            .then(|| block[self.places].iter().map(placement))
    }

    pub fn place(&self, block: &mut Block, run: Id, placements: impl Iterator<Item = Placement>) {
        block[self.reading].run = Some(run.to_bits()).into();
        for (place, Placement { position, rotation }) in block[self.places].iter_mut().zip(placements) {
            *place = BodyPlace { position, rotation: rotation.to_array() };
        }
    }

    pub fn forget(&self, block: &mut Block) {
        if block[self.reading].run.get().is_some() {
            block[self.reading] = Reading::default();
            block[self.places].fill(BodyPlace::default());
        }
    }
}

impl PoseTask for Bodies {
    /// The run of the node.
    type Goal = Id;

    fn runs_at(detail: Detail) -> bool {
        detail == Detail::Full
    }

    /// Turns the joints to where their bodies are. Only a free body moves its joint too, so no bone stretches.
    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, Id>, weight: f32) {
        let TaskContext { rig, block, transforms: animated, .. } = context;
        let Some(placements) = goals.next().filter(|_| weight > 0.0).and_then(|run| self.read(block, run))
        else {
            return;
        };
        animated.clear();
        animated.extend(self.list.iter().map(|body| rig.local(body.joint)));
        for (body, placement) in self.list.iter().zip(placements).filter(|(body, _)| !body.kinematic) {
            if body.parent.is_none() {
                rig.shift(body.joint, placement.position - rig.position(body.joint));
            }
            rig.set_rotation(body.joint, placement.rotation);
        }
        for (body, &before) in self.list.iter().zip(animated.iter()) {
            rig.weigh(body.joint, before, weight);
        }
    }
}

impl Ragdoll {
    pub fn lower(def: &RagdollDef, lowering: &mut Lowering<'_>) -> Self {
        let gate = Gate::lower(&def.gate, lowering);
        let state = lowering.state(RagdollState::default());
        let bodies = Bodies {
            list: def.bodies.as_slice().into(),
            reading: lowering.state(Reading::default()),
            places: lowering.states(def.bodies.len(), BodyPlace::default()),
        };
        lowering.plan.ragdolls.push((lowering.index(), def.bodies.len()));
        lowering.reserve(Budget::task_with_goals::<RagdollGoal>(1));
        Self {
            index: lowering.index(),
            key: lowering.key,
            gate,
            shape: def.shape,
            strength: def.strength,
            support: def.support,
            impulse: def.impulse,
            impulse_in_world: def.impulse_in_world,
            push: def.push,
            pushed_body: def.pushed_body,
            state,
            task: lowering.task(bodies.clone(), 1),
            bodies,
        }
    }

    /// Takes the impulse that is due, in the world.
    pub fn take_impulse(&self, block: &mut Block, world: Affine3A) -> Option<(usize, Vec3)> {
        let RagdollState { impulse, wait, .. } = block[self.state];
        block[self.state].wait = 0;
        let impulse =
            if self.impulse_in_world { impulse } else { portable::rotate(rotation_of(world), impulse) };
        let due = wait > 0 && impulse != Vec3::ZERO && impulse.length().is_finite();
        due.then_some((self.pushed_body.into(), impulse))
    }
}

impl Node for Ragdoll {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.state] =
            RagdollState { run: run.character.next_run(), ..Default::default() };
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let moved = self.gate.advance(run, step);
        let mut state = run.character.block[self.state];
        state.wait = state.wait.saturating_sub(u8::from(step.dt > 0.0));
        let pushing = run.bool(self.push);
        let was_pushing = state.pushing.replace(pushing);
        if pushing && !was_pushing {
            state.impulse = run.vector(self.impulse);
            state.wait = IMPULSE_WAIT;
        }
        run.character.block[self.state] = state;
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let shown = run.record(self.gate.input)?;
        // Plugging refuses a ragdoll under a ragdoll, but a reload cannot refuse. The inner one wins.
        let Some(input) = shown.of.filter(|&input| !run.frame.tasks.all[input as usize].physical) else {
            return Some(shown);
        };
        let goal = RagdollGoal {
            run: run.source(self.key, run.character.block[self.state].run, 0, self.shape),
            strength: run.weight(self.strength),
            support: run.weight(self.support),
        };
        let weight = self.gate.weight(run);
        let goals = run.frame.tasks.add_goals(&[goal]);
        let driven = run.push(Op::Drive { node: self.index, goals }, [input]);
        let simulated = run.frame.tasks.modify(run.path, &self.task, driven, weight, &[goal.run]);
        Some(Share { of: Some(simulated), ..shown })
    }
}
