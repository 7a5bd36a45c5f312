//! The powered ragdoll: one task drives its bodies before the physics step, and one reads them after it.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::gate::{Gate, Level};
use super::{Node, push_cell};
use crate::ik::{Goal, Rig, rotation_of};
use crate::instance::reload::Previous;
use crate::plain::plain;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::tasks::Op;
use crate::{Body, Graph, Id, Placement, Transform};

/// The updates for which an impulse waits. A transition shows its target only in the update after its start.
const IMPULSE_WAIT: u8 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RagdollDef {
    pub gate: Gate,
    /// In the order of their joints.
    pub bodies: Vec<Body>,
    /// A hash of `bodies`, by which a reload knows whether the bodies in the world still fit.
    pub shape: Id,
    pub strength: ValueIx,
    pub support: ValueIx,
    pub impulse: ValueIx,
    pub impulse_in_world: bool,
    /// The impulse is given each time that this turns true.
    pub push: ValueIx,
    pub pushed_body: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RagdollCell {
    level: Level,
    /// New at each start, so that a restarted node gets new bodies.
    run: u32,
    pushing: bool,
    impulse: Vec3,
    /// How many more updates `impulse` waits for bodies.
    wait: u8,
}

plain!(RagdollCell { level, run, pushing, impulse, wait });

/// What one ragdoll node exchanges with the physics engine.
#[derive(Clone, Debug)]
pub(crate) struct Simulated {
    /// In the world.
    pub targets: Vec<Placement>,
    /// In the character's space, as last read.
    pub bodies: Vec<Placement>,
    /// The run of the node that `bodies` belongs to.
    pub read: Option<Id>,
}

impl Simulated {
    pub fn new(bodies: usize) -> Self {
        let blank = vec![Placement::default(); bodies];
        Self { targets: blank.clone(), bodies: blank, read: None }
    }
}

impl RagdollDef {
    /// Takes the impulse that is due, in the world.
    pub(crate) fn take_impulse(&self, cell: &mut RagdollCell, world: Affine3A) -> Option<(usize, Vec3)> {
        let impulse = if self.impulse_in_world { cell.impulse } else { rotation_of(world) * cell.impulse };
        let due = std::mem::take(&mut cell.wait) > 0 && impulse != Vec3::ZERO && impulse.length().is_finite();
        due.then_some((self.pushed_body.into(), impulse))
    }

    /// Turns the joints to where their bodies are. Only a free body moves its joint too, so no bone stretches.
    pub(crate) fn show(
        &self,
        rig: &mut Rig<'_>,
        placements: &[Placement],
        weight: f32,
        before: &mut Vec<Transform>,
    ) {
        before.clear();
        before.extend(self.bodies.iter().map(|body| rig.local(body.joint)));
        for (body, placement) in self.bodies.iter().zip(placements).filter(|(body, _)| !body.kinematic) {
            if body.parent.is_none() {
                rig.shift(body.joint, placement.position - rig.position(body.joint));
            }
            rig.set_rotation(body.joint, placement.rotation);
        }
        self.bodies.iter().zip(before).for_each(|(body, before)| rig.weigh(body.joint, *before, weight));
    }
}

impl Node for RagdollDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && [self.strength, self.support, self.impulse, self.push]
                .into_iter()
                .all(|value| limits.value(value))
            && (usize::from(self.pushed_body) + 1..=Body::MAX_PER_RAGDOLL).contains(&self.bodies.len())
            && limits.joints(self.bodies.iter().map(|body| body.joint))
            && self.bodies.iter().enumerate().all(|(index, body)| body.is_valid(index))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        layout.ragdoll_bodies.push(self.bodies.len());
        push_cell(&mut layout.blank.ragdolls, RagdollCell::default())
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        graph.outlook(self.gate.input).plus(Room { goals: 1, ..Room::tasks(2) })
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.ragdolls[here.cell] =
            RagdollCell { run: run.character.next_run(), ..Default::default() };
        run.start(self.gate.input);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let mut cell = run.character.cells.ragdolls[here.cell];
        let (moved, level) = self.gate.advance(run, cell.level, step);
        (cell.level, cell.wait) = (level, cell.wait.saturating_sub(u8::from(step.dt > 0.0)));
        let pushing = run.bool(self.push);
        if !std::mem::replace(&mut cell.pushing, pushing) && pushing {
            (cell.impulse, cell.wait) = (run.vector(self.impulse), IMPULSE_WAIT);
        }
        run.character.cells.ragdolls[here.cell] = cell;
        moved
    }

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        let shown = run.record(self.gate.input)?;
        // Plugging refuses a ragdoll under a ragdoll, but a reload cannot refuse. The inner one wins.
        let Some(input) = shown.of.filter(|&input| !run.frame.tasks.all[input as usize].physical) else {
            return Some(shown);
        };
        let cell = run.character.cells.ragdolls[here.cell];
        let (node, goal) = (here.node, run.frame.tasks.goals.len() as u32);
        let (strength, support) = (run.weight(self.strength), run.weight(self.support));
        let weight = run.weight(self.gate.weight) * cell.level.get();
        let this_run = run.source(here.key, cell.run, 0, self.shape);
        run.frame.tasks.goals.push(Goal::Ragdoll { run: this_run, strength, support });
        let driven = run.frame.tasks.push(run.path, Op::Drive { node, goal }, [input]);
        Some(Share {
            of: Some(run.frame.tasks.push(run.path, Op::Read { node, goal, weight }, [driven])),
            ..shown
        })
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let (old, at) = (previous.view.character, previous.view.graph.here(was).1.cell);
        run.character.cells.ragdolls[here.cell] = old.cells.ragdolls[at];
        if old.simulated[at].bodies.len() == self.bodies.len() {
            run.character.simulated[here.cell].clone_from(&old.simulated[at]);
        }
    }
}
