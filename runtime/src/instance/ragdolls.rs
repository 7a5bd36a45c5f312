//! The two calls around the game's physics step, and the bodies that they keep in its world.

use glam::Vec3;

use super::Instance;
use crate::ik::{Goal, rotation_of};
use crate::reserved::Reserved;
use crate::tasks::{self, Op, Task};
use crate::{Detail, Drive, Id, NewRagdoll, Physics, Placement, RagdollHandle, Scratch};

/// The ragdolls that an instance, with its guests, has in the physics world.
#[derive(Debug, Default)]
pub(crate) struct Ragdolls(pub Reserved<Live>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Live {
    /// One run of one node.
    run: Id,
    handle: RagdollHandle,
    driven: bool,
}

/// Bodies belong to one instance, so a clone makes its own.
impl Clone for Ragdolls {
    fn clone(&self) -> Self {
        let mut empty = self.0.clone();
        empty.clear();
        Self(empty)
    }
}

impl Ragdolls {
    fn remove_undriven(&mut self, physics: &mut dyn Physics) {
        self.0.retain_mut(|live| {
            let driven = std::mem::take(&mut live.driven);
            if !driven {
                physics.remove_ragdoll(live.handle);
            }
            driven
        });
    }
}

impl Instance {
    /// Makes, drives and removes this character's ragdolls. Call it after the character has moved and
    /// [`set_world_transform`](Self::set_world_transform), and before the physics step.
    ///
    /// A ragdoll has bodies while it has a share in the pose, and only at [`Detail::Full`]. Nothing else removes
    /// them, so call this at any level of detail while [`has_ragdolls`](Self::has_ragdolls). The physics engine
    /// may allocate here; the runtime does not.
    pub fn before_physics(&mut self, scratch: &mut Scratch, physics: &mut dyn Physics, detail: Detail) {
        let simulates = detail == Detail::Full && self.frame.tasks.scheduled().any(|task| task.physical);
        self.settle_frozen(scratch, simulates);
        self.frame.used.simulated = simulates;
        for place in (self.frame.tasks.stored_count()..self.frame.tasks.order.len()).filter(|_| simulates) {
            self.drive(place, scratch, physics);
        }
        self.remove_undriven(physics);
    }

    /// Forgets the last reading. A pose that freezes in this update first shows its ragdoll as that had it.
    pub(crate) fn settle_frozen(&mut self, scratch: &mut Scratch, simulates: bool) {
        if simulates {
            let frozen = 0..self.frame.tasks.stored_count();
            tasks::execute(
                &self.graph,
                &mut self.character,
                &mut self.frame.tasks,
                frozen,
                scratch,
                Detail::Full,
            );
        }
        self.character.forget_bodies();
    }

    /// Reads where the physics step has left this character's ragdolls, for [`pose`](Self::pose) to show. Without
    /// it, a ragdoll node passes the animated pose through. It does not allocate.
    pub fn after_physics(&mut self, physics: &dyn Physics) {
        let inward = self.character.world.inverse();
        let turn = rotation_of(inward);
        for task in self.frame.tasks.scheduled() {
            let Op::Drive { node, goal } = task.op else { continue };
            let Goal::Ragdoll { run, .. } = self.frame.tasks.goals[goal as usize] else { continue };
            let Some(live) = self.ragdolls.0.iter().find(|live| live.run == run) else { continue };
            let Some((graph, character)) = tasks::owner(&self.graph, &mut self.character, task.path) else {
                continue;
            };
            let Some((_, cell)) = graph.ragdoll(node) else { continue };
            let simulated = &mut character.simulated[cell];
            physics.read(live.handle, &mut simulated.bodies);
            for body in &mut simulated.bodies {
                *body = Placement {
                    position: inward.transform_point3(body.position),
                    rotation: turn * body.rotation,
                };
            }
            simulated.read = Some(run);
        }
    }

    /// Whether this character has bodies in the physics world.
    pub fn has_ragdolls(&self) -> bool {
        !self.ragdolls.0.is_empty() || self.character.guests().any(Self::has_ragdolls)
    }

    /// Takes all this character's bodies out of the physics world. Call it before dropping or replacing an
    /// instance. A clone of an instance starts with no bodies.
    pub fn remove_ragdolls(&mut self, physics: &mut dyn Physics) {
        self.character.forget_bodies();
        self.character.jump();
        self.remove_undriven(physics);
    }

    /// A guest has bodies of its own only from before it was plugged in.
    fn remove_undriven(&mut self, physics: &mut dyn Physics) {
        self.ragdolls.remove_undriven(physics);
        self.character.guests_mut().for_each(|guest| guest.remove_undriven(physics));
    }

    /// Runs the task at a place in the order, with its inputs, if it is one that drives a ragdoll.
    fn drive(&mut self, place: usize, scratch: &mut Scratch, physics: &mut dyn Physics) -> Option<()> {
        let tasks = &mut self.frame.tasks;
        let Task { op: Op::Drive { node, goal }, path, size, .. } = tasks.all[tasks.order[place] as usize]
        else {
            return None;
        };
        let Goal::Ragdoll { run, strength, support } = tasks.goals[goal as usize] else { return None };
        let inputs = place + 1 - size as usize..place;
        let pose = tasks::execute(&self.graph, &mut self.character, tasks, inputs, scratch, Detail::Full);

        let (world, dt) = (self.character.world, self.frame.dt);
        let (graph, character) = tasks::owner(&self.graph, &mut self.character, path)?;
        let skeleton = self.graph.skeleton();
        let (def, cell) = graph.ragdoll(node).filter(|_| graph.skeleton().len() == skeleton.len())?;
        let simulated = &mut character.simulated[cell];
        for (target, body) in simulated.targets.iter_mut().zip(&def.bodies) {
            let placed = world * pose.model_transform(skeleton, body.joint.into());
            *target = Placement { position: placed.translation.into(), rotation: rotation_of(placed) };
        }
        let scale = world.matrix3.x_axis.length();
        let in_range = |target: &Placement| target.position.length() < 1e9;
        (simulated.targets.iter().all(in_range) && (1e-6..1e6).contains(&scale)).then_some(())?;

        let known = self.ragdolls.0.iter().position(|live| live.run == run);
        let at = known.unwrap_or_else(|| {
            // The step is still to come, so the bodies start where the character was before it moved.
            let motion = self.frame.motion;
            let moved = world.transform_vector3(motion.rotation().conjugate() * motion.translation());
            let velocity = Some(moved / dt).filter(|velocity| velocity.length() < 1e3).unwrap_or(Vec3::ZERO);
            for (body, target) in simulated.bodies.iter_mut().zip(&simulated.targets) {
                *body = Placement { position: target.position - velocity * dt, ..*target };
            }
            let new = NewRagdoll { bodies: &def.bodies, placements: &simulated.bodies, velocity, scale };
            self.ragdolls.0.push(Live { run, handle: physics.add_ragdoll(&new), driven: false });
            self.ragdolls.0.len() - 1
        });
        let live = &mut self.ragdolls.0[at];
        live.driven = true;
        let impulse = def.take_impulse(&mut character.cells.ragdolls[cell], world);
        physics.drive(live.handle, &Drive { targets: &simulated.targets, dt, strength, support, impulse });
        Some(())
    }
}
