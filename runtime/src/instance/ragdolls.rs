//! The two calls around the game's physics step, and the bodies that they keep in its world.

use glam::Vec3;
use limber_format::program::PoseIx;
use limber_format::recording::Detail;
use limber_format::{Placement, Plain};
use limber_pose::ik::rotation_of;
use limber_pose::portable;

use crate::graph::Instance;
use crate::nodes::{Ragdoll, RagdollGoal};
use crate::tasks::{Drive, GuestPath, Live, NewRagdoll, Op, Physics, Scratch};

/// A scheduled task that drives a ragdoll.
#[derive(Clone, Copy)]
pub(crate) struct Driven {
    pub path: GuestPath,
    pub node: PoseIx,
    pub goal: RagdollGoal,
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
        for place in (self.frame.tasks.freezing_count()..self.frame.tasks.order.len()).filter(|_| simulates) {
            self.drive(place, scratch, physics);
        }
        self.remove_undriven(physics);
    }

    /// Forgets the last reading. A pose that freezes in this update first shows its ragdoll as that had it.
    pub(crate) fn settle_frozen(&mut self, scratch: &mut Scratch, simulates: bool) {
        if simulates {
            self.execute(0..self.frame.tasks.freezing_count(), scratch, Detail::Full);
        }
        self.forget_bodies();
    }

    /// The task at a place in the order, if it is one that drives a ragdoll.
    pub(crate) fn driven_at(&self, place: usize) -> Option<Driven> {
        let tasks = &self.frame.tasks;
        let task = &tasks.all[tasks.order[place] as usize];
        let Op::Drive { node, goals } = task.op else { return None };
        Some(Driven { path: task.path, node, goal: RagdollGoal::read(&mut tasks.goals_at(goals))? })
    }

    /// Reads where the physics step has left this character's ragdolls, for [`pose`](Self::pose) to show. Without
    /// it, a ragdoll node passes the animated pose through. It does not allocate.
    pub fn after_physics(&mut self, physics: &dyn Physics) {
        if self.ragdolls.live.is_empty() {
            return;
        }
        let inward = portable::inverse_affine(self.character.world);
        let turn = rotation_of(inward);
        for place in 0..self.frame.tasks.order.len() {
            let Some(Driven { path, node, goal }) = self.driven_at(place) else { continue };
            let Some(live) = self.ragdolls.live.iter().find(|live| live.run == goal.run) else { continue };
            let Some((graph, character)) = self.character.owner(&self.graph, path) else { continue };
            let Some(ragdoll) = graph.plan.node_as::<Ragdoll>(node) else { continue };
            let placements = &mut self.ragdolls.placements;
            placements.clear();
            placements.resize(ragdoll.bodies.list.len(), Placement::default());
            physics.read(live.handle, placements);
            let own = placements.iter().map(|body| Placement {
                position: inward.transform_point3(body.position),
                rotation: turn * body.rotation,
            });
            ragdoll.bodies.place(&mut character.block, goal.run, own);
        }
    }

    /// Whether this character has bodies in the physics world.
    pub fn has_ragdolls(&self) -> bool {
        !self.ragdolls.live.is_empty() || self.character.guests().any(Self::has_ragdolls)
    }

    /// Takes all this character's bodies out of the physics world. Call it before dropping or replacing an
    /// instance. A clone of an instance starts with no bodies.
    pub fn remove_ragdolls(&mut self, physics: &mut dyn Physics) {
        self.forget_bodies();
        self.character.jump();
        self.remove_undriven(physics);
    }

    /// A guest has bodies of its own only from before it was plugged in.
    fn remove_undriven(&mut self, physics: &mut dyn Physics) {
        self.ragdolls.remove_undriven(physics);
        self.character.guests_mut().for_each(|guest| guest.remove_undriven(physics));
    }

    fn forget_bodies(&mut self) {
        for &(node, _) in &self.graph.plan.ragdolls {
            if let Some(ragdoll) = self.graph.plan.node_as::<Ragdoll>(node) {
                ragdoll.bodies.forget(&mut self.character.block);
            }
        }
        self.character.guests_mut().for_each(Self::forget_bodies);
    }

    /// How many ragdoll nodes it has, with its guests.
    pub(super) fn ragdoll_nodes(&self) -> usize {
        self.graph.plan.ragdolls.len() + self.character.guests().map(Self::ragdoll_nodes).sum::<usize>()
    }

    fn most_bodies(&self) -> usize {
        let own = self.graph.plan.ragdolls.iter().map(|&(_, bodies)| bodies);
        own.chain(self.character.guests().map(Self::most_bodies)).max().unwrap_or(0)
    }

    pub(super) fn reserve_for_ragdolls(&mut self) {
        // New bodies are made before the old ones go.
        let live = self.ragdolls.live.len() + 2 * self.ragdoll_nodes();
        let placements = 2 * self.most_bodies();
        self.ragdolls.live.reserve_total(live);
        self.ragdolls.placements.reserve_total(placements);
    }

    /// Runs the task at a place in the order, with its inputs, if it is one that drives a ragdoll.
    fn drive(&mut self, place: usize, scratch: &mut Scratch, physics: &mut dyn Physics) -> Option<()> {
        let Driven { path, node, goal: RagdollGoal { run, strength, support } } = self.driven_at(place)?;
        let size = self.frame.tasks.all[self.frame.tasks.order[place] as usize].size as usize;
        let pose = self.execute(place + 1 - size..place, scratch, Detail::Full);

        let (world, dt, skeleton) = (self.character.world, self.frame.dt, self.graph.skeleton());
        let (graph, character) = self.character.owner(&self.graph, path)?;
        let ragdoll =
            graph.plan.node_as::<Ragdoll>(node).filter(|_| graph.skeleton().len() == skeleton.len())?;
        let (bodies, placements) = (&*ragdoll.bodies.list, &mut self.ragdolls.placements);
        placements.clear();
        placements.resize(2 * bodies.len(), Placement::default());
        let (targets, starts) = placements.split_at_mut(bodies.len());
        for (target, body) in targets.iter_mut().zip(bodies) {
            let placed = world * pose.model_transform(skeleton, body.joint.into());
            *target = Placement { position: placed.translation.into(), rotation: rotation_of(placed) };
        }
        let scale = world.matrix3.x_axis.length();
        if !targets.iter().all(|target| target.position.length() < 1e9) || !(1e-6..1e6).contains(&scale) {
            return None;
        }

        let all = &mut self.ragdolls.live;
        let at = all.iter().position(|live| live.run == run).unwrap_or_else(|| {
            // The step is still to come, so the bodies start where the character was before it moved.
            let motion = self.frame.motion;
            let moved = world
                .transform_vector3(portable::rotate(motion.rotation().conjugate(), motion.translation()));
            let velocity = Some(moved / dt).filter(|velocity| velocity.length() < 1e3).unwrap_or(Vec3::ZERO);
            for (start, target) in starts.iter_mut().zip(&*targets) {
                *start = Placement { position: target.position - velocity * dt, ..*target };
            }
            let handle = physics.add_ragdoll(&NewRagdoll { bodies, placements: starts, velocity, scale });
            all.push(Live { run, handle, driven: false });
            all.len() - 1
        });
        all[at].driven = true;
        let impulse = ragdoll.take_impulse(&mut character.block, world);
        physics.drive(all[at].handle, &Drive { targets, dt, strength, support, impulse });
        Some(())
    }
}
