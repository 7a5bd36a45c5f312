//! A game that does random things to a random graph.

use std::sync::Arc;

use glam::Vec3;
use limber_document::Kind;
use limber_runtime::{
    Detail, Drive, Graph, Instance, NewRagdoll, Physics, Placement, Pose, RagdollHandle, RootMotion, Scratch,
};

use super::Dice;
use super::graphs::random_graph;
use super::inputs::{stir, time_step};

/// A random graph, and everything that a game can change about it while it runs.
pub struct Game {
    pub datasets: [Arc<Graph>; 2],
    pub guest: Arc<Graph>,
    graph_slots: Vec<String>,
    pose_slots: Vec<String>,
}

/// A physics engine that allocates nothing, and puts every body in one place.
#[derive(Default)]
pub struct Tally {
    pub made: u64,
    pub alive: u64,
}

impl Physics for Tally {
    fn add_ragdoll(&mut self, _: &NewRagdoll<'_>) -> RagdollHandle {
        (self.made, self.alive) = (self.made + 1, self.alive + 1);
        RagdollHandle(self.made)
    }

    fn remove_ragdoll(&mut self, _: RagdollHandle) {
        self.alive -= 1;
    }

    fn drive(&mut self, _: RagdollHandle, drive: &Drive<'_>) {
        assert!(
            drive.targets.iter().all(|target| target.position.is_finite() && target.rotation.is_normalized())
        );
    }

    fn read(&self, _: RagdollHandle, bodies: &mut [Placement]) {
        bodies.fill(Placement { position: Vec3::Y, rotation: glam::Quat::from_rotation_x(1.0) });
    }
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let sketch = random_graph(dice, if seed.is_multiple_of(4) { 20 } else { 3 }, false);
        let names = |wanted: fn(&Kind) -> bool| {
            let slots = sketch.document.items().filter(|(_, item)| wanted(&item.kind));
            let mut names: Vec<String> = slots.map(|(key, _)| sketch.document.title(key)).collect();
            names.sort();
            names
        };
        Self {
            datasets: ["default", "other"].map(|dataset| sketch.graph(dataset)),
            guest: random_graph(dice, 1, false).graph("default"),
            graph_slots: names(|kind| matches!(kind, Kind::GraphSlot(_))),
            pose_slots: names(|kind| matches!(kind, Kind::PoseSlot(_))),
        }
    }

    /// Does what a game might between two updates, and returns the next time step.
    pub fn meddle(&self, dice: &mut Dice, instance: &mut Instance, physics: &mut Tally) -> f32 {
        let graph = &self.datasets[0];
        stir(dice, instance);
        for slot in self.graph_slots.iter().map(|name| graph.graph_slot(name).unwrap()) {
            match dice.below(40) {
                0 => drop(instance.unplug(slot)),
                1 | 2 => drop(instance.plug(slot, Instance::new(self.guest.clone())).unwrap()),
                _ => instance.plugged_mut(slot).into_iter().for_each(|guest| stir(dice, guest)),
            }
        }
        for slot in self.pose_slots.iter().map(|name| graph.pose_slot(name).unwrap()) {
            match dice.below(20) {
                0 => instance.withdraw_pose(slot),
                1 | 2 => instance.supply_pose(slot, &Pose::new(4), RootMotion::new(Vec3::X, 0.1)).unwrap(),
                _ => {}
            }
        }
        match dice.below(60) {
            0 | 1 => instance.set_dataset(dice.pick(&self.datasets)).unwrap(),
            2 => instance.reload(dice.pick(&self.datasets)),
            3 => {
                instance.remove_ragdolls(physics);
                *instance = instance.clone();
            }
            _ => {}
        }
        time_step(dice)
    }
}

/// All that a game can see of a frame, as text that differs if any bit does.
pub fn outcome(instance: &mut Instance, scratch: &mut Scratch, detail: Detail) -> String {
    let pose = instance.pose(scratch, detail).cloned();
    let curves = Vec::from_iter(instance.curves());
    format!(
        "{:?}",
        (instance.states(), instance.events(), instance.root_motion(), instance.mobility(), curves, pose)
    )
}

/// What a game does between an update and its pose: it moves the character, and steps the physics.
pub fn move_and_simulate(
    dice: &mut Dice,
    instance: &mut Instance,
    scratch: &mut Scratch,
    physics: &mut Tally,
) -> Detail {
    let detail =
        dice.pick(&[Detail::Full, Detail::Full, Detail::Full, Detail::NoIk, Detail::Far, Detail::NoPose]);
    if dice.one_in(2) {
        instance
            .set_world_transform(glam::Affine3A::from_translation(Vec3::Z * dice.between(0.0, 2.0)))
            .unwrap();
    }
    instance.before_physics(scratch, physics, detail);
    instance.after_physics(physics);
    detail
}
